"""Whether a table is for training or for testing. Here a table is an array (rows, words) of its yeses.

The split is decided by a fingerprint of the distances between the rows. Reordering rows or columns, or swapping yes
and no in a column, keeps those distances. So no test table is a training table in disguise.
"""

from typing import Literal, get_args

import numpy as np

from teachgym.compiled.bits import NONE, Bits, popcount
from teachgym.compiled.draws import scramble
from teachgym.compiled.jit import subroutine
from teachgym.errors import InputError

Split = Literal["train", "test"]

_TEST_SHARE = np.uint64(4)  # one fingerprint in this many is a test table's


def check_split(split: str) -> None:
    if split not in get_args(Split):
        raise InputError(f"split must be 'train' or 'test', not {split!r}")


@subroutine
def row_distance(table: Bits, words: int, row: int, other: int) -> int:
    distance = 0
    for word in range(words):
        distance += popcount(table[row, word] ^ table[other, word])
    return distance


@subroutine
def hash_distances(hashes: Bits) -> None:
    """Fill in what `is_test` needs: a hash for each distance from 0 to the number of instances."""
    for distance in range(len(hashes)):
        hashes[distance] = scramble(np.uint64(distance))


@subroutine
def is_test(table: Bits, words: int, hashes: Bits) -> bool:
    """The fingerprint is a hash of each row's distances to the others. Sums do not depend on the order."""
    whole = NONE
    for row in range(len(table)):
        own = NONE
        for other in range(len(table)):
            own += hashes[np.uint32(row_distance(table, words, row, other))]
        whole += scramble(own)
    return bool(scramble(whole) % _TEST_SHARE == 0)
