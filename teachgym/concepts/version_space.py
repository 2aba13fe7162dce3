"""What all three games share: examples narrow a version space, and its worst member sets the error."""

import weakref
from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NO_LABELS, NONE, ONE, Bits, Word, lowest, members, popcount
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.concept_class import ConceptClass, frozen
from teachgym.concepts.labels import Example, Target

# Flat (words, 8, 16): what each subset of four instances weighs. Empty where every instance costs 1.
Units = NDArray[np.int64]

_subset_sums: weakref.WeakKeyDictionary[ConceptClass, Units] = weakref.WeakKeyDictionary()


def units_of(concepts: ConceptClass) -> Units:
    if concepts.uniform:
        return concepts.units[:0]
    if concepts not in _subset_sums:
        # In the order of `weight_of`'s bits: a word's instances 0, 16, 1, 17 and so on.
        fours = np.pad(concepts.units, (0, -concepts.n_instances % 32)).reshape(-1, 2, 16).mT.reshape(-1, 4)
        _subset_sums[concepts] = frozen((fours @ (np.arange(16) >> np.arange(4)[:, None] & 1)).ravel())
    return _subset_sums[concepts]


@subroutine
def weight_of(units: Units, word: int, examples: Word) -> int:
    """What the instances of one word of examples weigh, in eight look-ups with no branch."""
    if not len(units):
        return popcount(examples)  # type: ignore[no-any-return]
    instances = (examples | examples >> ONE) & NO_LABELS
    instances |= instances >> np.uint64(31)
    total = 0
    for four in range(8):
        total += units[np.uint64(128 * word + 16 * four) + (instances >> np.uint64(4 * four) & np.uint64(15))]
    return total


@subroutine
def cost_of(by_concept: Bits, units: Units, row: Any, truth: Bits) -> int:
    """The weight, in units, of the instances on which a row disagrees with a target's true examples."""
    cost = 0
    for word in range(by_concept.shape[1]):
        cost += weight_of(units, word, by_concept[row, word] & ~truth[word])
    return cost


@subroutine
def narrow(alive: Bits, agreeing: Bits) -> bool:
    """Keep the concepts that agree with an example, and say whether any is left."""
    left = NONE
    # The first words have a loop that unrolls, which spares small classes the set-up of a vectorised one.
    for word in range(4):
        alive[word] &= agreeing[word]
        left |= alive[word]
        if word + 1 == len(alive):
            return bool(left)
    for word in range(np.uint64(4), np.uint64(len(alive))):
        alive[word] &= agreeing[word]
        left |= alive[word]
    return bool(left)


@subroutine
def worst_member(by_concept: Bits, units: Units, alive: Bits, truth: Bits) -> tuple[int, int]:
    """The row farthest from the target, lowest on ties, and its distance; (-1, -1) if nothing is alive."""
    worst, highest = -1, -1
    for word in range(len(alive)):
        rest = alive[word]
        while rest:
            row = 64 * word + lowest(rest)
            rest &= rest - ONE
            cost = cost_of(by_concept, units, np.uint32(row), truth)
            if cost > highest:
                worst, highest = row, cost
    return worst, highest


@kernel
def _worst(by_concept: Bits, units: Units, alive: Bits, truth: Bits) -> tuple[int, int]:
    return worst_member(by_concept, units, alive, truth)


@kernel
def _distances(by_concept: Bits, units: Units, truth: Bits, costs: NDArray[np.int64]) -> None:
    for row in range(len(by_concept)):
        costs[row] = cost_of(by_concept, units, row, truth)


@kernel
def _overlap(alive: Bits, agreeing: Bits) -> int:
    count = 0
    for word in range(len(alive)):
        count += popcount(alive[word] & agreeing[word])
    return count


@kernel
def _overlaps(alive: Bits, by_example: Bits, counts: NDArray[np.int64]) -> None:
    size = 0
    for word in alive:
        size += popcount(word)
    for instance in range(len(counts)):
        counts[instance, 1] = _overlap(alive, by_example[2 * instance + 1])
        counts[instance, 0] = size - counts[instance, 1]


def costs_from(concepts: ConceptClass, target: Target) -> NDArray[np.int64]:
    """(rows,): every row's error in units, that is, times `concepts.total_units`."""
    costs = np.empty(concepts.n_rows, np.int64)
    _distances(concepts.by_concept, units_of(concepts), concepts.true_examples(target), costs)
    return costs


class VersionSpace:
    """The concepts consistent with some examples. It is immutable, and holds each concept once, by its first row."""

    def __init__(self, concepts: ConceptClass, examples: Iterable[Example] = ()) -> None:
        self.concepts = concepts
        self.bits: Bits = concepts.everyone.copy()
        for instance, label in examples:
            self.bits &= self._agreeing(instance, label)

    def after(self, instance: int, label: bool) -> Self:
        """What one more example leaves, which may be nothing."""
        narrowed = object.__new__(type(self))
        narrowed.concepts, narrowed.bits = self.concepts, self.bits & self._agreeing(instance, label)
        return narrowed

    def count(self, instance: int, label: bool) -> int:
        """How many members agree with an example."""
        return _overlap(self.bits, self._agreeing(instance, label))

    def counts(self) -> NDArray[np.int64]:
        """(instances, 2): `count` for every example."""
        counts = np.empty((self.concepts.n_instances, 2), np.int64)
        _overlaps(self.bits, self.concepts.by_example, counts)
        return counts

    def rows(self) -> NDArray[np.intp]:
        """The members, ascending."""
        return members(self.bits)

    def worst(self, target: Target) -> tuple[int, float]:
        """The worst-case learner's answer and its error."""
        concepts = self.concepts
        row, cost = _worst(concepts.by_concept, units_of(concepts), self.bits, concepts.true_examples(target))
        if row < 0:
            raise ValueError("an empty version space has no worst member")
        return row, cost / concepts.total_units

    def __len__(self) -> int:
        return _overlap(self.bits, self.concepts.everyone)

    def __contains__(self, row: int) -> bool:
        first = int(self.concepts.first_row[row])
        return bool(self.bits.item(first >> 6) >> (first & 63) & 1)

    def _agreeing(self, instance: int, label: bool) -> Bits:
        instance, label = self.concepts.example(instance, label)
        agreeing: Bits = self.concepts.by_example[2 * instance + label]
        return agreeing
