"""What the models of Winnow and the perceptron share. A state is the weights, and then the threshold."""

from typing import Any, NamedTuple

import numpy as np

from teachgym.compiled.bits import NONE, ONE, first_bits, lowest
from teachgym.compiled.bits import _as_examples as as_examples
from teachgym.compiled.jit import subroutine
from teachgym.compiled.lanes import WIDTH, below, blocks_for, load, plus, spread, times
from teachgym.models.model import Function, Model
from teachgym.models.sparse import Floats, Indices, SparseRows
from teachgym.models.task import Task

_SPARSE = 24  # with fewer than one feature in this many active, it is quicker to sum only those


class Vectors(NamedTuple):
    rows: SparseRows
    dense: Floats  # (blocks of instances, features, lanes), or empty where the vectors are sparse


def vectors_of(rows: SparseRows, n_features: int) -> Vectors:
    count = len(rows.starts) - 1
    if _SPARSE * len(rows.active) < count * n_features:
        return Vectors(rows, np.empty((0, 0, 0)))
    dense, instances = np.zeros((blocks_for(count), n_features, WIDTH)), np.arange(count).repeat(np.diff(rows.starts))
    dense[instances // WIDTH, rows.active, instances % WIDTH] = rows.values if len(rows.values) else 1
    return Vectors(rows, dense)


def linear_model(initial: Floats, learn: Function, vectors: Vectors, yes_at_threshold: bool, rate: float) -> Model:
    rows, dense = vectors
    work = 60 + len(initial) + (dense.size // 16 + len(rows.starts) // 4 if dense.size else 2 * len(rows.active))
    linear = Linear(*rows, dense, yes_at_threshold, rate)
    return Model(
        initial, learn, predict, linear, cost=_cost, remembers="mistakes", any_table=True, sure=True, work=work
    )


class Linear(NamedTuple):
    # The instances' vectors, as in SparseRows and Vectors.
    starts: Indices
    active: Indices
    values: Floats
    dense: Floats
    yes_at_threshold: bool
    rate: float  # Winnow's alpha, or how far the perceptron moves its threshold


@subroutine
def vector_of(linear: Linear, instance: int) -> tuple[Indices, Floats]:
    start, end = linear.starts[np.uint64(instance)], linear.starts[np.uint64(instance + 1)]
    return linear.active[start:end], linear.values[start:end]


@subroutine
def says_yes(state: Floats, or_equal: bool, active: Indices, values: Floats) -> bool:
    """Sums run in the order of the features, here and in `_yeses`, so all predictions round alike."""
    total, threshold = 0.0, state[len(state) - 1]
    for i in range(len(active)):
        total += state[np.uint64(active[i])] * (values[i] if len(values) else 1.0)
    return bool((total > threshold) | (or_equal & (total == threshold)))


@subroutine
def predict(linear: Linear, task: Task, state: Floats, instance: int) -> bool:
    return says_yes(state, linear.yes_at_threshold != 0, *vector_of(linear, instance))


@subroutine
def _yeses(linear: Linear, task: Task, state: Floats, block: int) -> Any:
    """The mask of its answers to one block of instances."""
    n_features, yeses = len(state) - 1, NONE
    if len(linear.dense):
        sums, threshold = spread(0.0), spread(state[n_features])
        for feature in range(n_features):
            values = load(linear.dense, (block * n_features + feature) * WIDTH)
            sums = plus(sums, times(spread(state[np.uint64(feature)]), values))
        return below(sums, threshold) ^ first_bits(WIDTH) if linear.yes_at_threshold else below(threshold, sums)
    for instance in range(WIDTH * block, min(WIDTH * block + WIDTH, len(task.units))):
        yeses |= np.uint64(predict(linear, task, state, instance)) << np.uint64(instance % WIDTH)
    return yeses


@subroutine
def _cost(linear: Linear, task: Task, state: Floats, limit: float) -> float:
    cost = 0
    for block in range(len(task.truth)):
        examples = as_examples(_yeses(linear, task, state, block)) & first_bits(2 * len(task.units) - 64 * block)
        wrong = examples & ~task.truth[block]
        while wrong:
            cost += task.units[np.uint64(WIDTH * block + (lowest(wrong) >> 1))]
            wrong &= wrong - ONE
        if cost > limit:
            break
    return float(cost)
