"""A yes or no for each instance, as users write it down: a row of a class, a target's labels or what is allowed."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass
from teachgym.concepts.names import Names
from teachgym.errors import InputError
from teachgym.messages import counted, listing, suggestion
from teachgym.tables import TableOptions, read_table

Row = list[Any] | str


def yeses_of(row: Row, columns: Mapping[str, int], width: int) -> list[int]:
    """A row lists its instances, as `["A", "C"]` or `"AC"`, or all its cells, as `[1, 0, 1]` or `"101"`."""
    if isinstance(row, str):
        if row in columns:
            row = [row]
        elif set(row) <= {"0", "1"} and not columns.keys() & {"0", "1"}:
            row = list(map(int, row))
        else:
            row = list(row)
    if all(isinstance(cell, str) for cell in row):
        if row and not columns:
            raise InputError("to list a row's instances by name, give concepts.instances")
        check_known("instance", row, columns)
        return [columns[name] for name in row]
    for cell in row:
        if cell not in (0, 1):
            raise InputError(f"a cell is 1 or 0, and an instance's name goes in quotes, but it holds {cell!r}")
    if len(row) != width:
        raise InputError(f"it has {counted(len(row), 'cell')} for {counted(width, 'instance')}")
    return [column for column, cell in enumerate(row) if cell]


def check_known(what: str, names: Iterable[str], known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"unknown {what} {name!r}: {suggestion(name, known)}")


def read_flags(field: str, given: list[Any] | Path, concepts: ConceptClass) -> NDArray[np.bool_]:
    """(instances,): from a list of the yeses' names or of all the cells, or from a file of one row or column."""
    columns = {name: column for column, name in enumerate(concepts.instance_names)}
    flags = np.zeros(concepts.n_instances, bool)
    try:
        row = _cells_in(given, columns) if isinstance(given, Path) else given
        flags[yeses_of(row, columns, len(flags))] = True
    except InputError as error:
        raise InputError(f"{field}: {error}") from None
    return flags


def _cells_in(path: Path, columns: Mapping[str, int]) -> list[Any]:
    """In the file's order if it names none of the class's instances. Otherwise it must name each one once."""
    wanted = "it must hold one row or one column of yeses and noes, such as 1 and 0"
    try:
        reading = read_table(path, TableOptions())
    except InputError as error:
        # The reader goes on to advise table options, which do not apply to this file.
        cause = re.sub(r"[:;][^:;]*\(--.*", "", str(error))
        raise InputError(f"{cause}; {wanted}") from None
    table, notes = reading.concepts, reading.notes
    # A column of words comes back as a column for each word, named like `colour=red`.
    is_column = table.n_instances == 1 and "=" not in table.instance_names[0]
    if not is_column and table.n_rows > 1:
        raise InputError(f"{path} reads as the columns {listing(table.instance_names, 4)}; {wanted}")
    names, cells = table.names if is_column else table.instance_names, table.matrix.ravel().tolist()
    folded = {name.casefold() for name in columns}
    unnamed = isinstance(names, Names) or ("no names" if is_column else "no header") in notes
    if unnamed or not any(name.casefold() in folded for name in names):
        return cells
    check_known(f"instance in {path},", names, columns)
    by_name = dict(zip(names, cells, strict=True))
    if not len(names) == len(by_name) == len(columns):
        absent = listing([name for name in columns if name not in by_name])
        raise InputError(f"{path} " + (f"has nothing for {absent}" if absent else "names an instance twice"))
    return [by_name[name] for name in columns]
