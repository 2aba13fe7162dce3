"""From a file or a Python object to a concept class, with an account of how it was read."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import transposed, unpack
from teachgym.concepts import ConceptClass, check_size
from teachgym.concepts.blocks import blocks
from teachgym.errors import InputError
from teachgym.files.text import TextFile, UndecodableError, read_bytes
from teachgym.messages import counted, listing
from teachgym.tables.arrays import read_npy, read_object
from teachgym.tables.cells import NO, TEXT, YES
from teachgym.tables.context import is_context, read_context
from teachgym.tables.delimited import check_cell_count, read_delimited
from teachgym.tables.grid import Grid
from teachgym.tables.header import with_names
from teachgym.tables.instances import Instances, instances_of
from teachgym.tables.layout import table_within
from teachgym.tables.options import Columns, TableOptions, option
from teachgym.tables.workbook import read_workbook

# At eight bytes a cell, this holds the largest table spelt as `FALSE`, and its names.
MAX_TABLE_BYTES = 2**33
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
    start = read_bytes(path, MAX_TABLE_BYTES, len(_NPY_START))
    try:
        if start == _NPY_START:
            return _read_object(read_npy(path), options)
        return _as_table(_instances(_file_grid(path, start, options), options), options.transpose)
    except UndecodableError as error:
        raise InputError(f"{error}: if it is text, name its encoding, as with {option('encoding', 'cp1250')}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _file_grid(path: Path, start: bytes, options: TableOptions) -> Grid:
    if start.startswith(_WORKBOOK_STARTS):
        return table_within(read_workbook(path, options.sheet, options.skip or 0), options)
    check_cell_count(path)
    text = TextFile(path, options.encoding, MAX_TABLE_BYTES)
    if path.suffix.lower() == ".cxt" or is_context(text):
        return read_context(text)
    return table_within(read_delimited(text, options.delimiter, options.skip or 0), options)


def _read_object(source: Any, options: TableOptions) -> Table:
    if type(source) is np.ndarray and not options.stated() and _is_binary(source):
        return Table(ConceptClass(source), ())
    grid = read_object(source).rows(slice(options.skip, None))
    # Without text there is no title or header to find, and no row is blank.
    if grid.header is None and grid.size:
        kinds = grid.kinds_along(0)
        if options.header or (kinds & TEXT).any():
            grid = table_within(grid, options)
        elif not options.stated() and (kinds & ~np.uint16(YES | NO) == 0).all():
            return Table(ConceptClass(grid.codes.read(meaning=grid.kinds == YES)), ())
        elif options.names is None:
            options = replace(options, names=False)
    instances = _instances(grid, options)
    del grid
    return _as_table(instances, options.transpose)


def _is_binary(array: NDArray[Any]) -> bool:
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        return False
    check_size(*array.shape)
    parts = (array[block] for block in blocks(*array.shape))
    return array.dtype == bool or all(((part == 0) | (part == 1)).all() for part in parts)


def _instances(grid: Grid, options: TableOptions) -> Instances:
    if not grid.size:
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
    return instances_of(grid, categories, options.missing)


def _as_table(instances: Instances, transpose: bool) -> Table:
    rows, width = instances.rows, len(instances.names)
    names: list[list[str] | None] = [instances.row_names, instances.names]
    if transpose:
        rows, width, names = transposed(rows, width), len(rows), names[::-1]
    return Table(ConceptClass(unpack(rows, width), names=names[0], instance_names=names[1]), instances.notes)


def _positions(grid: Grid, wanted: Columns, name: str) -> set[int]:
    each = (wanted,) if isinstance(wanted, str | int) else wanted
    return {int(grid.positions[column]) for one in each for column in grid.find(one, option(name))}
