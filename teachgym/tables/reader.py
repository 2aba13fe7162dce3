"""From a file or a Python object to a concept class, with an account of how it was read."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.blocks import blocks
from teachgym.concepts import ConceptClass, check_size
from teachgym.errors import InputError
from teachgym.files import UndecodableError, read_bytes, read_text
from teachgym.names import counted, listing
from teachgym.tables.arrays import read_npy, read_object
from teachgym.tables.cells import NO, TEXT, YES
from teachgym.tables.context import is_context, read_context
from teachgym.tables.delimited import read_delimited
from teachgym.tables.grid import Grid
from teachgym.tables.header import with_names
from teachgym.tables.instances import instances_of
from teachgym.tables.layout import table_within
from teachgym.tables.options import Columns, TableOptions, option
from teachgym.tables.workbook import read_workbook

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NPY_START = b"\x93NUMPY"


@dataclass(frozen=True)
class Table:
    concepts: ConceptClass
    notes: tuple[str, ...]

    @property
    def reading(self) -> str:
        """How the table was read, in a line."""
        concepts = self.concepts
        counts = {"row": concepts.n_rows, "distinct concept": concepts.n_concepts, "instance": concepts.n_instances}
        sizes = ", ".join(counted(count, thing) for thing, count in counts.items())
        return "; ".join([sizes, *self.notes])


def read_table(source: Any, options: TableOptions) -> Table:
    """`source` is a path, an array, a list of rows or a data frame."""
    try:
        if isinstance(source, Path):
            return _read_file(source, options)
        return _read_object(source, options)
    except MemoryError:
        raise InputError("the table does not fit in this machine's memory") from None


def _read_file(path: Path, options: TableOptions) -> Table:
    """The format is told from the content, whatever the extension."""
    start = read_bytes(path, count=len(_NPY_START))
    try:
        text = "" if start.startswith((_NPY_START, *_WORKBOOK_STARTS)) else read_text(path, options.encoding)
    except UndecodableError as error:
        raise InputError(f"{error}: if it is text, name its encoding, as with {option('encoding', 'cp1250')}") from None
    try:
        if start == _NPY_START:
            return _read_object(read_npy(path), options)
        if start.startswith(_WORKBOOK_STARTS):
            grid = read_workbook(path, options.sheet, options.skip or 0)
        elif path.suffix.lower() == ".cxt" or is_context(text):
            grid = read_context(text)
        else:
            grid = read_delimited(text, options.delimiter, options.skip or 0)
        del text
        return _as_table(grid if grid.header is not None else table_within(grid, options), options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_object(source: Any, options: TableOptions) -> Table:
    if type(source) is np.ndarray and not options.stated() and _is_binary(source):
        return Table(ConceptClass(source), ())
    grid = read_object(source).rows(slice(options.skip, None))
    # Without text there is no title or header to find, and no row is blank.
    if grid.header is None and grid.codes.size:
        kinds = grid.kinds_along(0)
        if options.header or (kinds & TEXT).any():
            grid = table_within(grid, options)
        elif not options.stated() and (kinds & ~np.uint16(YES | NO) == 0).all():
            return Table(ConceptClass((grid.kinds == YES)[grid.codes]), ())
        elif options.names is None:
            options = replace(options, names=False)
    return _as_table(grid, options)


def _is_binary(array: NDArray[Any]) -> bool:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        return False
    check_size(*array.shape)
    parts = (array[block] for block in blocks(*array.shape))
    return array.dtype == bool or all(((part == 0) | (part == 1)).all() for part in parts)


def _as_table(grid: Grid, options: TableOptions) -> Table:
    if not grid.codes.size:
        raise InputError("a table needs at least one row and one instance")
    categories, dropped = _positions(grid, options.categories, "categories"), _positions(grid, options.drop, "drop")
    if dropped:
        gone = np.isin(grid.positions, list(dropped))
        names = [grid.column_name(column) for column in np.flatnonzero(gone).tolist()]
        grid = grid.columns(~gone).noting(f"dropped {listing(names, 6)}")
    if grid.width:
        grid = with_names(grid, options.names, categories)
    if not grid.width:
        raise InputError(f"no column is left for the instances; if the cells were not split, set {option('delimiter')}")
    instances = instances_of(grid, categories, options.missing)
    notes = instances.grid.notes + ("no header",) * (grid.header is None) + ("no names",) * (grid.names is None)
    given = instances.grid.names
    row_names = None if given is None else [name or str(row) for row, name in enumerate(given)]
    if options.transpose:
        return Table(ConceptClass(instances.matrix.T, names=instances.names, instance_names=row_names), notes)
    return Table(ConceptClass(instances.matrix, names=row_names, instance_names=instances.names), notes)


def _positions(grid: Grid, wanted: Columns, name: str) -> set[int]:
    each = (wanted,) if isinstance(wanted, str | int) else wanted
    return {int(grid.positions[column]) for one in each for column in grid.find(one, option(name))}
