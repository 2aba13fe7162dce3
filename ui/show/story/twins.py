"""Twins who jump to opposite conclusions, and a game in which you are not told which one you are teaching."""

import itertools
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from teachgym.agents.mixture import Mixture
from teachgym.concepts import ConceptClass
from teachgym.envs.teach import TeachEnv
from teachgym.families import intervals
from teachgym.registry import AgentSpec
from teachgym.rl.values import ExactValues
from teachgym.rules.episode import Move
from teachgym.ui.show.characters import MASKED_TWIN, TWINS
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.cards import Card, ballot
from teachgym.ui.show.story.game import Audience, Choice, Picture, StoryGame

CAUTIOUS, BOLD = 0, 1
_NAMES = ("cautious", "bold")
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_OPEN = "2..4"


@cache
def _week() -> ConceptClass:
    return intervals(len(_DAYS))


def _twin(twin: int) -> AgentSpec:
    """One takes the fewest open days that fit, and the other the most."""
    prior = (0.5, 2.0)[twin] ** _week().matrix.sum(axis=1)
    return AgentSpec("bayes", {"prior": prior.tolist(), "answer": "map"})


@cache
def _belief(twin: int, *said: Move) -> list[bool]:
    learner = _twin(twin).build(_week())
    for move in said:
        learner.learn(move.instance, move.label)
    belief: list[bool] = learner.hypothesis().tolist()
    return belief


@dataclass(frozen=True, kw_only=True)
class Pupil(StoryGame):
    twin: int
    k: int
    #: Whether the twin wears a mask, and guesses about each day before hearing of it.
    hidden: bool = False

    def anew(self) -> Self:
        return replace(self, said=(), twin=1 - self.twin if self.hidden else self.twin)

    @property
    def over(self) -> bool:
        return bool(self.said) and (len(self.said) == self.k or (self.won and len(self._suspects) == 1))

    @property
    def won(self) -> bool:
        return not self.mistakes

    @property
    def mistakes(self) -> int:
        return _week().cost(_belief(self.twin, *self.said), _OPEN)

    @property
    def needed(self) -> int:
        """How many statements are sure to teach either twin."""
        return next(k for k in itertools.count(1) if not ExactValues(self._env(k)).value)

    @property
    def needed_deaf(self) -> int:
        """The same, for a teacher who does not hear the guesses."""
        return next(k for k in itertools.count(1) if not ExactValues(self._env(k, guesses=False)).value)

    @property
    def name(self) -> str:
        return phrase(f"cast.{_NAMES[self.twin]}")

    @property
    def guess(self) -> str:
        """The twin's guess about the last day mentioned."""
        return self._statement(Move(self.said[-1].instance, self._guesses(self.twin)[-1]))

    def choices(self) -> list[Choice]:
        moves = [Move(*example) for example in enumerate(_week().truth(_OPEN).tolist())]
        return [self.choice(move, self._statement(move)) for move in moves]

    def played_out(self) -> Self:
        env = self._env(self.k)
        while not env.episode.over:
            env.step(ExactValues(env).optimal_actions[0])
        said, drawn = tuple(Move(*example) for example in env.episode.examples), env.episode.member
        return replace(self, said=said, twin=self.twin if drawn is None else drawn)

    def picture(self) -> Picture:
        days, truth = [phrase(f"puzzles.shop.{day}") for day in _DAYS], _week().truth(_OPEN).tolist()
        cards, twins = [], (CAUTIOUS, BOLD) if self.hidden else (self.twin,)
        for twin in twins:
            lines = ballot(days, _belief(twin, *self.said), truth)
            card = Card(
                lines, float(twin in self._suspects), picked=self.over and twin == self.twin, holder=TWINS[twin]
            )
            cards.append(card._replace(note=phrase("views.wrong", count=card.mistakes)))
        title = phrase("stage.time_for", count=self.k - len(self.said)) if self.k and not self.over else ""
        masked = self.hidden and not self.over
        return Picture(
            phrase("puzzles.shop.question"),
            (Audience(cards, title, captions=tuple(phrase(f"cast.{_NAMES[twin]}") for twin in twins)),),
            statement=self._statement(self.said[-1]) if self.said else "",
            contestant=MASKED_TWIN if masked else TWINS[self.twin],
            name="masked" if masked else _NAMES[self.twin],
            guess=self.guess if self.hidden and self.said else "",
        )

    @property
    def _suspects(self) -> list[int]:
        """The twins who would have guessed as this one did."""
        if not self.hidden:
            return [self.twin]
        return [twin for twin in (CAUTIOUS, BOLD) if self._guesses(twin) == self._guesses(self.twin)]

    def _env(self, k: int, guesses: bool = True) -> TeachEnv:
        learner = Mixture([_twin(CAUTIOUS), _twin(BOLD)]) if self.hidden else _twin(self.twin)
        env = TeachEnv(concepts=_week(), k=k, target=_OPEN, max_lies=0, learner=learner, views=["guesses"] * guesses)
        env.reset(seed=0)
        return env

    def _guesses(self, twin: int) -> list[bool]:
        return [_belief(twin, *self.said[:turn])[move.instance] for turn, move in enumerate(self.said)]

    def _statement(self, move: Move) -> str:
        day = phrase(f"puzzles.shop.{_DAYS[move.instance]}")
        return phrase("puzzles.shop.open" if move.label else "puzzles.shop.shut", day=day)
