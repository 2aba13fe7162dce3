"""Counting, listing and indexing the rows of a family, without paying for those that are too many."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from teachgym.blocks import blocks
from teachgym.concepts import MAX_CELLS
from teachgym.errors import InputError

Cells = NDArray[np.bool_]

# A feature takes the room of eight cells.
MAX_FEATURES = MAX_CELLS // 8


def too_large(family: str, size: str) -> InputError:
    return InputError(f"{family} has {size}; the limit is 2^30 = {MAX_CELLS:,} cells (rows x instances)")


def power(base: int, exponent: int, family: str, things: str = "rows") -> int:
    if exponent > 256:
        raise too_large(family, f"{base}^{exponent:,} {things}")
    return int(base**exponent)


def choose(n: int, size: int, family: str) -> int:
    if min(size, n - size) > 256:
        raise too_large(family, "over 2^256 rows")
    return math.comb(n, size)


def check_features(instances: int, dimensions: int, family: str) -> None:
    if instances * dimensions > MAX_FEATURES:
        raise InputError(
            f"{family} has {instances:,} x {dimensions:,} features (instances x dimensions); "
            f"the limit is 2^27 = {MAX_FEATURES:,}"
        )


def fill_with_product(table: Cells, factors: Sequence[Cells]) -> None:
    """Write the Kronecker product of `factors`, growing it in place from the last. Each has a yes at [0, 0]."""
    table[0, 0] = True
    height = width = 1
    for factor in reversed(factors):
        for (down, across), yes in list(np.ndenumerate(factor))[1:]:
            rows, columns = slice(down * height, (down + 1) * height), slice(across * width, (across + 1) * width)
            for block in blocks(height, width):  # numpy copies a whole source that may overlap its destination
                table[rows, columns][block] = table[block, :width] if yes else False
        height, width = height * factor.shape[0], width * factor.shape[1]


def combinations(n: int, size: int, rows: NDArray[np.intp]) -> NDArray[np.intp]:
    """(rows, size): the members of those sets, numbered in dictionary order, that pick `size` out of `n`."""
    # Counted from the end, a set's number is a sum of binomials with one term for each member.
    left = math.comb(n, size) - 1 - rows
    members = np.empty((len(rows), size), np.intp)
    binomials = [np.ones(n - size + 1, np.int64)]
    for _ in range(size):
        binomials.append(np.cumsum(binomials[-1]) - (binomials[-1][0] if len(binomials) == 1 else 0))
    for place in range(size):
        terms = binomials[size - place]
        gap = terms.searchsorted(left, "right") - 1
        left = left - terms[gap]
        members[:, place] = n - size + place - gap
    return members


def combination(n: int, size: int, row: int) -> list[int]:
    return list(combinations(n, size, np.array([row]))[0].tolist())


def bit_vectors(n: int) -> Cells:
    """(2^n, n): counting up, with the first variable as the highest bit."""
    vectors = np.zeros((2**n, n), bool)
    for variable in range(n):
        vectors.reshape(2**variable, 2, -1, n)[:, 1, :, variable] = True
    return vectors
