"""How the show names things: a quiz's own words where there is one, and otherwise the class's."""

from collections.abc import Iterable, Sequence

from teachgym.rules.episode import Move
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.text import error_text

_LONGEST_NAME = 40


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def listed(names: Sequence[str], most: int) -> str:
    more = phrase("words.and_more", count=len(names) - most) if len(names) > most else ""
    return sentences(phrase("words.separator").join(names[:most]), more)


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
        return translated(scenario.quiz.answers[name])
    if name == str(instance):
        return phrase("words.point" if scenario.view in ("line", "circle") else "words.instance", number=name)
    return translated(name)


def mention(scenario: Scenario, instance: int) -> str:
    """An instance within a sentence. A long answer goes by its letter."""
    text = subject(scenario, instance)
    return (len(text) > _LONGEST_NAME and letter(scenario, instance)) or short(text)


def verdict(scenario: Scenario, label: bool) -> str:
    """The last part of a phrase's key, for a label."""
    yes, no = ("right", "wrong") if scenario.quiz else ("yes", "no")
    return yes if label else no


def yes_no(label: bool) -> str:
    return phrase("words.yes" if label else "words.no")


def statement(scenario: Scenario, move: Move) -> str:
    return phrase(f"words.is_{verdict(scenario, move.label)}", subject=mention(scenario, move.instance))


def predicate(scenario: Scenario, move: Move) -> str:
    """What follows the subject in a statement."""
    return phrase(f"words.is_{verdict(scenario, move.label)}", subject="\n").partition("\n")[2]


def quoted(scenario: Scenario, moves: Iterable[Move]) -> str:
    said = [phrase("words.quoted", text=statement(scenario, move)) for move in moves]
    return listed(said, 3) or phrase("words.silence")


def row_name(scenario: Scenario, row: int) -> str:
    name = scenario.concepts.names[row]
    return phrase("words.row", number=name) if name == str(row) else translated(name)


def named(scenario: Scenario, row: int) -> str:
    """A row within a sentence. Words are quoted, or a rule called `true` would read as a verdict."""
    name = short(row_name(scenario, row))
    return name if name.isupper() or scenario.concepts.names[row] == str(row) else phrase("words.quoted", text=name)


def candidates(scenario: Scenario, count: int) -> str:
    return phrase("words.answer_sets" if scenario.quiz else "words.concepts", count=count)


def error_of(snapshot: Snapshot) -> str:
    return "?" if snapshot.error is None else error_text(snapshot.concepts, snapshot.error)


def effect(snapshot: Snapshot) -> str:
    """What the last move did to the version space."""
    left, gone = len(snapshot.left), len(snapshot.earlier) - len(snapshot.left)
    if not gone or not left:
        return phrase("effect.everything" if gone else "effect.nothing")
    truth_gone = snapshot.target_row is not None and snapshot.struck[snapshot.target_row]
    kind = "some" if not truth_gone else "truth_and_more" if gone > 1 else "truth"
    return phrase(f"effect.{kind}", gone=candidates(snapshot.scenario, gone), left=left)


def worst_pick(snapshot: Snapshot) -> str:
    if snapshot.pick is None:
        return ""
    several = len(snapshot.left) > 1
    if snapshot.error == 0:
        return phrase("effect.all_right" if several else "effect.one_right")
    name = named(snapshot.scenario, snapshot.pick)
    return phrase("effect.worst" if several else "effect.only", name=name, error=error_of(snapshot))
