"""The exact value of any state of Teach-v0, and of each action in it."""

import weakref
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.concepts import ConceptClass, Example, frozen
from teachgym.envs.teach import teach_env
from teachgym.errors import TimeLimitError
from teachgym.registry import Seat
from teachgym.solver.against import solve_against

_MOST_REMEMBERED = 2**17  # states for each class

# The optima against a built-in learner belong to the class. A user's code may be edited or set up in another way, so
# the optima against that belong to one environment's seat, and go when it does.
_errors: weakref.WeakKeyDictionary[ConceptClass | Seat, dict[tuple[Any, ...], float]] = weakref.WeakKeyDictionary()


class ExactValues:
    """The values of the state that `env` is in now. Each is computed when first read, and later steps change none.

    A value is the return of the whole episode under optimal play from here: minus the final error, for either reward.
    `time_limit` bounds each search, and one that is cut short raises TimeLimitError.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], time_limit: float | None = None) -> None:
        game = teach_env(env)
        self._concepts, self._episode, self._legal = game.concepts, game.episode, game.action_masks()
        self._target, self._turns, self._lies = game.target, game.turns_left, game.lies_left
        self._learner = game.learner_spec
        self._seat, self._time_limit = game.seat, time_limit

    @cached_property
    def value(self) -> float:
        """The best that can still be reached."""
        return self._value(self._turns, self._lies)

    @cached_property
    def honest_value(self) -> float:
        """The best that can be reached with no further lie."""
        return self._value(self._turns, 0)

    @cached_property
    def action_values(self) -> NDArray[np.float64]:
        """(actions,): the best that can be reached after each action. A forfeit is worth -1."""
        values = np.full(len(self._legal), -1.0)
        for action in np.flatnonzero(self._legal[:-1]).tolist():
            instance, label = example = example_of(action)
            lie = self._concepts.label(self._target, instance) != label
            values[action] = self._value(self._turns - 1, self._lies - lie, example)
        values[-1] = self._value(0, 0)
        return frozen(values)

    @cached_property
    def optimal_actions(self) -> tuple[int, ...]:
        """The actions that keep `value` and do not forfeit."""
        return tuple(np.flatnonzero(self._legal & (self.action_values == self.value)).tolist())

    def error_range(self, honest: bool = False) -> tuple[float, float]:
        """Proven bounds on the least error that can still be reached. They differ if the search was cut short."""
        return self._range(self._turns, 0 if honest else self._lies)

    def _value(self, turns: int, lies: int, *added: Example) -> float:
        lower, upper = self._range(turns, lies, *added)
        if lower < upper:
            raise TimeLimitError("the optimal error", lower, upper)
        return 0.0 - upper

    def _range(self, turns: int, lies: int, *added: Example) -> tuple[float, float]:
        if self._episode.over:
            return (float(self._episode.error or 0),) * 2
        shown, lies, seat = (*self._episode.examples, *added), min(lies, turns), self._seat
        shared = seat is None or (seat.builtin and not self._learner.parameters)
        known = _errors.setdefault(self._concepts if seat is None or shared else seat, {})
        # The worst case depends on the set of examples. Any other learner may depend on their order.
        seen = frozenset(shown) if seat is None else (shown, self._learner.source if shared else self._concepts.digest)
        key = self._target, turns, lies, seen
        if key not in known:
            lesson = solve_against(self._concepts, self._target, turns, self._learner, lies, shown, self._time_limit)
            if lesson.lower_bound < lesson.error:
                return lesson.lower_bound, lesson.error
            if len(known) >= _MOST_REMEMBERED:
                known.clear()
            known[key] = lesson.error
        return known[key], known[key]
