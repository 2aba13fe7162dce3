"""The most specific and the most general members of a version space."""

from typing import Any

import numpy as np

from teachgym.compiled.bits import NO_LABELS, NONE, ONE, Bits, Word, bit, lowest, popcount
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import VersionSpace, narrow

_MEMBERS_A_CALL = 256  # so that Ctrl-C is heard


def boundary(version_space: VersionSpace, general: bool, most: int | None = None) -> list[int]:
    """The members that include no other or, if `general`, that no other includes: the first `most`, ascending."""
    concepts, candidates = version_space.concepts, version_space.bits.copy()
    outward = ~NO_LABELS if general else NO_LABELS
    found, scratch = np.empty(most or _MEMBERS_A_CALL, np.uint64), np.empty_like(candidates)
    rows: list[int] = []
    while True:
        count = next_extremes(concepts.by_concept, concepts.by_example, outward, candidates, scratch, found)
        rows += found[:count].tolist()
        if most or count < len(found):
            return rows


@subroutine
def _sharing(by_concept: Bits, by_example: Bits, row: Any, labels: Word, candidates: Bits, sharing: Bits) -> None:
    """The candidates that agree with `row` wherever it has one label, given as a mask over examples."""
    for word in range(len(sharing)):
        sharing[word] = candidates[word]
    for word in range(by_concept.shape[1]):
        examples = by_concept[row, word] & labels
        while examples:
            narrow(sharing, by_example[64 * word + lowest(examples)])
            examples &= examples - ONE


@subroutine
def _outermost(by_concept: Bits, outward: Word, rows: Bits) -> int:
    """The row with the most outward labels. Nothing among `rows` can lie beyond it."""
    outermost, most = -1, -1
    for block in range(len(rows)):
        rest = rows[block]
        while rest:
            row, count = 64 * block + lowest(rest), 0
            rest &= rest - ONE
            for word in range(by_concept.shape[1]):
                count += popcount(by_concept[row, word] & outward)
            if count > most:
                outermost, most = row, count
    return outermost


@kernel
def next_extremes(
    by_concept: Bits, by_example: Bits, outward: Word, candidates: Bits, scratch: Bits, found: Bits
) -> int:
    """Move the first extreme candidates to `found`, striking off what lies within them, and return how many."""
    count = 0
    for block in range(len(candidates)):
        while candidates[block] and count < len(found):
            row = 64 * block + lowest(candidates[block])
            _sharing(by_concept, by_example, row, outward, candidates, scratch)
            extreme = _outermost(by_concept, outward, scratch)
            _sharing(by_concept, by_example, extreme, ~outward, candidates, scratch)
            for word in range(len(candidates)):
                candidates[word] &= ~scratch[word]
            # An extreme further down the table waits for its turn.
            candidates[extreme >> 6] |= NONE if extreme == row else bit(extreme)
            if extreme == row:
                found[count] = row
                count += 1
    return count
