"""Arrays, lists of rows, data frames and `.npy` files as a grid."""

import tokenize
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import check_size
from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError
from teachgym.tables.cells import tidy
from teachgym.tables.grid import Batch, Grid, Indices, Vocabulary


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
    records = isinstance(source, np.ndarray) and source.dtype.names
    if isinstance(source, Mapping) or hasattr(source, "columns") or records:
        return _read_columns(source)
    if isinstance(source, list | tuple):
        return Grid.of([_of_rows(source)], 0)
    array = np.asanyarray(source)
    if array.ndim != 2:
        found = f"shape {array.shape}" if array.ndim else f"type {type(source).__name__}"
        raise InputError(f"a table is a file, a 2-D array, a list of rows or a data frame, but this has {found}")
    return Grid.of((_side_by_side([array[block]]) for block in blocks(*array.shape)), 0)


def _of_rows(rows: Any) -> Batch:
    for index, row in enumerate(rows):
        if not isinstance(row, list | tuple | np.ndarray) or getattr(row, "ndim", 1) != 1:
            raise InputError(f"each row must be a list of cells, but row {index} is a {type(row).__name__}")
        if len(row) != len(rows[0]):
            raise InputError(f"the table is ragged: row {index} has {len(row)} cells but row 0 has {len(rows[0])}")
        if not index:
            check_size(len(rows), len(row))
    return Batch.of([list(map(_text, row)) for row in rows])


def _read_columns(frame: Any) -> Grid:
    """A pandas, polars or Arrow frame, a record array, or a dict of columns."""
    if hasattr(frame, "items"):
        named = list(frame.items())
    else:
        header = getattr(frame, "column_names", None) or getattr(frame, "columns", None) or frame.dtype.names
        named = [(name, frame[name]) for name in header]
    columns: list[NDArray[Any]] = []
    for name, column in named:
        array = np.array(column, object) if isinstance(column, list | tuple) else np.asanyarray(column)
        if array.ndim != 1 or (columns and len(array) != len(columns[0])):
            raise InputError(f"the table is ragged: the column {name!r} is not a list with a cell for each row")
        columns.append(array)
    # Each block costs a step for each column, so these are longer than usual.
    parts = blocks(len(columns[0]) if columns else 0, len(columns) // 64)
    batches = (_side_by_side([column[part] for column in columns]) for part in parts)
    index = getattr(frame, "index", None) if hasattr(frame, "iloc") else None
    # What pandas makes up itself, or leaves behind after a selection, is whole numbers under no name.
    labelled = index is not None and (index.dtype.kind not in "iu" or index.name is not None)
    names = list(map(_label, frame.index)) if labelled else None
    return Grid.of(batches, 0, header=[_label(name) for name, _ in named], names=names)


def _label(label: object) -> str:
    """A MultiIndex has a tuple for each."""
    return tidy(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def _side_by_side(arrays: list[NDArray[Any]]) -> Batch:
    vocabulary = Vocabulary()
    codes = np.vstack([_codes(array, vocabulary).T for array in arrays]).T
    return Batch(list(vocabulary), codes)


def _codes(cells: NDArray[Any], vocabulary: Vocabulary) -> Indices:
    if cells.dtype.kind not in "biuf" or np.ma.is_masked(cells):
        return vocabulary.codes(map(_text, cells.ravel().tolist())).reshape(cells.shape)
    if ((yes := cells == 1) | (cells == 0)).all():
        return vocabulary.codes("01").take(np.asarray(yes))
    values, which = np.unique(np.asarray(cells), return_inverse=True)
    return vocabulary.codes(map(_text, values.tolist()))[which].reshape(cells.shape)


def _text(cell: object) -> str:
    if isinstance(cell, bytes):
        return cell.decode(errors="replace")
    return "NA" if cell is None else str(cell)
