"""The least errors that can still be reached in a batch of games, by whichever search suits the learner."""

import weakref
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.bits import members, unpack
from teachgym.concepts import ConceptClass
from teachgym.envs.learners import is_hidden, model_in
from teachgym.envs.teach import TeachEnv
from teachgym.envs.vector import TeachVectorEnv
from teachgym.errors import TimeLimitError
from teachgym.registry import WORST_CASE, AgentSpec, Seat
from teachgym.scenario import Scenario
from teachgym.solver.action_costs import action_costs
from teachgym.solver.adaptive import AdaptiveSearch, Situation
from teachgym.solver.against import solve_against
from teachgym.solver.model_action_costs import model_action_costs

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_MOST_REMEMBERED = 2**17  # states for each class
_MOST_WALKED = 2**21  # actions' errors for each environment
# What a walk over all lessons may spend in place of one call of the solver, against the worst case and against a model.
_WORK_A_SEARCH, _MODEL_WORK_A_SEARCH = 8_000, 4 * 10**6

# The optima against a built-in learner belong to the class. A user's code may be edited or set up in another way, so
# the optima against that belong to one environment's seat, and go when it does.
_errors: weakref.WeakKeyDictionary[ConceptClass | Seat, dict[tuple[Any, ...], float]] = weakref.WeakKeyDictionary()
# Episodes on one class keep passing through the same states, so an environment's walks are kept too.
_walks: weakref.WeakKeyDictionary[Any, dict[tuple[Any, ...], Floats]] = weakref.WeakKeyDictionary()
_searches: weakref.WeakKeyDictionary[Seat, AdaptiveSearch] = weakref.WeakKeyDictionary()


def proven(ranges: Floats) -> Floats:
    """(games,): the errors, if each one's bounds meet."""
    for lower, upper in ranges.tolist():
        if lower < upper:
            raise TimeLimitError("the optimal error", lower, upper)
    return ranges[:, 1]


def mixture_range(search: AdaptiveSearch, situation: Situation, time_limit: float | None) -> tuple[float, float]:
    """Bounds for when the exact search is too large: from a teacher who knows the learner, to one who sees no guess."""
    upper = search.blind_lesson(situation, time_limit).error
    return min(search.informed_errors(situation, time_limit)[0], upper), upper


class Optima:
    """Answers for an environment's games as they are now. With `keep` it copies them, and later steps change nothing.

    A range is a proven lower bound and an error that some lesson reaches.
    """

    def __init__(self, env: TeachEnv | TeachVectorEnv, time_limit: float | None, keep: bool = False) -> None:
        self.legal = np.atleast_2d(env.action_masks())
        self._batch = env.batch.snapshot() if keep else env.batch
        self._learner, self._seat, self._time_limit = env.learner_spec, env.seat, time_limit
        self._hidden = is_hidden(env.seat)
        self._worst_case = self._learner == AgentSpec(WORST_CASE)
        self._planted = getattr(env.tasks, "optimal_error", None) if self._worst_case else None
        model = model_in(env.seat, env.tasks is not None) if env.seat and env.seat.builtin else None
        self._model = (model.mean or model) if model and model.mean_is_exact and not self._hidden else None
        self._walked = _walks.setdefault(env, {}) if env.tasks is None else None
        self._status = self._batch.games.status
        self._scenarios: dict[int, Scenario] = {}

    def least_errors(self, honest: bool = False) -> Floats:
        if not self._hidden:
            return proven(self.ranges(honest=honest))
        errors = self._final_errors.copy()
        for game in self._under_way.tolist():
            errors[game] = self.search(game).position(self.situation(game), self._time_limit).least_error(honest)
        return errors

    def ranges(self, games: Indices | None = None, honest: bool = False) -> Floats:
        """(games, 2)"""
        games = np.arange(self._batch.size) if games is None else games
        status, ranges = self._status[games], np.repeat(self._final_errors[games, None], 2, axis=1)
        unknown = ~status["over"]
        if self._planted is not None:
            starting = unknown & (status["moves"] == 0)
            ranges[starting] = self._planted
            unknown &= ~starting
        if (self._worst_case or self._model) and unknown.any():
            least = self._walk(games[unknown], honest, searches=1).min(axis=1)
            ranges[unknown] = least[:, None]
            unknown[unknown] = least < 0  # the walk gave up on these
        for row in np.flatnonzero(unknown).tolist():
            situation = self.situation(games[row])
            ranges[row] = self._range(games[row], situation._replace(lies=0) if honest else situation)
        return ranges

    def informed_ranges(self) -> Floats:
        if not self._hidden:
            return self.ranges()
        ranges = np.repeat(self._final_errors[:, None], 2, axis=1)
        for game in self._under_way.tolist():
            ranges[game] = self.search(game).informed_errors(self.situation(game), self._time_limit)
        return ranges

    def action_errors(self) -> Floats:
        """(games, actions)"""
        errors, games = np.ones(self.legal.shape), self._under_way
        errors[:, -1] = self._final_errors
        if self._worst_case or self._model:
            errors[games] = self._walk(games, False, searches=self.legal.shape[1])
            games = games[errors[games, 0] < 0]
        for game in games.tolist():
            errors[game] = 1.0
            errors[game, self.legal[game]] = self._errors_after(game, self.situation(game))
        return errors

    def situation(self, game: int) -> Situation:
        games, status = self._batch.games, self._status[game]
        moves = int(status["moves"])
        # The worst case needs no order, so its history may not be kept.
        history = members(games.shown[game]) if self._worst_case else games.history[game, :moves]
        guesses = tuple(games.guesses[game, :moves].tolist()) if games.guesses.size else None
        limits = int(status["turns_left"]), int(status["lies_left"]), self.legal[game, :-1]
        return Situation(self._batch.target(game), *limits, tuple(history.tolist()), guesses)

    def search(self, game: int) -> AdaptiveSearch:
        assert self._seat is not None
        concepts, search = self._scenario(game).concepts, _searches.get(self._seat)
        if search is None or search.concepts is not concepts:
            search = _searches[self._seat] = AdaptiveSearch(concepts, self._learner)
        return search

    @cached_property
    def _under_way(self) -> Indices:
        return np.flatnonzero(~self._status["over"])

    @cached_property
    def _final_errors(self) -> Floats:
        """Of the games that are over."""
        return self._status["cost"] / self._batch.tables.total_units  # type: ignore[no-any-return]

    def _scenario(self, game: int) -> Scenario:
        if game not in self._scenarios:
            self._scenarios[game] = self._batch.scenario_of(game)
        return self._scenarios[game]

    def _walk(self, games: Indices, honest: bool, searches: int) -> Floats:
        """(games, actions): the errors, or negative where trying all lessons would take longer than `searches`."""
        budget = searches * (_WORK_A_SEARCH if self._worst_case else _MODEL_WORK_A_SEARCH)
        if self._walked is None:
            return self._try_all_lessons(games, honest, budget)
        if len(self._walked) * self.legal.shape[1] > _MOST_WALKED:
            self._walked.clear()
        keys = [(budget, honest, *state) for state in self._state_keys(games)]
        if new := {key: game for key, game in zip(keys, games.tolist(), strict=True) if key not in self._walked}:
            errors = self._try_all_lessons(np.array(list(new.values())), honest, budget)
            self._walked.update(zip(new, errors, strict=True))
        return np.array([self._walked[key] for key in keys]).reshape(len(games), self.legal.shape[1])

    def _state_keys(self, games: Indices) -> Iterator[tuple[Any, ...]]:
        """Games on one class have the same values if they have the same key."""
        state = self._batch.games
        counts = (self._status[field][games].tolist() for field in ("moves", "turns_left", "lies_left"))
        for game, moves, turns, lies in zip(games.tolist(), *counts, strict=True):
            past = state.shown[game] if self._worst_case else state.history[game, :moves]
            yield state.truth[game].tobytes(), past.tobytes(), turns, lies

    def _try_all_lessons(self, games: Indices, honest: bool, budget: int) -> Floats:
        tables, state, turns = self._batch.tables, self._batch.games, self._status["turns_left"]
        lies = np.zeros(len(turns), np.int64) if honest else self._status["lies_left"].astype(np.int64)
        if self._worst_case or self._model is None:
            costs = action_costs(tables, games, state.truth, state.alive, turns, lies, budget)
        else:
            legal = self.legal[games, :-1]
            if honest:
                legal = legal & unpack(state.truth[games], legal.shape[1])
            costs = model_action_costs(self._model, self._batch, games, legal, lies[games], budget)
        totals = np.broadcast_to(tables.total_units, self._batch.size)[games]
        return costs / totals[:, None]  # type: ignore[no-any-return]

    def _errors_after(self, game: int, now: Situation) -> list[float]:
        """For each legal action."""
        examples = np.flatnonzero(now.legal).tolist()
        if self._hidden:
            position = self.search(game).position(now, self._time_limit)
            return [position.error_after(action) for action in (*examples, None)]
        truth = self._scenario(game).concepts.truth(now.target)
        afterwards = [
            now._replace(turns=now.turns - 1, lies=now.lies - int(truth[a >> 1] != a & 1), history=(*now.history, a))
            for a in examples
        ]
        ranges = (self._range(game, situation) for situation in (*afterwards, now._replace(turns=0)))
        return [proven(np.array([bounds])).item() for bounds in ranges]

    def _range(self, game: int, situation: Situation) -> tuple[float, float]:
        if self._hidden:
            try:
                position = self.search(game).position(self.situation(game), self._time_limit)
            except TimeLimitError:
                return mixture_range(self.search(game), situation, self._time_limit)
            least = position.least_error(honest=not situation.lies)
            return least, least
        scenario, seat, (target, turns, lies, _, history, _) = self._scenario(game), self._seat, situation
        concepts, lies = scenario.concepts, min(lies, turns)
        owner = concepts if seat is None or (seat.builtin and not self._learner.parameters) else seat
        known = _errors.setdefault(owner, {})
        seen = frozenset(history) if self._worst_case else history
        key = target, turns, lies, seen, scenario.allowed, concepts.digest if owner is seat else self._learner.source
        if key not in known:
            question = concepts, target, turns, self._learner, lies, map(example_of, history)
            lesson = solve_against(*question, self._time_limit, allowed=scenario.allowed)
            if lesson.lower_bound < lesson.error:
                return lesson.lower_bound, lesson.error
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            known[key] = lesson.error
        return known[key], known[key]
