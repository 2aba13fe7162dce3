"""A Bayesian learner's examples as factors on its rows' weights, laid out for work on a block of examples at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import transposed
from teachgym.compiled.jit import kernel, subroutine
from teachgym.compiled.lanes import WIDTH, Lanes, aligned, blocks_for, load, plus, spread, store, times, where
from teachgym.concepts import ConceptClass
from teachgym.models.bayes import Floats

Rows = NDArray[np.uint32]


class Factors(NamedTuple):
    """What each of some examples multiplies each of some rows' weights by."""

    agrees: NDArray[np.uint32]  # (blocks, rows): a mask of the examples whose factor is 1
    q: float  # the others' factor or, with a table, the least
    table: Floats  # (blocks, rows, lanes): with penalties, every factor; else empty


def factors_of(concepts: ConceptClass, q: float | Floats, rows: NDArray[np.intp], examples: NDArray[Any]) -> Factors:
    """`q` is one number, or one for each instance and row."""
    blocks = blocks_for(len(examples))
    if not isinstance(q, np.ndarray):
        by_row = transposed(concepts.by_example[examples], concepts.n_rows).view(np.uint32)
        return Factors(np.ascontiguousarray(by_row[rows, :blocks].T), q, np.empty((0, 0, 0)))
    table = aligned((blocks, len(rows), WIDTH))
    table[-1:] = 1
    for block in range(blocks):
        some = examples[WIDTH * block : WIDTH * (block + 1)]
        agrees = concepts.matrix[:, some >> 1][rows] == some & 1
        table[block, :, : len(some)] = np.where(agrees, 1, q[some >> 1][:, rows].T)
    return Factors(np.empty((blocks, 0), np.uint32), float(table.min(initial=1)), table)


@subroutine
def block_work(factors: Factors) -> int:
    """The work of one row and one block of examples. A table seldom fits in the cache."""
    return 4 if len(factors.table) else 1


@subroutine
def factor(factors: Factors, example: Any, row: Any) -> Any:
    block, lane = np.uint64(example) // np.uint64(WIDTH), np.uint64(example) % np.uint64(WIDTH)
    if len(factors.table):
        return factors.table[block, row, lane]
    return max(factors.q, np.float64(np.int64(factors.agrees[block, row] >> lane) & 1))


@subroutine
def after_each(factors: Factors, block: Any, row: Any, weight: float) -> Lanes:
    """What each example of a block leaves of a row's weight."""
    if len(factors.table):
        return times(spread(weight), load(factors.table, (block * factors.table.shape[1] + np.int64(row)) * WIDTH))
    return where(factors.agrees[np.uint64(block), row], spread(weight), spread(weight * factors.q))


@subroutine
def sum_after_each(factors: Factors, block: Any, rows: Rows, weights: Floats) -> Lanes:
    sums = spread(0.0)
    for i in range(np.uint64(len(rows))):
        sums = plus(sums, after_each(factors, block, rows[i], weights[i]))
    return sums


@kernel
def _sums(given: Any, rows: Rows, weights: Floats, sums: Floats) -> None:
    factors = Factors(*given)
    for block in range(len(factors.agrees)):
        store(sums, WIDTH * block, sum_after_each(factors, block, rows, weights))


def sums_after(factors: Factors, weights: Floats) -> Floats:
    """For each example, and some padding: the sum of what it leaves of the rows' weights."""
    rows, sums = np.flatnonzero(weights).astype(np.uint32), np.empty(WIDTH * len(factors.agrees))
    _sums(tuple(factors), rows, weights[rows], sums)
    return sums


@kernel
def _show(given: Any, example: int, weights: Floats) -> None:
    factors, heaviest = Factors(*given), 0.0
    for row in range(np.uint64(len(weights))):
        weights[row] *= factor(factors, example, row)
        heaviest = max(heaviest, weights[row])
    for row in range(np.uint64(len(weights) if 0 < heaviest < 1e-30 else 0)):
        weights[row] /= heaviest


def show(factors: Factors, example: int, weights: Floats) -> None:
    """Multiply the weights by an example's factors. They keep their proportions, but not their scale."""
    _show(tuple(factors), example, weights)
