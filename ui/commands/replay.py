from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from teachgym.errors import InputError, whole_number
from teachgym.play.match import Match
from teachgym.storage import check_writable
from teachgym.ui.source import SourceOptions, with_source_options
from teachgym.ui.terminal import say

_AGENTS = "Two agents, in place of the scene"


@with_source_options
def command(
    source: Annotated[str, Argument(help="A scenario's name, a scenario file, a table or a record.")],
    options: SourceOptions,
    save: Annotated[Path | None, Option(help="Write a GIF instead of opening a window.", metavar="FILE.gif")] = None,
    episode: Annotated[int | None, Option(help="Which of a record's episodes, counting from 1.")] = None,
    language: Annotated[str, Option(help="As in `teachgym play`.", metavar="FILE.toml")] = "en",
    game: Annotated[
        Literal["teach", "query", "predict"] | None, Option(help="Default: teach.", rich_help_panel=_AGENTS)
    ] = None,
    teacher: Annotated[str | None, Option(help="As in `teachgym run`.", rich_help_panel=_AGENTS)] = None,
    learner: Annotated[str | None, Option(help="As in `teachgym run`.", rich_help_panel=_AGENTS)] = None,
    seed: Annotated[int | None, Option(help="The episode's own seed. Default: 0.", rich_help_panel=_AGENTS)] = None,
) -> None:
    """Show a scenario as a captioned scene, or an episode move by move, in a window or as a GIF."""
    from teachgym.ui.show import gif, launch, window
    from teachgym.ui.show.language import use_language
    from teachgym.ui.show.logic import commentary, lessons, scenes, user_files
    from teachgym.ui.show.screens.playback import Playback, record_playback

    use_language(language)
    if save is None:
        window.require_display()
    elif save.suffix.lower() != ".gif":
        raise InputError(f"--save writes a GIF, so its name must end in .gif, unlike {save}")
    else:
        check_writable(save)
    agents_play = any(option is not None for option in (game, teacher, learner, seed))
    scenario = None
    if user_files.is_record(source):
        if agents_play or options != SourceOptions():
            raise InputError("a record is replayed as it was played: only --episode and --save apply")
        record = user_files.open_record(source)
        number = whole_number("--episode", 1 if episode is None else episode, 1, len(record.episodes)) - 1
        slides = commentary.commentate(record, number)
    elif episode is not None:
        raise InputError(f"--episode applies to a record, which {source} is not; --seed picks an episode to play")
    else:
        scenario = lessons.with_turns(options.load(source))
        if agents_play:
            match = Match(scenario, teacher, learner, game or "teach")
            slides = commentary.commentate(commentary.record_of(match, seed or 0))
        else:
            slides = scenes.tell(scenario)
    if save is not None:
        gif.save_gif(slides, save)
        say(f"Saved {save}")
    elif scenario is None:
        launch.run_from(partial(record_playback, record=record, number=number, slides=slides))
    else:
        launch.run_from(partial(Playback, slides=slides), scenario)
