"""A table's cells before they have a meaning, whichever format they came from."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError
from teachgym.messages import listing, suggestion
from teachgym.tables import cells
from teachgym.tables.codes import ALL, Choice, Codes, Flags, Indices

Kinds = NDArray[np.uint16]

# Shared by all readers, so that the bytes of one-character cells are already their codes. 0 is a blank.
CHARACTERS = ("", *map(chr, range(1, 128)))


class Vocabulary(defaultdict[str, int]):
    """Numbers each text the first time that it is looked up."""

    def __init__(self) -> None:
        super().__init__(itertools.count(128).__next__, zip(CHARACTERS, range(128), strict=True))

    def codes(self, texts: Iterable[str], count: int) -> Indices:
        return np.fromiter(map(self.__getitem__, texts), np.int32, count)


@dataclass(frozen=True)
class Grid:
    """Each distinct text is looked at once; the cells themselves are only ever handled as arrays."""

    #: (rows, columns): indices into `texts` and `kinds`
    codes: Codes
    texts: Sequence[str]
    kinds: Kinds
    #: (rows,) and (columns,): the numbers by which the user finds them
    lines: Indices
    positions: Indices
    #: What the user calls a row.
    unit: str = "row"
    #: (rows,): how many cells each line has, where lines can be ragged
    lengths: Indices | None = None
    header: Sequence[str] | None = None
    names: Sequence[str] | None = None
    #: What was decided or skipped so far, for the user to check.
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, codes: Codes, texts: Iterable[str], lines: Indices | None = None, **more: Any) -> Self:
        tidied = list(map(cells.tidy, texts))
        kinds = np.fromiter(map(cells.kind, tidied), np.uint16, len(tidied))
        lines = codes.rows + 1 if lines is None else lines
        return cls(codes, tidied, kinds, lines, codes.columns + 1, **more)

    @property
    def width(self) -> int:
        return len(self.positions)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def size(self) -> int:
        return len(self) * self.width

    def rows(self, kept: slice | Flags) -> Self:
        return replace(
            self,
            codes=self.codes.keeping(rows=kept),
            lines=self.lines[kept],
            lengths=None if self.lengths is None else self.lengths[kept],
            names=_picked(self.names, kept),
        )

    def columns(self, kept: slice | Flags) -> Self:
        codes, positions = self.codes.keeping(columns=kept), self.positions[kept]
        return replace(self, codes=codes, positions=positions, header=_picked(self.header, kept))

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def kinds_at(self, rows: Choice = ALL, columns: Choice = ALL) -> Kinds:
        return self.codes.read(rows, columns, self.kinds)

    def kinds_along(self, axis: int) -> Kinds:
        """The union of the kinds in each column (axis 0) or row (axis 1)."""
        union = np.zeros(len(self) if axis else self.width, np.uint16)
        for block in blocks(len(self), self.width):
            union[block if axis else ALL] |= np.bitwise_or.reduce(self.kinds_at(block), axis)
        return union

    def spellings_by_column(self, letters: str) -> NDArray[np.uint16]:
        """For each column, a bit for each of these one-letter answers that it holds, in either case."""
        bits = np.zeros(len(self.texts), np.uint16)
        for code in np.flatnonzero(self.kinds & cells.ANSWER).tolist():
            if len(letter := cells.value(self.texts[code])) == 1 and letter in letters:
                bits[code] = 1 << letters.index(letter)
        return replace(self, kinds=bits).kinds_along(0)

    def distinct(self, column: int) -> tuple[Indices, Indices]:
        """A column's different codes, ascending, and which of them each row has."""
        codes = self.codes.read(ALL, column)
        if codes.max() > 256 + 4 * len(codes):
            return np.unique(codes, return_inverse=True)
        present = np.bincount(codes) > 0
        return np.flatnonzero(present), (present.cumsum() - 1)[codes]

    def count_distinct(self, column: int) -> int:
        return len(self.distinct(column)[0])

    def text(self, row: int, column: int) -> str:
        return self.texts[int(self.codes.read(row, column))]

    def row_texts(self, row: int) -> list[str]:
        return [self.texts[code] for code in self.codes.read(row).tolist()]

    def column_texts(self, column: int) -> list[str]:
        return [self.texts[code] for code in self.codes.read(ALL, column).tolist()]

    def column_name(self, column: int) -> str:
        return (self.header[column] if self.header else "") or f"c{self.positions[column]}"

    def line_name(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]:,}"

    def line_names(self, rows: slice | Flags) -> str:
        lines = self.lines[rows].tolist()
        return f"{self.unit}{'s' * (len(lines) > 1)} {listing(lines, 5)}"

    def cell_name(self, row: int, column: int) -> str:
        name = f" ({self.names[row]})" if self.names and self.names[row] else ""
        return f"{self.line_name(row)}{name}, column {self.column_name(column)!r}"

    def find(self, wanted: str | int, option: str) -> list[int]:
        """The columns with that name, or else the one at that position."""
        names = [self.column_name(column) for column in range(self.width)]
        if isinstance(wanted, str):
            for spell in (cells.tidy, _folded):
                if found := [column for column, name in enumerate(names) if spell(name) == spell(wanted)]:
                    return found
        if found := [column for column, position in enumerate(self.positions) if str(position) == str(wanted).strip()]:
            return found
        if isinstance(wanted, str) and "," in wanted:
            return [column for part in wanted.split(",") for column in self.find(part, option)]
        raise InputError(f"{option} names the unknown column {wanted!r}: {suggestion(str(wanted), names)}")


def _folded(name: str) -> str:
    return cells.tidy(name).casefold()


def _picked(names: Sequence[str] | None, kept: slice | Flags) -> Sequence[str] | None:
    if names is None:
        return None
    return names[kept] if isinstance(kept, slice) else list(itertools.compress(names, kept.tolist()))
