"""Families of plain sets. `instances` is a list of names, or a count: A to Z where that is enough, else numbers."""

import string
from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np

from teachgym.blocks import blocks
from teachgym.concepts import ConceptClass, check_size
from teachgym.errors import InputError, whole_number
from teachgym.families.counting import bit_vectors, choose, combination, combinations, power
from teachgym.names import Names


def subsets(instances: int | Sequence[str], size: int) -> ConceptClass:
    """Every set of exactly `size` instances, in dictionary order."""
    names = _instance_names(instances)
    n, size = len(names), whole_number("size", size, 0, len(names))
    rows = choose(n, size, "subsets")
    check_size(rows, n, "subsets")
    table = np.zeros((rows, n), bool)
    for block in blocks(rows, n):
        members = combinations(n, size, np.arange(block.start, block.stop))
        np.put_along_axis(table[block], members, True, axis=1)
    return ConceptClass(table, names=Names(rows, partial(_subset_name, names, size)), instance_names=names)


def powerset(instances: int | Sequence[str]) -> ConceptClass:
    """Every set. Row `r` holds instance `i` if `r` has bit `i`, so the first is empty and the last is full."""
    names = _instance_names(instances)
    rows = power(2, len(names), "powerset")
    check_size(rows, len(names), "powerset")
    table = bit_vectors(len(names))[:, ::-1]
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
    generator = np.random.default_rng(whole_number("seed", seed))
    table = np.empty((rows, instances), bool)
    if not 0 <= density <= 1:
        raise InputError(f"density must be from 0 to 1, not {density}")
    for block in blocks(table.size, 1):
        np.less(generator.random(block.stop - block.start, np.float32), density, out=table.reshape(-1)[block])
    return ConceptClass(table, names=Names(rows, "h{}".format), instance_names=Names(instances, "x{}".format))


def set_name(names: Sequence[str], members: Iterable[int]) -> str:
    """`AB` among single letters, otherwise `Montreal+Calgary`."""
    short = not isinstance(names, Names) and all(len(name) == 1 for name in names)
    return ("" if short else "+").join(names[member] for member in members) or "empty"


def _subset_name(names: Sequence[str], size: int, row: int) -> str:
    return set_name(names, combination(len(names), size, row))


def _bits_name(names: Sequence[str], row: int) -> str:
    return set_name(names, (member for member in range(len(names)) if row >> member & 1))


def _instance_names(instances: int | Sequence[str]) -> Sequence[str]:
    if isinstance(instances, Sequence):
        return tuple(map(str, instances))
    count = whole_number("instances", instances, 1)
    check_size(1, count, "a single row")
    return tuple(string.ascii_uppercase[:count]) if count <= 26 else Names(count, "x{}".format)
