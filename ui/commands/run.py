from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from rich.progress import track
from typer import Option

from teachgym.agent import Proof
from teachgym.errors import whole_number
from teachgym.messages import counted
from teachgym.play.match import Match
from teachgym.play.records import Record, save_record
from teachgym.rules.episode import Episode
from teachgym.seeds import seed_global_generators
from teachgym.storage import check_writable
from teachgym.ui.source import JsonOption, SourceArgument, SourceOptions, introduce, with_source_options
from teachgym.ui.terminal import INTERRUPTED, console, print_json, say
from teachgym.ui.text import episode_lines

MAX_EPISODES = 10**6
_MOST_TRANSCRIPTS = 5
_AGENT = "a name from `teachgym list`, file.py:Class or module:Class, with any (parameters=...)"


@with_source_options
def command(
    source: SourceArgument,
    options: SourceOptions,
    teacher: Annotated[str | None, Option(help=f"The teacher: {_AGENT}. Default: optimal; in Predict, pac.")] = None,
    learner: Annotated[str | None, Option(help="The learner. Default: worst-case, splitting or halving.")] = None,
    game: Annotated[Literal["teach", "query", "predict"], Option(help="Who picks the examples.")] = "teach",
    episodes: Annotated[int, Option(help="How many to play.")] = 1,
    seed: Annotated[int, Option(help="Decides the targets and every draw.")] = 0,
    record: Annotated[Path | None, Option(help="Save the episodes to this file, for `teachgym replay`.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Play episodes between two agents."""
    whole_number("--episodes", episodes, 1, MAX_EPISODES)
    if record:
        check_writable(record)
    seed_global_generators(seed)
    match = Match(options.load(source), teacher, learner, game, seed)
    match.seeds_global_generators = True
    played, notes, unproven = list[Episode](), list[str](), 0
    terminal, playing = console(stderr=True), match.episodes(episodes, seed)
    quiet = not terminal.is_terminal
    try:
        for episode in track(playing, "Playing", episodes, console=terminal, transient=True, disable=quiet):
            played.append(episode)
            unproven += match.proof in (Proof.UNPROVEN, Proof.WORST_CASE_FALLBACK)
        if unproven:
            notes.append(f"In {counted(unproven, 'episode')}, {match.teacher} played a lesson that is not proven best.")
        notes += [breach.about(str(match.seats[breach.side].spec)) for breach in match.breaches()]
    except KeyboardInterrupt:
        if not played:
            raise
    teacher, learner = match.labels
    if record:  # first, so that a closed pipe or a second Ctrl-C loses only the printing
        save_record(Record(match.scenario, teacher, learner, tuple(played)), record)
    if as_json:
        agents = {"game": game, "teacher": teacher, "learner": learner}
        print_json(agents | _totals(played) | {"notes": notes, "episodes": [_as_json(episode) for episode in played]})
    else:
        _print(match, played, episodes)
        for note in notes:
            say(note, style="yellow")
    if len(played) < episodes:
        raise typer.Exit(INTERRUPTED)


def _totals(played: list[Episode]) -> dict[str, float]:
    return {
        "mean_error": sum(episode.error or 0.0 for episode in played) / len(played),
        "lies": sum(episode.lies for episode in played),
        "forfeits": sum(episode.forfeit for episode in played),
        "mistakes": sum(episode.mistakes for episode in played),
    }


def _as_json(episode: Episode) -> dict[str, Any]:
    return vars(episode) | {"moves": [move._asdict() for move in episode.moves], "mistakes": episode.mistakes}


def _print(match: Match, played: list[Episode], planned: int) -> None:
    introduce(match.scenario)
    agents = [f"{seat} {label}" for seat, label in zip(("teacher", "learner"), match.labels, strict=True) if label]
    say(f"{match.game.capitalize()} with k = {match.scenario.k}: {', '.join(agents)}")
    for episode in played[:_MOST_TRANSCRIPTS]:
        say()
        for line in episode_lines(match.scenario, episode):
            say(line)
    if planned > 1:
        totals = _totals(played)
        nouns = {"teach": ("lie", "forfeit"), "query": (), "predict": ("mistake",)}[match.game]
        counts = "".join(f", {counted(int(totals[noun + 's']), noun)}" for noun in nouns)
        stopped = f" of {planned:,}, then stopped" if len(played) < planned else ""
        say()
        say(f"{counted(len(played), 'episode')}{stopped}: mean error {totals['mean_error']:.4g}{counts}", style="bold")
