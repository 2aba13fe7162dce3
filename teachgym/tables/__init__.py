"""Users' tables as concept classes."""

import csv
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.files import read_text
from teachgym.tables.options import TableOptions

__all__ = ["Table", "TableOptions", "read_table"]


class Table(NamedTuple):
    concepts: ConceptClass
    reading: str


def read_table(source: Any, options: TableOptions) -> Table:
    """So far: arrays, and clean files with a header and names."""
    if not isinstance(source, Path):
        return Table(ConceptClass(source), "")
    lines = read_text(source, options.encoding).splitlines()
    if source.suffix == ".cxt":
        rows, columns = int(lines[2]), int(lines[3])
        cells = [[mark == "X" for mark in line] for line in lines[5 + rows + columns :][:rows]]
        concepts = ConceptClass(cells, names=lines[5 : 5 + rows], instance_names=lines[5 + rows :][:columns])
    else:
        names, *others = zip(*csv.reader(lines), strict=True)
        instances = {}
        for name, *values in others:
            binary = set(values) <= {"0", "1"}
            for value in ["1"] if binary else sorted(set(values)):
                instances[name if binary else f"{name}={value}"] = np.array(values) == value
        concepts = ConceptClass(np.array(list(instances.values())).T, names=names[1:], instance_names=instances)
    return Table(concepts, f"{concepts.n_rows} rows, {concepts.n_instances} instances")
