"""The optimal teaching error against k, for a target or for a class."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, has, popcount
from teachgym.compiled.deadline import Deadline
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass, Target, check_class
from teachgym.concepts.version_space import Units, narrow, units_of, worst_member
from teachgym.concepts.weights import units_within
from teachgym.errors import TimeLimitError, whole_number
from teachgym.measures.bounds import FIRST_PATIENCE, PATIENCE_GROWTH, Bounds
from teachgym.solver import solve
from teachgym.solver.lessons import LONGEST_CURVE
from teachgym.solver.ranking import Ranking
from teachgym.solver.search import Search

_LONGEST_GREEDY = 24
_QUICK_SEARCH = 2**20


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


class CurveSearch:
    """Bounds, in units of weight, on the highest optimal error among some targets, for each k up to the last.

    Only a target that may set the record at k is solved. For the rest, any lesson within the record is proof enough.
    A search that allows lies gains from what the `honest` search of the same targets has found.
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
        self._concepts, self._honest, self._last_k = concepts, honest, whole_number("k", k, 0, LONGEST_CURVE)
        self._max_lies = None if max_lies is None else whole_number("max_lies", max_lies)
        self._targets = concepts.distinct if target is None else np.array([concepts.row(target)])
        ks, total = min(k, concepts.n_instances, concepts.n_concepts - 1) + 1, concepts.total_units
        self._records = np.zeros(ks, np.int64)
        # (ks, targets): what the best lesson known leaves
        self._achieved: NDArray[np.integer] = np.full((ks, len(self._targets)), total, np.min_scalar_type(total))
        self._tried_greedy: NDArray[np.bool_] = honest._tried_greedy if honest else np.zeros(len(self._targets), bool)
        self._patience, self._surveyed = FIRST_PATIENCE, 0

    def bounds(self) -> list[Bounds]:
        # More examples never hurt, and any target can be taught with every instance or with one for each rival.
        lowers = np.maximum.accumulate(self._records[::-1])[::-1].tolist()
        proven = map(Bounds, lowers, self._achieved.max(axis=1).tolist())
        return [*proven, *[Bounds(0, 0)] * (self._last_k + 1 - len(lowers))]

    def run(self, deadline: Deadline) -> Iterator[int]:
        """Go on until all is proven or the deadline passes. Yields the k in hand before each target."""
        if self._honest is not None:
            np.minimum(self._achieved, self._honest._achieved, out=self._achieved)
        # One target first, so that a search cut short has a lower bound at every k.
        while self._surveyed < len(self._records) and not deadline.passed:
            yield self._surveyed
            self._improve(0, self._surveyed, deadline)
            self._surveyed += 1
        while not deadline.passed and not all(bounds.exact for bounds in self.bounds()):
            for k, achieved in enumerate(self._achieved):
                worst_first = np.argsort(~achieved, kind="stable")  # ~ reverses the order of unsigned numbers
                for index in worst_first[achieved[worst_first] > self._records[k]].tolist():
                    if deadline.passed:
                        return
                    yield k
                    self._improve(index, k, deadline)
            if not deadline.passed:
                self._patience *= PATIENCE_GROWTH

    def _improve(self, index: int, k: int, deadline: Deadline) -> None:
        """Bring one target's error at k within the record, or else raise the record, trying the cheapest ways first."""
        concepts, target = self._concepts, int(self._targets[index])
        if not self._tried_greedy[index]:
            costs = _greedy_costs(concepts, target, len(self._records))
            self._achieved[:, index] = np.minimum(self._achieved[:, index].astype(np.int64), costs)
            self._tried_greedy[index] = True
        if self._achieved[k, index] <= self._records[k]:
            return
        ranking = Ranking(concepts, target)
        actions = Search(ranking, k, 0, int(self._records[k]), use_symmetry=False).run(_QUICK_SEARCH)
        if actions is not None:
            self._achieve(index, k, ranking.cost_of(actions))
        else:
            lesson = solve(concepts, target, k, self._max_lies, min(self._patience, deadline.remaining))
            self._achieve(index, k, units_within(lesson.error, concepts.total_units))
            self._records[k] = max(self._records[k], units_within(lesson.lower_bound, concepts.total_units))

    def _achieve(self, index: int, k: int, cost: int) -> None:
        onwards = self._achieved[k:, index]
        np.minimum(onwards, cost, out=onwards)


def _greedy_costs(concepts: ConceptClass, target: int, ks: int) -> NDArray[np.int64]:
    costs, alive = np.zeros(ks, np.int64), concepts.everyone.copy()
    first = costs[:_LONGEST_GREEDY]
    _teach_greedily(concepts.by_concept, concepts.by_example, units_of(concepts), target, alive, first)
    costs[len(first) :] = first[-1]
    return costs


@kernel
def _teach_greedily(
    by_concept: Bits, by_example: Bits, units: Units, target: int, alive: Bits, costs: NDArray[np.int64]
) -> None:
    """The worst cost after 0, 1, ... true examples, each of which rules out the worst concept and most others."""
    for turns in range(len(costs)):
        worst, costs[turns] = worst_member(by_concept, units, alive, by_concept[target])
        if not costs[turns]:
            return
        best, fewest = 0, len(by_concept)
        for example in range(len(by_example)):
            if has(by_concept[target], example) and not has(by_concept[worst], example):
                left = 0
                for word in range(len(alive)):
                    left += popcount(alive[word] & by_example[example, word])
                if left < fewest:
                    best, fewest = example, left
        narrow(alive, by_example[best])
