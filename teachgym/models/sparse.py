"""Sparse feature vectors, checked and laid out for kernels."""

import struct
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.errors import InputError

Indices = NDArray[np.int64]
Floats = NDArray[np.float64]
SparseVector = Iterable[int] | Mapping[int, float]

#: In place of a vector's values, where they are all 1.
ONES: Floats = np.empty(0)

_FORMS = "a vector is the indices of its features that are 1, or a mapping from index to value"
_INDEX = np.dtype(np.int64)


class SparseRows(NamedTuple):
    """Vectors end to end: row `r` fills `active` and `values` from `starts[r]` up to `starts[r + 1]`."""

    starts: Indices
    active: Indices
    values: Floats

    def vector(self, row: int) -> tuple[Indices, Floats]:
        start, end = self.starts.item(row), self.starts.item(row + 1)
        return self.active[start:end], self.values[start:end]


def read_rows(vectors: Any, n_features: int, boolean: bool) -> SparseRows:
    """The rows of an array or a SciPy sparse matrix."""
    sparse = hasattr(vectors, "tocsr")
    table: Any = vectors.tocsr(copy=True) if sparse else _numbers(vectors, "vectors must be an array of numbers")
    if table.shape[1:] != (n_features,):
        raise InputError(f"expected vectors of {n_features:,} features, one a row, not shape {table.shape}")
    if sparse:
        table.sum_duplicates()
        table.eliminate_zeros()
        starts, active, values = table.indptr, table.indices, table.data.astype(np.float64, copy=False)
    else:
        row, active = np.nonzero(table)
        starts, values = row.searchsorted(np.arange(len(table) + 1)), table[row, active]
    return SparseRows(starts.astype(_INDEX), active.astype(_INDEX), _checked(values, boolean))


def read_vector(vector: Any, boolean: bool) -> tuple[Indices, Floats]:
    """One vector's active features, whose range is still to be checked, and their values."""
    if isinstance(vector, np.ndarray):
        if vector.ndim != 1 or (vector.dtype.kind not in "iu" and vector.size):
            raise InputError(f"{_FORMS}, not an array of {vector.dtype} with shape {vector.shape}")
        if np.count_nonzero(vector[1:] <= vector[:-1]):
            _refuse_repeats(vector.tolist())
        return np.ascontiguousarray(vector, _INDEX), ONES
    try:
        listed = list(vector)
        # Unlike numpy, `struct` refuses 2.5 and "2" rather than reading them as 2. It is quicker, too.
        active = np.frombuffer(struct.pack(f"{len(listed)}q", *listed), _INDEX)
    except (TypeError, struct.error) as error:
        raise InputError(f"{_FORMS}: {error}") from None
    if not hasattr(vector, "values"):
        _refuse_repeats(listed)
        return active, ONES
    if not callable(vector.values):
        raise InputError(f"{_FORMS}, not a {type(vector).__name__}")
    given = list(vector.values())
    if given.count(1) == len(given):
        return active, ONES
    values = _numbers(given, _FORMS)
    return active[values != 0], _checked(values[values != 0], boolean)


def _refuse_repeats(indices: list[int]) -> None:
    """A dense vector of 0s and 1s, given by mistake, ends here too."""
    if indices and isinstance(indices[0], bool):
        raise InputError(f"{_FORMS}, not a True or False for each feature")
    if len(set(indices)) < len(indices):
        distinct, counts = np.unique(indices, return_counts=True)
        raise InputError(f"feature {distinct[counts > 1][0]} is given twice: {_FORMS}")


def _numbers(given: Any, expected: str) -> Floats:
    try:
        return np.asarray(given, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"{expected}: {error}") from None


def _checked(nonzero: Floats, boolean: bool) -> Floats:
    if boolean and (nonzero != 1).any():
        raise InputError(f"Winnow needs features that are 0 or 1, not {nonzero[nonzero != 1][0]:g}")
    if not np.isfinite(nonzero).all():
        raise InputError("features must be finite, with no NaN")
    return ONES if boolean else nonzero
