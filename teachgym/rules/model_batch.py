"""A learner model in the seat of every game of a batch."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.binding import compiled_for, with_own_arrays
from teachgym.compiled.bits import Bits, has, readable
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, Target
from teachgym.models import Context, Model, context_of
from teachgym.models.calls import chance, cost, learn, start
from teachgym.rules.batch import WAIT, Batch, Report
from teachgym.rules.board import Tables, class_index
from teachgym.rules.teach import GameState, Terms, draw_guess, pay


class ModelBatch:
    def __init__(self, model: Model, batch: Batch) -> None:
        self._model, self._batch = model, batch
        self._states = np.zeros((batch.size, model.size), np.uint64)
        self._bind()

    def follow(self, commands: NDArray[np.int64], report: Report) -> bool:
        """Teach and score the learners, once the batch has carried out `commands`. Their errors are always known."""
        self._follow(commands, report.scores)
        return True

    def answer(self, game: int) -> NDArray[np.float64]:
        """(instances,): one learner's chances of a yes."""
        chances = np.empty(self._batch.concepts.n_instances)
        self._answer(game, chances)
        return chances

    def _bind(self) -> None:
        batch = self._batch
        games = batch.games._replace(truth=readable(batch.games.truth))  # a Context's arrays are read-only
        fixed = self._model.address, self._states, batch.tables, games
        code = compiled_for(_follow, *fixed, batch.terms, np.empty(0, np.int64), np.empty((2, 0)))
        self._follow = partial(code, *fixed, batch.terms)
        self._answer = partial(compiled_for(_answer, *fixed, 0, np.empty(0)), *fixed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, partial)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(with_own_arrays(state))
        self._bind()


def error_after(model: Model, concepts: ConceptClass, target: Target, lesson: list[int]) -> float:
    """A model's error once it has been shown some actions."""
    state, actions = np.empty(model.size, np.uint64), np.array(lesson, np.int64)
    return _cost_after(model.address, state, actions, *context_of(concepts, target)) / concepts.total_units


@kernel
def _cost_after(model: int, state: Bits, actions: NDArray[np.int64], *fields: Any) -> float:
    context = Context(*fields)
    start(model, context, state)
    for action in actions:
        learn(model, context, state, action)
    return cost(model, context, state)


@subroutine
def context_at(tables: Tables, games: GameState, i: int) -> Context:
    at = class_index(tables, i)
    sets = tables.by_concept[at], tables.by_example[at], tables.everyone[at]
    return Context(
        *sets, tables.units[at], tables.total_units[at], games.truth[i], games.status[i].seed, tables.units[at, :0]
    )


@kernel
def _follow(
    model: int, states: Bits, tables: Tables, games: GameState, terms: Terms, commands: Any, scores: Any
) -> None:
    for i, command in enumerate(commands):
        status, context = games.status[i], context_at(tables, games, i)
        if command != WAIT:
            if status.forfeit:
                status.cost = context.total_units
            elif not (status.moves or status.over):
                start(model, context, states[i])
                status.cost = cost(model, context, states[i])
            elif command < len(context.by_example):
                if games.guesses.shape[1]:
                    yes = chance(model, context, states[i], command >> 1)
                    games.guesses[i, status.moves - 1] = draw_guess(status.seed, status.moves, yes)
                learn(model, context, states[i], command)
                status.cost = cost(model, context, states[i])
        scores[0, i], scores[1, i] = pay(terms.dense, status, context.total_units)


@kernel
def _answer(model: int, states: Bits, tables: Tables, games: GameState, i: int, chances: Any) -> None:
    context = context_at(tables, games, i)
    for instance in range(len(chances)):
        yes = chance(model, context, states[i], instance)
        # One with no answer is scored as wrong on every instance.
        chances[instance] = 1.0 - has(context.truth, 2 * instance + 1) if np.isnan(yes) else yes
