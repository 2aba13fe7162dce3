"""Symmetries found from the table itself: permutations of the instances that keep the rows and the weights.

A true example goes to a true one, whatever their labels, and an allowed example to an allowed one.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ONE, Bits, lowest, members, transposed, unpack
from teachgym.compiled.draws import scramble
from teachgym.compiled.jit import kernel
from teachgym.concepts.equal_rows import first_equal_rows
from teachgym.solver.orbits import MEMBERS, Permutations

# The automorphism finder cannot be interrupted, so its graph stays small.
_MOST_EDGES = 2**18
MOST_INSTANCES = 2**10
_MIXING_STEPS = 120


class Symmetry(NamedTuple):
    members: Permutations  # (MEMBERS or 0, examples): random symmetries
    leaders: NDArray[np.intp]  # the position of the first row of each orbit, ascending


def find_symmetry(
    units: NDArray[np.int64], truth: Bits, allowed: Bits, costs: NDArray[Any], columns: Callable[[], Bits]
) -> Symmetry:
    """The symmetry of the rows that `columns` gives, as far as it is found. Each member is checked against all of them.

    A few whole classes of alike rows usually pin the group down, so the graph starts with those and grows on demand.
    """
    n = len(units)
    none = Symmetry(np.empty((0, 2 * n), np.uint32), np.arange(len(costs)))
    if n > MOST_INSTANCES:
        return none
    true, may_show = members(truth), unpack(allowed, 2 * n)
    agreeing = np.bitwise_count(columns()[true]).sum(axis=1)
    # A row is known by its rare examples, which keeps the graph sparse.
    rare = true ^ (2 * agreeing >= len(costs))
    marks = transposed(columns()[rare], len(costs))
    row_colours, colours = _refine(marks, costs, [units, may_show[true], may_show[true ^ 1], agreeing])
    if colours.max() == n - 1:
        return none
    for sample in _samples(marks, row_colours, n):
        generators = _automorphisms(marks[sample], row_colours[sample], colours)
        if not generators:
            break
        mixed = _mixed(generators)
        if (images := _row_images(mixed, columns()[rare], marks)) is not None:
            on_examples = np.empty((MEMBERS, 2 * n), np.uint32)
            on_examples[:, true], on_examples[:, true ^ 1] = true[mixed], true[mixed] ^ 1
            return Symmetry(on_examples, _leaders(images))
    return none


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
    """Colours for rows and for instances that every symmetry keeps. Instances of one colour have equal traits."""
    row_keys, keys = scramble(costs.astype(np.uint64) + ONE), np.zeros(len(traits[0]), np.uint64)
    for trait in traits:
        keys = scramble(keys + trait.astype(np.uint64) + ONE)
    row_sums, sums = row_keys.copy(), keys.copy()
    _spread(marks, row_keys, keys, row_sums, sums)
    kinds = np.column_stack([sums, *(trait.astype(np.uint64) for trait in traits)])
    return np.unique(row_sums, return_inverse=True)[1], np.unique(kinds, axis=0, return_inverse=True)[1].ravel()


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


def _row_images(permutations: Permutations, columns: Bits, marks: Bits) -> list[NDArray[np.intp]] | None:
    """The row into which each permutation turns each row; None if one of them leads out of the table."""
    images = []
    for permutation in permutations:
        moved = transposed(columns[permutation], len(marks))
        images.append(first_equal_rows(np.concatenate([marks, moved]))[len(marks) :])
        if images[-1].max() >= len(marks):
            return None
    return images


def _leaders(images: list[NDArray[np.intp]]) -> NDArray[np.intp]:
    """The rows from which no chain of images leads to an earlier row."""
    first = rows = np.arange(len(images[0]))
    while True:
        earlier = np.minimum.reduce([first[first], *(first[image] for image in images)])
        if np.array_equal(earlier, first):
            return np.flatnonzero(first == rows)
        first = earlier
