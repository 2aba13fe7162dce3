"""Drawing random tables of distinct rows, for the training split or the test split."""

import math
from typing import Any

import numpy as np

from teachgym.compiled.bits import NONE, Bits, Word, bit, first_bits, has, store_64_cells, words_for
from teachgym.compiled.draws import draw, draw_word
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.splits import hash_distances, is_test, row_distance
from teachgym.rules.generated_batch import TablesAndTargets

_ATTEMPTS = 1000


def random_tables(
    seeds: Bits, rows: int, instances: int, density: float, test: bool, planted: int = 0
) -> TablesAndTargets | None:
    """A table and a target for each seed, or None if there are too few different tables.

    A cell is yes with probability `density`. With `planted`, that is instead the chance that it differs from the
    target's, and some `planted` instances tell the target from every other row.
    """
    size, targets = len(seeds) * rows * instances, np.empty(len(seeds), np.intp)
    cells = np.empty(size + 64, np.int8)  # they are written a word at a time
    threshold = np.uint64(math.ceil(density * 2**53))
    table, cover = np.empty((rows, words_for(instances)), np.uint64), np.empty(planted, np.int64)
    scratch = table, cover, np.empty(instances + 1, np.uint64)
    if not _deal(np.array(seeds, np.uint64), instances, threshold, test, *scratch, cells, targets):
        return None
    return cells[:size].view(bool).reshape(len(seeds), rows, instances), targets


@subroutine
def _draw_cover(stream: Word, instances: int, cover: Any) -> Word:
    filled = 0
    while filled < len(cover):
        stream, cover[filled] = draw(stream, instances)
        repeated = False
        for earlier in range(filled):
            repeated |= cover[earlier] == cover[filled]
        filled += not repeated
    return stream


@subroutine
def _draw_row(stream: Word, instances: int, threshold: Word, cover: Any, row: Bits) -> Word:
    """If there is a cover, the row has a yes in it."""
    for word in range(len(row)):
        yeses = NONE
        for place in range(min(64, instances - 64 * word)):
            stream, drawn = draw_word(stream)
            yeses |= np.uint64(drawn >> np.uint64(11) < threshold) << np.uint64(place)
        row[word] = yeses
    covered = not len(cover)
    for instance in cover:
        covered |= has(row, instance)
    if not covered:
        stream, chosen = draw(stream, len(cover))
        row[cover[chosen] >> 6] |= bit(cover[chosen])
    return stream


@subroutine
def _draw_rows(stream: Word, instances: int, threshold: Word, cover: Any, table: Bits, words: int) -> tuple[Word, bool]:
    """Fill a table, or give up if new rows keep repeating old ones."""
    filled = repeats = 0
    while filled < len(table) and repeats < _ATTEMPTS:
        stream = _draw_row(stream, instances, threshold, cover, table[filled])
        repeated = False
        for earlier in range(filled):
            repeated |= row_distance(table, words, earlier, filled) == 0
        filled, repeats = (filled, repeats + 1) if repeated else (filled + 1, 0)
    return stream, filled == len(table)


@subroutine
def _plant_target(stream: Word, instances: int, table: Bits, target: int) -> Word:
    """Draw the target's labels, and make each other row differ from them where it had a yes."""
    for word in range(table.shape[1]):
        stream, labels = draw_word(stream)
        table[target, word] = NONE
        for row in range(len(table)):
            table[row, word] ^= labels & first_bits(instances - 64 * word)
    return stream


@subroutine
def _draw_task(
    stream: Word, instances: int, threshold: Word, test: bool, table: Bits, words: int, cover: Any, hashes: Bits
) -> int:
    """Fill the table and return its target, or -1 on giving up."""
    for _ in range(_ATTEMPTS):
        stream = _draw_cover(stream, instances, cover)
        stream, filled = _draw_rows(stream, instances, threshold, cover, table, words)
        if not filled:
            break
        after, target = draw(stream, len(table))
        if len(cover):
            stream = _plant_target(after, instances, table, target)
        if is_test(table, words, hashes) == test:
            return np.int64(target)  # type: ignore[return-value]
    return -1


@kernel
def _deal(
    streams: Bits,
    instances: int,
    threshold: Word,
    test: bool,
    table: Bits,
    cover: Any,
    hashes: Bits,
    cells: Any,
    targets: Any,
) -> bool:
    rows, words = table.shape
    hash_distances(hashes)
    for i in range(len(streams)):
        if words == 1:  # compiled apart, with its inner loops gone
            targets[i] = _draw_task(streams[i], instances, threshold, test, table, 1, cover, hashes)
        else:
            targets[i] = _draw_task(streams[i], instances, threshold, test, table, words, cover, hashes)
        if targets[i] < 0:
            return False
        for row in range(rows):
            for word in range(words):
                store_64_cells(cells, (i * rows + row) * instances + 64 * word, table[row, word])
    return True
