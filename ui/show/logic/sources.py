"""Users' own files, and the agents that can be seated."""

import inspect
import re
from pathlib import Path

from teachgym.agent import ActiveLearner, Adversary, Learner, Teacher
from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import InputError
from teachgym.play.match import Match
from teachgym.play.records import Record, load_record
from teachgym.registry import WORST_CASE, AgentSpec, Factory, registered_agents
from teachgym.rules.episode import GameName
from teachgym.scenario import Scenario, load_scenario
from teachgym.ui.show.logic.questions import Question, read_questions


def is_record(source: str | Path) -> bool:
    """A record may have any name, and is the only file of ours that begins as JSON."""
    try:
        with Path(source).open("rb") as file:
            return Path(source).suffix == ".json" or file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    except OSError:
        return False


def open_record(path: str | Path) -> Record:
    record = load_record(path)
    if not record.episodes:
        raise InputError(f"{path} has no episodes")
    return record


def has_questions(source: str | Path) -> bool:
    try:
        with Path(source).open("rb") as file:
            return re.search(rb"(?m)^\W*\[\[\s*question\s*\]\]", file.read(2**16)) is not None
    except OSError:
        return False


def open_file(path: Path) -> Record | Scenario | list[Question]:
    return (
        open_record(path) if is_record(path) else read_questions(path) if has_questions(path) else load_scenario(path)
    )


def folder_entries(folder: Path) -> list[tuple[Path, bool]]:
    """What is in a folder, each with whether it is a folder too. Folders come first, and hidden names are left out."""
    try:
        entries = [(path, path.is_dir()) for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"cannot open {folder}: {error.strerror}") from None
    return sorted(entries, key=lambda entry: (not entry[1], entry[0].name.casefold()))


def seated(scenario: Scenario, teacher: str | None, learner: str, game: GameName) -> Match:
    """A match between built-in agents. A list has no place for parameters, so this sets those that a pair needs."""
    student = AgentSpec(learner)
    if "one_hot" in inspect.signature(student.factory()).parameters:
        try:
            student.build(scenario.concepts)
        except InputError:
            student = student.using(one_hot=True)
    return Match(scenario, AgentSpec(teacher).offered(fallback=True) if teacher else None, student, game)


def _needs_no_parameters(agent: Factory) -> bool:
    _, *parameters = inspect.signature(agent).parameters.values()
    return all(given.default is not given.empty or given.kind is given.VAR_KEYWORD for given in parameters)


def seats() -> dict[GameName, tuple[list[str], list[str]]]:
    """For each game, the built-in agents that can be its teacher and its learner."""
    factories = {name: AgentSpec(name).factory() for name in registered_agents()}
    classes = {name: agent for name, agent in factories.items() if _needs_no_parameters(agent)}

    def named(role: type) -> list[str]:
        return [name for name, agent in classes.items() if isinstance(agent, type) and issubclass(agent, role)]

    askers = named(ActiveLearner)
    fair = [name for name in named(Learner) if name != WORST_CASE]
    return {
        "teach": (named(Teacher), named(Learner)),
        "query": ([], askers + [name for name in fair if name not in askers]),
        "predict": ([BY_WEIGHT, *named(Adversary)], fair),
    }
