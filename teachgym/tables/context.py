"""Burmeister's format for formal contexts, `.cxt`, as a grid."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from teachgym.concepts import check_size
from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError
from teachgym.tables.cells import tidy
from teachgym.tables.grid import Batch, Grid

# A `B`, a line that may name the context, and the numbers of objects and attributes.
_NAMED_START = re.compile(r"\s*[Bb][ \t]*\n(?:[^\n]*\n)?\s*?(\d{1,18})[ \t]*\n\s*(\d{1,18})[ \t]*\n", re.ASCII)
_UNNAMED_START = re.compile(r"\s*[Bb]\s*\n[ \t]*(\d{1,18})[ \t]*\n\s*(\d{1,18})[ \t]*\n", re.ASCII)


def is_context(text: Iterable[str]) -> bool:
    return bool(_NAMED_START.match(_top(text)))


def read_context(text: Iterable[str]) -> Grid:
    """Each loop over `text` must start from its first line."""
    starts = [start for pattern in (_UNNAMED_START, _NAMED_START) if (start := pattern.match(_top(text)))]
    if not starts:
        raise InputError("a .cxt file starts with a line `B`, then the numbers of objects and of attributes")
    # Where a number could be the context's name, the count of lines decides.
    for start in starts:
        rows, width, skip = int(start[1]), int(start[2]), start[0].count("\n")
        check_size(rows, width)
        numbers = np.fromiter((number for number, _ in _lines(text, skip)), np.int64)
        if len(numbers) == 2 * rows + width:
            break
    else:
        raise InputError(
            f"{rows:,} objects and {width:,} attributes take {2 * rows + width:,} lines of names and cells, "
            f"but {len(numbers):,} follow"
        )
    lines = _lines(text, skip)
    names = [tidy(line) for _, line in itertools.islice(lines, rows + width)]
    batches = (_cells(itertools.islice(lines, block.stop - block.start), width) for block in blocks(rows, width))
    grid = Grid.of(batches, unit="line", names=names[:rows], header=names[rows:])
    return replace(grid, lines=numbers[rows + width :])


def _top(text: Iterable[str]) -> str:
    return "".join(line[:4096] for line in itertools.islice(text, 100))[:4096]


def _lines(text: Iterable[str], skip: int) -> Iterator[tuple[int, str]]:
    """Those that are not blank, with their numbers."""
    for number, line in itertools.islice(enumerate(text, 1), skip, None):
        if stripped := line.strip(" \t\n\x1a\xa0"):
            yield number, stripped


def _cells(lines: Iterable[tuple[int, str]], width: int) -> Batch:
    checked = []
    for number, line in lines:
        if stray := line.strip("Xx.?"):
            raise InputError(f"line {number:,} holds {stray[0]!r}, where a cell is X, . or ?")
        if len(line) != width:
            raise InputError(f"the table is ragged: line {number:,} has {len(line):,} cells for {width:,} attributes")
        checked.append(line)
    indices = "".join(checked).encode().translate(bytes.maketrans(b".Xx?", bytes([0, 1, 1, 2])))
    return Batch(["0", "1", "?"], np.frombuffer(indices, np.uint8).reshape(len(checked), width))
