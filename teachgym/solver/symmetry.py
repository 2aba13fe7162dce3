"""Symmetries found from the table itself: permutations of the instances that keep the whole question."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ONE, Bits, lowest, transposed, unpack
from teachgym.compiled.draws import scramble
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass
from teachgym.concepts.equal_rows import first_equal_rows
from teachgym.solver.orbits import MEMBERS

# The automorphism finder cannot be interrupted, so its graph stays small.
_MOST_EDGES = 2**18
MOST_INSTANCES = 2**10
_MIXING_STEPS = 120

Permutations = NDArray[np.uint32]


def random_symmetries(
    concepts: ConceptClass, truth: Bits, allowed: Bits, rows: NDArray[np.intp], costs: NDArray[Any]
) -> Permutations:
    """A few random symmetries of these rows, each checked against all of them; or none.

    A few whole classes of alike rows usually pin the group down, so the graph starts with those and grows on demand.
    """
    n = concepts.n_instances
    none = np.empty((0, n), np.uint32)
    if n > MOST_INSTANCES:
        return none
    columns = transposed(concepts.by_concept[rows], 2 * n)
    counts = np.bitwise_count(columns).sum(axis=1).reshape(n, 2)
    # A row is known by its rare labels, which keeps the graph sparse.
    rare = 2 * np.arange(n) + (counts[:, 1] <= counts[:, 0])
    marks = transposed(columns[rare], len(rows))
    traits = [concepts.units, unpack(truth, 2 * n)[1::2], *unpack(allowed, 2 * n).reshape(n, 2).T, counts[:, 1]]
    row_colours, colours = _refine(marks, costs, traits)
    if colours.max() == n - 1:
        return none
    for sample in _samples(marks, row_colours, n):
        generators = _automorphisms(marks[sample], row_colours[sample], colours)
        if not generators:
            break
        members = _mixed(generators)
        if _keep_rows(members, columns[rare], marks):
            return members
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


def _keep_rows(members: Permutations, columns: Bits, marks: Bits) -> bool:
    """Whether each member turns every row into one of the rows."""
    return all(
        first_equal_rows(np.concatenate([marks, transposed(columns[member], len(marks))])).max() < len(marks)
        for member in members
    )
