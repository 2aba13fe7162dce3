from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from teachgym.errors import InputError, whole_number
from teachgym.ui.source import SourceOptions, with_source_options
from teachgym.ui.terminal import say


@with_source_options
def command(
    options: SourceOptions,
    source: Annotated[str | None, Argument(help="A scenario or a table of your own, to offer in the menu.")] = None,
    seed: Annotated[int | None, Option(help="Decides the quiz's questions. Default: a new game each time.")] = None,
    questions: Annotated[
        Path | None, Option(help="Your own questions, for the contestant.", metavar="FILE.toml")
    ] = None,
    language: Annotated[str, Option(help="A file with the show's text, translated.", metavar="FILE.toml")] = "en",
    save_text: Annotated[
        Path | None, Option(help="Write the show's text, to translate, and stop.", metavar="FILE.toml")
    ] = None,
) -> None:
    """Open the quiz show: play the story, be the friend or the contestant, watch two agents, or build a class."""
    from teachgym.ui.show.language import use_language
    from teachgym.ui.show.launch import open_app, run
    from teachgym.ui.show.logic.questions import read_questions
    from teachgym.ui.show.logic.text_export import save_all_text
    from teachgym.ui.show.logic.user_files import has_questions, is_record

    if save_text is not None:
        save_all_text(save_text)
        say(f"Saved {save_text}. Translate it, and then run: teachgym play --language {save_text}")
        return
    if source is None and options != SourceOptions():
        raise InputError("these options apply to a scenario or a table: give SOURCE too")
    if source is not None and is_record(source):
        raise InputError(f"{source} is a record: open it with `teachgym replay`")
    if source is not None and has_questions(source):
        raise InputError(f"{source} holds quiz questions: give it as `--questions {source}`")
    use_language(language)
    own = None if source is None else options.load(source)
    own_questions = [] if questions is None else read_questions(questions)
    seed = None if seed is None else whole_number("--seed", seed)
    app = open_app(own, seed=seed)
    app.questions = own_questions
    run(app)
