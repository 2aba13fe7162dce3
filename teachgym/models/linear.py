"""What the models of Winnow and the perceptron share. A state is the weights, and then the threshold."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, ONE, as_examples, first_bits, pack
from teachgym.compiled.jit import subroutine
from teachgym.compiled.lanes import WIDTH, aligned, below, blocks_for, load, plus, spread, times, where
from teachgym.models.context import Context
from teachgym.models.model import Function, Model
from teachgym.models.sparse import ONES, Floats, Indices, read_rows

_SPARSE = 32  # with fewer than one feature in this many active, it is quicker to sum only those


class Linear(NamedTuple):
    """The instances' vectors, as in SparseRows and, to score a block of instances at once, in one more form at most."""

    starts: Indices
    active: Indices
    values: Floats
    masks: NDArray[np.uint32] = np.empty((0, 0), np.uint32)  # (blocks, features): the instances that have each feature
    dense: Floats = np.empty((0, 0, 0))  # (blocks, features, lanes), where features are not all 0 or 1
    one_hot: bool = False
    yes_at_threshold: bool = False
    rate: float = 0.0  # Winnow's alpha, or how far the perceptron moves its threshold


def one_hot_vectors(count: int) -> Linear:
    return Linear(np.arange(count + 1), np.arange(count), ONES, one_hot=True)


def vectors_of(features: Floats, boolean: bool) -> Linear:
    rows, (count, width) = read_rows(features, features.shape[1], boolean), features.shape
    if _SPARSE * len(rows.active) < features.size:
        return Linear(*rows)
    if (rows.values == 1).all():
        masks = pack(features.T != 0).view(np.uint32)[:, : blocks_for(count)].T.copy()
        return Linear(rows.starts, rows.active, ONES, masks=masks)
    dense = aligned((blocks_for(count), width, WIDTH))
    dense[:] = np.pad(features, ((0, -count % WIDTH), (0, 0))).reshape(-1, WIDTH, width).mT
    return Linear(*rows, dense=dense)


def linear_model(initial: Floats, learn: Function, linear: Linear) -> Model:
    sums = linear.masks.size or linear.dense.size // 16 or 2 * len(linear.active) * (not linear.one_hot)
    work = 80 + len(initial) + len(linear.starts) // 2 + sums
    return Model(
        initial, learn, predict, linear, cost=_cost, remembers="mistakes", any_table=True, sure=True, work=work
    )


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
def predict(linear: Linear, context: Context, state: Floats, instance: int) -> bool:
    return says_yes(state, linear.yes_at_threshold != 0, *vector_of(linear, instance))


@subroutine
def _yeses(linear: Linear, context: Context, state: Floats, block: int) -> Any:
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
        for instance in range(WIDTH * block, min(WIDTH * (block + 1), len(context.units))):
            yeses |= np.uint64(predict(linear, context, state, instance)) << np.uint64(instance % WIDTH)
        return yeses
    threshold = spread(state[n_features])
    return below(sums, threshold) ^ first_bits(WIDTH) if linear.yes_at_threshold else below(threshold, sums)


@subroutine
def _cost(linear: Linear, context: Context, state: Floats, limit: float) -> float:
    cost = 0
    for block in range(len(context.truth)):
        wrong = as_examples(_yeses(linear, context, state, block)) & ~context.truth[block]
        wrong, units = wrong | wrong >> ONE, context.units[WIDTH * block : WIDTH * (block + 1)]
        for lane in range(np.uint64(len(units))):
            cost += units[lane] & -np.int64(wrong >> (lane << ONE) & ONE)
        if cost > limit:
            break
    return float(cost)
