"""What a concept class requires of its size, cells, names and features."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.concepts.blocks import blocks
from teachgym.concepts.names import Names
from teachgym.errors import InputError

MAX_CELLS = 2**30


def check_size(rows: int, instances: int, what: str = "the table") -> None:
    """Refuse a table past the limit. Call this before allocating it."""
    if rows * instances > MAX_CELLS:
        size = " x ".join(f"{n:,}" if n < 10**18 else f"about 2^{n.bit_length() - 1}" for n in (rows, instances))
        raise InputError(f"{what} has {size} cells (rows x instances); the limit is 2^30 = {MAX_CELLS:,}")


def check_rows(rows: Sequence[Any]) -> None:
    """Refuse a list of rows that is ragged, or past the limit."""
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError(f"the table is ragged: row {index} has {len(row)} cells but row 0 has {len(rows[0])}")
    check_size(len(rows), len(rows[0]) if rows else 0)


def checked_cells(matrix: ArrayLike) -> NDArray[np.bool_]:
    if isinstance(matrix, list | tuple) and all(isinstance(row, list | tuple | np.ndarray) for row in matrix):
        check_rows(matrix)
    try:
        cells = np.asarray(matrix)
    except ValueError:
        raise InputError("the table is ragged: each row must be a flat list of the same length") from None
    if cells.ndim != 2 or not cells.size:
        raise InputError(f"a table needs at least one row and one instance, but this has shape {cells.shape}")
    check_size(*cells.shape)
    if cells.dtype == bool:
        return cells
    yes: NDArray[np.bool_] = cells == 1
    for block in blocks(*cells.shape):
        valid = yes[block] | (cells[block] == 0)
        if not valid.all():
            row, column = divmod(block.start * cells.shape[1] + int(valid.argmin()), cells.shape[1])
            raise InputError(
                f"row {row}, instance {column} holds {cells.item(row, column)!r}, not a yes (1) or a no (0); "
                "load_class reads tables with words or categories"
            )
    return yes


def checked_names(option: str, names: Iterable[str] | None, count: int, things: str) -> Sequence[str]:
    if names is None:
        return Names(count)
    checked = names if isinstance(names, Names) else tuple(map(str, names))
    if len(checked) != count:
        raise InputError(f"{option} has {len(checked):,} entries for {count:,} {things}")
    return checked


def checked_features(features: ArrayLike, instances: int | None = None) -> NDArray[np.float64]:
    try:
        vectors = np.array(features, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"features must be a table of numbers: {error}") from None
    if vectors.ndim != 2 or instances not in (None, len(vectors)) or not vectors.size:
        which = "instance" if instances is None else f"of the {instances} instances"
        raise InputError(f"features needs a vector for each {which}, but has shape {vectors.shape}")
    if not np.isfinite(vectors).all():
        raise InputError("features must be finite, with no NaN")
    return vectors
