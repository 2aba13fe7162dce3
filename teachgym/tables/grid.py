"""A table's cells before they have a meaning, whichever format they came from."""

import itertools
import re
import string
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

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


class Vocabulary(defaultdict[str, int]):
    """Gives each text a code the first time that it is looked up. A blank is 0."""

    def __init__(self) -> None:
        super().__init__(itertools.count(1).__next__, {"": 0})

    def codes(self, texts: Iterable[str]) -> Indices:
        return np.fromiter(map(self.__getitem__, texts), np.int32)


class Chunk(NamedTuple):
    """Some rows of a table. They hold few different texts, however many names the whole table has."""

    texts: Sequence[str]
    #: (rows, columns): indices into `texts`
    cells: Indices

    @classmethod
    def of(cls, rows: Sequence[Sequence[Any]], spell: Callable[[Any], str] | None = None) -> Self:
        """`spell` gives the text of cells that are not text. A row that is shorter than the longest ends in blanks."""
        width, vocabulary = max(map(len, rows), default=0), Vocabulary()
        padded = (row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows)
        cells = itertools.chain.from_iterable(padded)
        codes = vocabulary.codes(map(spell, cells) if spell else cells)
        return cls(list(vocabulary), codes.reshape(len(rows), width))


@dataclass(frozen=True)
class Grid:
    """Each different text has a code, and is looked at only once. Leaving out rows or columns copies no cells."""

    #: The chunks' cells, one chunk below the other, and the codes of their texts, one chunk after the other.
    _cells: Indices
    _codes: Indices
    #: (rows,): each row's place in `_cells`, and where its chunk starts in `_codes`
    _rows: Indices
    _starts: Indices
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
    def of(
        cls, chunks: Iterable[Chunk], first_line: int = 1, vocabulary: Vocabulary | None = None, **more: Any
    ) -> Self:
        """A chunk that is narrower than the widest ends in blanks. A reader passes `vocabulary` to watch it grow."""
        vocabulary = vocabulary or Vocabulary()
        # The lowest code spells a category's value, and that should be `A` rather than `a`.
        vocabulary.codes(sorted(string.ascii_letters))
        stacked: Indices = np.zeros((0, 0), np.uint8)
        codes, starts = array("q"), array("q")
        for chunk in chunks:
            stacked = _put(chunk, stacked, top=len(starts))
            starts += array("q", [len(codes)]) * len(chunk.cells)
            codes.extend(map(vocabulary.__getitem__, ["", *chunk.texts]))
        texts = list(map(cells.tidy, vocabulary))
        kinds = np.fromiter(map(cells.kind, texts), np.uint16, len(texts))
        rows, columns = np.arange(len(starts)), np.arange(stacked.shape[1])
        lines, positions = rows + first_line, columns + 1
        return cls(stacked, np.asarray(codes), rows, np.asarray(starts), texts, kinds, lines, positions, **more)

    @property
    def width(self) -> int:
        return len(self.positions)

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, kept: slice | Flags) -> Self:
        lengths, names = None if self.lengths is None else self.lengths[kept], _picked(self.names, kept)
        rows, starts, lines = self._rows[kept], self._starts[kept], self.lines[kept]
        return replace(self, _rows=rows, _starts=starts, lines=lines, lengths=lengths, names=names)

    def columns(self, kept: slice | Flags) -> Self:
        return replace(self, positions=self.positions[kept], header=_picked(self.header, kept))

    def head(self, fewest: int = 20) -> Self:
        """Enough of the first rows to judge the columns by."""
        return self.rows(slice(max(fewest, 2**18 // self.width)))

    def noting(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def codes(self, rows: Choice = ALL, columns: Choice = ALL) -> Indices:
        """The codes of these cells. A single row or column drops its axis."""
        down, starts, across = self._rows[rows], self._starts[rows], self.positions[columns] - 1
        if across.ndim:
            return self._codes.take(self._cells[down].take(across, -1) + starts[..., None])
        return self._codes.take(self._cells[:, across][down] + starts)

    def kinds_at(self, rows: Choice = ALL, columns: Choice = ALL) -> Kinds:
        return self.kinds.take(self.codes(rows, columns))

    def scan(self, meaning: NDArray[Any]) -> Iterator[tuple[slice, NDArray[Any]]]:
        """What `meaning` holds at each cell's code, a block of rows at a time."""
        by_text, kept = meaning[self._codes], self.positions - 1
        adjacent = len(kept) and kept[-1] - kept[0] < len(kept)
        across = slice(kept[0], kept[-1] + 1) if adjacent else kept  # a slice is much the quicker
        for block in blocks(len(self), self._cells.shape[1]):
            yield block, by_text.take(self._cells[self._rows[block]][:, across] + self._starts[block, None])

    def kinds_along(self, axis: int, bits: NDArray[Any] | None = None) -> Kinds:
        """The union of the kinds, or of other `bits` by code, in each column (axis 0) or row (axis 1)."""
        union, bits = np.zeros(len(self) if axis else self.width, np.uint16), self.kinds if bits is None else bits
        if self.width and bits[self._codes].any():
            for block, found in self.scan(bits):
                union[block if axis else ALL] |= np.bitwise_or.reduce(found, axis)
        return union

    def columns_with(self, letters: str) -> Flags:
        """(columns,): whether each holds one of these one-letter answers or dashes, in either case."""
        wanted = self.kinds & (cells.ANSWER | cells.DASH) != 0
        wanted[wanted] = [cells.value(self.texts[code]) in set(letters) for code in np.flatnonzero(wanted).tolist()]
        return np.asarray(self.kinds_along(0, wanted) != 0)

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


def _put(chunk: Chunk, stacked: Indices, top: int) -> Indices:
    """`stacked`, grown as needed, with the chunk's cells from row `top`. They count from 1, as 0 is a blank."""
    rows, columns = chunk.cells.shape
    if columns > stacked.shape[1]:
        stacked = np.pad(stacked, [(0, 0), (0, columns - stacked.shape[1])])
    stacked = stacked.astype(np.promote_types(stacked.dtype, np.min_scalar_type(len(chunk.texts))), copy=False)
    if top + rows > len(stacked):  # in place, as a copy would double the memory
        stacked.resize((top + rows + top // 32, stacked.shape[1]), refcheck=False)
    stacked[top : top + rows, :columns] = chunk.cells.astype(stacked.dtype) + 1
    return stacked


def _picked(names: Sequence[str] | None, kept: slice | Flags) -> Sequence[str] | None:
    return names and (names[kept] if isinstance(kept, slice) else list(itertools.compress(names, kept.tolist())))
