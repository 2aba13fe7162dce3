"""Concept classes, their weights and names, and version spaces."""

from teachgym.concepts.checks import MAX_CELLS, check_size
from teachgym.concepts.concept_class import ConceptClass, check_class, frozen
from teachgym.concepts.labels import Example, FixedTarget, Target, as_label, as_labels, is_labels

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
