"""CSV and its kin as a grid.

The `csv` module splits any lines, however ragged. `numpy.loadtxt` splits only a rectangle, but is three times as quick,
so it gets each stretch of a large file that has no title, footnote or other irregular line.
"""

import csv
import itertools
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from teachgym.concepts import MAX_CELLS, check_size
from teachgym.errors import InputError
from teachgym.tables.grid import Chunk, Grid, Vocabulary
from teachgym.tables.options import option

# On a tie the earlier wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES = 100
# In characters: a stretch of lines that stays in the cache, and a file that is worth importing pandas for.
_STRETCH, _LARGE = 2**17, 2**20


def check_cell_count(path: Path) -> None:
    """Refuse a file that is clearly too large, from the delimiters in a few parts of it."""
    size = path.stat().st_size
    if size > MAX_CELLS:
        sample = np.memmap(path, np.uint8, "r", shape=(256, size // 256))[:, : 2**14]
        counts = np.bincount(sample.ravel(), minlength=256)
        cells = int(counts[list(b"\t;,|")].max()) * size // sample.size
        if cells > 1.02 * MAX_CELLS:
            raise InputError(f"the table has about {cells:,} cells; the limit is 2^30 = {MAX_CELLS:,}")


def read_delimited(lines: Iterator[str], size: int, delimiter: str | None, skip: int) -> Grid:
    """`lines` are those of a file of `size` bytes."""
    first = next(lines, "")
    if hint := _EXCEL_HINT.match(first):
        delimiter, skip = delimiter or hint[1], max(skip, 1)
    lines, ahead = itertools.tee(itertools.islice(itertools.chain([first], lines), skip, None))
    sample = list(itertools.islice(filter(str.strip, ahead), _SAMPLE_LINES))
    if not sample:
        raise InputError(f"nothing is left after skipping {skip:,} lines" if skip else "the file is empty")
    delimiter = _likeliest_delimiter(sample) if delimiter is None else _checked_delimiter(delimiter)
    del ahead, sample  # or every line would be kept for them
    return _grid(lines, delimiter, skip + 1, large=size > _LARGE)


def _checked_delimiter(given: str) -> str:
    delimiter = {**_DELIMITERS, "\\t": "\t"}.get(given, given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise InputError(f"{option('delimiter')} takes one character or one of {', '.join(_DELIMITERS)}, not {given!r}")
    return delimiter


def _likeliest_delimiter(sample: list[str]) -> str:
    """The one that cuts the most lines, and cuts them most evenly. Spaces count for half, as names hold them too."""

    def score(delimiter: str) -> int:
        try:
            counts = Counter(len(row) for row in _csv_reader(sample, delimiter) if len(row) > 1)
        except csv.Error:
            return 0
        even = max(counts.values(), default=0)
        if delimiter == " ":
            return even if 2 * even > len(sample) else 0
        return even + counts.total()

    present = [delimiter for delimiter in _DELIMITERS.values() if any(delimiter in line for line in sample)]
    # Scoring a wide sample is slow, and needless where a lone delimiter has only spaces in names to compete with.
    lone = present[0] if len(set(present) - {" "}) == 1 else None
    if lone and (len(present) == 1 or all(lone in line and '"' not in line for line in sample)):
        return lone
    best = max(present, key=score, default=",")
    return best if score(best) else ","


def _csv_reader(lines: Iterable[str], delimiter: str) -> Any:
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _grid(lines: Iterator[str], delimiter: str, first_line: int, large: bool) -> Grid:
    # For each row: the line on which it starts, and how many cells it has.
    vocabulary, starts, lengths = Vocabulary(), array("q"), array("q")

    def chunks() -> Iterator[Chunk]:
        line, width = first_line, 0
        while stretch := next_stretch(lines):
            rectangle = _rectangle(stretch, delimiter) if large else None
            if rectangle:
                starts.extend(range(line, line + len(stretch)))
                lengths.extend([rectangle.cells.shape[1]] * len(stretch))
                line += len(stretch)
            else:
                rows, line = _ragged(stretch, lines, delimiter, line)
                starts.extend(rows.keys())
                lengths.extend(map(len, rows.values()))
            height, width = len(starts), max([width, *lengths[-len(stretch) :]])
            # The names, the header and a title do not count towards the limit.
            check_size(height - _SAMPLE_LINES, width - 1, "the table, as far as it was read,")
            if len(vocabulary) > 2**20 + width + 8 * height:
                raise InputError(f"{height:,} lines hold {len(vocabulary):,} different values: these are measurements")
            yield rectangle or Chunk.of(list(rows.values()))

    grid = Grid.of(chunks(), vocabulary=vocabulary, unit="line")
    grid = replace(grid, lines=np.array(starts), lengths=np.array(lengths))
    # A stray quote makes one cell of all the lines up to the next quote.
    delimiters = max(1, int(np.median(lengths)) - 1)
    for cell in vocabulary:
        if "\n" in cell and delimiter != " " and cell.count(delimiter) >= delimiters:
            row = grid.rows_holding(vocabulary[cell])[0]
            raise InputError(f"{grid.line_name(row)} opens a quote that it does not close")
    return grid


def _ragged(stretch: list[str], later: Iterator[str], delimiter: str, first: int) -> tuple[dict[int, list[str]], int]:
    """The rows by their lines' numbers, and the next number. A cell in quotes may run on into the `later` lines."""
    reader, rows = _csv_reader(itertools.chain(stretch, later), delimiter), {}
    while reader.line_num < len(stretch):
        line = first + reader.line_num
        try:
            if row := next(reader):
                rows[line] = row
        except csv.Error:  # the cell is longer than the module allows
            raise InputError(f"line {line:,} opens a quote that it does not close, or has a huge cell") from None
    return rows, first + reader.line_num


def next_stretch(lines: Iterator[str]) -> list[str]:
    stretch, size = [], 0
    for line in lines:
        stretch.append(line)
        size += len(line)
        if size > _STRETCH:
            break
    return stretch


def _rectangle(lines: list[str], delimiter: str) -> Chunk | None:
    """The lines' cells, or None unless each line is one row and all have one length."""
    import pandas as pd

    # `loadtxt` skips an empty line, takes each of several spaces for a delimiter, and sees no quote after a space.
    text = "".join(lines)
    if "\n" in lines or delimiter == " " or not delimiter.isascii() or ('"' in text and ' "' in text):
        return None
    parse = partial(np.loadtxt, delimiter=delimiter, quotechar='"', comments=None, ndmin=2)
    try:
        # Most cells fit in eight bytes, which compare as one number. Latin-1 passes the UTF-8 through unchanged.
        numbers = parse(map(str.encode, lines), "S8", encoding="latin-1").view("<u8")
    except ValueError:
        return None
    long = np.flatnonzero(numbers.max(axis=0) >> 56)  # the columns in which a cell reaches its last byte
    numbers[:, long] = 0
    codes, distinct = pd.factorize(numbers.ravel(), size_hint=4096)
    cells, texts = codes.reshape(numbers.shape), list(map(bytes.decode, distinct.view("S8").tolist()))
    if long.tolist() == [0] and '"' not in text:  # just the names, which need no second parse
        cells[:, 0] = len(texts) + np.arange(len(lines))
        texts += [line.partition(delimiter)[0] for line in lines]
    elif len(long):
        codes, distinct = pd.factorize(parse(lines, object, usecols=long.tolist()).ravel())
        cells[:, long] = len(texts) + codes.reshape(-1, len(long))
        texts += distinct.tolist()
    a_quote_passes_a_line_end = len(cells) < len(lines) or "\n" in texts[cells[-1, -1]]
    return None if a_quote_passes_a_line_end else Chunk([text.lstrip(" ") for text in texts], cells)
