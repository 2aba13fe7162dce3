"""A moment of a game, with everything that a view shows of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import expected_error
from teachgym.compiled.bits import unpack
from teachgym.concepts import ConceptClass, Example, FixedTarget
from teachgym.concepts.version_space import VersionSpace, costs_from
from teachgym.rules.episode import Episode, Move
from teachgym.scenario import Scenario

Labels = NDArray[np.bool_]


class Weights(NamedTuple):
    """A linear learner's state, and its weights one example earlier."""

    owner: str
    now: NDArray[np.float64]
    before: NDArray[np.float64]
    threshold: float


@dataclass(frozen=True, eq=False)
class Snapshot:
    scenario: Scenario
    episode: Episode
    #: Whether the worst consistent concept is what counts, rather than a learner's own answer.
    worst_case: bool = True
    weights: Weights | None = None

    @staticmethod
    def teaching(scenario: Scenario, examples: Sequence[Example] = ()) -> "Snapshot":
        """Teach against the worst case, with the scenario's own target."""
        moves = tuple(Move(*example) for example in examples)
        return Snapshot(scenario, Episode("teach", scenario.target, moves, over=False, error=None))

    @property
    def concepts(self) -> ConceptClass:
        return self.scenario.concepts

    @property
    def moves(self) -> tuple[Move, ...]:
        return self.episode.moves

    @property
    def target(self) -> FixedTarget | None:
        return self.episode.target

    @property
    def target_row(self) -> int | None:
        """None if the target is hidden, or is labels that no row has."""
        return int(self.concepts.first_row[self.target]) if isinstance(self.target, int) else None

    @cached_property
    def truth(self) -> Labels | None:
        return None if self.target is None else self.concepts.truth(self.target)

    def is_lie(self, move: Move) -> bool:
        return self.truth is not None and bool(self.truth[move.instance] != move.label)

    @cached_property
    def lies(self) -> list[Move]:
        return [move for move in self.moves if self.is_lie(move)]

    @cached_property
    def shown(self) -> dict[int, Move]:
        """The latest move on each instance."""
        return {move.instance: move for move in self.moves}

    @cached_property
    def earlier(self) -> VersionSpace:
        """The version space before the last move."""
        return VersionSpace(self.concepts, set(self.episode.examples[:-1]))

    @cached_property
    def left(self) -> VersionSpace:
        return self.earlier.after(*self.moves[-1][:2]) if self.moves else self.earlier

    @cached_property
    def alive(self) -> Labels:
        """(rows,): which rows stand for a concept that is left."""
        return unpack(self.left.bits, self.concepts.n_rows)

    @cached_property
    def struck(self) -> Labels:
        """(rows,): which rows the last move ruled out."""
        return unpack(self.earlier.bits & ~self.left.bits, self.concepts.n_rows)

    @cached_property
    def votes(self) -> NDArray[np.float64]:
        """(instances,): the share of the version space that says yes."""
        return self.left.counts()[:, 1] / max(len(self.left), 1)

    @cached_property
    def pick(self) -> int | None:
        """The worst-case learner's row."""
        if self.target is None or not self.worst_case or self.episode.forfeit or not self.left:
            return None
        return self.left.worst(self.target)[0]

    @cached_property
    def chances(self) -> NDArray[np.float64] | None:
        """(instances,): how likely the answer is to be yes."""
        if self.episode.answer is not None:
            return np.array(self.episode.answer, float)
        return None if self.pick is None else self.concepts.labels(self.pick).astype(float)

    @property
    def answer(self) -> Labels | None:
        """The likelier label of each instance."""
        return None if self.chances is None else self.chances > 0.5

    @property
    def by_chance(self) -> bool:
        """Whether the answer is given as chances, as for a learner that draws it or for a whole classroom."""
        return self.chances is not None and bool((self.chances % 1).any())

    @cached_property
    def error(self) -> float | None:
        # The rules' own score comes first: a classroom's may be that of its worst member, and not the mean.
        if self.episode.forfeit or (self.episode.game == "teach" and self.episode.error is not None):
            return self.episode.error
        return self._mean_error

    @property
    def error_is_a_mean(self) -> bool:
        return self.by_chance and math.isclose(self.error or 0, self._mean_error or 0)

    @cached_property
    def _mean_error(self) -> float | None:
        if self.chances is None or self.truth is None:
            return None
        return expected_error(self.concepts, self.chances, self.truth)

    @property
    def silent_error(self) -> float:
        """The worst case before anything is said."""
        return int(self._ranked[0].max()) / self.concepts.total_units

    def row_error(self, row: int) -> float | None:
        return None if self.target is None else int(self._ranked[0][row]) / self.concepts.total_units

    @cached_property
    def _ranked(self) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
        assert self.target is not None
        return _ranking(self.concepts, self.target)

    @cached_property
    def rivals(self) -> NDArray[np.intp]:
        """Every concept but the target: those left, those just ruled out, then the rest, each group worst first."""
        rows = self.concepts.distinct if self.target is None else self._ranked[1]
        alive, struck = self.alive[rows], self.struck[rows]
        return np.concatenate([rows[alive], rows[struck], rows[~alive & ~struck]])

    def prepare(self) -> None:
        """Compute what drawing will ask for. The first call loads compiled code, so it belongs in a job."""
        _ = self.rivals, self.votes, self.error


@lru_cache(maxsize=2)
def _ranking(concepts: ConceptClass, target: FixedTarget) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    costs = costs_from(concepts, target)
    rivals = concepts.distinct[concepts.distinct != (concepts.first_row[target] if isinstance(target, int) else -1)]
    return costs, rivals[np.argsort(-costs[rivals], kind="stable")]
