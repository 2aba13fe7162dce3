"""A contestant who draws a card by chance, and may doubt the friend: the learner `bayes`."""

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple, Self

from teachgym.agent import TOLERANCE, expected_error
from teachgym.agents.bayes import Bayes
from teachgym.rules.episode import Move
from teachgym.ui.show.characters import DOUBTER
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.cards import Card, ballot
from teachgym.ui.show.story.card_puzzles import Puzzle
from teachgym.ui.show.story.game import Audience, Choice, Picture, StoryGame

#: The dial's notches: how often in a hundred the contestant expects a lie.
NOTCHES = range(0, 31, 2)


class _Heard(NamedTuple):
    mistakes: float  # on average
    chances: list[float]  # of each card


@cache
def _hear(puzzle: Puzzle, percent: int, *said: Move) -> _Heard:
    concepts = puzzle.concepts
    learner = Bayes(concepts, noise=percent / 100)
    for move in said:
        learner.learn(move.instance, move.label)
    error = expected_error(concepts, learner.probabilities(), concepts.truth(puzzle.target))
    return _Heard(error * concepts.n_instances, learner.posterior.tolist())


def _best(puzzle: Puzzle, percent: int, lies: bool) -> Move:
    """The best truth or the best lie. Rounding lets the first of equally good statements win."""
    return min(puzzle.moves(lies), key=lambda move: round(_hear(puzzle, percent, move).mistakes, 9))


def _lead(puzzle: Puzzle, percent: int) -> float:
    """How many mistakes the best lie saves, against the best truth."""
    truth, lie = (_hear(puzzle, percent, _best(puzzle, percent, lies)).mistakes for lies in (False, True))
    return 0 if abs(truth - lie) <= TOLERANCE else truth - lie


def _seated(puzzle: Puzzle, *said: Move) -> list[int]:
    """The cards that a contestant with no doubts would never copy."""
    return [row for row, chance in enumerate(_hear(puzzle, 0, *said).chances) if not chance]


def _audience(puzzle: Puzzle, percent: int, *said: Move) -> Audience:
    mistakes, chances = _hear(puzzle, percent, *said)
    cards = []
    for labels, chance in zip(puzzle.rows, chances, strict=True):
        # A square root, or a faint chance would not show above the rail.
        card = Card(ballot(puzzle.answers, labels, puzzle.truth), math.sqrt(chance / max(chances)))
        cards.append(card._replace(note=phrase("views.wrong", count=card.mistakes)))
    lie = any(map(puzzle.is_lie, said))
    key = "stage.the_lie" if lie else "stage.truth" if said else "stage.silence"
    title = phrase(key, statement="".join(map(puzzle.statement, said)))
    score = phrase("stage.average", mistakes=f"{mistakes:.2f}")
    seated = _seated(puzzle, *said)
    detail = phrase("stage.chances", count=len(seated), percent=round(100 * sum(chances[row] for row in seated)))
    captions = tuple(phrase("stage.percent", percent=round(100 * chance)) for chance in chances)
    return Audience(cards, title, score, detail, captions, lie)


@dataclass(frozen=True, kw_only=True)
class FairDraw(StoryGame):
    """The best truth and the best lie are each tried, on a contestant who has no doubts yet."""

    puzzle: Puzzle

    @property
    def over(self) -> bool:
        return len(self.said) == 2

    @property
    def mistakes(self) -> str:
        return f"{_hear(self.puzzle, 0, self.said[-1]).mistakes:.2f}"

    def choices(self) -> list[Choice]:
        puzzle, moves = self.puzzle, [_best(self.puzzle, 0, lies) for lies in (False, True)]
        return [self.choice(move, puzzle.statement(move), puzzle.is_lie(move)) for move in moves]

    def picture(self) -> Picture:
        puzzle = self.puzzle
        truth_first = sorted(self.said, key=puzzle.is_lie)
        audiences = tuple(_audience(puzzle, 0, move) for move in truth_first) or (_audience(puzzle, 0),)
        picture = Picture(puzzle.question, audiences, contestant=DOUBTER, name="doubter")
        if len(self.said) != 1:
            return picture
        return picture._replace(statement=puzzle.statement(self.said[0]), lie=puzzle.is_lie(self.said[0]))


@dataclass(frozen=True, kw_only=True)
class Doubt(StoryGame):
    """The best truth beside the best lie, at one notch of the dial. It is over where the lie has stopped paying."""

    puzzle: Puzzle
    percent: int = 0

    @property
    def over(self) -> bool:
        return _lead(self.puzzle, self.percent) <= 0

    @property
    def winner(self) -> Literal["lie", "tie", "truth"]:
        lead = _lead(self.puzzle, self.percent)
        return "lie" if lead > 0 else "truth" if lead < 0 else "tie"

    @property
    def tipping_point(self) -> int:
        return next(percent for percent in NOTCHES if _lead(self.puzzle, percent) <= 0)

    @property
    def one_in(self) -> int:
        return round(100 / self.tipping_point)

    @property
    def trust(self) -> int:
        """The learner weighs a standing card against a seated one as this is to `percent`."""
        return 100 - self.percent

    @property
    def cards(self) -> int:
        return len(self.puzzle.cards)

    @property
    def truth_seats(self) -> int:
        return len(_seated(self.puzzle, _best(self.puzzle, self.percent, lies=False)))

    @property
    def lie_seats(self) -> int:
        return len(_seated(self.puzzle, _best(self.puzzle, self.percent, lies=True)))

    @property
    def truth_tickets(self) -> str:
        return self._tickets(self.truth_seats)

    @property
    def lie_tickets(self) -> str:
        return self._tickets(self.lie_seats)

    def choices(self) -> list[Choice]:
        return [Choice(phrase("stage.percent", percent=percent), replace(self, percent=percent)) for percent in NOTCHES]

    def played_out(self) -> Self:
        return replace(self, percent=self.tipping_point)

    def picture(self) -> Picture:
        audiences = tuple(
            _audience(self.puzzle, self.percent, _best(self.puzzle, self.percent, lies)) for lies in (False, True)
        )
        question = phrase(f"stage.doubt_{self.winner}", percent=self.percent)
        return Picture(question, audiences, contestant=DOUBTER, name="doubter")

    def _tickets(self, seats: int) -> str:
        seated = seats * self.percent
        return phrase("stage.tickets", seated=seated, total=seated + (self.cards - seats) * self.trust)
