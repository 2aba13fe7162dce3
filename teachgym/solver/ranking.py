"""The rows that a lesson has to deal with, in order of their error."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, members, opposites, pack, popcount, transposed
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, Target
from teachgym.concepts.allowed import Allowed, allowed_examples
from teachgym.concepts.version_space import costs_from
from teachgym.errors import InputError
from teachgym.solver.symmetry import Symmetry

Actions = tuple[int, ...]


@subroutine
def agrees(by_concept: Bits, row: int, examples: Bits) -> bool:
    missing = NONE
    for word in range(by_concept.shape[1]):
        missing |= examples[word] & ~by_concept[np.uint64(row), word]
    return not missing


@subroutine
def count_against(by_concept: Bits, row: int, examples: Bits) -> int:
    """How many of the examples rule out the row."""
    count = 0
    for word in range(by_concept.shape[1]):
        count += popcount(examples[word] & ~by_concept[np.uint64(row), word])
    return count


@kernel
def _count_against_each(by_concept: Bits, rows: NDArray[np.intp], examples: Bits, counts: NDArray[np.intp]) -> None:
    for position in range(len(rows)):
        counts[position] = count_against(by_concept, rows[position], examples)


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
        self.concepts, self.target, self.shown = concepts, target, shown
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
        octets = bytearray(self.truth.nbytes)
        for action in actions:
            octets[action >> 3] |= 1 << (action & 7)
        return np.frombuffer(octets, np.uint64)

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
        return not self.truth.item(action >> 6) >> (action & 63) & 1

    def without_spares(self, actions: Sequence[int], cost: int) -> Actions:
        """The examples, ascending, less any that the others do not need to stay within `cost`. Lies go first."""
        kept, first_bad, found = self.as_set(actions), self.count_within(cost), np.empty(1, np.intp)
        needed = []
        for action in sorted(actions, key=self.is_lie, reverse=True):
            kept[action >> 6] ^= 1 << (action & 63)
            if _survivors(self.concepts.by_concept, self.rows, first_bad, kept, found):
                kept[action >> 6] ^= 1 << (action & 63)
                needed.append(action)
        return tuple(sorted(needed))

    @cached_property
    def columns(self) -> Bits:
        """(examples, words): the positions of the rows that each example spares."""
        return transposed(self.concepts.by_concept[self.rows], 2 * self.concepts.n_instances)

    @cached_property
    def symmetry(self) -> Symmetry:
        return Symmetry(self.columns, self.truth, self.allowed, self.costs)


class Rivals(Ranking):
    """The row at the position `witness`, at no cost, and then the rows above a ceiling, the nearest to it first.

    Only the witness's examples are allowed. They count as true, unless a limit on lies has yet to be enforced.
    """

    def __init__(self, ranking: Ranking, witness: int, ceiling: int, max_lies: int | None) -> None:
        self.concepts, own = ranking.concepts, ranking.concepts.by_concept[ranking.rows[witness]]
        self.allowed = ranking.allowed & own & (ranking.truth if max_lies == 0 else own)
        limited = max_lies is not None and len(members(self.allowed & ~ranking.truth)) > max_lies
        self.truth, self.max_lies = (ranking.truth, max_lies or 0) if limited else (own, 0)
        bads = ranking.rows[ranking.count_within(ceiling) :]
        counts = np.empty(len(bads), np.intp)
        _count_against_each(self.concepts.by_concept, bads, self.allowed, counts)
        costs = np.append(0, counts + 1).astype(np.min_scalar_type(self.concepts.n_instances + 1))
        order = np.argsort(costs, kind="stable")
        self.rows, self.costs = np.append(ranking.rows[witness], bads)[order], costs[order]
