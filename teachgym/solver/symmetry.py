"""Symmetries found from the table itself: permutations of the instances that turn each row into one of the same cost.

A true example goes to a true one, whatever their labels, and an allowed example to an allowed one.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ONE, Bits, lowest, members, pack, transposed, unpack
from teachgym.compiled.draws import scramble
from teachgym.compiled.jit import kernel
from teachgym.concepts.equal_rows import first_equal_rows
from teachgym.solver.orbits import MEMBERS, Permutations

# The automorphism finder cannot be interrupted, so its graph stays small.
_MOST_EDGES = 2**18
MOST_INSTANCES = 2**10
_WORK_AN_EDGE = 1000
_MIXING_STEPS = 120


class Symmetry:
    """The symmetry of some rows, given as `Ranking.columns`. What is quick to find is found at once."""

    def __init__(self, columns: Bits, truth: Bits, allowed: Bits, costs: NDArray[Any]) -> None:
        self._columns, self._costs, true = columns, costs, members(truth)
        may_show = unpack(allowed, len(columns))
        uses = may_show[true] + 2 * may_show[true ^ 1]
        # Of instances that no row tells apart, a lesson needs only one.
        twins = first_equal_rows(np.column_stack([columns[true], uses.astype(np.uint64)]))
        needed = (twins == np.arange(len(true))) & (uses > 0)
        #: The allowed examples, with one instance for each set of twins.
        self.examples = allowed & pack(needed.repeat(2))
        self._true, self._samples = true[needed], []
        if 1 < len(self._true) <= MOST_INSTANCES:
            agreeing = np.bitwise_count(columns[self._true]).sum(axis=1)
            # A row is known by its rare examples, which keeps the graph sparse.
            self._rare = self._true ^ (2 * agreeing >= len(costs))
            self._marks = transposed(columns[self._rare], len(costs))
            row_hashes, self._colours = _refine(self._marks, costs, [uses[needed], agreeing])
            if self._colours.max() < len(self._true) - 1:  # otherwise each instance can only map to itself
                self._row_colours = np.unique(row_hashes, return_inverse=True)[1]
                self._samples = list(_samples(self._marks, self._row_colours, len(self._true)))
        #: About what it costs to ask for `members` or `leaders`.
        self.work = sum(_WORK_AN_EDGE * int(np.bitwise_count(self._marks[rows]).sum()) for rows in self._samples[:1])

    @property
    def members(self) -> Permutations:
        """(MEMBERS or 0, examples): random symmetries."""
        return self._found[0]

    @cached_property
    def leaders(self) -> NDArray[np.intp]:
        """The position of the first row of each orbit, ascending."""
        images, count = self._found[1], len(self._costs)
        return _leaders(images, count) if images else np.arange(count)

    @cached_property
    def _found(self) -> tuple[Permutations, list[NDArray[np.intp]]]:
        """A few classes of alike rows usually pin the group down. What they suggest is checked against all the rows."""
        true, examples = self._true, len(self._columns)
        for sample in self._samples:
            generators = _automorphisms(self._marks[sample], self._row_colours[sample], self._colours)
            if not generators:
                break
            mixed = _mixed(generators)
            if (images := _row_images(mixed, self._columns[self._rare], self._marks, self._costs)) is not None:
                moved = np.tile(np.arange(examples, dtype=np.uint32), (MEMBERS, 1))
                moved[:, true], moved[:, true ^ 1] = true[mixed], true[mixed] ^ 1
                return moved, images
        return np.empty((0, examples), np.uint32), []


@kernel
def _spread(marks: Bits, row_keys: Bits, keys: Bits, row_sums: Bits, sums: Bits) -> None:
    """Add each row's key to its instances' sums, and each instance's key to its rows'."""
    for row in range(len(marks)):
        for word in range(marks.shape[1]):
            rest = marks[row, word]
            while rest:
                instance = np.uint64(64 * word + lowest(rest))
                rest &= rest - ONE
                row_sums[row] += keys[instance]
                sums[instance] += row_keys[row]


def _refine(marks: Bits, costs: NDArray[Any], traits: list[NDArray[Any]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Row hashes and instance colours that every symmetry keeps. Instances of one colour have equal traits."""
    row_keys, keys = scramble(costs.astype(np.uint64) + ONE), np.zeros(len(traits[0]), np.uint64)
    for trait in traits:
        keys = scramble(keys + trait.astype(np.uint64) + ONE)
    row_sums, sums = row_keys.copy(), keys.copy()
    _spread(marks, row_keys, keys, row_sums, sums)
    kinds = np.column_stack([sums, *(trait.astype(np.uint64) for trait in traits)])
    return row_sums, np.unique(kinds, axis=0, return_inverse=True)[1].ravel()


def _samples(marks: Bits, row_colours: NDArray[Any], instances: int) -> Iterator[NDArray[np.intp]]:
    """Ever more of the rows, by whole colours, the sparsest first. Rows with one mark say next to nothing."""
    sizes = np.bitwise_count(marks).sum(axis=1, dtype=np.int64)
    order = np.lexsort((row_colours, np.where(sizes > 1, sizes, instances + 1)))
    ends = np.append(np.flatnonzero(np.diff(row_colours[order])) + 1, len(order))
    edges = np.cumsum(sizes[order])[ends - 1]
    wanted, taken = 8 * instances, -1
    while taken < len(ends) - 1:
        taken = min(int(edges.searchsorted(wanted)), len(ends) - 1)
        if edges[taken] > _MOST_EDGES:
            return
        yield order[: ends[taken]]
        wanted = 4 * edges[taken]


def _automorphisms(marks: Bits, row_colours: NDArray[Any], colours: NDArray[Any]) -> list[Permutations]:
    import igraph

    n = len(colours)
    distinct = np.unique(first_equal_rows(marks))
    rows, instances = np.nonzero(unpack(marks[distinct], n))
    graph = igraph.Graph(n + len(distinct), list(zip(instances.tolist(), (rows + n).tolist(), strict=True)))
    generators = graph.automorphism_group(sh="fsm", color=[*colours.tolist(), *(row_colours[distinct] + n).tolist()])
    return [np.array(generator[:n], np.uint32) for generator in generators]


def _mixed(generators: list[Permutations]) -> Permutations:
    """Nearly uniform members of the generated group, by product replacement (Celler and others, 1995)."""
    pool = (generators * MEMBERS)[: max(len(generators), MEMBERS)]
    steps = _MIXING_STEPS + 8 * len(pool)
    for step, offset in enumerate(np.random.default_rng(0).integers(1, len(pool), steps).tolist()):
        pool[step % len(pool)] = pool[step % len(pool)][pool[(step + offset) % len(pool)]]
    return np.array(pool[:MEMBERS])


def _row_images(
    permutations: Permutations, columns: Bits, marks: Bits, costs: NDArray[Any]
) -> list[NDArray[np.intp]] | None:
    """The row of equal cost into which each permutation turns each row; None if one of them leads out of the table."""
    count, images = len(marks), []
    both = np.tile(np.column_stack([marks, costs.astype(np.uint64)]), (2, 1))
    for permutation in permutations:
        both[count:, :-1] = transposed(columns[permutation], count)
        images.append(first_equal_rows(both)[count:])
        if images[-1].max() >= count:
            return None
    return images


def _leaders(images: list[NDArray[np.intp]], count: int) -> NDArray[np.intp]:
    """The rows from which no chain of images leads to an earlier row."""
    first = rows = np.arange(count)
    while True:
        earlier = np.minimum.reduce([first[first], *(first[image] for image in images)])
        if np.array_equal(earlier, first):
            return np.flatnonzero(first == rows)
        first = earlier
