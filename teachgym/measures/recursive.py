"""The recursive teaching dimension (Zilles, Lange, Holte and Zinkevich), and a teaching plan that attains it.

Removing a concept never makes another harder to teach. So the dimension is at most k exactly when removing whatever k
examples teach, in any order, empties the class; and the order is free to follow where removals open the way.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.bits import NONE, Bits
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass, Example
from teachgym.measures.bounds import Bounds, floor_log2, settle
from teachgym.solver.dimension import unweighted
from teachgym.solver.ranking import Ranking
from teachgym.solver.search import Search

_QUANTITY = "the recursive teaching dimension"
_RETRIED = 4  # when a concept goes, so many of its nearest neighbours are tried at once
_NEAREST = 512  # witnesses are sought among so many


class PlanStep(NamedTuple):
    """`examples` fit `row`, and no concept that comes later in the plan."""

    row: int
    examples: tuple[Example, ...]


def recursive_teaching_dimension(concepts: ConceptClass, time_limit: float | None = None) -> int:
    """Remove the easiest concepts to teach, again and again: the most examples that any of them needed."""
    return settle(_QUANTITY, recursive_search(concepts), time_limit)


def teaching_plan(concepts: ConceptClass, time_limit: float | None = None) -> list[PlanStep]:
    """Each distinct concept once, in an order whose longest step has `recursive_teaching_dimension` examples."""
    planner = _Planner(concepts)
    settle(_QUANTITY, planner.search(whole_plan=True), time_limit)
    return planner.plan


def recursive_search(concepts: ConceptClass) -> Iterator[Bounds]:
    """Ever closer bounds on the recursive teaching dimension."""
    return _Planner(concepts).search(whole_plan=False)


class _Planner:
    def __init__(self, concepts: ConceptClass) -> None:
        self.concepts = concepts = unweighted(concepts)
        self.plan: list[PlanStep] = []
        self._most = floor_log2(concepts.n_concepts)
        # One more entry stands for no row.
        self._left = np.append(concepts.first_row == np.arange(concepts.n_rows), False)
        # A row's witnesses differ from it on disjoint sets of instances, so each one left takes an example of its own.
        self._witnesses = np.full((concepts.n_rows, self._most + 1), concepts.n_rows, np.int32)

    def search(self, whole_plan: bool) -> Iterator[Bounds]:
        for k in range(min(self._most, 1), self._most + 1):
            for _ in self._peel(k):
                # Showing the smaller side of a split, time after time, teaches some concept in log2 examples.
                enough = floor_log2(self.concepts.n_concepts - len(self.plan))
                # Bounds that meet would end the search, so they are kept apart until a whole plan is ready.
                yield Bounds(k, max(enough, k + 1 if whole_plan else k))
            if len(self.plan) == self.concepts.n_concepts:
                break
        yield Bounds(k, k)

    def _peel(self, k: int) -> Iterator[None]:
        """Remove whatever k examples teach among the rest, until nothing more goes. Yields between searches."""
        planned = -1
        while planned < len(self.plan):
            planned, pending = len(self.plan), np.flatnonzero(self._left)[::-1].tolist()
            while pending:
                yield
                if not self._left[row := pending.pop()] or self._needs_more(row, k):
                    continue
                ranking = _RankingAmong(self.concepts, row, self._left)
                nearest, claimed = ranking.rows[1:_NEAREST], np.zeros_like(ranking.truth)
                _find_witnesses(self.concepts.by_concept, row, nearest, claimed, self._witnesses[row])
                if self._needs_more(row, k):
                    continue
                search = Search(ranking, k, 0, 0)
                while (actions := search.run()) is None and not search.exhausted:
                    yield
                if actions is not None:
                    self.plan.append(PlanStep(row, tuple(map(example_of, sorted(actions)))))
                    self._left[row] = False
                    pending += nearest[:_RETRIED][::-1].tolist()

    def _needs_more(self, row: int, k: int) -> bool:
        return bool(np.count_nonzero(self._left[self._witnesses[row]]) > k)


class _RankingAmong(Ranking):
    def __init__(self, concepts: ConceptClass, target: int, left: NDArray[np.bool_]) -> None:
        super().__init__(concepts, target)
        kept = left[self.rows]
        self.rows, self.costs = self.rows[kept], self.costs[kept]


@kernel
def _find_witnesses(
    by_concept: Bits, row: int, rivals: NDArray[np.intp], claimed: Bits, witnesses: NDArray[np.int32]
) -> None:
    for place in range(len(witnesses)):
        witnesses[place] = len(by_concept)
    found = 0
    for rival in rivals:
        shared = NONE
        for word in range(len(claimed)):
            shared |= claimed[word] & ~by_concept[rival, word]
        if not shared and found < len(witnesses):
            for word in range(len(claimed)):
                claimed[word] |= by_concept[row, word] & ~by_concept[rival, word]
            witnesses[found] = rival
            found += 1
