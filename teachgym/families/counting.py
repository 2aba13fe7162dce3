"""Counting, listing and indexing the rows of a family, without paying for those that are too many."""

import bisect
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import MAX_CELLS
from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError, whole_number

Cells = NDArray[np.bool_]

# A feature takes the room of eight cells.
MAX_FEATURES = MAX_CELLS // 8


def too_large(family: str, size: str) -> InputError:
    return InputError(f"{family} has {size}; the limit is 2^30 = {MAX_CELLS:,} cells (rows x instances)")


def power(base: int, exponent: int, family: str) -> int:
    if exponent > 256:
        raise too_large(family, f"{base}^{exponent:,} rows")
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


def product(factors: Sequence[Cells], empty: bool) -> Cells:
    """The Kronecker product of `factors` and, with `empty`, a last row of noes."""
    first, rest = factors[0], product(factors[1:], False) if factors[1:] else np.ones((1, 1), bool)
    rows = len(first) * len(rest)
    table = np.zeros((rows + bool(empty), first.shape[1] * rest.shape[1]), bool)
    # Each yes of the first factor becomes a copy of the others' product.
    copies = table[:rows].reshape(len(first), len(rest), first.shape[1], rest.shape[1])
    np.copyto(copies, rest[:, None], where=first[:, None, :, None])
    return table


def fill_with_unions(unions: Cells, sets: Cells, size: int, smaller: Cells) -> None:
    """Write the unions of `size` of `sets`, in dictionary order, given those of one fewer in `smaller`."""
    start = 0
    for first in range(len(sets) - size + 1):
        # The choices that start after `first` come last.
        count = math.comb(len(sets) - first - 1, size - 1)
        np.logical_or(sets[first], smaller[-count:], out=unions[start : start + count])
        start += count


def combination(n: int, size: int, row: int) -> list[int]:
    """The members of the set at that place, in dictionary order, among those that pick `size` out of `n`."""
    # Counted from the end, a set's place is a sum of binomials with one term for each member.
    members, after, left = [], n, math.comb(n, size) - 1 - row
    while size:
        after = bisect.bisect_right(range(after), left, key=lambda pool: math.comb(pool, size)) - 1
        members.append(n - 1 - after)
        left, size = left - math.comb(after, size), size - 1
    return members


def bit_vectors(n: int) -> Cells:
    """(2^n, n): the bits of each number, lowest first."""
    numbers = np.arange(2**n, dtype="<u4").view(np.uint8).reshape(-1, 4)
    return np.unpackbits(numbers, axis=1, count=n, bitorder="little").view(bool)


def coin_flips(shape: tuple[int, int], density: float, seed: int) -> Cells:
    if not 0 <= density <= 1:
        raise InputError(f"density must be from 0 to 1, not {density!r}")
    generator, flips = np.random.default_rng(whole_number("seed", seed)), np.empty(shape, bool)
    for block in blocks(flips.size, 1):
        np.less(generator.random(block.stop - block.start, np.float32), density, out=flips.reshape(-1)[block])
    return flips
