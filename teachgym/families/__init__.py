"""Concept classes given by a few parameters. Each refuses a size past the limit before it allocates anything."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from teachgym.concepts import ConceptClass
from teachgym.families.formulas import conjunctions, disjunctions, monomials, monotone_monomials
from teachgym.families.numbers import number_rules
from teachgym.families.sets import powerset, random_table, singletons, subsets
from teachgym.families.shapes import arcs, intervals, rectangles, separators, thresholds

View = Literal["table", "line", "circle", "grid", "weights"]


class Family(NamedTuple):
    build: Callable[..., ConceptClass]
    view: View = "table"


FAMILIES = {
    "subsets": Family(subsets),
    "powerset": Family(powerset),
    "singletons": Family(singletons),
    "monotone-monomials": Family(monotone_monomials),
    "monomials": Family(monomials),
    "disjunctions": Family(disjunctions, "weights"),
    "conjunctions": Family(conjunctions),
    "thresholds": Family(thresholds, "line"),
    "intervals": Family(intervals, "line"),
    "rectangles": Family(rectangles, "grid"),
    "arcs": Family(arcs, "circle"),
    "separators": Family(separators),
    "number-rules": Family(number_rules, "grid"),
    "random-table": Family(random_table),
}

__all__ = [
    "FAMILIES",
    "View",
    "arcs",
    "conjunctions",
    "disjunctions",
    "intervals",
    "monomials",
    "monotone_monomials",
    "number_rules",
    "powerset",
    "random_table",
    "rectangles",
    "separators",
    "singletons",
    "subsets",
    "thresholds",
]
