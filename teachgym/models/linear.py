"""What the models of Winnow and the perceptron share. A state is the weights, and then the threshold."""

from typing import NamedTuple

import numpy as np

from teachgym.compiled.jit import subroutine
from teachgym.models.sparse import Floats, Indices
from teachgym.models.task import Task


class Linear(NamedTuple):
    # The instances' vectors, as in SparseRows.
    starts: Indices
    active: Indices
    values: Floats
    yes_at_threshold: bool
    rate: float  # Winnow's alpha, or how far the perceptron moves its threshold


@subroutine
def vector_of(linear: Linear, instance: int) -> tuple[Indices, Floats]:
    start, end = linear.starts[instance], linear.starts[instance + 1]
    return linear.active[start:end], linear.values[start:end]


@subroutine
def says_yes(state: Floats, or_equal: bool, active: Indices, values: Floats) -> bool:
    """Every prediction sums here, so all round alike."""
    total, threshold = 0.0, state[len(state) - 1]
    for i in range(len(active)):
        total += state[np.uint64(active[i])] * (values[i] if len(values) else 1.0)
    return bool((total > threshold) | (or_equal & (total == threshold)))


@subroutine
def predict(linear: Linear, task: Task, state: Floats, instance: int) -> bool:
    return says_yes(state, linear.yes_at_threshold != 0, *vector_of(linear, instance))
