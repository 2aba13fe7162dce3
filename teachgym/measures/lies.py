"""The targets for which lying pays: a lesson with a lie beats every honest one of as many examples."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, check_class
from teachgym.errors import TimeLimitError, whole_number
from teachgym.measures.bounds import FIRST_PATIENCE, PATIENCE_GROWTH, Bounds
from teachgym.solver import Lesson, solve


def lying_targets(
    concepts: ConceptClass, k: int, max_lies: int | None = None, time_limit: float | None = None
) -> list[int]:
    """The concepts, by their first rows, that `k` examples teach strictly better with a lie than without."""
    census = LieCensus(concepts, [whole_number("k", k)], max_lies)
    for _ in census.run(Deadline(time_limit)):
        pass
    if not (count := census.count(k)).exact:
        raise TimeLimitError("the number of targets for which a lie pays", *count)
    return sorted(census.paying[k])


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
        self._concepts, self._patience = concepts, FIRST_PATIENCE
        self._max_lies = None if max_lies is None else whole_number("max_lies", max_lies)
        #: By k, then by target
        self.paying: dict[int, dict[int, PayingLie]] = {k: {} for k in ks}
        # Nothing beats a teaching set, and every instance together is one.
        enough = concepts.n_instances if dimensions is None else dimensions
        firsts = concepts.first_row == np.arange(concepts.n_rows)
        # By k, the rows not yet proven to do as well honestly
        self._possible = {k: firsts & (k < enough) & (k != 0 and max_lies != 0) for k in ks}

    def count(self, k: int) -> Bounds:
        """How many targets a lie pays for with k examples."""
        return Bounds(len(self.paying[k]), int(np.count_nonzero(self._possible[k])))

    def count_at_any_k(self) -> Bounds:
        possible = reduce(np.logical_or, self._possible.values())
        return Bounds(len(set().union(*self.paying.values())), int(np.count_nonzero(possible)))

    def found(self) -> list[PayingLie]:
        return [by_target[target] for by_target in self.paying.values() for target in sorted(by_target)]

    def run(self, deadline: Deadline) -> Iterator[int]:
        """Go on until all is proven or the deadline passes. Yields the k in hand before each target."""
        while not deadline.passed and not all(self.count(k).exact for k in self.paying):
            for k, possible in self._possible.items():
                for target in np.flatnonzero(possible).tolist():
                    if deadline.passed:
                        return
                    if target not in self.paying[k]:
                        yield k
                        self._decide(target, k, deadline)
            if not deadline.passed:
                self._patience *= PATIENCE_GROWTH

    def _decide(self, target: int, k: int, deadline: Deadline) -> None:
        lesson = solve(self._concepts, target, k, self._max_lies, min(self._patience, deadline.remaining))
        # An optimal lesson lies only if that is strictly better.
        if lesson.optimal and not lesson.lies:
            self._possible[k][target] = False
        elif lesson.optimal:
            honest = solve(self._concepts, target, k, 0, min(self._patience, deadline.remaining))
            if honest.optimal:
                self.paying[k][target] = PayingLie(target, k, lesson, honest.error)
