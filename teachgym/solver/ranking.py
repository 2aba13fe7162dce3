"""The rows that a lesson has to deal with, in order of their error."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, has, opposites, pack
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, Target
from teachgym.concepts.allowed import Allowed, allowed_examples
from teachgym.concepts.version_space import costs_from
from teachgym.errors import InputError
from teachgym.solver.symmetry import random_symmetries

Actions = tuple[int, ...]


@subroutine
def agrees(by_concept: Bits, row: int, examples: Bits) -> bool:
    missing = NONE
    for word in range(by_concept.shape[1]):
        missing |= examples[word] & ~by_concept[np.uint64(row), word]
    return not missing


@kernel
def _survivors(by_concept: Bits, rows: NDArray[np.intp], start: int, examples: Bits, found: NDArray[np.intp]) -> int:
    count = 0
    for position in range(len(rows) - 1, start - 1, -1):
        if agrees(by_concept, rows[position], examples):
            found[count] = position
            count += 1
            if count == len(found):
                break
    return count


class Ranking:
    """The rows consistent with `shown`, nearest to the target first. The target need not be one of them."""

    def __init__(
        self, concepts: ConceptClass, target: Target, shown: Sequence[int] = (), allowed: Allowed = None
    ) -> None:
        self.concepts, self.target = concepts, target
        self.truth: Bits = concepts.true_examples(target)
        #: The examples that a lesson may hold.
        self.allowed: Bits = (
            self.truth | opposites(self.truth) if allowed is None else pack(allowed_examples(concepts, allowed))
        )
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
        return found[: _survivors(self.concepts.by_concept, self.rows, start, self.as_set(actions), found)]

    def as_set(self, actions: Sequence[int]) -> Bits:
        bits = sum(1 << action for action in set(actions))
        return np.frombuffer(bytearray(bits.to_bytes(self.truth.nbytes, "little")), np.uint64)

    def cost_of(self, actions: Sequence[int]) -> int:
        """The worst cost that the examples leave. They must leave some row."""
        return int(self.costs[self.survivors(actions, 1)[0]])

    def count_within(self, cost: int) -> int:
        """How many rows cost no more than `cost`."""
        return int(self.costs.searchsorted(self.costs.dtype.type(cost), side="right")) if cost >= 0 else 0

    def useful_turns(self, k: int) -> int:
        """No lesson needs more examples than there are instances, or other rows."""
        return min(k, self.concepts.n_instances, len(self.rows) - 1)

    def is_lie(self, action: int) -> bool:
        return not has(self.truth, action)

    def can_spare(self, actions: Sequence[int], action: int, cost: int) -> bool:
        """Whether the other examples are enough to keep the cost within `cost`."""
        return not len(self.survivors([other for other in actions if other != action], 1, self.count_within(cost)))

    @cached_property
    def symmetries(self) -> NDArray[np.uint32]:
        return random_symmetries(self.concepts, self.truth, self.allowed, self.rows, self.costs)
