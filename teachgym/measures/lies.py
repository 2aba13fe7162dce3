"""The targets for which lying pays: a lesson with a lie beats every honest one of as many examples."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass
from teachgym.deadline import Deadline
from teachgym.errors import TimeLimitError, whole_number
from teachgym.measures.bounds import FIRST_PATIENCE, PATIENCE_GROWTH, Bounds
from teachgym.solver import Lesson, solve
from teachgym.solver.lessons import check_class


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
        self._patience = FIRST_PATIENCE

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
                self._patience *= PATIENCE_GROWTH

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
