"""CSV and its kin as a grid.

The `csv` module splits any lines, however ragged. `numpy.loadtxt` splits only a rectangle, but is four times as quick,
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
from teachgym.tables.grid import Batch, Grid, Vocabulary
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


def read_delimited(lines: Iterable[str], size: int, delimiter: str | None, skip: int) -> Grid:
    """`lines` are those of a file of `size` bytes, and each loop over them must start from the first."""
    if hint := _EXCEL_HINT.match(next(iter(lines), "")):
        delimiter, skip = delimiter or hint[1], max(skip, 1)
    sample = list(itertools.islice(filter(str.strip, itertools.islice(lines, skip, None)), _SAMPLE_LINES))
    if not sample:
        raise InputError(f"nothing is left after skipping {skip:,} lines" if skip else "the file is empty")
    delimiter = _likeliest_delimiter(sample) if delimiter is None else _checked_delimiter(delimiter)
    del sample
    return _Splitter(delimiter, first_line=skip + 1).grid(itertools.islice(lines, skip, None), large=size > _LARGE)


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
    if len(present) == 1 and present != [" "]:
        return present[0]
    best = max(present, key=score, default=",")
    return best if score(best) else ","


def _csv_reader(lines: Iterable[str], delimiter: str) -> Any:
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


class _Splitter:
    """Turns lines into a grid, and records on which line each row starts and how many cells it has."""

    def __init__(self, delimiter: str, first_line: int) -> None:
        self._delimiter, self._line, self._width = delimiter, first_line, 0
        self._vocabulary, self._lines, self._lengths = Vocabulary(), array("q"), array("q")
        #: The cells that run on past a line's end, each with the line on which its row starts.
        self._run_on: list[tuple[int, str]] = []

    def grid(self, lines: Iterator[str], large: bool) -> Grid:
        grid = Grid.of(self._batches(lines, large), vocabulary=self._vocabulary, unit="line")
        # A stray quote makes one cell of all the lines up to the next quote.
        delimiters_in_a_row = max(1, int(np.median(self._lengths)) - 1)
        for line, cell in self._run_on:
            if self._delimiter != " " and cell.count(self._delimiter) >= delimiters_in_a_row:
                raise InputError(f"line {line:,} opens a quote that it does not close")
        return replace(grid, lines=np.array(self._lines), lengths=np.array(self._lengths))

    def _batches(self, lines: Iterator[str], large: bool) -> Iterator[Batch]:
        while stretch := _next_stretch(lines):
            if large and (batch := _rectangle(stretch, self._delimiter)):
                rows, columns = batch.cells.shape
                self._record(range(self._line, self._line + rows), [columns] * rows)
                self._line += rows
                yield batch
            else:
                yield self._ragged(stretch, lines)

    def _ragged(self, stretch: list[str], later: Iterator[str]) -> Batch:
        """A cell in quotes may run on into the `later` lines. An empty line gives no row."""
        reader, rows = _csv_reader(itertools.chain(stretch, later), self._delimiter), {}
        while reader.line_num < len(stretch):
            line = self._line + reader.line_num
            try:
                if row := next(reader):
                    rows[line] = row
            except csv.Error:  # the cell is longer than the module allows
                raise InputError(f"line {line:,} opens a quote that it does not close, or has a huge cell") from None
            if "\n" in "".join(row):
                self._run_on += [(line, cell) for cell in row if "\n" in cell]
        self._line += reader.line_num
        self._record(rows.keys(), list(map(len, rows.values())))
        return Batch.of(list(rows.values()))

    def _record(self, lines: Iterable[int], lengths: list[int]) -> None:
        self._lines.extend(lines)
        self._lengths.extend(lengths)
        height, self._width = len(self._lines), max([self._width, *lengths])
        # The names, the header and a title do not count towards the limit.
        check_size(height - _SAMPLE_LINES, self._width - 1, "the table, as far as it was read,")
        if (values := len(self._vocabulary)) > 2**20 + self._width + 8 * height:
            raise InputError(f"{height:,} lines hold {values:,} different values: these are measurements")


def _next_stretch(lines: Iterator[str]) -> list[str]:
    stretch, size = [], 0
    for line in lines:
        stretch.append(line)
        size += len(line)
        if size > _STRETCH:
            break
    return stretch


def _rectangle(lines: list[str], delimiter: str) -> Batch | None:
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
    if len(long):
        codes, distinct = pd.factorize(parse(lines, object, usecols=long.tolist()).ravel())
        cells[:, long] = len(texts) + codes.reshape(-1, len(long))
        texts += distinct.tolist()
    a_quote_passes_a_line_end = len(cells) < len(lines) or "\n" in texts[cells[-1, -1]]
    return None if a_quote_passes_a_line_end else Batch([text.lstrip(" ") for text in texts], cells)
