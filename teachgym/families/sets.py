"""Families of plain sets. `instances` is a list of names, or a count: A to Z where that is enough, else numbers."""

import math
import string
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from teachgym.concepts import ConceptClass, check_size
from teachgym.concepts.names import Names
from teachgym.errors import InputError, whole_number
from teachgym.families.counting import Cells, bit_vectors, choose, coin_flips, combination, fill_with_unions, power


def subsets(instances: int | Sequence[str], size: int) -> ConceptClass:
    """Every set of exactly `size` instances, in dictionary order."""
    names = _instance_names(instances)
    n, size = len(names), whole_number("size", size, 0, len(names))
    rows = choose(n, size, "subsets")
    check_size(rows, n, "subsets")
    table = _subset_cells(n, min(size, n - size))
    if size > n - size:
        table = np.logical_not(table[::-1])
    return ConceptClass(table, names=Names(rows, partial(_subset_name, names, size)), instance_names=names)


def _subset_cells(n: int, size: int) -> Cells:
    if size < 2:
        return np.eye(n, dtype=bool) if size else np.zeros((1, n), bool)
    alone, table = np.eye(n, dtype=bool), np.zeros((1, n), bool)
    for chosen in range(1, size + 1):
        # The last members of a set leave room before them for the rest.
        smaller, table = table, np.empty((math.comb(n - size + chosen, chosen), n), bool)
        fill_with_unions(table, alone[size - chosen :], chosen, smaller)
    return table


def powerset(instances: int | Sequence[str]) -> ConceptClass:
    """Every set. Row `r` holds instance `i` if `r` has bit `i`, so the first is empty and the last is full."""
    names = _instance_names(instances)
    rows = power(2, len(names), "powerset")
    check_size(rows, len(names), "powerset")
    table = bit_vectors(len(names))
    return ConceptClass(table, names=Names(rows, partial(_bits_name, names)), instance_names=names)


def singletons(instances: int | Sequence[str], empty: bool = False) -> ConceptClass:
    """Each instance alone and, with `empty`, the empty set as the last row."""
    names = _instance_names(instances)
    rows = len(names) + bool(empty)
    check_size(rows, len(names), "singletons")
    table = np.eye(rows, len(names), dtype=bool)
    return ConceptClass(table, names=[*names, "empty"][:rows], instance_names=names)


def random_table(rows: int, instances: int, density: float = 0.5, seed: int = 0) -> ConceptClass:
    """Independent cells, each a yes with probability `density`."""
    rows, instances = whole_number("rows", rows, 1), whole_number("instances", instances, 1)
    check_size(rows, instances, "the random table")
    table = coin_flips((rows, instances), density, seed)
    return ConceptClass(table, names=Names(rows, "h{}".format), instance_names=Names(instances, "x{}".format))


def _set_name(names: Sequence[str], members: Iterable[int]) -> str:
    """`AB` among single letters, otherwise `Montreal+Calgary`."""
    short = not isinstance(names, Names) and all(len(name) == 1 for name in names)
    return ("" if short else "+").join(names[member] for member in members) or "empty"


def _subset_name(names: Sequence[str], size: int, row: int) -> str:
    n = len(names)
    if size <= n - size:
        return _set_name(names, combination(n, size, row))
    return _set_name(names, sorted({*range(n)} - {*combination(n, n - size, math.comb(n, size) - 1 - row)}))


def _bits_name(names: Sequence[str], row: int) -> str:
    return _set_name(names, (member for member in range(len(names)) if row >> member & 1))


def _instance_names(instances: int | Sequence[str]) -> Sequence[str]:
    if isinstance(instances, Sequence):
        names = tuple(map(str, instances))
        if not names or len(set(names)) < len(names):
            raise InputError("instances needs at least one name, and no name twice")
        return names
    count = whole_number("instances", instances, 1)
    check_size(1, count, "a single row")
    return tuple(string.ascii_uppercase[:count]) if count <= 26 else Names(count, "x{}".format)
