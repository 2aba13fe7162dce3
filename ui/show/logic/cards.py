"""A class as an audience: each concept is someone with a card, who sits down when it is ruled out."""

from collections.abc import Sequence
from typing import NamedTuple

from teachgym.scenario import Scenario
from teachgym.ui.show.characters import Look
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.text import error_text

_MOST_CARDS, _MOST_LINES, _LONGEST_LINE = 7, 6, 12


class Line(NamedTuple):
    text: str
    ticked: bool = True
    #: Whether it is marked as a mistake.
    wrong: bool = False
    #: Whether attention is drawn to it.
    lit: bool = False


class Card(NamedTuple):
    lines: tuple[Line, ...]
    #: From 0, for someone who is seated, to 1.
    height: float = 1.0
    #: What the rail in front of them says.
    note: str = ""
    #: Whether the contestant copies it.
    picked: bool = False
    #: Who holds it, if that matters.
    holder: Look | None = None

    @property
    def mistakes(self) -> int:
        return sum(line.wrong for line in self.lines)


def ballot(answers: Sequence[str], labels: Sequence[bool], truth: Sequence[bool] | None = None) -> tuple[Line, ...]:
    """A line for each answer. With the `truth`, its mistakes are marked."""
    marked = labels if truth is None else truth
    return tuple(
        Line(text, ticked, ticked != right) for text, ticked, right in zip(answers, labels, marked, strict=True)
    )


def fits_on_cards(scenario: Scenario) -> bool:
    concepts = scenario.concepts
    if not scenario.quiz or concepts.n_concepts > _MOST_CARDS or concepts.n_instances > _MOST_LINES:
        return False
    return all(len(wording.subject(scenario, x)) <= _LONGEST_LINE for x in range(concepts.n_instances))


def cards_of(snapshot: Snapshot, scored: bool = True) -> list[Card]:
    scenario, concepts = snapshot.scenario, snapshot.concepts
    answers = [wording.subject(scenario, x) for x in range(concepts.n_instances)]
    truth = snapshot.truth.tolist() if scored and snapshot.truth is not None else None
    cards = []
    for row in concepts.distinct.tolist():
        card = Card(ballot(answers, concepts.labels(row).tolist(), truth), float(snapshot.alive[row]))
        if truth is not None:
            error = snapshot.row_error(row) or 0
            note = phrase("views.wrong", count=card.mistakes) if concepts.uniform else error_text(concepts, error)
            card = card._replace(note=note, picked=row == snapshot.pick)
        cards.append(card)
    return cards
