"""The exact solver."""

from teachgym.solver.dimension import teaching_dimension, teaching_dimensions, teaching_set
from teachgym.solver.lessons import Lesson, lessons_by_k, solve
from teachgym.solver.optimal_sets import incremental_order, optimal_teaching_sets

__all__ = [
    "Lesson",
    "incremental_order",
    "lessons_by_k",
    "optimal_teaching_sets",
    "solve",
    "teaching_dimension",
    "teaching_dimensions",
    "teaching_set",
]
