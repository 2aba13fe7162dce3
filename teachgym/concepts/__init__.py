"""Concept classes, their weights and names, and version spaces."""

from teachgym.concepts.concept_class import (
    MAX_CELLS,
    ConceptClass,
    Example,
    FixedTarget,
    Target,
    as_label,
    as_labels,
    check_class,
    check_size,
    frozen,
    is_labels,
)

__all__ = [
    "MAX_CELLS",
    "ConceptClass",
    "Example",
    "FixedTarget",
    "Target",
    "as_label",
    "as_labels",
    "check_class",
    "check_size",
    "frozen",
    "is_labels",
]
