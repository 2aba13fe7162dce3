"""The Bayesian learner's model.

A row's *doubt* is how many examples it contradicts or, with penalties, minus the logarithm of their product. The
weights sum to 1. They are worked out afresh from the doubts, so that a concept comes back from any number of examples
against it.

A state is some arrays with a number for each row, each padded to whole sets of lanes, and then one last number.
"""

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE, example_of
from teachgym.compiled.bits import NO_LABELS, Bits, has, popcount, transposed, unpack
from teachgym.compiled.jit import subroutine
from teachgym.compiled.lanes import (
    WIDTH,
    below,
    blocks_for,
    least,
    load,
    mask_at,
    plus,
    spread,
    store,
    times,
    total,
    where,
)
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import Units, cost_of, units_of
from teachgym.models import consistent
from teachgym.models.context import Context
from teachgym.models.model import Model

Floats = NDArray[np.float64]
Answer = Literal["sample", "map", "vote"]

SAMPLE, MAP, VOTE = range(3)
ANSWERS = ("sample", "map", "vote")

# A state's last number is this if no weight is left. Otherwise it is the heaviest row for "map", and 0 for the others.
_NO_ANSWER = -1


class ByRow(NamedTuple):
    """A state's arrays. The last two depend on the target and the table, and are left out where they are not needed."""

    weights: Floats
    doubts: Floats
    costs: Floats
    size_priors: Floats


class Belief(NamedTuple):
    answer: int
    prior: Floats  # (rows,); empty for the prior by size
    listed: bool  # whether the user gave the prior. If not, only the first of equal rows has any.
    copies: NDArray[np.intp]  # (count, 2): each row that adds its weight to an earlier, equal row, and that row
    by_example: Bits  # the class's own leaves the copies out, so this takes its place if there are any
    surprise: Floats  # (instances, padded rows): what a contradiction adds to the doubt; empty if that is `step`
    step: float
    log_q: float  # the logarithm of what one unit of doubt multiplies a weight by
    powers: Floats  # the first powers of that factor if doubts are whole numbers, and then 0 for an infinite doubt
    units: Units


def bayes_model(
    concepts: ConceptClass, q: float | Floats, answer: Answer, prior: Floats | Literal["size"] | None
) -> Model:
    """`q` is what a contradiction multiplies a weight by: one number, or one for each row and instance."""
    listed, penalised = isinstance(prior, np.ndarray), isinstance(q, np.ndarray)
    if prior is None and not penalised and not q:
        return {"sample": consistent.uniform, "map": consistent.first, "vote": consistent.majority}[answer](concepts)
    padded = WIDTH * blocks_for(concepts.n_rows)
    belief = Belief(ANSWERS.index(answer), *_priors(concepts, prior), *_doubting(q, padded), units_of(concepts))
    arrays = 4 if isinstance(prior, str) else 3 if answer == "sample" else 2  # see ByRow
    voting = concepts.n_instances * (2 + padded // WIDTH) if answer == "vote" else 0
    return Model(
        np.zeros(arrays * padded + 1),
        _doubt,
        _chance,
        belief,
        _weigh,
        cost=None if answer == "vote" else _cost,
        begin=_begin,
        remembers="counts",
        any_table=not (listed or penalised),
        sure=answer != "sample",
        answers_with="vote" if answer == "vote" else "concept",
        work=80 + (8 if penalised else 2) * padded + voting,
    )


def _priors(concepts: ConceptClass, prior: Floats | str | None) -> tuple[Floats, bool, NDArray[np.intp], Bits]:
    """A belief's `prior`, `listed`, `copies` and `by_example`."""
    no_copies = np.empty((0, 2), np.intp), np.empty((0, 0), np.uint64)
    if not isinstance(prior, np.ndarray):
        return np.empty(0) if prior == "size" else np.ones(concepts.n_rows), False, *no_copies
    repeated = np.flatnonzero(concepts.first_row != np.arange(concepts.n_rows))
    if not len(repeated):
        return prior, True, *no_copies
    copies = np.column_stack([repeated, concepts.first_row[repeated]])
    return prior, True, copies, transposed(concepts.by_concept, 2 * concepts.n_instances)


def _doubting(q: float | Floats, padded: int) -> tuple[Floats, float, float, Floats]:
    """A belief's `surprise`, `step`, `log_q` and `powers`."""
    if not isinstance(q, np.ndarray):
        powers = np.append(q ** np.arange(64.0), 0.0)
        return np.empty((0, 0)), 1.0 if q else math.inf, math.log(q) if q else -1.0, powers
    surprise = np.zeros((q.shape[1], padded))
    with np.errstate(divide="ignore"):
        np.log(q.T, out=surprise[:, : len(q)])
    return np.negative(surprise, out=surprise), 0.0, -1.0, np.zeros(1)


class Weighing(NamedTuple):
    """A Bayesian learner as plain arrays, for teachers that work on its weights."""

    prior: Floats  # (rows,). With one q for all, a concept's whole prior lies on its first row.
    q: float | Floats  # one number, or (instances, rows)

    def log_weights(self, concepts: ConceptClass, actions: Iterable[int]) -> Floats:
        with np.errstate(divide="ignore"):
            logs: Floats = np.log(self.prior)
            for instance, label in map(example_of, actions):
                q = self.q[instance] if isinstance(self.q, np.ndarray) else self.q
                logs += np.where(concepts.matrix[:, instance] == label, 0, np.log(q))
        return logs


def samples_by_weight(model: Model) -> bool:
    belief = model.constants
    return belief.answer == SAMPLE if isinstance(belief, Belief) else model.chance is consistent.share_saying_yes


def weighing_of(model: Model | None, concepts: ConceptClass) -> Weighing:
    """How a model weighs the concepts. Any other learner is taken to have no noise and no prior."""
    uniform = unpack(concepts.everyone, concepts.n_rows).astype(float)
    if model is None or not isinstance(belief := model.constants, Belief):
        return Weighing(uniform, 0.0)
    q = np.exp(-belief.surprise[:, : concepts.n_rows]) if len(belief.surprise) else float(belief.powers[1])
    if not belief.listed:
        prior = uniform if len(belief.prior) else uniform / np.maximum(concepts.matrix.sum(1), 1)
    else:
        prior = belief.prior if len(belief.surprise) else np.bincount(concepts.first_row, belief.prior, len(uniform))
    return Weighing(np.asarray(prior, float), q)


@subroutine
def arrays_in(state: Floats, rows: int) -> ByRow:
    size = WIDTH * blocks_for(rows)
    return ByRow(state[:size], state[size : 2 * size], state[2 * size : 3 * size], state[3 * size : 4 * size])


@subroutine
def _begin(belief: Belief, context: Context, state: Floats) -> None:
    """Fill in what stays the same for the episode. A row with no prior, like the padding, has infinite doubt."""
    rows = len(context.by_concept)
    _, doubts, costs, size_priors = arrays_in(state, rows)
    for row in range(len(doubts)):
        counts = row < rows and (belief.prior[row] > 0 if belief.listed else has(context.everyone, row))
        doubts[row] = 0.0 if counts else np.inf
    if belief.answer == SAMPLE:
        for row in range(np.uint64(rows)):
            costs[row] = cost_of(context.by_concept, belief.units, row, context.truth)
    if not len(belief.prior):
        for row in range(rows):
            yeses = 0
            for word in range(context.by_concept.shape[1]):
                yeses += popcount(context.by_concept[row, word] & ~NO_LABELS)
            size_priors[row] = 1 / max(yeses, 1)


@subroutine
def _doubt(belief: Belief, context: Context, state: Floats, instance: int, label: bool) -> None:
    doubts = arrays_in(state, len(context.by_concept)).doubts
    agreeing = (belief.by_example if len(belief.copies) else context.by_example)[2 * instance + label]
    for at in range(0, len(doubts), WIDTH):
        added = load(belief.surprise, instance * len(doubts) + at) if len(belief.surprise) else spread(belief.step)
        store(doubts, at, plus(load(doubts, at), where(mask_at(agreeing, at), spread(0.0), added)))


@subroutine
def _least_times(numbers: Floats, sign: float) -> Any:
    """The least of the numbers, once each is multiplied by `sign`."""
    lows = spread(np.inf)
    for at in range(0, len(numbers), WIDTH):
        some = times(load(numbers, at), spread(sign))
        lows = where(below(some, lows), some, lows)
    return least(lows)


@subroutine
def _weigh(belief: Belief, context: Context, state: Floats) -> None:
    rows, known = len(context.by_concept), len(belief.powers) - 1
    weights, doubts, _, size_priors = arrays_in(state, rows)
    priors = belief.prior if len(belief.prior) else size_priors
    # Doubts are measured from the least, so that some weight is always far from rounding to 0.
    least_doubt = _least_times(doubts, 1.0)
    state[-1] = 0 if least_doubt < np.inf else _NO_ANSWER
    if state[-1] == _NO_ANSWER:
        weights[:] = 0.0
        return
    for row in range(np.uint64(rows)):
        doubt = doubts[row] - least_doubt
        if (doubt >= known) & (doubt < np.inf):
            weights[row] = priors[row] * math.exp(belief.log_q * doubt)
        else:
            weights[row] = priors[row] * belief.powers[np.uint32(min(doubt, known))]
    for row, first in belief.copies:
        weights[first], weights[row] = weights[first] + weights[row], 0.0
    _normalise(weights)
    if belief.answer == MAP:
        enough, row = -_least_times(weights, -1.0) * (1 - TOLERANCE), 0
        while weights[row] < enough:
            row += 1
        state[-1] = row


@subroutine
def _normalise(weights: Floats) -> None:
    mass = spread(0.0)
    for at in range(0, len(weights), WIDTH):
        mass = plus(mass, load(weights, at))
    scale = spread(1 / total(mass))
    for at in range(0, len(weights), WIDTH):
        store(weights, at, times(load(weights, at), scale))


@subroutine
def _chance(belief: Belief, context: Context, state: Floats, instance: int) -> float:
    if state[-1] == _NO_ANSWER:
        return np.nan
    if belief.answer == MAP:
        return np.float64(has(context.by_concept[np.int64(state[-1])], 2 * instance + 1))
    weights, saying_yes = arrays_in(state, len(context.by_concept)).weights, context.by_example[2 * instance + 1]
    sums = spread(0.0)
    for at in range(0, len(weights), WIDTH):
        sums = where(mask_at(saying_yes, at), plus(sums, load(weights, at)), sums)
    yes: float = total(sums)
    return min(yes, 1.0) if belief.answer == SAMPLE else np.float64(yes > 0.5 + TOLERANCE)


@subroutine
def _cost(belief: Belief, context: Context, state: Floats, limit: float) -> Any:
    """One who answers with a concept has that concept's cost, which takes no look at each instance."""
    if state[-1] == _NO_ANSWER:
        return float(context.total_units)
    if belief.answer == MAP:
        return float(cost_of(context.by_concept, belief.units, np.int64(state[-1]), context.truth))
    weights, _, costs, _ = arrays_in(state, len(context.by_concept))
    sums = spread(0.0)
    for at in range(0, len(weights), WIDTH):
        sums = plus(sums, times(load(weights, at), load(costs, at)))
    return min(total(sums), context.total_units)
