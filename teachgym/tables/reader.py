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
from teachgym.files.text import Lines, UndecodableError, read_bytes
from teachgym.messages import counted, listing
from teachgym.tables.arrays import read_npy, read_object
from teachgym.tables.cells import NO, TEXT, UNSAVED, YES
from teachgym.tables.context import is_context, read_context
from teachgym.tables.delimited import check_cell_count, read_delimited
from teachgym.tables.grid import Flags, Grid
from teachgym.tables.header import with_names
from teachgym.tables.instances import Instances, instances_of
from teachgym.tables.layout import table_within
from teachgym.tables.options import Columns, TableOptions, option
from teachgym.tables.weka import is_arff, read_arff
from teachgym.tables.workbook import read_workbook, refuse_unsaved_formulas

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
    lines = Lines(path, MAX_TABLE_BYTES, options.encoding)
    if path.suffix.lower() == ".cxt" or is_context(lines):
        return read_context(lines)
    if is_arff(lines) and not options.skip:
        return read_arff(lines)
    return table_within(read_delimited(lines, path.stat().st_size, options.delimiter, options.skip or 0), options)


def _read_object(source: Any, options: TableOptions) -> Table:
    if type(source) is np.ndarray and not options.stated() and _is_binary(source):
        return Table(ConceptClass(source), ())
    grid = read_object(source).rows(slice(options.skip, None))
    # Without text there is no title or header to find, and no row is blank.
    if grid.header is None and len(grid) and grid.width:
        kinds = grid.kinds_along(0)
        if options.header or (kinds & TEXT).any():
            grid = table_within(grid, options)
        elif not options.stated() and (kinds & ~np.uint16(YES | NO) == 0).all():
            return Table(ConceptClass(np.vstack([yeses for _, yeses in grid.scan(grid.kinds == YES)])), ())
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
    if not (len(grid) and grid.width):
        raise InputError("a table needs at least one row and one instance")
    every = options.categories in ("all", ("all",)) and "all" not in map(str.casefold, grid.header or ())
    listed = grid.positions[_chosen(grid, () if every else options.categories, "categories")]
    grid = replace(grid, categories=grid.categories.union(listed.tolist()))
    if (dropped := _chosen(grid, options.drop, "drop")).any():
        grid = grid.columns(~dropped).noting(f"dropped {listing(grid.column_names(dropped), 6)}")
    if UNSAVED in grid.texts and not options.missing.startswith("drop"):
        refuse_unsaved_formulas(grid)
    if grid.width:
        grid = with_names(grid, options.names)
    if not grid.width:
        raise InputError(f"no column is left for the instances; if the cells were not split, set {option('delimiter')}")
    if every:
        # A first column that never repeats may be ids, so it is still checked.
        in_doubt = options.names is None and grid.names is None and len(grid.distinct(0)) == len(grid)
        grid = replace(grid, categories=frozenset(grid.positions[int(in_doubt) :].tolist()))
    return instances_of(grid, options.missing)


def _as_table(instances: Instances, transpose: bool) -> Table:
    rows, width = instances.rows, len(instances.names)
    names: list[list[str] | None] = [instances.row_names, instances.names]
    if transpose:
        rows, width, names = transposed(rows, width), len(rows), names[::-1]
    return Table(ConceptClass(unpack(rows, width), names=names[0], instance_names=names[1]), instances.notes)


def _chosen(grid: Grid, wanted: Columns, name: str) -> Flags:
    each = (wanted,) if isinstance(wanted, str | int) else wanted
    return np.isin(np.arange(grid.width), [column for one in each for column in grid.find(one, option(name))])
