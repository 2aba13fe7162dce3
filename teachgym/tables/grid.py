"""A table's cells before they have a meaning, whichever format they came from."""

import itertools
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError
from teachgym.messages import suggestion
from teachgym.tables import cells

Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Kinds = NDArray[np.uint16]
Choice = int | slice | Flags | Indices

ALL = slice(None)
_RARE = 255


class Vocabulary(defaultdict[str, int]):
    """Gives each text a code the first time that it is looked up. A blank is 0, and an ASCII character its byte."""

    def __init__(self) -> None:
        super().__init__(itertools.count(128).__next__, zip(["", *map(chr, range(1, 128))], range(128), strict=True))

    def codes(self, texts: Iterable[str]) -> Indices:
        return np.fromiter(map(self.__getitem__, texts), np.int32)


class _Bytes:
    """Codes at a byte a cell. The commonest have a byte each, and cells with any other, such as names, are listed."""

    def __init__(self, batches: Iterable[Indices]) -> None:
        common, byte_of = [0], np.array([0, _RARE], np.uint8)
        places, rare, buffer, height, width = array("q"), array("i"), bytearray(), 0, 0
        for batch in batches:
            stored = byte_of.take(batch, mode="clip")
            codes, counts = np.unique(batch[stored == _RARE], return_counts=True)
            # A few repeats do not count, or names would use up the bytes.
            if frequent := codes[counts >= max(8, batch.size // 2000)][: _RARE - len(common)].tolist():
                common += frequent
                byte_of = np.full(max(common) + 2, _RARE, np.uint8)
                byte_of[common] = range(len(common))
                stored = byte_of.take(batch, mode="clip")
            down, across = np.divmod(np.flatnonzero(stored == _RARE), max(1, batch.shape[1]))
            places.frombytes(((height + down) << 32 | across).tobytes())
            rare.frombytes(batch[down, across].astype(np.int32).tobytes())
            if (wider := batch.shape[1] - width) and height:
                buffer = bytearray(np.pad(np.frombuffer(buffer, np.uint8).reshape(height, width), [(0, 0), (0, wider)]))
            buffer += stored.tobytes()
            height, width = height + len(batch), batch.shape[1]
        self.stored = np.frombuffer(buffer, np.uint8).reshape(height, width)
        self.common = np.pad(common, (0, 256 - len(common)))
        self.places, self.rare = np.asarray(places), np.asarray(rare)

    def read(self, down: Indices, across: Indices, meaning: NDArray[Any] | None) -> NDArray[Any]:
        start, stop = (across[0], across[-1] + 1) if len(across) else (0, 0)
        stored = self.stored[down, start:stop]
        if len(across) < stop - start:
            stored = stored.take(across - start, 1)
        found = (self.common if meaning is None else meaning[self.common]).take(stored)
        row, column = np.divmod(np.flatnonzero(stored == _RARE), max(1, len(across)))
        rare = self.rare[self.places.searchsorted(down[row] << 32 | across[column])]
        found[row, column] = rare if meaning is None else meaning[rare]
        return found


@dataclass(frozen=True)
class Grid:
    """Each distinct text is looked at once. The cells are its codes, and leaving some out copies none."""

    _cells: _Bytes
    #: (rows,): which of the cells' rows are still in the table
    _rows: Indices
    #: (codes,)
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
    #: The positions of the columns that are categories, whatever they hold.
    categories: frozenset[int] = frozenset()
    #: What was decided or skipped so far, for the user to check.
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, batches: Iterable[Indices], vocabulary: Iterable[str], first_line: int = 1, **more: Any) -> Self:
        """Each batch has the codes of some rows, and may be wider than those before it, which then end in blanks."""
        stored = _Bytes(batches)
        rows, columns = map(np.arange, stored.stored.shape)
        texts = list(map(cells.tidy, vocabulary))
        kinds = np.fromiter(map(cells.kind, texts), np.uint16, len(texts))
        return cls(stored, rows, texts, kinds, rows + first_line, columns + 1, **more)

    @property
    def width(self) -> int:
        return len(self.positions)

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, kept: slice | Flags) -> Self:
        lengths, names = None if self.lengths is None else self.lengths[kept], _picked(self.names, kept)
        return replace(self, _rows=self._rows[kept], lines=self.lines[kept], lengths=lengths, names=names)

    def columns(self, kept: slice | Flags) -> Self:
        return replace(self, positions=self.positions[kept], header=_picked(self.header, kept))

    def head(self, fewest: int = 20) -> Self:
        """Enough of the first rows to judge the columns by."""
        return self.rows(slice(max(fewest, 2**18 // self.width)))

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def codes(self, rows: Choice = ALL, columns: Choice = ALL, meaning: NDArray[Any] | None = None) -> NDArray[Any]:
        """The codes of these cells, or what `meaning` holds at each code. A single row or column drops its axis."""
        down, across = self._rows[rows], self.positions[columns] - 1
        return self._cells.read(down.ravel(), across.ravel(), meaning).reshape(down.shape + across.shape)

    def kinds_at(self, rows: Choice = ALL, columns: Choice = ALL) -> Kinds:
        return self.codes(rows, columns, self.kinds)

    def kinds_along(self, axis: int, bits: NDArray[Any] | None = None) -> Kinds:
        """The union of the kinds, or of other `bits` by code, in each column (axis 0) or row (axis 1)."""
        union, bits = np.zeros(len(self) if axis else self.width, np.uint16), self.kinds if bits is None else bits
        for block in blocks(len(self), self.width):
            union[block if axis else ALL] |= np.bitwise_or.reduce(self.codes(block, ALL, bits), axis)
        return union

    def spellings_by_column(self, letters: str) -> NDArray[np.uint16]:
        """For each column, a bit for each of these one-letter answers or dashes that it holds, in either case."""
        bits = np.zeros(len(self.texts), np.uint16)
        for code in np.flatnonzero(self.kinds & (cells.ANSWER | cells.DASH)).tolist():
            if len(letter := cells.value(self.texts[code])) == 1 and letter in letters:
                bits[code] = 1 << letters.index(letter)
        return self.kinds_along(0, bits)

    def rows_holding(self, code: int) -> list[int]:
        return list(np.flatnonzero(self.kinds_along(1, np.arange(len(self.texts)) == code)).tolist())

    def distinct(self, column: int) -> list[int]:
        """A column's different codes, ascending."""
        codes = self.codes(ALL, column)
        few = codes.max() < 256 + 4 * len(codes)
        return list((np.flatnonzero(np.bincount(codes)) if few else np.unique(codes)).tolist())

    def texts_at(self, rows: Choice = ALL, columns: Choice = ALL) -> list[str]:
        return [self.texts[code] for code in self.codes(rows, columns).ravel().tolist()]

    def column_name(self, column: int) -> str:
        return (self.header[column] if self.header else "") or f"c{self.positions[column]}"

    def column_names(self, columns: Flags | slice = ALL) -> list[str]:
        return list(map(self.column_name, np.arange(self.width)[columns].tolist()))

    def line_name(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]:,}"

    def cell_name(self, row: int, column: int) -> str:
        """Where a cell is, and what it holds."""
        name, (text,) = f" ({self.names[row]})" if self.names and self.names[row] else "", self.texts_at(row, column)
        holds = f"holds {text!r}" if text else "is blank"
        return f"{self.line_name(row)}{name}, column {self.column_name(column)!r} {holds}"

    def find(self, wanted: str | int, option: str) -> list[int]:
        """The columns with that name, or else at that position, in that list `A,B`, or in that range `A-B`."""
        if found := self._named(wanted):
            return found
        if "," in (text := str(wanted)):
            return [column for part in text.split(",") for column in self.find(part, option)]
        for dash in re.finditer("-", text):
            first, last = self._named(text[: dash.start()]), self._named(text[dash.end() :])
            if first and last and first[0] <= last[-1]:
                return list(range(first[0], last[-1] + 1))
        positions = f"the columns are {self.positions[0]} to {self.positions[-1]}"
        advice = positions if re.fullmatch(r"\d+(-\d+)?", text) else suggestion(text, self.column_names())
        raise InputError(f"{option} names the unknown column {wanted!r}: {advice}")

    def _named(self, wanted: str | int) -> list[int]:
        names, typed = self.column_names() if isinstance(wanted, str) else [], cells.tidy(str(wanted))
        for spell, known in ((str, names), (str.casefold, names), (str, self.positions.tolist())):
            if found := [column for column, name in enumerate(known) if spell(name) == spell(typed)]:
                return found
        return []


def _picked(names: Sequence[str] | None, kept: slice | Flags) -> Sequence[str] | None:
    return names and (names[kept] if isinstance(kept, slice) else list(itertools.compress(names, kept.tolist())))
