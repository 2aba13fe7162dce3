"""One secret number, found by asking, by teaching, by luck and against a cheat.

The class is that of thresholds: row r is the number r + 1, and instance x asks whether it is more than x + 1.
"""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, Self

import numpy as np

from teachgym.agents.winnow import Winnow
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.envs.predict import PredictEnv
from teachgym.play.match import Match
from teachgym.rules.episode import Move
from teachgym.solver import teaching_set
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.cards import Card, Line
from teachgym.ui.show.story.game import Audience, Choice, Picture, StoryGame

MOST, SECRET = 16, 11
_QUESTIONS = range(MOST - 1)
_RUNS = 400  # that the average is taken over
_SHOWN_RUN = 3  # the seed of the one that is shown


@cache
def _numbers() -> ConceptClass:
    """An instance's features are the cards' own answers to it, so Winnow has a weight for each card."""
    more = np.arange(MOST)[:, None] > np.array(_QUESTIONS)
    return ConceptClass(more, features=more.T)


def _fact(instance: int) -> Move:
    return Move(instance, instance + 1 < SECRET)


def _random_facts(seed: int) -> Iterator[Move]:
    rng = np.random.default_rng(seed)
    while True:
        yield _fact(_numbers().draw_instance(rng))


def _statement(move: Move) -> str:
    return phrase("puzzles.number.more" if move.label else "puzzles.number.at_most", number=move.instance + 1)


@dataclass(frozen=True, kw_only=True)
class _NumberGame(StoryGame):
    secret = SECRET
    by_host = True

    @property
    def over(self) -> bool:
        return self.standing == 1

    @property
    def standing(self) -> int:
        return len(self._left)

    @property
    def turns(self) -> int:
        return len(self.said)

    def picture(self) -> Picture:
        cards = [
            Card((Line(str(row + 1)),), float(row in self._left), picked=self.standing == 1 and row in self._left)
            for row in range(MOST)
        ]
        question = phrase("puzzles.number.question", most=MOST)
        statement = _statement(self.said[-1]) if self.said else ""
        return Picture(question, (Audience(cards, self._tally()),), statement=statement, by_host=self.by_host)

    def _tally(self) -> str:
        raise NotImplementedError

    @cached_property
    def _left(self) -> VersionSpace:
        return VersionSpace(_numbers(), [move[:2] for move in self.said])


class Asking(_NumberGame):
    @property
    def halving_turns(self) -> int:
        return self.played_out().turns

    def choices(self) -> list[Choice]:
        in_doubt = self._left.counts().min(axis=1)
        return [
            Choice(phrase("puzzles.number.ask", number=x + 1), self.after(_fact(x)) if in_doubt[x] else None)
            for x in _QUESTIONS
        ]

    def played_out(self) -> Self:
        episode = Match(_numbers(), None, "binary-search", "query", k=MOST, target=SECRET - 1).play()
        return replace(self, said=episode.moves)

    def _tally(self) -> str:
        return phrase("stage.questions", count=self.turns)


class Teaching(_NumberGame):
    by_host = False

    @cached_property
    def needed(self) -> int:
        return self.played_out().turns

    @property
    def over(self) -> bool:
        return self.turns == self.needed

    @property
    def won(self) -> bool:
        return self.standing == 1

    def choices(self) -> list[Choice]:
        keys = {True: "puzzles.number.say_more", False: "puzzles.number.say_at_most"}
        facts = map(_fact, _QUESTIONS)
        return [self.choice(fact, phrase(keys[fact.label], number=fact.instance + 1)) for fact in facts]

    def played_out(self) -> Self:
        return replace(self, said=tuple(Move(*example) for example in teaching_set(_numbers(), SECRET - 1)))

    def _tally(self) -> str:
        return phrase("stage.statements", count=self.turns)


class Stumbling(_NumberGame):
    runs = _RUNS

    @property
    def average(self) -> int:
        return round(statistics.mean(len(_stumble(seed)) for seed in range(_RUNS)))

    def played_out(self) -> Self:
        return replace(self, said=_stumble(_SHOWN_RUN))

    def _tally(self) -> str:
        return phrase("stage.facts", count=self.turns)


@cache
def _stumble(seed: int) -> tuple[Move, ...]:
    """Random facts, until they leave one card."""
    left, facts, said = VersionSpace(_numbers()), _random_facts(seed), []
    while len(left) > 1:
        said.append(next(facts))
        left = left.after(*said[-1][:2])
    return tuple(said)


@dataclass(frozen=True, kw_only=True)
class Winnowing(_NumberGame):
    """Winnow hears random facts. Only those that it gets wrong are shown, since the rest change nothing."""

    #: Whether the last mistake is yet to be learnt from, so that the cards show the votes that made it.
    voting: bool = False

    @property
    def over(self) -> bool:
        return not _numbers().cost(self._winnow.hypothesis(), SECRET - 1)

    @property
    def heaviest(self) -> int:
        return int(self._winnow.weights.argmax()) + 1

    @property
    def threshold(self) -> str:
        return f"{self._winnow.threshold:g}"

    @property
    def news(self) -> str:
        low, high = ("too_few", "too_many") if self.voting else ("doubled", "halved")
        key = f"puzzles.number.{low if self.said[-1].label else high}"
        return phrase(key, number=self.said[-1].instance + 1, votes=self._votes, threshold=self.threshold)

    def choices(self) -> list[Choice]:
        if self.voting:
            return [Choice(phrase("puzzles.number.learn"), replace(self, voting=False))]
        missed = (fact for fact in _random_facts(self.turns) if self._winnow.predict(fact.instance) != fact.label)
        return [Choice(phrase("puzzles.number.next_mistake"), replace(self.after(next(missed)), voting=True))]

    def picture(self) -> Picture:
        weights, picture = self._winnow.weights, super().picture()
        cards = []
        for row, weight in enumerate(weights.tolist()):
            line = Line(str(row + 1), lit=row in self._voters)
            height = 0.62 + 0.38 * weight / weights.max()  # even the lightest card can still be read
            cards.append(Card((line,), height, f"{weight:g}", picked=self.over and row + 1 == self.heaviest))
        audience = Audience(cards, self._tally(), captions=(phrase("stage.votes"),) * MOST)
        if self._voters:
            picture = picture._replace(question=phrase("puzzles.number.is_it_more", number=self.said[-1].instance + 1))
            audience = audience._replace(score=phrase("stage.tally", votes=self._votes, threshold=self.threshold))
        return picture._replace(audiences=(audience,))

    def _tally(self) -> str:
        return phrase("stage.winnow_mistakes", count=self.turns)

    @property
    def _voters(self) -> list[int]:
        """The cards that say yes to the question in hand, if there is one."""
        if not self.said or self.over:
            return []
        return [row for row in range(MOST) if _numbers().matrix[row, self.said[-1].instance]]

    @property
    def _votes(self) -> str:
        return f"{self._winnow.weights[self._voters].sum():g}"

    @cached_property
    def _winnow(self) -> Winnow:
        winnow = Winnow(_numbers())
        for move in self.said[:-1] if self.voting else self.said:
            winnow.learn(move.instance, move.label)
        return winnow


class Cheating(_NumberGame):
    """Predict, against an adversary that has no number in mind."""

    hopeless = True

    @property
    def mistakes(self) -> int:
        return sum(move.prediction != move.label for move in self.said)

    @property
    def posed(self) -> int:
        """The number that the next question is about."""
        return int(_against_adversary(*self._predictions)[1]["instance"]) + 1

    def choices(self) -> list[Choice]:
        choices = []
        for guess in (False, True):
            said, _ = _against_adversary(*self._predictions, guess)
            choices.append(Choice(_statement(Move(self.posed - 1, guess)), replace(self, said=said)))
        return choices

    def played_out(self) -> Self:
        moves = Match(_numbers(), "adversary", "halving", "predict", k=MOST).play().moves
        games = (replace(self, said=moves[:turns]) for turns in range(MOST))
        return next(game for game in games if game.over)

    def _tally(self) -> str:
        return phrase("stage.guesses", count=self.mistakes, turns=self.turns)

    @property
    def _predictions(self) -> list[bool]:
        return [bool(move.prediction) for move in self.said]


@cache
def _against_adversary(*predictions: bool) -> tuple[tuple[Move, ...], Any]:
    """The moves that these predictions make, and the observation after them."""
    env = PredictEnv(concepts=_numbers(), k=MOST, teacher="adversary")
    observation, _ = env.reset(seed=0)
    for prediction in predictions:
        observation, *_ = env.step(int(prediction))
    return env.episode.moves, observation
