"""Cutting a large delimited text into cells, several times faster than the `csv` module and with the same result.

The kernel numbers equal cells alike, so that Python sees each different one once. It takes regular quoting only.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.jit import kernel, subroutine
from teachgym.tables.codes import Indices
from teachgym.tables.grid import CHARACTERS, Vocabulary

#: Some lines: the codes of all their cells in a row, how many cells each has, and its number.
Lines = tuple[Indices, Indices, Indices]

_QUOTED = re.compile(r' *"((?:[^"]|"")*)"')
_QUOTE, _NEWLINE, _FIRST_CODE = ord('"'), ord("\n"), len(CHARACTERS)


class IrregularQuotesError(Exception):
    """A quote stands inside a cell, or a quoted cell is cut by the end of a piece."""


def split(pieces: Iterable[str], delimiter: str, vocabulary: Vocabulary) -> Iterator[Lines]:
    """Each piece holds whole lines."""
    before = 0
    for piece in pieces:
        encoded = (piece if piece.endswith("\n") else piece + "\n").encode()
        data = np.frombuffer(encoded, np.uint8)
        codes, lengths, lines = np.empty((3, len(data)), np.int32)
        spans = np.empty((len(data), 2), np.int32)
        slots = np.zeros(1 << (len(data) // 2).bit_length(), np.int32)
        cells, rows, texts, quoted = _split(data, ord(delimiter), codes, lengths, lines, spans, slots)
        if quoted:
            raise IrregularQuotesError
        found: Iterable[str] = [encoded[start:stop].decode() for start, stop in spans[:texts].tolist()]
        known = vocabulary.codes(map(_unquoted, found) if '"' in piece else found, texts)
        yield (
            np.append(np.arange(_FIRST_CODE, dtype=np.int32), known).take(codes[:cells]),
            lengths[:rows],
            lines[:rows] + before,
        )
        before += piece.count("\n")


def _unquoted(cell: str) -> str:
    if '"' not in cell:
        return cell
    if not (match := _QUOTED.fullmatch(cell)):
        raise IrregularQuotesError
    return match[1].replace('""', '"')


@kernel
def _split(
    data: NDArray[np.uint8],
    delimiter: int,
    codes: Indices,
    lengths: Indices,
    lines: Indices,
    spans: Indices,
    slots: Indices,
) -> tuple[int, int, int, bool]:
    """Returns how many cells, rows and different texts it wrote, and whether it ended inside quotes."""
    cells = rows = texts = start = row_start = 0
    line = row_line = 1
    quoted = False
    for at in range(len(data)):
        byte = data[at]
        quoted ^= byte == _QUOTE
        line += byte == _NEWLINE
        if quoted or (byte != delimiter and byte != _NEWLINE):
            continue
        if at - start > 1:
            slot = _slot(data, start, at, spans, slots)
            if not slots[slot]:
                slots[slot], spans[texts, 0], spans[texts, 1] = _FIRST_CODE + texts, start, at
                texts += 1
            codes[cells] = slots[slot]
        else:
            codes[cells] = data[start] * (at - start)
        empty_line = byte == _NEWLINE and at == start and cells == row_start
        cells += not empty_line
        start = at + 1
        if byte == _NEWLINE:
            lengths[rows], lines[rows] = cells - row_start, row_line
            rows, row_start, row_line = rows + 1, cells, line
    return cells, rows, texts, quoted


@subroutine
def _slot(data: NDArray[np.uint8], start: int, stop: int, spans: Indices, slots: Indices) -> int:
    """Where a hash table holds that cell's code, or else would. A cell here takes three bytes, so it never fills."""
    mixed = 0
    for at in range(start, stop):
        mixed = (mixed + data[at]) * 0x2545F4914F6CDD1D
    slot = (mixed >> 32) & (len(slots) - 1)
    while slots[slot]:
        other = spans[slots[slot] - _FIRST_CODE, 0]
        differ = spans[slots[slot] - _FIRST_CODE, 1] - other != stop - start
        for offset in range(0 if differ else stop - start):
            differ |= data[other + offset] != data[start + offset]
        if not differ:
            break
        slot = (slot + 1) & (len(slots) - 1)
    return slot
