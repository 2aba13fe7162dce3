"""From a file or a Python object to a concept class, with an account of how it was read."""

import itertools
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from teachgym.compiled.bits import transposed, unpack
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.files.text import UndecodableError, read_bytes, read_lines
from teachgym.messages import counted, listing
from teachgym.tables.arrays import read_npy, read_object
from teachgym.tables.cells import NO, TEXT, UNSAVED, YES
from teachgym.tables.context import CONTEXT_START, read_context
from teachgym.tables.delimited import check_cell_count, next_stretch, read_delimited
from teachgym.tables.grid import Flags, Grid
from teachgym.tables.header import with_names
from teachgym.tables.instances import Instances, instances_of
from teachgym.tables.layout import table_within
from teachgym.tables.options import Columns, TableOptions, option
from teachgym.tables.weka import ARFF_START, read_arff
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
    lines = read_lines(path, MAX_TABLE_BYTES, options.encoding)
    top = next_stretch(lines)
    lines = itertools.chain(top, lines)
    if path.suffix.lower() == ".cxt" or CONTEXT_START.match("".join(top)[:4096]):
        return read_context(list(lines))
    if ARFF_START.match("".join(top)) and not options.skip:
        return read_arff(lines)
    return table_within(read_delimited(lines, path.stat().st_size, options.delimiter, options.skip or 0), options)


def _read_object(source: Any, options: TableOptions) -> Table:
    if type(source) is np.ndarray and source.dtype.kind in "biuf" and not options.stated():
        with suppress(InputError):  # unless it holds more than ones and zeros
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
            options = options.model_copy(update={"names": False})
    instances = _instances(grid, options)
    del grid
    return _as_table(instances, options.transpose)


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
    yeses, rows, columns = instances.yeses, instances.row_names, instances.names
    if transpose:
        return Table(ConceptClass(unpack(yeses, instances.n_rows), names=columns, instance_names=rows), instances.notes)
    matrix = unpack(transposed(yeses, instances.n_rows), len(columns))
    return Table(ConceptClass(matrix, names=rows, instance_names=columns), instances.notes)


def _chosen(grid: Grid, wanted: Columns, name: str) -> Flags:
    each = (wanted,) if isinstance(wanted, str | int) else wanted
    return np.isin(np.arange(grid.width), [column for one in each for column in grid.find(one, option(name))])
