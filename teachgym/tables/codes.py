"""A table of codes at a byte a cell, though a million names make the codes themselves four bytes wide."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Choice = int | slice | Flags | Indices

ALL = slice(None)
_RARE = 255


@dataclass(frozen=True)
class Codes:
    """A common code has a byte of its own. The cells that hold any other, such as names, are listed apart."""

    #: (rows, columns) as they were collected: an index into `common`, or `_RARE`
    stored: NDArray[np.uint8]
    common: Indices
    #: The `_place` of each rare cell, ascending, and its code.
    places: Indices
    rare: Indices
    #: The rows and columns of `stored` that are still in the table, ascending. Leaving some out copies no cell.
    rows: Indices
    columns: Indices

    @classmethod
    def collected(cls, batches: Iterable[Indices]) -> Self:
        """Each batch is some rows. Those narrower than the widest are filled up with code 0."""
        common, byte_of = [0], np.array([0, _RARE], np.uint8)
        places: list[Indices] = [np.empty(0, np.int64)]
        rare: list[Indices] = [np.empty(0, np.int32)]
        buffer, height, width = bytearray(), 0, 0
        for batch in batches:
            stored = byte_of.take(batch, mode="clip")
            if newcomers := _common_among(batch[stored == _RARE], batch.size)[: _RARE - len(common)]:
                common += newcomers
                byte_of = np.full(max(common) + 2, _RARE, np.uint8)
                byte_of[common] = range(len(common))
                stored = byte_of.take(batch, mode="clip")
            down, across = _rare_cells(stored)
            places.append(_place(height + down, across))
            rare.append(batch[down, across])
            if batch.shape[1] > width:
                buffer = bytearray(_widened(np.frombuffer(buffer, np.uint8).reshape(height, width), batch.shape[1]))
            height, width = height + len(batch), max(width, batch.shape[1])
            buffer += _widened(stored, width)
        whole = np.frombuffer(buffer, np.uint8).reshape(height, width)
        listed = np.concatenate(places), np.concatenate(rare)
        return cls(whole, np.pad(common, (0, 256 - len(common))), *listed, np.arange(height), np.arange(width))

    def keeping(self, rows: Choice = ALL, columns: Choice = ALL) -> Self:
        return replace(self, rows=self.rows[rows], columns=self.columns[columns])

    def read(self, rows: Choice = ALL, columns: Choice = ALL, meaning: NDArray[Any] | None = None) -> NDArray[Any]:
        """The codes of these cells, or what `meaning` holds at each code. A single row or column drops its axis."""
        shape = self.rows[rows].shape + self.columns[columns].shape
        down, across = np.atleast_1d(self.rows[rows], self.columns[columns])
        if _is_run(across):
            stored = self.stored[:, across[0] : across[-1] + 1][slice(down[0], down[-1] + 1) if _is_run(down) else down]
        else:
            stored = self.stored.take(down, 0).take(across, 1)
        found = (self.common if meaning is None else meaning[self.common]).take(stored)
        row, column = _rare_cells(stored)
        rare = self.rare[self.places.searchsorted(_place(down[row], across[column]))]
        found[row, column] = rare if meaning is None else meaning[rare]
        return found.reshape(shape)


def _common_among(codes: Indices, cells: int) -> list[int]:
    """The commonest first. A few repeats do not count, or names would use up the bytes."""
    values, counts = np.unique(codes, return_counts=True)
    order = np.argsort(-counts)[: np.count_nonzero(counts >= max(8, cells // 2000))]
    return list(values[order].tolist())


def _rare_cells(stored: NDArray[np.uint8]) -> tuple[Indices, Indices]:
    return np.divmod(np.flatnonzero(stored == _RARE), max(1, stored.shape[1]))


def _place(row: Indices, column: Indices) -> Indices:
    return row << 32 | column


def _widened(stored: NDArray[np.uint8], width: int) -> bytes:
    return (stored if stored.shape[1] == width else np.pad(stored, ((0, 0), (0, width - stored.shape[1])))).tobytes()


def _is_run(ascending: Indices) -> bool:
    return bool(len(ascending) and ascending[-1] - ascending[0] == len(ascending) - 1)
