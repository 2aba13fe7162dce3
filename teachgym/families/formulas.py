"""Families of Boolean formulas. An instance is a bit vector, named by its bits with v1 on the left."""

import itertools
import math
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from teachgym.concepts import ConceptClass, check_size
from teachgym.concepts.names import Names
from teachgym.errors import InputError, whole_number
from teachgym.families.counting import (
    Cells,
    bit_vectors,
    check_features,
    choose,
    coin_flips,
    combination,
    fill_with_unions,
    power,
    product,
)

Attributes = tuple[tuple[str, tuple[str, ...]], ...]

# What a monomial may ask of one variable (nothing, true, false), against the variable's two values.
_LITERALS = np.array([[1, 1], [0, 1], [1, 0]], bool)


def monotone_monomials(n: int) -> ConceptClass:
    """The 2^n conjunctions of variables, such as `v1v3`. The first is `true`."""
    return _monomials(n, _LITERALS[:2], empty=False)


def monomials(n: int, empty: bool = False) -> ConceptClass:
    """The 3^n conjunctions of literals, such as `v1~v3`, and with `empty` the empty concept as the last row."""
    return _monomials(n, _LITERALS, empty)


def _monomials(n: int, literals: Cells, empty: bool) -> ConceptClass:
    n = whole_number("n", n, 1)
    family = f"the class of monomials with n = {n:,}"
    rows = power(len(literals), n, family) + bool(empty)
    check_size(rows, 2**n, family)
    table = product([literals] * n, empty)
    names = Names(rows, partial(_monomial_name, n, len(literals)))
    return ConceptClass(table, names=names, instance_names=_bit_strings(n), features=bit_vectors(n)[:, ::-1])


def _monomial_name(n: int, base: int, row: int) -> str:
    if row == base**n:
        return "empty"
    digits = (row // base ** (n - variable) % base for variable in range(1, n + 1))
    return "".join(("", f"v{v}", f"~v{v}")[digit] for v, digit in enumerate(digits, 1)) or "true"


def _bit_strings(n: int) -> Names:
    return Names(2**n, f"{{:0{n}b}}".format)


def disjunctions(
    n: int, r: int, samples: int | None = None, density: float | None = None, seed: int = 0
) -> ConceptClass:
    """Monotone disjunctions of up to `r` of `n` variables, such as `v1 or v3`, shortest first from `empty`.

    The instances are all 2^n bit vectors, or else `samples` random ones whose bits are on with probability `density`.
    By default that makes a disjunction of `r` variables true half the time.
    """
    n = whole_number("n", n, 1)
    r = whole_number("r", r, 1, n)
    family = f"the class of disjunctions with n = {n:,} and r = {r:,}"
    if samples is None and density is not None:
        raise InputError("density applies to sampled instances: give samples too")
    if samples is None and n > 22:
        raise InputError(f"{family} has 2^{n:,} instances; n is at most 22 unless samples says how many to draw")
    instances = 2**n if samples is None else whole_number("samples", samples, 1)
    check_features(instances, n, family)
    counts = [choose(n, size, family) for size in range(r + 1)]
    check_size(sum(counts), instances, family)
    if samples is None:
        vectors, instance_names = bit_vectors(n)[:, ::-1], _bit_strings(n)
    else:
        density = 1 - 0.5 ** (1 / r) if density is None else density
        vectors, instance_names = coin_flips((instances, n), density, seed), Names(instances, "x{}".format)
    by_variable = np.ascontiguousarray(vectors.T)
    table = np.zeros((sum(counts), instances), bool)
    by_size = np.split(table, list(itertools.accumulate(counts))[:-1])
    for size in range(1, r + 1):
        fill_with_unions(by_size[size], by_variable, size, by_size[size - 1])
    names = Names(len(table), partial(_disjunction_name, n))
    return ConceptClass(table, names=names, instance_names=instance_names, features=vectors)


def _disjunction_name(n: int, row: int) -> str:
    size = 0
    while row >= math.comb(n, size):
        row, size = row - math.comb(n, size), size + 1
    return " or ".join(f"v{variable + 1}" for variable in combination(n, size, row)) or "empty"


def conjunctions(attributes: Mapping[str, Sequence[str]], empty: bool = True) -> ConceptClass:
    """Rules that fix some attributes and leave the rest free, such as `size=small & shape=round`.

    An instance is a value for each attribute, with one-hot features. The first row is `true`, and the last `empty`.
    """
    listed = tuple((str(name), tuple(map(str, values))) for name, values in attributes.items())
    if not listed:
        raise InputError("attributes needs at least one attribute")
    for name, values in listed:
        if isinstance(attributes.get(name), str) or len(set(values)) != len(values) or len(values) < 2:
            raise InputError(f"the attribute {name!r} needs a list of at least two values, all different")
    sizes = [len(values) for _, values in listed]
    rows, instances = math.prod(size + 1 for size in sizes) + bool(empty), math.prod(sizes)
    check_size(rows, instances, "the class of conjunctions")
    check_features(instances, sum(sizes), "the class of conjunctions")
    table = product([np.vstack([np.ones(size, bool), np.eye(size, dtype=bool)]) for size in sizes], empty)
    values_of = np.unravel_index(np.arange(instances), sizes)
    return ConceptClass(
        table,
        names=Names(rows, partial(_conjunction_name, listed)),
        instance_names=Names(instances, partial(_values_name, listed)),
        features=np.hstack([value[:, None] == np.arange(size) for value, size in zip(values_of, sizes, strict=True)]),
    )


def _conjunction_name(attributes: Attributes, row: int) -> str:
    tests: list[str] = []
    for name, values in reversed(attributes):
        row, choice = divmod(row, len(values) + 1)
        if choice:
            tests.insert(0, f"{name}={values[choice - 1]}")
    return "empty" if row else " & ".join(tests) or "true"


def _values_name(attributes: Attributes, instance: int) -> str:
    choices = np.unravel_index(instance, [len(values) for _, values in attributes])
    return " ".join(values[choice] for (_, values), choice in zip(attributes, choices, strict=True))
