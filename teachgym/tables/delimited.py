"""CSV and its kin as a grid."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from teachgym.blocks import blocks
from teachgym.concepts import check_size
from teachgym.errors import InputError
from teachgym.tables.grid import Grid, Indices, Vocabulary
from teachgym.tables.options import option

# On a tie the earlier wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES = 100


def read_delimited(text: str, delimiter: str | None, skip: int) -> Grid:
    if hint := _EXCEL_HINT.match(text):
        delimiter, skip = delimiter or hint[1], max(skip, 1)
    sample = list(itertools.islice(filter(str.strip, _lines(text, skip)), _SAMPLE_LINES))
    delimiter = _likeliest_delimiter(sample) if delimiter is None else _checked_delimiter(delimiter)
    reader = _reader(_lines(text, skip), delimiter)
    try:
        # The names and the header do not count, and a line as short as the title may not be the table's width.
        width = max(map(len, _reader(sample, delimiter)), default=1)
        check_size(min(text.count("\n") - skip - _SAMPLE_LINES, text.count(delimiter) // max(1, width - 1)), width - 1)
        vocabulary = Vocabulary()
        parts = list(_parts(reader, vocabulary, width))
    except csv.Error:
        raise InputError(
            f"near line {reader.line_num + skip:,}, a cell has over {csv.field_size_limit():,} characters: "
            "is a quote never closed?"
        ) from None
    if not parts:
        raise InputError("the file is empty" if not skip else f"nothing is left after skipping {skip:,} lines")
    codes, lengths, lines = map(list, zip(*parts, strict=True))
    del parts
    grid = Grid.of(
        _stacked(codes, len(vocabulary)),
        vocabulary,
        np.concatenate(lines) + skip,
        unit="line",
        lengths=np.concatenate(lengths),
    )
    _check_quotes(grid, vocabulary, delimiter)
    return grid


def _lines(text: str, skip: int) -> Iterator[str]:
    """Lazily, because one StringIO would hold the whole text at four bytes a character."""

    def pieces() -> Iterator[io.StringIO]:
        start = 0
        while start < len(text):
            stop = text.find("\n", start + 2**16) + 1 or len(text)
            yield io.StringIO(text[start:stop])
            start = stop

    return itertools.islice(itertools.chain.from_iterable(pieces()), min(skip, len(text)), None)


def _reader(lines: Any, delimiter: str) -> Any:
    if delimiter == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _checked_delimiter(given: str) -> str:
    delimiter = {**_DELIMITERS, "\\t": "\t"}.get(given, given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise InputError(f"{option('delimiter')} takes one character or one of {', '.join(_DELIMITERS)}, not {given!r}")
    return delimiter


def _likeliest_delimiter(sample: list[str]) -> str:
    """The one that cuts the most lines into the same number of cells. Spaces count only where no other comes close."""

    def agreement(delimiter: str) -> float:
        if not any(delimiter in line for line in sample):
            return 0
        try:
            counts = Counter(len(row) for row in _reader(sample, delimiter) if len(row) > 1)
        except csv.Error:
            return 0
        most = max(counts.values(), default=0)
        return (most + counts.total() if delimiter != " " else most if 2 * most > len(sample) else 0) / 2

    best = max(_DELIMITERS.values(), key=agreement)
    return best if agreement(best) else ","


def _parts(reader: Any, vocabulary: Vocabulary, width: int) -> Iterator[tuple[Indices, Indices, Indices]]:
    """A few lines at a time: their cells' codes, their lengths and their numbers."""
    total = 0
    for block in blocks(2**62, 8 * width):
        rows, ends = [], [reader.line_num]
        for row in itertools.islice(reader, block.stop - block.start):
            rows.append(row)
            ends.append(reader.line_num)
        if not rows:
            return
        lengths = np.fromiter(map(len, rows), np.int32, len(rows))
        lines, filled = np.array(ends[:-1]) + 1, lengths > 0
        if not filled.any():
            continue
        total += int(filled.sum())
        width = max(width, int(lengths.max()))
        check_size(total - _SAMPLE_LINES, width - 1)
        flat = vocabulary.codes(itertools.chain.from_iterable(rows), int(lengths.sum()))
        if len(vocabulary) > 2**20 + width + 8 * total:
            raise InputError(f"the first {total:,} lines hold {len(vocabulary):,} different values: measurements?")
        lengths = lengths[filled]
        codes = np.zeros((len(lengths), lengths.max()), np.min_scalar_type(len(vocabulary)))
        codes[np.arange(codes.shape[1]) < lengths[:, None]] = flat
        yield codes, lengths, lines[filled]


def _stacked(parts: list[Indices], texts: int) -> Indices:
    """Empties `parts` as it goes, so that the cells are never held twice."""
    stop = sum(map(len, parts))
    codes = np.zeros((stop, max(part.shape[1] for part in parts)), np.min_scalar_type(texts))
    while parts:
        part = parts.pop()
        codes[stop - len(part) : stop, : part.shape[1]] = part
        stop -= len(part)
    return codes


def _check_quotes(grid: Grid, vocabulary: Vocabulary, delimiter: str) -> None:
    """A stray quote makes one cell of all the lines up to the next quote."""
    assert grid.lengths is not None
    delimiters = max(1, int(np.median(grid.lengths)) - 1)
    for text, code in vocabulary.items():
        if "\n" in text and delimiter != " " and text.count(delimiter) >= delimiters:
            row = int((grid.codes == code).any(axis=1).argmax())
            raise InputError(f"{grid.line_name(row)} opens a quote that it does not close")
