"""Random tables, and whether each is for training or for testing. A table is an array with a word for each row.

The split is decided by a fingerprint of the distances between the rows. Reordering rows or columns, or swapping yes
and no in a column, keeps those distances. So no test table is a training table in disguise.
"""

from typing import Literal, get_args

import numpy as np

from teachgym.compiled.bits import NONE, Bits, Word, bit, popcount
from teachgym.compiled.draws import draw_share, scramble
from teachgym.compiled.jit import subroutine
from teachgym.errors import InputError

Split = Literal["train", "test"]

_TEST_SHARE = np.uint64(4)  # one fingerprint in this many is a test table's
_REPEATS = 1000


def check_split(split: str) -> None:
    if split not in get_args(Split):
        raise InputError(f"split must be 'train' or 'test', not {split!r}")


@subroutine
def draw_rows(stream: Word, instances: int, density: float, table: Bits) -> tuple[Word, bool]:
    """Fill a table with distinct rows. Give up if new rows keep repeating old ones."""
    filled = repeats = 0
    while filled < len(table) and repeats < _REPEATS:
        row = NONE
        for instance in range(instances):
            stream, share = draw_share(stream)
            row |= bit(instance) if share < density else NONE
        repeated = False
        for earlier in range(filled):
            repeated |= table[earlier] == row
        table[filled] = row
        filled, repeats = (filled, repeats + 1) if repeated else (filled + 1, 0)
    return stream, filled == len(table)


@subroutine
def in_test_split(table: Bits) -> bool:
    # Sums do not depend on the order.
    fingerprint = NONE
    for row in table:
        own = NONE
        for other in table:
            own += scramble(np.uint64(popcount(row ^ other)))
        fingerprint += scramble(own)
    return bool(scramble(fingerprint) % _TEST_SHARE == 0)
