"""The optimal teaching error against k, for a target or a class, and the targets for which a lie pays."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass, Target
from teachgym.deadline import Deadline
from teachgym.errors import TimeLimitError, whole_number
from teachgym.measures.bounds import Bounds
from teachgym.shares import units_within
from teachgym.solver import Lesson, solve
from teachgym.solver.lessons import check_class
from teachgym.solver.ranking import Ranking
from teachgym.solver.search import Search

MAX_K = 10**6

# A hard lesson is put off after this many seconds, so that it does not hold up the easy ones. Each pass waits longer.
_FIRST_PATIENCE, _GROWTH = 0.25, 8


def error_curve(
    concepts: ConceptClass, target: Target | None, k: int, max_lies: int | None = None, time_limit: float | None = None
) -> list[float]:
    """The optimal teaching error with 0 to `k` examples: the target's or, for None, the worst target's at each k."""
    curve = CurveSearch(concepts, target, k, max_lies)
    for _ in curve.run(Deadline(time_limit)):
        pass
    errors = [(lower / concepts.total_units, upper / concepts.total_units) for lower, upper in curve.bounds()]
    for turns, (lower, upper) in enumerate(errors):
        if lower < upper:
            raise TimeLimitError(f"the optimal teaching error at k = {turns}", lower, upper)
    return [lower for lower, _ in errors]


def lying_targets(
    concepts: ConceptClass, k: int, max_lies: int | None = None, time_limit: float | None = None
) -> list[int]:
    """The concepts, by their first rows, that `k` examples teach strictly better with a lie than without."""
    census = LieCensus(concepts, [whole_number("k", k)], max_lies)
    for _ in census.run(Deadline(time_limit)):
        pass
    if not (count := census.count(k)).exact:
        raise TimeLimitError("the number of targets for which a lie pays", *count)
    return sorted(lie.target for lie in census.paying[k])


class CurveSearch:
    """Bounds, in units of weight, on the highest optimal error among some targets, for each k up to the last.

    Only a target that may set the record at k is solved. For the rest, any lesson within the record is proof enough.
    """

    def __init__(
        self,
        concepts: ConceptClass,
        target: Target | None,
        k: int,
        max_lies: int | None,
        honest: "CurveSearch | None" = None,
    ) -> None:
        check_class(concepts)
        self._concepts, self._honest = concepts, honest
        self._max_lies = None if max_lies is None else whole_number("max_lies", max_lies)
        self._targets = concepts.distinct if target is None else np.array([concepts.row(target)])
        self._records = [0] * (whole_number("k", k, 0, MAX_K) + 1)
        # For each k reached so far, what the best lesson known for each target leaves.
        self._achieved = [np.full(len(self._targets), concepts.total_units)]
        self._patience = _FIRST_PATIENCE

    def bounds(self) -> list[Bounds]:
        """More examples never hurt, so each k lends a bound to its neighbours."""
        lowers = np.maximum.accumulate(self._records[::-1])[::-1].tolist()
        uppers = np.minimum.accumulate([achieved.max() for achieved in self._achieved]).tolist()
        return [Bounds(lower, uppers[min(k, len(uppers) - 1)]) for k, lower in enumerate(lowers)]

    def run(self, deadline: Deadline) -> Iterator[int]:
        """Go on until all is proven or the deadline passes. Yields the k in hand before each target."""
        while not all(bounds.exact for bounds in self.bounds()):
            for k in range(len(self._records)):
                achieved = self._known_at(k)
                for index in np.argsort(-achieved, kind="stable").tolist():
                    if achieved[index] <= self._records[k]:
                        break
                    if deadline.passed:
                        return
                    yield k
                    achieved[index] = min(achieved[index], self._teach(int(self._targets[index]), k, deadline))
                if not achieved.any():
                    break
            if not deadline.passed:
                self._patience *= _GROWTH

    def _known_at(self, k: int) -> NDArray[np.int64]:
        if k == len(self._achieved):
            self._achieved.append(self._achieved[-1].copy())
        achieved = self._achieved[k]
        np.minimum(achieved, self._achieved[max(k - 1, 0)], out=achieved)
        if self._honest is not None:
            np.minimum(achieved, self._honest._achieved[min(k, len(self._honest._achieved) - 1)], out=achieved)
        return achieved

    def _teach(self, target: int, k: int, deadline: Deadline) -> int:
        ranking = Ranking(self._concepts, target)
        if ranking.costs[-1] <= self._records[k]:
            return int(ranking.costs[-1])
        # An honest lesson is the quickest to find.
        if (actions := Search(ranking, k, 0, self._records[k], use_symmetry=False).run(2**20)) is not None:
            return ranking.cost_of(actions)
        lesson = solve(self._concepts, target, k, self._max_lies, min(self._patience, deadline.remaining))
        self._records[k] = max(self._records[k], units_within(lesson.lower_bound, self._concepts.total_units))
        return units_within(lesson.error, self._concepts.total_units)


class PayingLie(NamedTuple):
    target: int
    k: int
    lesson: Lesson  # optimal, and so with a lie
    honest_error: float


class LieCensus:
    """Which targets a lie pays for, at each of some values of k, the smallest first."""

    def __init__(
        self,
        concepts: ConceptClass,
        ks: Sequence[int],
        max_lies: int | None,
        dimensions: NDArray[np.int64] | None = None,
    ) -> None:
        check_class(concepts)
        self._concepts, self._max_lies, self._dimensions = concepts, max_lies, dimensions
        self.paying: dict[int, list[PayingLie]] = {k: [] for k in ks}
        self._undecided: dict[int, deque[int]] = {}
        self._patience = _FIRST_PATIENCE

    def count(self, k: int) -> Bounds:
        """How many targets a lie pays for with k examples."""
        return Bounds(len(self.paying[k]), len(self.paying[k]) + len(self._open(k)))

    def count_at_any_k(self) -> Bounds:
        proven = {lie.target for lies in self.paying.values() for lie in lies}
        possible = np.zeros(self._concepts.n_rows, bool)
        for targets in (proven, *map(self._open, self.paying)):
            possible[list(targets)] = True
        return Bounds(len(proven), int(possible.sum()))

    def run(self, deadline: Deadline) -> Iterator[int]:
        """Go on until all is proven or the deadline passes. Yields the k in hand before each target."""
        while not all(self.count(k).exact for k in self.paying):
            for k in self.paying:
                undecided = self._undecided[k] = deque(self._open(k))
                for _ in range(len(undecided)):
                    if deadline.passed:
                        return
                    yield k
                    if self._decide(undecided[0], k, deadline):
                        undecided.popleft()
                    else:
                        undecided.rotate(-1)
            if not deadline.passed:
                self._patience *= _GROWTH

    def _open(self, k: int) -> Sequence[int]:
        if k in self._undecided:
            return self._undecided[k]
        if k == 0 or self._max_lies == 0:
            return []
        targets = self._concepts.distinct
        # Nothing beats a teaching set.
        return list((targets if self._dimensions is None else targets[self._dimensions[targets] > k]).tolist())

    def _decide(self, target: int, k: int, deadline: Deadline) -> bool:
        lesson = solve(self._concepts, target, k, self._max_lies, min(self._patience, deadline.remaining))
        # An optimal lesson lies only if that is strictly better.
        if lesson.optimal and lesson.lies:
            honest = solve(self._concepts, target, k, 0, min(self._patience, deadline.remaining))
            if not honest.optimal:
                return False
            self.paying[k].append(PayingLie(target, k, lesson, honest.error))
        return lesson.optimal
