"""Monomials: the solver against the closed forms. An error is a count of the 2^n instances."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.families import monomials, monotone_monomials
from teachgym.measures import (
    error_curve,
    least_exhausting_epsilon,
    monomial_teaching_dimension,
    monomial_teaching_error,
    monotone_order,
)
from teachgym.scenario import load_class
from teachgym.solver import incremental_order, optimal_teaching_sets, solve, teaching_dimension, teaching_dimensions
from teachgym.ui.plots import BLUE, GREEN, RED, Chart, Panel, Series
from teachgym.ui.reproduce.results import Result, always, counts, equal, set_texts

_SIZES = range(2, 6)
_NS = f"n = {_SIZES[0]} to {_SIZES[-1]}"


class _Kind(NamedTuple):
    name: str
    options: dict[str, bool]
    errors_at_4: list[int]
    dimensions: list[int]
    incremental: bool

    def build(self, n: int) -> ConceptClass:
        return monotone_monomials(n) if "monotone" in self.options else monomials(n, **self.options)


_KINDS = [
    _Kind("Monotone", {"monotone": True}, [15, 7, 3, 1, 0], list(_SIZES), True),
    _Kind("No empty concept", {}, [16, 15, 7, 3, 1, 0], [n + 1 for n in _SIZES], False),
    _Kind("With the empty concept", {"empty": True}, [16, 15, 7, 4, 2, *[1] * 11, 0], [2**n for n in _SIZES], False),
]


def results() -> Iterator[Result | Chart]:
    at_4 = []
    for kind in _KINDS:
        classes = {n: kind.build(n) for n in _SIZES}
        dimensions = {n: teaching_dimension(concepts) for n, concepts in classes.items()}
        curves = {n: counts(concepts, error_curve(concepts, None, dimensions[n])) for n, concepts in classes.items()}
        at_4.append(curves[4])
        yield equal(f"{kind.name}: teaching dimension, {_NS}", list(dimensions.values()), kind.dimensions)
        yield equal(f"{kind.name}: error for n = 4 at k = 0, 1, ...", curves[4], kind.errors_at_4)
        yield always(
            f"{kind.name}: the closed-form error is the solver's, {_NS}, every k",
            (
                error == monomial_teaching_error(n, k, **kind.options)
                for n, curve in curves.items()
                for k, error in enumerate(curve)
            ),
        )
        yield always(
            f"{kind.name}: l literals take {'min(l + 1, n)' if kind.incremental else 'min(l + 2, n + 1)'} examples",
            (held for n, concepts in classes.items() for held in _dimensions_by_literals(n, concepts, kind)),
        )
        yield equal(
            f"{kind.name}: optimally incrementally teachable, n = 3 and 4",
            [all(incremental_order(classes[n], row) is not None for row in range(len(classes[n]))) for n in (3, 4)],
            [kind.incremental] * 2,
        )
    yield from _monotone_order()
    yield from _no_incremental_order()

    concepts = monomials(4, empty=True)
    lying, honest = (counts(concepts, error_curve(concepts, "empty", 8, max_lies)) for max_lies in (None, 0))
    yield equal("The empty concept, n = 4: error with lies at k = 0 to 8", lying, [16, 8, 4, 4, 2, 1, 1, 1, 1])
    yield equal("The empty concept, n = 4: honest error at k = 0 to 8", honest, [16, 8, 4, 4, 4, 2, 2, 2, 1])
    for n in (4, 5):
        concepts = monomials(n, empty=True)
        must_lie = [k for k in range(2**n + 1) if solve(concepts, "empty", k).lies]
        yield equal(f"The empty concept, n = {n}: the k at which one must lie", must_lie, list(range(4, 2 ** (n - 1))))
    yield _chart(at_4, honest, lying)


def _dimensions_by_literals(n: int, concepts: ConceptClass, kind: _Kind) -> Iterator[bool]:
    for size, positives in zip(teaching_dimensions(concepts), concepts.matrix.sum(axis=1).tolist(), strict=True):
        if positives:  # l literals leave 2^(n - l) instances true
            yield size == monomial_teaching_dimension(n, n + 1 - positives.bit_length(), **kind.options)


def _monotone_order() -> Iterator[Result]:
    def optimal_prefixes(n: int) -> Iterator[bool]:
        concepts, place_values = monotone_monomials(n), 2 ** np.arange(n)[::-1]
        for target, labels in enumerate(concepts.matrix):
            own = np.flatnonzero(labels.argmax() & place_values)  # the least true instance has only these on
            order = [(int(vector @ place_values), label) for vector, label in monotone_order(n, own)]
            errors = [least_exhausting_epsilon(concepts, target, order[:k]) for k in range(len(order) + 1)]
            yield errors == error_curve(concepts, target, len(order)) and not errors[-1]

    held = (optimal for n in range(2, 7) for optimal in optimal_prefixes(n))
    yield always("Monotone order: every prefix is optimal, for every target, n = 2 to 6", held)

    n, own = 3000, range(0, 3000, 3)
    order = list(monotone_order(n, own))
    # A monomial has only variables that every true example has, and must have one that each false example lacks.
    possible = np.all([vector for vector, label in order if label], axis=0)
    lacking = [np.flatnonzero(possible & ~vector).tolist() for vector, label in order if not label]
    taught = lacking == [[variable] for variable in own] and possible.sum() == len(own)
    yield equal(
        "Monotone order, 1,000 of 3,000 variables: its length; whether it teaches", (len(order), taught), (1001, True)
    )


def _no_incremental_order() -> Iterator[Result]:
    concepts, target = monomials(3), "v1v2"
    firsts = list(optimal_teaching_sets(concepts, target, 1))
    smallest = optimal_teaching_sets(concepts, target, teaching_dimension(concepts, target))
    shared = {example for examples in firsts for example in examples} & set().union(*smallest)
    yield equal("v1v2, n = 3: error at k = 1", counts(concepts, [solve(concepts, target, 1).error]), [4])
    yield equal("v1v2, n = 3: 1-optimal sets", set_texts(concepts, firsts), ["{000-}", "{001-}"])
    yield equal("v1v2, n = 3: how many of those are in a smallest teaching set", len(shared), 0)


def _chart(at_4: list[list[int]], honest: list[int], lying: list[int]) -> Chart:
    def panel(title: str, *curves: tuple[str, list[int], str]) -> Panel:
        series = [Series(label, range(len(errors)), errors, colour) for label, errors, colour in curves]
        return Panel(title, "examples, k", "optimal error, in instances", series, y_scale="count")

    white_lie = load_class("white-lie")
    told, lied = (counts(white_lie, error_curve(white_lie, "ABCDE", 3, max_lies)) for max_lies in (0, None))
    by_kind = zip((kind.name.lower() for kind in _KINDS[::-1]), at_4[::-1], (BLUE, RED, GREEN), strict=True)
    panels = [
        panel("Monomials, n = 4: the worst target", *by_kind),
        panel("Monomials, n = 4: the empty concept", ("honest", honest, BLUE), ("with lies", lying, RED)),
        panel("white-lie: the target ABCDE", ("honest", told, BLUE), ("with lies", lied, RED)),
    ]
    return Chart("teaching-error", "Teaching error against k", "Exact values, proven by the solver.", panels)
