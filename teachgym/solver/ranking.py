"""The rows that a lesson has to deal with, in order of their error."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from teachgym.bits import NONE, Bits, bit
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.jit import kernel
from teachgym.rules.version_space import costs_from
from teachgym.solver.symmetry import random_symmetries

Actions = tuple[int, ...]


@kernel
def _survivors(by_concept: Bits, rows: NDArray[np.intp], actions: NDArray[np.intp], found: NDArray[np.intp]) -> int:
    """Fill `found` with the positions of the last rows that agree with all the actions, and count them."""
    count = 0
    for position in range(len(rows) - 1, -1, -1):
        missing = NONE
        for action in actions:
            missing |= bit(action) & ~by_concept[rows[position], action >> 6]
        if not missing:
            found[count] = position
            count += 1
            if count == len(found):
                break
    return count


class Ranking:
    """The rows consistent with `shown`, nearest to the target first."""

    def __init__(self, concepts: ConceptClass, target: int, shown: Sequence[int] = ()) -> None:
        self.concepts, self.target = concepts, target
        self.truth: Bits = concepts.by_concept[target]
        costs = costs_from(concepts, target).astype(np.min_scalar_type(concepts.total_units))  # narrow keys sort fast
        self.rows = np.argsort(costs, kind="stable")
        if len(shown):
            self.rows = self.rows[self.survivors(shown, len(self.rows))[::-1]]
            if not len(self.rows):
                raise InputError("no concept is consistent with the examples already shown")
        self.costs = costs[self.rows]

    def survivors(self, actions: Sequence[int], most: int, start: int = 0) -> NDArray[np.intp]:
        """The positions, from `start` on, of the `most` worst rows that the examples leave."""
        found = np.empty(most, np.intp)
        count = _survivors(self.concepts.by_concept, self.rows[start:], np.array(actions, np.intp), found)
        return found[:count] + start

    def cost_of(self, actions: Sequence[int]) -> int:
        """The worst cost that the examples leave. They must leave some row."""
        return int(self.costs[self.survivors(actions, 1)[0]])

    def count_within(self, cost: int) -> int:
        """How many rows cost no more than `cost`."""
        return int(self.costs.searchsorted(self.costs.dtype.type(cost), side="right")) if cost >= 0 else 0

    def is_lie(self, action: int) -> bool:
        return self.concepts.label(self.target, action >> 1) != action & 1

    def can_spare(self, actions: Sequence[int], action: int, cost: int) -> bool:
        """Whether the other examples are enough to keep the cost within `cost`."""
        return not len(self.survivors([other for other in actions if other != action], 1, self.count_within(cost)))

    @cached_property
    def symmetries(self) -> NDArray[np.uint32]:
        return random_symmetries(self.concepts, self.target, self.rows, self.costs)
