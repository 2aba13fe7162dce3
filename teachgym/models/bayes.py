"""The Bayesian learner's model.

A state has a word for the row that it may have chosen, then each concept's weight, then each row's doubt: how many
examples it contradicts or, with penalties, minus the logarithm of their product. The weights sum to 1. They are worked
out afresh from the doubts, so that a concept comes back from any number of examples against it.
"""

import math
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE, example_of
from teachgym.compiled.bits import NO_LABELS, has, popcount, unpack
from teachgym.compiled.jit import subroutine
from teachgym.compiled.lanes import load, plus, spread, total, where
from teachgym.concepts import ConceptClass
from teachgym.models import consistent
from teachgym.models.model import Model
from teachgym.models.task import Task

Floats = NDArray[np.float64]
Answer = Literal["sample", "map", "vote"]

SAMPLE, MAP, VOTE = range(3)
ANSWERS = ("sample", "map", "vote")


class Belief(NamedTuple):
    answer: int
    prior: Floats  # (rows,); empty where the table decides
    by_size: bool
    first_row: NDArray[np.intp]  # (rows,); empty with no `prior`, where only first rows have any weight
    surprise: Floats  # (instances, rows): what a contradiction adds to the doubt; empty if that is `step`
    step: float
    log_q: float  # the logarithm of what one unit of doubt multiplies a weight by
    powers: Floats  # the first powers of that factor, where doubts are whole numbers


def bayes_model(
    concepts: ConceptClass, q: float | Floats, answer: Answer, prior: Floats | Literal["size"] | None
) -> Model:
    """`q` is what a contradiction multiplies a weight by: one number, or one for each row and instance."""
    if prior is None and not isinstance(q, np.ndarray) and not q:
        return {"sample": consistent.uniform, "map": consistent.first, "vote": consistent.majority}[answer](concepts)
    if isinstance(q, np.ndarray):
        with np.errstate(divide="ignore"):
            doubts = np.ascontiguousarray(-np.log(q.T)), 0.0, -1.0, np.empty(0)
    else:
        doubts = np.empty((0, 0)), 1.0 if q else math.inf, math.log(q) if q else -1.0, q ** np.arange(64.0)
    listed = isinstance(prior, np.ndarray)
    weighing = (prior, False, concepts.first_row) if listed else (np.empty(0), prior == "size", np.empty(0, np.intp))
    belief = Belief._make((ANSWERS.index(answer), *weighing, *doubts))
    initial = np.zeros(1 + 64 * len(concepts.everyone) + concepts.n_rows)
    any_table = not listed and not isinstance(q, np.ndarray)
    return Model(
        initial,
        _doubt,
        _chance,
        belief,
        _weigh,
        remembers="counts",
        any_table=any_table,
        sure=answer != "sample",
        answers_with="vote" if answer == "vote" else "concept",
        work=40 + 6 * concepts.n_rows + concepts.n_instances * (2 + (answer != "map") * concepts.n_rows // 32),
    )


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
    q = np.exp(-belief.surprise) if len(belief.surprise) else float(belief.powers[1])
    if not len(belief.prior):
        prior = uniform / np.maximum(concepts.matrix.sum(1), 1) if belief.by_size else uniform
    else:
        prior = belief.prior if len(belief.surprise) else np.bincount(belief.first_row, belief.prior, len(uniform))
    return Weighing(np.asarray(prior, float), q)


@subroutine
def weights_and_doubts(state: Floats, rows: int) -> tuple[Floats, Floats]:
    return state[1 : 1 + rows], state[len(state) - rows :]


@subroutine
def _doubt(belief: Belief, task: Task, state: Floats, instance: int, label: bool) -> None:
    _, doubts = weights_and_doubts(state, len(task.by_concept))
    for row in range(len(doubts)):
        added = belief.surprise[instance, row] if len(belief.surprise) else belief.step
        doubts[row] += 0.0 if has(task.by_concept[row], 2 * instance + label) else added


@subroutine
def _prior(belief: Belief, task: Task, row: int) -> Any:
    if len(belief.prior):
        return belief.prior[row]
    yeses = 0
    for word in range(task.by_concept.shape[1] if belief.by_size else 0):
        yeses += popcount(task.by_concept[row, word] & ~NO_LABELS)
    return has(task.everyone, row) / yeses if yeses > 1 else np.float64(has(task.everyone, row))


@subroutine
def _weigh(belief: Belief, task: Task, state: Floats) -> None:
    rows = len(task.by_concept)
    (weights, doubts), least, mass = weights_and_doubts(state, rows), np.inf, 0.0
    for row in range(rows):
        weights[row] = _prior(belief, task, row)
        least = min(least, doubts[row] if weights[row] else np.inf)
    for row in range(rows):
        weight, doubt = weights[row], doubts[row] - least
        if not (weight and doubt < np.inf):
            weight = 0.0
        else:
            weight *= belief.powers[np.uint64(doubt)] if doubt < len(belief.powers) else math.exp(belief.log_q * doubt)
        weights[row] = 0.0
        weights[belief.first_row[row] if len(belief.first_row) else row] += weight
        mass += weight
    heaviest, scale = 0.0, 1 / mass if mass else 0.0
    for row in range(rows):
        weights[row] *= scale
        heaviest = max(heaviest, weights[row])
    state[0] = 0 if mass else -1
    while belief.answer == MAP and mass and weights[np.int64(state[0])] < heaviest * (1 - TOLERANCE):
        state[0] += 1


@subroutine
def _chance(belief: Belief, task: Task, state: Floats, instance: int) -> float:
    if state[0] < 0:
        return np.nan
    if belief.answer == MAP:
        return np.float64(has(task.by_concept[np.int64(state[0])], 2 * instance + 1))
    sums, saying_yes = spread(0.0), task.by_example[2 * instance + 1]
    for word in range(len(saying_yes)):
        low = where(saying_yes[word], load(state, 1 + 64 * word), spread(0.0))
        high = where(saying_yes[word] >> np.uint64(32), load(state, 33 + 64 * word), spread(0.0))
        sums = plus(sums, plus(low, high))
    yes: float = total(sums)
    return min(yes, 1.0) if belief.answer == SAMPLE else np.float64(yes > 0.5 + TOLERANCE)
