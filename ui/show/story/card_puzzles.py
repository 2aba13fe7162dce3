"""The story's phone calls, to a contestant who believes every word and has bad luck."""

import itertools
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase
from typing import Literal, Self

from teachgym.concepts import ConceptClass
from teachgym.rules.episode import Move
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.cards import Card, Line, ballot
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.story.game import Audience, Choice, Picture, StoryGame


@dataclass(frozen=True)
class Puzzle:
    """A question and its cards, each a string of its answers' letters. The words are in the show's text."""

    key: str
    right: str
    cards: tuple[str, ...]

    @cached_property
    def letters(self) -> str:
        return ascii_uppercase[: len(set("".join(self.cards)))]

    @property
    def question(self) -> str:
        return phrase(f"puzzles.{self.key}.question")

    @property
    def answers(self) -> list[str]:
        return [phrase(f"puzzles.{self.key}.{letter}") for letter in self.letters]

    @property
    def target(self) -> int:
        return self.cards.index(self.right)

    @cached_property
    def rows(self) -> list[list[bool]]:
        return [[letter in card for letter in self.letters] for card in self.cards]

    @property
    def truth(self) -> list[bool]:
        return self.rows[self.target]

    @cached_property
    def concepts(self) -> ConceptClass:
        return ConceptClass(self.rows)

    def moves(self, lies: bool = False) -> list[Move]:
        """The truth about each answer, or else the lie."""
        return [Move(answer, right != lies) for answer, right in enumerate(self.truth)]

    def statement(self, move: Move) -> str:
        return phrase(f"puzzles.{self.key}.{'yes' if move.label else 'no'}", answer=self.answers[move.instance])

    def is_lie(self, move: Move) -> bool:
        return move.label != self.truth[move.instance]


@dataclass(frozen=True, kw_only=True)
class PhoneCall(StoryGame):
    puzzle: Puzzle
    k: int = 1
    #: Which statements may be made.
    offer: Literal["truths", "noes", "lies"] = "truths"
    #: Whether the aim is to leave only the right card, rather than to do as well as can be done.
    settle: bool = False
    #: Whether mistakes are marked, and the worst card is picked.
    scored: bool = True
    #: An answer to draw attention to.
    lit: int | None = None
    as_table: bool = False

    @property
    def over(self) -> bool:
        return bool(self.said) and (len(self.said) == self.k or self.standing == 1)

    @property
    def won(self) -> bool:
        return self.standing == 1 if self.settle else self.mistakes <= self.fewest_mistakes

    @property
    def standing(self) -> int:
        return sum(self._stands)

    @property
    def worst_card(self) -> int | None:
        return self._snapshot.pick

    @property
    def mistakes(self) -> int:
        return round((self._snapshot.error or 0) * len(self.puzzle.truth))

    @property
    def answers(self) -> int:
        return len(self.puzzle.truth)

    @property
    def fewest_mistakes(self) -> int:
        return self.played_out().mistakes

    @property
    def needed(self) -> int:
        """How many statements it takes to leave only the right card."""
        return next(k for k in itertools.count() if replace(self, k=k).played_out().standing == 1)

    @property
    def lie_mistakes(self) -> int:
        """What the best single lie leaves."""
        return replace(self, k=1, offer="lies").fewest_mistakes

    @property
    def catches_up(self) -> int:
        """How many statements it takes to do as well as that lie."""
        return next(k for k in itertools.count() if replace(self, k=k).fewest_mistakes <= self.lie_mistakes)

    @property
    def first_answer(self) -> int:
        """The answer that the first statement is about."""
        return self.said[0].instance

    def choices(self) -> list[Choice]:
        return [self.choice(move, self.puzzle.statement(move), self.puzzle.is_lie(move)) for move in self._offered]

    def played_out(self) -> Self:
        """The best call. There are so few that the rules score each, and the story need not wait for the solver."""
        calls = (replace(self, said=said) for said in itertools.combinations(self._offered, self.k))
        return min(calls, key=lambda call: call.mistakes if self.scored else call.standing)

    def picture(self) -> Picture:
        puzzle = self.puzzle
        title = phrase("stage.time_for", count=self.k - len(self.said)) if self.k and not self.over else ""
        if self.scored:
            title = phrase("stage.copies", count=self.mistakes)
        picture = Picture(puzzle.question, (Audience(self.cards(), title),), self._table() if self.as_table else None)
        if not self.said:
            return picture
        statement = phrase("words.between_statements").join(map(puzzle.statement, self.said))
        return picture._replace(statement=statement, lie=puzzle.is_lie(self.said[-1]))

    def cards(self) -> list[Card]:
        puzzle, cards = self.puzzle, []
        for row, labels in enumerate(puzzle.rows):
            lines = ballot(puzzle.answers, labels, puzzle.truth if self.scored else None)
            if all(len(card) == 1 for card in puzzle.cards):
                lines = (Line(puzzle.answers[labels.index(True)]),)
            lines = tuple(line._replace(lit=line.ticked and x == self.lit) for x, line in enumerate(lines))
            card = Card(lines, float(self._stands[row]), picked=self._stands[row] and self.standing == 1)
            if self.scored:
                card = card._replace(note=phrase("views.wrong", count=card.mistakes), picked=row == self.worst_card)
            cards.append(card)
        return cards

    @property
    def _offered(self) -> list[Move]:
        moves = self.puzzle.moves(lies=self.offer == "lies")
        return [move for move in moves if not (move.label and self.offer == "noes")]

    @cached_property
    def _stands(self) -> list[bool]:
        """Which cards agree with what was said. The first chapters ask no more, so they need no compiled code."""
        return [all(labels[move.instance] == move.label for move in self.said) for labels in self.puzzle.rows]

    @cached_property
    def _snapshot(self) -> Snapshot:
        return self._teaching(self.puzzle.concepts)

    def _table(self) -> Snapshot:
        names = [phrase("stage.card", number=row + 1) for row in range(len(self.puzzle.cards))]
        snapshot = self._teaching(ConceptClass(self.puzzle.rows, names=names, instance_names=self.puzzle.answers))
        snapshot.prepare()
        return snapshot

    def _teaching(self, concepts: ConceptClass) -> Snapshot:
        scenario = Scenario(self.puzzle.key, "", "", concepts, self.k, self.puzzle.target)
        return Snapshot.teaching(scenario, [move[:2] for move in self.said])


@dataclass(frozen=True, kw_only=True)
class EveryTruth(StoryGame):
    """Each true statement is tried in a call of its own, until none is left."""

    call: PhoneCall
    hopeless = True

    @property
    def over(self) -> bool:
        return len(self.said) == len(self.call.puzzle.truth)

    @property
    def mistakes(self) -> int:
        return self._latest.mistakes

    def choices(self) -> list[Choice]:
        return [self.choice(move, self.call.puzzle.statement(move)) for move in self.call.puzzle.moves()]

    def picture(self) -> Picture:
        return self._latest.picture()

    @property
    def _latest(self) -> PhoneCall:
        return self.call.after(*self.said[-1:])


@dataclass(frozen=True, kw_only=True)
class SideBySide(StoryGame):
    """The given calls, to compare."""

    calls: tuple[PhoneCall, ...]

    def picture(self) -> Picture:
        audiences = []
        for call in self.calls:
            heard = call.picture()
            title = phrase("stage.the_lie" if heard.lie else "stage.truth", statement=heard.statement)
            score = phrase("views.wrong", count=call.mistakes)
            audiences.append(Audience(call.cards(), title, score, lied_to=heard.lie))
        return Picture(self.calls[0].puzzle.question, tuple(audiences))
