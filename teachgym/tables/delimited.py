"""CSV and its kin as a grid."""

import contextlib
import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from teachgym.concepts import MAX_CELLS, check_size
from teachgym.errors import InputError
from teachgym.tables.grid import Grid, Indices, Vocabulary
from teachgym.tables.options import option
from teachgym.tables.splitting import IrregularQuotesError, Lines, split

# On a tie the earlier wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES = 100
_PIECE = 2**18
# Below this many characters the kernel is not worth loading.
LARGE = 2**19


def read_delimited(text: str, delimiter: str | None, skip: int) -> Grid:
    if hint := _EXCEL_HINT.match(text):
        delimiter, skip = delimiter or hint[1], max(skip, 1)
    start = sum(map(len, itertools.islice(_lines(_pieces(text, 0)), min(skip, len(text)))))
    sample = list(itertools.islice(filter(str.strip, _lines(_pieces(text, start))), _SAMPLE_LINES))
    if not sample:
        raise InputError(f"nothing is left after skipping {skip:,} lines" if skip else "the file is empty")
    delimiter = _likeliest_delimiter(sample) if delimiter is None else _checked_delimiter(delimiter)
    if len(text) > MAX_CELLS and (cells := text.count(delimiter)) > 1.01 * MAX_CELLS:
        raise InputError(f"the table has about {cells:,} cells; the limit is 2^30 = {MAX_CELLS:,}")
    lines = text.count("\n") + 1
    if len(text) >= LARGE and delimiter != " " and delimiter.isascii():
        with contextlib.suppress(IrregularQuotesError):
            vocabulary = Vocabulary()
            return _grid(split(_pieces(text, start), delimiter, vocabulary), lines, vocabulary, delimiter, skip)
    vocabulary = Vocabulary()
    return _grid(_split_by_csv(_pieces(text, start), delimiter, vocabulary, skip), lines, vocabulary, delimiter, skip)


def _pieces(text: str, start: int) -> Iterator[str]:
    while start < len(text):
        stop = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:stop]
        start = stop


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    """By pieces, because one StringIO would hold the whole text at four bytes a character."""
    return itertools.chain.from_iterable(map(io.StringIO, pieces))


def _reader(lines: Iterable[str], delimiter: str) -> Any:
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _checked_delimiter(given: str) -> str:
    delimiter = {**_DELIMITERS, "\\t": "\t"}.get(given, given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise InputError(f"{option('delimiter')} takes one character or one of {', '.join(_DELIMITERS)}, not {given!r}")
    return delimiter


def _likeliest_delimiter(sample: list[str]) -> str:
    """The one that cuts the most lines, and cuts them most evenly. Spaces count for half, as names hold them too."""

    def score(delimiter: str) -> int:
        try:
            cut = [line for line in sample if delimiter in line]
            counts = Counter(len(row) for row in _reader(cut, delimiter) if len(row) > 1)
        except csv.Error:
            return 0
        even = max(counts.values(), default=0)
        return even + counts.total() if delimiter != " " else even if 2 * even > len(sample) else 0

    present = [delimiter for delimiter in _DELIMITERS.values() if any(delimiter in line for line in sample)]
    if len(present) == 1 and present != [" "]:
        return present[0]
    best = max(present, key=score, default=",")
    return best if score(best) else ","


def _split_by_csv(pieces: Iterable[str], delimiter: str, vocabulary: Vocabulary, skip: int) -> Iterator[Lines]:
    reader = _reader(_lines(pieces), delimiter)
    while True:
        rows, ends, cells = [], [reader.line_num], 0
        try:
            for row in reader:
                rows.append(row)
                ends.append(reader.line_num)
                if (cells := cells + len(row) + 1) > 2**14:
                    break
        except csv.Error:
            raise InputError(
                f"line {ends[-1] + skip + 1:,} starts a very long cell: is a quote never closed?"
            ) from None
        if not rows:
            return
        codes = vocabulary.codes(itertools.chain.from_iterable(rows), cells - len(rows))
        yield codes, np.fromiter(map(len, rows), np.int32, len(rows)), np.array(ends[:-1]) + 1


def _grid(batches: Iterable[Lines], most_lines: int, vocabulary: Vocabulary, delimiter: str, skip: int) -> Grid:
    table: Indices = np.zeros((0, 0), np.uint8)
    all_lengths, all_lines, height = [], [], 0
    for codes, lengths, lines in batches:
        if not len(codes):
            continue
        all_lines.append(lines[lengths > 0] + skip)
        all_lengths.append(lengths := lengths[lengths > 0])
        top, height, width = height, height + len(lengths), max(table.shape[1], int(lengths.max()))
        # The names, the header and a title do not count towards the limit.
        check_size(height - _SAMPLE_LINES, width - 1, "the table, as far as it was read,")
        if len(vocabulary) > 2**20 + width + 8 * height:
            raise InputError(f"{height:,} lines hold {len(vocabulary):,} different values: these are measurements")
        dtype = np.min_scalar_type(len(vocabulary))
        if (width, dtype) != (table.shape[1], table.dtype):
            # Rows that are never written take no memory.
            room = min(most_lines, MAX_CELLS // max(1, width - 1) + _SAMPLE_LINES)
            so_far, table = table[:top], np.zeros((room, width), dtype)
            table[:top, : so_far.shape[1]] = so_far
            del so_far
        if len(codes) == len(lengths) * width:
            table[top:height] = codes.reshape(-1, width)
        else:
            table[top:height][np.arange(width) < lengths[:, None]] = codes
    lines, lengths = np.concatenate(all_lines), np.concatenate(all_lengths)
    grid = Grid.of(table[:height], vocabulary, lines, unit="line", lengths=lengths)
    _check_quotes(grid, vocabulary, delimiter)
    return grid


def _check_quotes(grid: Grid, vocabulary: Vocabulary, delimiter: str) -> None:
    """A stray quote makes one cell of all the lines up to the next quote."""
    assert grid.lengths is not None
    delimiters = max(1, int(np.median(grid.lengths)) - 1)
    for text in vocabulary:
        if "\n" in text and delimiter != " " and text.count(delimiter) >= delimiters:
            row = int((grid.codes == vocabulary[text]).any(axis=1).argmax())
            raise InputError(f"{grid.line_name(row)} opens a quote that it does not close")
