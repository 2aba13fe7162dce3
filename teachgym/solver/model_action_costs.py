"""A learner model's least cost after every action, for many games at once, by trying every lesson.

Where lessons are few, this is quicker than to set up one search for each action.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, has, readable
from teachgym.compiled.jit import kernel, subroutine
from teachgym.models import Context, Model
from teachgym.models.calls import cost, learn, start
from teachgym.rules.batch import Batch
from teachgym.rules.board import Tables
from teachgym.rules.model_batch import context_at
from teachgym.rules.teach import GameState
from teachgym.solver.action_costs import UNKNOWN, Numbers

_WORK_A_CALL = 10**8  # about a tenth of a second
_MOST_TURNS = 64
# The examples that may follow one: any, those from itself on, or those after it.
_ANY, _WITH_REPEATS, _WITHOUT_REPEATS = -1, 0, 1
_FOLLOWERS = {"counts": _WITH_REPEATS, "version space": _WITHOUT_REPEATS}


def model_action_costs(
    model: Model, batch: Batch, games: Numbers, legal: NDArray[np.bool_], lies: Numbers, budget: float
) -> NDArray[np.float64]:
    """(games, actions): the least cost after each, where a forfeit costs all the units.

    `legal` and `lies` have a row for each of `games`. One that takes more work than `budget` gets a row of UNKNOWN.
    """
    followers, turns = _FOLLOWERS.get(model.remembers, _ANY), batch.games.status["turns_left"][games]
    choices, row_words, lessons = legal.sum(axis=1), batch.games.alive.shape[1], np.ones(len(games))
    for length in range(1, min(turns.max(initial=0), _MOST_TURNS) + 1):
        factor = choices if followers == _ANY else (choices + length) / length
        lessons = np.minimum(lessons * np.where(length <= turns, factor, 1), budget)
    work = (lessons + 1) * (model.size + batch.concepts.n_instances * (1 + row_words))
    costs = np.full((len(games), legal.shape[1] + 1), float(UNKNOWN))
    rows = np.flatnonzero((work <= budget) & (turns <= _MOST_TURNS))
    depth = turns[rows].max(initial=0) + 1
    path = np.empty((depth, model.size), np.uint64), np.empty((depth, row_words), np.uint64), np.empty((2, depth), int)
    fixed = batch.tables, batch.games._replace(truth=readable(batch.games.truth)), batch.terms.needs_version_space
    calls = np.flatnonzero(np.diff(work[rows].cumsum() // _WORK_A_CALL)) + 1
    for part in np.split(rows, calls) if len(rows) else ():
        _fill(model.address, followers, *fixed, part, games, np.ascontiguousarray(legal), lies, *path, costs)
    return costs


@subroutine
def _narrowed(alive: Bits, agreeing: Bits, left: Bits) -> bool:
    any_left = NONE
    for word in range(len(alive)):
        left[word] = alive[word] & agreeing[word]
        any_left |= left[word]
    return bool(any_left)


@subroutine
def _try_all(
    model: int,
    followers: int,
    context: Context,
    needs_version_space: bool,
    legal: Any,
    turns: int,
    states: Bits,
    alive: Bits,
    chosen: Numbers,
    lies: Numbers,
    costs: Any,
) -> None:
    """The arrays have a row for each length of lesson. Where order does not count, any example can be the first."""
    depth, chosen[0] = 0 if turns else -1, -1
    while depth >= 0:
        chosen[depth] = example = chosen[depth] + 1
        if example == len(legal):
            depth -= 1
            continue
        if not (legal[example] and (lies[depth] > 0 or has(context.truth, example))):
            continue
        if _narrowed(alive[depth], context.by_example[example], alive[depth + 1]) or not needs_version_space:
            for word in range(states.shape[1]):
                states[depth + 1, word] = states[depth, word]
            learn(model, context, states[depth + 1], example)
            firsts, limit = chosen[: 1 if followers == _ANY else depth + 1], 0.0
            for first in firsts:
                limit = max(limit, costs[first])
            reached = cost(model, context, states[depth + 1], limit)  # past the limit, it lowers none of them
            for first in firsts:
                costs[first] = min(costs[first], reached)
            if depth + 1 < turns:
                depth += 1
                lies[depth] = lies[depth - 1] - (not has(context.truth, example))
                chosen[depth] = -1 if followers == _ANY else example + followers - 1


@kernel
def _fill(
    model: int,
    followers: int,
    tables: Tables,
    games: GameState,
    needs_version_space: bool,
    rows: Numbers,
    indices: Numbers,
    legal: Any,
    lies: Numbers,
    states: Bits,
    alive: Bits,
    lesson: Numbers,
    costs: Any,
) -> None:
    for row in rows:
        i, own = indices[row], costs[row]
        context, turns = context_at(tables, games, i), games.status[i].turns_left
        start(model, context, states[0])
        for example in games.history[i, : games.status[i].moves]:
            learn(model, context, states[0], example)
        for word in range(alive.shape[1]):
            alive[0, word] = games.alive[i, word]
        for action in range(len(own)):
            own[action] = context.total_units
        own[-1], lesson[1, 0] = cost(model, context, states[0]), lies[row]
        _try_all(
            model, followers, context, needs_version_space, legal[row], turns, states, alive, lesson[0], lesson[1], own
        )
