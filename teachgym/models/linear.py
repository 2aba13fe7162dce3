"""What the models of Winnow and the perceptron share. A state is the weights, and then the threshold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, ONE, as_examples, first_bits, pack
from teachgym.compiled.jit import subroutine
from teachgym.compiled.lanes import WIDTH, aligned, below, blocks_for, load, plus, spread, times, where
from teachgym.models.model import Function, Model
from teachgym.models.sparse import ONES, Floats, Indices, read_rows
from teachgym.models.task import Task

_SPARSE = 32  # with fewer than one feature in this many active, it is quicker to sum only those


class Vectors(NamedTuple):
    """The instances' vectors, as in SparseRows and, to score a block of instances at once, in one more form at most."""

    starts: Indices
    active: Indices
    values: Floats
    masks: NDArray[np.uint32]  # (blocks, features): the instances that have each feature, if all are 0 or 1
    dense: Floats  # (blocks, features, lanes)
    one_hot: bool


_NO_MASKS, _NOT_DENSE = np.empty((0, 0), np.uint32), np.empty((0, 0, 0))


def one_hot_vectors(count: int) -> Vectors:
    return Vectors(np.arange(count + 1), np.arange(count), ONES, _NO_MASKS, _NOT_DENSE, True)


def vectors_of(features: Floats, boolean: bool) -> Vectors:
    rows, (count, width) = read_rows(features, features.shape[1], boolean), features.shape
    if _SPARSE * len(rows.active) < features.size:
        return Vectors(*rows, _NO_MASKS, _NOT_DENSE, False)
    if (rows.values == 1).all():
        masks = pack(features.T != 0).view(np.uint32)[:, : blocks_for(count)].T.copy()
        return Vectors(rows.starts, rows.active, ONES, masks, _NOT_DENSE, False)
    dense = aligned((blocks_for(count), width, WIDTH))
    dense[:] = np.pad(features, ((0, -count % WIDTH), (0, 0))).reshape(-1, WIDTH, width).mT
    return Vectors(*rows, _NO_MASKS, dense, False)


def linear_model(initial: Floats, learn: Function, vectors: Vectors, yes_at_threshold: bool, rate: float) -> Model:
    sums = vectors.masks.size or vectors.dense.size // 16 or 2 * len(vectors.active) * (not vectors.one_hot)
    work = 80 + len(initial) + len(vectors.starts) // 2 + sums
    linear = Linear(*vectors, yes_at_threshold, rate)
    return Model(
        initial, learn, predict, linear, cost=_cost, remembers="mistakes", any_table=True, sure=True, work=work
    )


class Linear(NamedTuple):
    # The fields of Vectors, and then the learner's own.
    starts: Indices
    active: Indices
    values: Floats
    masks: NDArray[np.uint32]
    dense: Floats
    one_hot: bool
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
    n_features, sums = len(state) - 1, spread(0.0)
    if len(linear.masks):
        for feature in range(np.uint64(n_features)):
            sums = where(linear.masks[np.uint64(block), feature], plus(sums, spread(state[feature])), sums)
    elif len(linear.dense):
        for feature in range(n_features):
            values = load(linear.dense, (block * n_features + feature) * WIDTH)
            sums = plus(sums, times(spread(state[np.uint64(feature)]), values))
    elif linear.one_hot and WIDTH * (block + 1) <= n_features:
        sums = load(state, WIDTH * block)
    else:
        yeses = NONE
        for instance in range(WIDTH * block, min(WIDTH * (block + 1), len(task.units))):
            yeses |= np.uint64(predict(linear, task, state, instance)) << np.uint64(instance % WIDTH)
        return yeses
    threshold = spread(state[n_features])
    return below(sums, threshold) ^ first_bits(WIDTH) if linear.yes_at_threshold else below(threshold, sums)


@subroutine
def _cost(linear: Linear, task: Task, state: Floats, limit: float) -> float:
    cost = 0
    for block in range(len(task.truth)):
        wrong = as_examples(_yeses(linear, task, state, block)) & ~task.truth[block]
        wrong, units = wrong | wrong >> ONE, task.units[WIDTH * block : WIDTH * (block + 1)]
        for lane in range(np.uint64(len(units))):
            cost += units[lane] & -np.int64(wrong >> (lane << ONE) & ONE)
        if cost > limit:
            break
    return float(cost)
