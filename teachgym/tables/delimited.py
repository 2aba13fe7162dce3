"""CSV and its kin as a grid."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from teachgym.concepts import MAX_CELLS, check_size
from teachgym.errors import InputError
from teachgym.files.text import TextFile
from teachgym.tables.grid import Grid, Indices, Vocabulary
from teachgym.tables.options import option
from teachgym.tables.splitting import Rows, split

# On a tie the earlier wins: a comma is the likeliest to stand inside a cell.
_DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "space": " "}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_LINES = 100


def check_cell_count(path: Path) -> None:
    """Refuse a file that is clearly too large, from the delimiters in a few stretches of it."""
    size = path.stat().st_size
    if size > MAX_CELLS:
        sample = np.memmap(path, np.uint8, "r", shape=(256, size // 256))[:, : 2**14]
        counts = np.bincount(sample.ravel(), minlength=256)
        cells = int(counts[list(b"\t;,|")].max()) * size // sample.size
        if cells > 1.02 * MAX_CELLS:
            raise InputError(f"the table has about {cells:,} cells; the limit is 2^30 = {MAX_CELLS:,}")


def read_delimited(text: TextFile, delimiter: str | None, skip: int) -> Grid:
    if hint := _EXCEL_HINT.match(text.start):
        delimiter, skip = delimiter or hint[1], max(skip, 1)
    sample = list(itertools.islice(filter(str.strip, itertools.islice(text.lines(), skip, None)), _SAMPLE_LINES))
    if not sample:
        raise InputError(f"nothing is left after skipping {skip:,} lines" if skip else "the file is empty")
    delimiter = _likeliest_delimiter(sample) if delimiter is None else _checked_delimiter(delimiter)
    del sample
    vocabulary = Vocabulary()
    grid = _grid(split(_after(text, skip), delimiter, vocabulary, skip + 1), vocabulary)
    # A stray quote makes one cell of all the lines up to the next quote.
    delimiters = max(1, int(np.median(np.asarray(grid.lengths))) - 1)
    for cell, code in vocabulary.items():
        if "\n" in cell and delimiter != " " and cell.count(delimiter) >= delimiters:
            raise InputError(f"{grid.line_name(grid.rows_holding(code)[0])} opens a quote that it does not close")
    return grid


def _after(pieces: Iterable[str], skip: int) -> Iterator[str]:
    """Without the first `skip` lines."""
    for piece in pieces:
        *passed, rest = piece.split("\n", min(skip, len(piece)))
        if not (skip := skip - len(passed)) and rest:
            yield rest


def _checked_delimiter(given: str) -> str:
    delimiter = {**_DELIMITERS, "\\t": "\t"}.get(given, given)
    if len(delimiter) != 1 or delimiter in '"\r\n\0':
        raise InputError(f"{option('delimiter')} takes one character or one of {', '.join(_DELIMITERS)}, not {given!r}")
    return delimiter


def _likeliest_delimiter(sample: list[str]) -> str:
    """The one that cuts the most lines, and cuts them most evenly. Spaces count for half, as names hold them too."""

    def score(delimiter: str) -> int:
        lines = (line.strip().replace("\t", " ") + "\n" for line in sample) if delimiter == " " else sample
        try:
            counts = Counter(map(len, csv.reader(lines, delimiter=delimiter, skipinitialspace=True)))
        except csv.Error:
            return 0
        counts[0] = counts[1] = 0
        even = max(counts.values(), default=0)
        return even + counts.total() if delimiter != " " else even if 2 * even > len(sample) else 0

    present = [delimiter for delimiter in _DELIMITERS.values() if any(delimiter in line for line in sample)]
    if len(present) == 1 and present != [" "]:
        return present[0]
    best = max(present, key=score, default=",")
    return best if score(best) else ","


def _grid(batches: Iterable[Rows], vocabulary: Vocabulary) -> Grid:
    all_lengths, all_lines = [], []

    def rectangles() -> Iterator[Indices]:
        height = width = 0
        for codes, lengths, lines in batches:
            if not len(codes):
                continue
            all_lines.append(lines)
            all_lengths.append(lengths)
            height, width = height + len(lengths), max(width, int(lengths.max()))
            # The names, the header and a title do not count towards the limit.
            check_size(height - _SAMPLE_LINES, width - 1, "the table, as far as it was read,")
            if len(vocabulary) > 2**20 + width + 8 * height:
                raise InputError(f"{height:,} lines hold {len(vocabulary):,} different values: these are measurements")
            if len(codes) < len(lengths) * width:
                ragged, codes = codes, np.zeros(len(lengths) * width, np.int32)
                codes[(np.arange(width) < lengths[:, None]).ravel()] = ragged
            yield codes.reshape(-1, width)

    grid = Grid.of(rectangles(), vocabulary, unit="line")
    return replace(grid, lines=np.concatenate(all_lines), lengths=np.concatenate(all_lengths))
