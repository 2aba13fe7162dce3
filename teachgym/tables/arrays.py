"""Arrays, lists of rows, data frames and `.npy` files as a grid."""

import tokenize
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts.blocks import blocks
from teachgym.concepts.checks import check_rows, check_size
from teachgym.errors import InputError
from teachgym.tables.cells import tidy
from teachgym.tables.grid import Chunk, Grid, Indices, Vocabulary


def read_npy(path: Path) -> NDArray[Any]:
    """Mapped, not loaded, so that its size is known before any memory is spent."""
    try:
        return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))
    except (ValueError, OSError, EOFError, OverflowError, SyntaxError, TypeError, tokenize.TokenError) as error:
        raise InputError(f"this is not a plain array, and Python objects are never unpickled: {error}") from None


def read_object(source: Any) -> Grid:
    """Rows are numbered from 0, as Python does."""
    if hasattr(source, "collect"):  # a lazy frame
        source = source.collect()
    if len(getattr(source, "shape", ())) == 2:
        check_size(source.shape[0], source.shape[1] - hasattr(source, "columns"))
    if hasattr(source, "toarray"):
        source = source.toarray()
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return _read_pandas(source)
    records = isinstance(source, np.ndarray) and source.dtype.names
    if isinstance(source, Mapping) or hasattr(source, "columns") or records:
        return _read_columns(source)
    array = _as_array(source) if isinstance(source, list | tuple) else np.asanyarray(source)
    if array.ndim != 2:
        found = f"shape {array.shape}" if array.ndim else f"type {type(source).__name__}"
        raise InputError(f"a table is a file, a 2-D array, a list of rows or a data frame, but this has {found}")
    return _grid_of([array])


def _as_array(rows: Sequence[Any]) -> NDArray[Any]:
    for index, row in enumerate(rows):
        if not isinstance(row, list | tuple | np.ndarray) or getattr(row, "ndim", 1) != 1:
            raise InputError(f"each row must be a list of cells, but row {index} is a {type(row).__name__}")
    check_rows(rows)
    return np.array(rows, object, ndmin=2)


def _read_pandas(frame: Any) -> Grid:
    # Where all columns have one NumPy type, one array serves, which is far quicker for a wide frame.
    alike = frame.dtypes.nunique() == 1 and isinstance(frame.dtypes.iloc[0], np.dtype)
    arrays = [frame.to_numpy()] if alike else [np.asanyarray(column) for _, column in frame.items()]
    # What pandas makes up itself, or leaves behind after a selection, is whole numbers under no name.
    labelled = frame.index.dtype.kind not in "iu" or frame.index.name is not None
    names = list(map(_label, frame.index.tolist())) if labelled else None
    return _grid_of(arrays, header=list(map(_label, frame.columns)), names=names)


def _read_columns(frame: Any) -> Grid:
    """A polars or Arrow frame, a record array, or a dict of columns."""
    if isinstance(frame, Mapping):
        header = list(frame)
    else:
        header = getattr(frame, "column_names", None) or getattr(frame, "columns", None) or frame.dtype.names
    columns: list[NDArray[Any]] = []
    for name in header:
        column = frame[name]
        array = np.array(column, object) if isinstance(column, list | tuple) else np.asanyarray(column)
        if array.ndim != 1 or (columns and len(array) != len(columns[0])):
            raise InputError(f"the table is ragged: the column {name!r} is not a list with a cell for each row")
        columns.append(array)
    return _grid_of(columns, header=list(map(_label, header)))


def _grid_of(arrays: list[NDArray[Any]], **more: Any) -> Grid:
    """The arrays stand side by side, and each is one column or several."""

    def chunk(rows: slice) -> Chunk:
        vocabulary = Vocabulary()
        codes = np.vstack([_codes(array[rows], vocabulary).T for array in arrays]).T
        return Chunk(list(vocabulary), codes)

    height = len(arrays[0]) if arrays else 0
    # Each chunk costs a step for each array, so many arrays get longer chunks.
    width = len(arrays) // 64 if len(arrays) != 1 else arrays[0].size // max(1, height)
    return Grid.of(map(chunk, blocks(height, width)), 0, **more)


def _label(label: object) -> str:
    """A MultiIndex has a tuple for each."""
    return tidy(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def _codes(cells: NDArray[Any], vocabulary: Vocabulary) -> Indices:
    if cells.dtype.kind not in "biuf" or np.ma.is_masked(cells):
        texts = [cell if type(cell) is str else _text(cell) for cell in cells.ravel().tolist()]
        return vocabulary.codes(texts).reshape(cells.shape)
    if ((yes := cells == 1) | (cells == 0)).all():
        return vocabulary.codes("01").take(np.asarray(yes))
    values, which = np.unique(np.asarray(cells), return_inverse=True)
    return vocabulary.codes(map(_text, values.tolist()))[which].reshape(cells.shape)


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return "NA" if cell is None else str(cell)
