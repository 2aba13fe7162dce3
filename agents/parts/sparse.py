"""Sparse feature vectors, checked once and laid out for kernels."""

from array import array
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.bits import Bits, bit, has, words_for
from teachgym.errors import InputError
from teachgym.jit import kernel

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
SparseVector = Iterable[int] | Mapping[int, float]

_FORMS = "a vector is the indices of its features that are 1, or a mapping from index to value"


class SparseRows(NamedTuple):
    """Vectors end to end: row `r` fills `active` and `values` from `starts[r]` up to `starts[r + 1]`."""

    starts: Indices
    active: Indices
    values: Floats

    def vector(self, row: int) -> tuple[Indices, Floats]:
        start, end = self.starts.item(row), self.starts.item(row + 1)
        return self.active[start:end], self.values[start:end]


def one_hot_rows(count: int) -> SparseRows:
    return SparseRows(np.arange(count + 1), np.arange(count), np.ones(count))


def rows_of(vectors: Any, n_features: int, boolean: bool) -> SparseRows:
    """Read an array or a SciPy sparse matrix."""
    sparse = hasattr(vectors, "tocsr")
    try:
        table = vectors.tocsr(copy=True) if sparse else np.asarray(vectors, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"vectors must be an array of numbers or a SciPy sparse matrix: {error}") from None
    if table.shape[1:] != (n_features,):
        raise InputError(f"expected vectors of {n_features:,} features, one a row, not shape {table.shape}")
    if sparse:
        table.sum_duplicates()
        table.eliminate_zeros()
        starts, active, values = table.indptr, table.indices, table.data.astype(np.float64, copy=False)
    else:
        row, active = np.nonzero(table)
        starts, values = row.searchsorted(np.arange(len(table) + 1)), table[row, active]
    _check_values(values, boolean)
    return SparseRows(np.ascontiguousarray(starts, np.int64), np.ascontiguousarray(active, np.int64), values)


class VectorReader:
    """Turns one vector, as a caller writes it, into its active features and their values."""

    def __init__(self, n_features: int, boolean: bool) -> None:
        self._n_features, self._boolean = n_features, boolean
        self._seen = np.zeros(words_for(n_features), np.uint64)
        self._ones = np.ones(0)

    def read(self, vector: SparseVector) -> tuple[Indices, Floats]:
        active = _indices(vector)
        if (place := _first_fault(active, self._n_features, self._seen)) >= 0:
            inside = 0 <= active[place] < self._n_features
            fault = f"is given twice: {_FORMS}" if inside else f"is not from 0 to {self._n_features - 1:,}"
            raise InputError(f"feature {active[place]} {fault}")
        if not hasattr(vector, "values"):
            if len(active) > len(self._ones):
                self._ones = np.ones(2 * len(active))
            return active, self._ones[: len(active)]
        try:
            values = np.fromiter(vector.values(), np.float64, len(active))
        except (TypeError, ValueError) as error:
            raise InputError(f"{_FORMS}: {error}") from None
        if _all_ones(values):
            return active, values
        nonzero = values != 0
        _check_values(values[nonzero], self._boolean)
        return active[nonzero], values[nonzero]


def _indices(vector: SparseVector) -> Indices:
    if isinstance(vector, np.ndarray):
        if vector.ndim != 1 or (vector.dtype.kind not in "iu" and vector.size):
            raise InputError(f"{_FORMS}, not an array of {vector.dtype} with shape {vector.shape}")
        return np.ascontiguousarray(vector, np.int64)
    try:
        # Unlike numpy, `array` refuses 2.5 and "2" rather than reading them as 2.
        return np.frombuffer(array("q", list(vector)), np.int64)
    except (TypeError, OverflowError) as error:
        raise InputError(f"{_FORMS}: {error}") from None


def _check_values(nonzero: Floats, boolean: bool) -> None:
    if boolean and not _all_ones(nonzero):
        raise InputError(f"Winnow needs features that are 0 or 1, not {nonzero[nonzero != 1][0]:g}")
    if not boolean and not np.isfinite(nonzero).all():
        raise InputError("features must be finite, with no NaN")


@kernel
def _all_ones(values: Floats) -> bool:
    ones = 0
    for i in range(len(values)):
        ones += values[i] == 1
    return ones == len(values)


@kernel
def _first_fault(active: Indices, n_features: int, seen: Bits) -> int:
    """The place of the first index that is out of range or repeated, or -1. `seen` is empty before and after."""
    checked = 0
    while checked < len(active) and 0 <= active[checked] < n_features and not has(seen, active[checked]):
        seen[active[checked] >> 6] |= bit(active[checked])
        checked += 1
    for i in range(checked):
        seen[active[i] >> 6] = 0
    return checked if checked < len(active) else -1
