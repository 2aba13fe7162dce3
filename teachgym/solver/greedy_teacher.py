"""What the teacher `greedy` shows the worst-case learner. A search that is cut short must do at least as well."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.bits import NONE, Bits, has, members, pack
from teachgym.compiled.deadline import Deadline
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass, Target
from teachgym.concepts.version_space import VersionSpace, costs_from


class GreedyChoices:
    def __init__(self, concepts: ConceptClass, target: Target) -> None:
        self._concepts, self._costs = concepts, costs_from(concepts, target)
        self._is_lie = (concepts.truth(target)[:, None] != [False, True]).ravel()
        # numpy sorts narrow integers by radix.
        keys = (self._costs.max() - self._costs).astype(np.min_scalar_type(concepts.total_units))
        self._worst_first = np.argsort(keys, kind="stable")

    def example(self, version_space: VersionSpace, legal: NDArray[Any]) -> int | None:
        """The action that leaves the lowest worst cost. None if that cost is 0, or if nothing can be ruled out.

        Ties go to the one that leaves the fewest concepts at that cost, then to the truth, then to the first.
        """
        left = version_space.counts().ravel()
        useful = (left > 0) & (left < left[0] + left[1]) & (legal != 0)
        if not useful.any():
            return None
        best, table = pack(useful), self._concepts.by_concept
        now, after = _keep_best(table, self._costs, self._worst_first, version_space.bits, best, best.copy())
        if not now:
            return None
        at_that_cost = VersionSpace(self._concepts)
        at_that_cost.bits = version_space.bits & pack(self._costs == after)
        actions = members(best)
        return int(actions[(2 * at_that_cost.counts().ravel()[actions] + self._is_lie[actions]).argmin()])

    def lesson(
        self, shown: Sequence[int], k: int, max_lies: int, allowed: NDArray[np.bool_], deadline: Deadline
    ) -> tuple[int, ...]:
        """Its examples after those `shown`, until the turns or the deadline's grace run out."""
        version_space = VersionSpace(self._concepts, map(example_of, shown))
        lesson: list[int] = []
        while len(lesson) < k and not deadline.grace_passed:
            if (action := self.example(version_space, allowed if max_lies else allowed & ~self._is_lie)) is None:
                break
            lesson.append(action)
            version_space = version_space.after(*example_of(action))
            max_lies -= self._is_lie.item(action)
        return tuple(lesson)


@kernel
def _keep_best(
    by_concept: Bits, costs: NDArray[np.int64], worst_first: NDArray[np.intp], alive: Bits, best: Bits, unmet: Bits
) -> tuple[int, int]:
    """Narrow `best` to the examples that leave the lowest worst cost. Return the worst cost before and after one.

    Going down the ranking, `unmet` holds the examples that rule out every concept so far. Each example spares some
    concept, so it runs empty, and the examples that lasted until that cost are the best.
    """
    now = after = -1
    for row in worst_first:
        if not has(alive, row):
            continue
        if costs[row] != after:
            now, after = max(now, costs[row]), costs[row]
            for word in range(len(best)):
                best[word] = unmet[word]
        remaining = NONE
        for word in range(len(best)):
            unmet[word] &= ~by_concept[row, word]
            remaining |= unmet[word]
        if not remaining:
            break
    return now, after
