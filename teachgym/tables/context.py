"""Burmeister's format for formal contexts, `.cxt`, as a grid."""

import re
from dataclasses import replace

import numpy as np

from teachgym.concepts import check_size
from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError
from teachgym.tables.cells import tidy
from teachgym.tables.grid import Chunk, Grid

# A `B`, a line that may name the context, and the numbers of objects and attributes.
CONTEXT_START = re.compile(r"\s*[Bb][ \t]*\n(?:[^\n]*\n)?\s*?(\d{1,18})[ \t]*\n\s*(\d{1,18})[ \t]*\n", re.ASCII)
_UNNAMED_START = re.compile(r"\s*[Bb]\s*\n[ \t]*(\d{1,18})[ \t]*\n\s*(\d{1,18})[ \t]*\n", re.ASCII)
_PADDING = " \t\n\x1a\xa0"


def read_context(lines: list[str]) -> Grid:
    top = "".join(line[:4096] for line in lines[:100])[:4096]
    starts = [start for pattern in (_UNNAMED_START, CONTEXT_START) if (start := pattern.match(top))]
    if not starts:
        raise InputError("a .cxt file starts with a line `B`, then the numbers of objects and of attributes")
    # Where a number could be the context's name, the count of lines decides.
    for start in starts:
        rows, width, skip = int(start[1]), int(start[2]), start[0].count("\n")
        check_size(rows, width)
        filled = [index for index in range(skip, len(lines)) if lines[index].strip(_PADDING)]
        if len(filled) == 2 * rows + width:
            break
    else:
        raise InputError(
            f"{rows:,} objects and {width:,} attributes take {2 * rows + width:,} lines of names and cells, "
            f"but {len(filled):,} follow"
        )
    names, body = [tidy(lines[index]) for index in filled[: rows + width]], filled[rows + width :]
    chunks = (_cells(lines, body[block], width) for block in blocks(rows, width))
    return replace(Grid.of(chunks, unit="line", names=names[:rows], header=names[rows:]), lines=np.array(body) + 1)


def _cells(lines: list[str], indices: list[int], width: int) -> Chunk:
    rows = [lines[index].strip(_PADDING) for index in indices]
    for index, row in zip(indices, rows, strict=True):
        if stray := row.strip("Xx.?"):
            raise InputError(f"line {index + 1:,} holds {stray[0]!r}, where a cell is X, . or ?")
        if len(row) != width:
            raise InputError(f"the table is ragged: line {index + 1:,} has {len(row):,} cells for {width:,} attributes")
    cells = "".join(rows).encode().translate(bytes.maketrans(b".Xx?", bytes([0, 1, 1, 2])))
    return Chunk(["0", "1", "?"], np.frombuffer(cells, np.uint8).reshape(len(rows), width))
