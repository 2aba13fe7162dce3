"""How the show names things: a quiz's own words where there is one, and otherwise the class's."""

from collections.abc import Iterable

from teachgym.messages import counted, listing
from teachgym.rules.episode import Move
from teachgym.scenario import Scenario
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.text import error_text, instance_text, yes_no

_LONGEST_NAME = 40


def short(name: str) -> str:
    """A name that leaves room for the sentence around it."""
    return name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1].rstrip() + "…"


def letter(scenario: Scenario, instance: int) -> str:
    """The letter that a quiz's answer goes by, if it has one."""
    name = scenario.concepts.instance_names[instance]
    return name if scenario.quiz and name in scenario.quiz.answers and len(name) <= 2 else ""


def subject(scenario: Scenario, instance: int) -> str:
    name = scenario.concepts.instance_names[instance]
    if scenario.quiz and name in scenario.quiz.answers:
        return scenario.quiz.answers[name]
    if scenario.view in ("line", "circle") and name == str(instance):
        return f"point {name}"
    return instance_text(scenario.concepts, instance)


def mention(scenario: Scenario, instance: int) -> str:
    """An instance within a sentence. A long answer goes by its letter."""
    text = subject(scenario, instance)
    return (len(text) > _LONGEST_NAME and letter(scenario, instance)) or short(text)


def verdict(scenario: Scenario, label: bool) -> str:
    return ("right" if label else "wrong") if scenario.quiz else yes_no(label)


def predicate(scenario: Scenario, label: bool) -> str:
    return f"{' is' if scenario.quiz else ':'} {verdict(scenario, label)}"


def statement(scenario: Scenario, move: Move) -> str:
    return mention(scenario, move.instance) + predicate(scenario, move.label)


def quoted(scenario: Scenario, moves: Iterable[Move]) -> str:
    return listing([f"“{statement(scenario, move)}”" for move in moves], 3) or "silence"


def row_name(scenario: Scenario, row: int) -> str:
    name = scenario.concepts.names[row]
    return f"row {row}" if name == str(row) else name


def named(scenario: Scenario, row: int) -> str:
    """A row within a sentence. Words are quoted, or a rule called `true` would read as a verdict."""
    name = short(row_name(scenario, row))
    return name if name.isupper() or name == f"row {row}" else f"“{name}”"


def candidates(scenario: Scenario, count: int) -> str:
    return counted(count, "answer set") if scenario.quiz else counted(count, "hypothesis", "hypotheses")


def error_of(snapshot: Snapshot) -> str:
    return "?" if snapshot.error is None else error_text(snapshot.concepts, snapshot.error)


def effect(snapshot: Snapshot) -> str:
    """What the last move did to the version space."""
    left, gone = len(snapshot.left), len(snapshot.earlier) - len(snapshot.left)
    if not gone:
        return "It rules out nothing."
    if not left:
        return "Nothing in the class fits any more."
    truth_gone = (
        snapshot.target is not None and snapshot.target in snapshot.earlier and snapshot.target not in snapshot.left
    )
    aside = "" if not truth_gone else ", the truth among them," if gone > 1 else ", the truth itself,"
    return f"It rules out {candidates(snapshot.scenario, gone)}{aside} and leaves {left:,}."


def worst_pick(snapshot: Snapshot) -> str:
    if snapshot.pick is None:
        return ""
    if snapshot.error == 0:
        return "Whatever is left is right: error 0." if len(snapshot.left) > 1 else "What is left has error 0."
    name = named(snapshot.scenario, snapshot.pick)
    return f"The {'worst' if len(snapshot.left) > 1 else 'only'} pick is {name}, with error {error_of(snapshot)}."
