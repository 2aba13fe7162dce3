"""Burmeister's format for formal contexts, `.cxt`, as a grid."""

import re

import numpy as np

from teachgym.concepts import check_size
from teachgym.errors import InputError
from teachgym.tables.cells import tidy
from teachgym.tables.grid import CHARACTERS, Grid

# A `B`, a line that may name the context, and the numbers of objects and attributes.
_START = re.compile(r"\s*[Bb][ \t]*\n(?:[^\n]*\n)?\s*?(\d{1,18})[ \t]*\n\s*(\d{1,18})[ \t]*\n", re.ASCII)
_UNNAMED_START = re.compile(r"\s*[Bb]\s*\n[ \t]*(\d{1,18})[ \t]*\n\s*(\d{1,18})[ \t]*\n", re.ASCII)
_NOT_A_CELL = re.compile(r"[^Xx.?]")


def is_context(text: str) -> bool:
    return bool(_START.match(text[:4096]))


def read_context(text: str) -> Grid:
    starts = [start for pattern in (_UNNAMED_START, _START) if (start := pattern.match(text[:4096]))]
    if not starts:
        raise InputError("a .cxt file starts with a line `B`, then the numbers of objects and of attributes")
    # Where a number could be the context's name, the count of lines decides.
    for start in starts:
        rows, width = int(start[1]), int(start[2])
        check_size(rows, width)
        numbered = enumerate(text[start.end() :].split("\n"), start[0].count("\n") + 1)
        lines = [(number, stripped) for number, line in numbered if (stripped := line.strip(" \t\x1a\xa0"))]
        if len(lines) == 2 * rows + width:
            break
    else:
        raise InputError(
            f"{rows:,} objects and {width:,} attributes take {2 * rows + width:,} lines of names and cells, "
            f"but {len(lines):,} follow"
        )
    body = lines[rows + width :]
    for number, line in body:
        if stray := _NOT_A_CELL.search(line):
            raise InputError(f"line {number:,} holds {stray[0]!r}, where a cell is X, . or ?")
        if len(line) != width:
            raise InputError(f"the table is ragged: line {number:,} has {len(line):,} cells for {width:,} attributes")
    codes = np.frombuffer("".join(line for _, line in body).encode(), np.uint8).reshape(rows, width)
    texts = [{"X": "1", "x": "1", ".": "0"}.get(text, text) for text in CHARACTERS]
    names = [tidy(line) for _, line in lines[: rows + width]]
    numbers = np.array([number for number, _ in body])
    return Grid.of(codes, texts, numbers, unit="line", names=names[:rows], header=names[rows:])
