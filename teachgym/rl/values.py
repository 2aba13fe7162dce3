"""The exact value of any state of Teach-v0, and of each action in it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import SyncVectorEnv, VectorEnv
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE
from teachgym.concepts import frozen
from teachgym.envs.teach import TeachEnv, teach_env
from teachgym.envs.vector import TeachVectorEnv
from teachgym.errors import InputError
from teachgym.rl.optima import Optima, proven

Env = gymnasium.Env[Any, Any] | VectorEnv[Any, Any, Any]


def batches_in(env: Any) -> list[TeachEnv] | list[TeachVectorEnv]:
    """What runs the games of a Teach-v0 environment or vector environment, inside any wrappers."""
    inner = getattr(env, "unwrapped", None)
    if isinstance(inner, TeachVectorEnv):
        return [inner]
    if isinstance(inner, SyncVectorEnv):
        return [teach_env(one) for one in inner.envs]
    if isinstance(inner, TeachEnv):
        return [inner]
    raise InputError(f"this needs teachgym/Teach-v0, single or as a vector environment in this process, not {env}")


class ExactValues:
    """The values of the state that `env` is in now. Each is computed when first read, and later steps change none.

    A value is the return of the whole episode under optimal play from here: minus the final error, for either reward.
    Against a mixture it is the expected return, given the guesses that the teacher has seen. For a vector environment
    each is an array with a row for each environment. `time_limit` bounds each search, and one that is cut short raises
    TimeLimitError.
    """

    def __init__(self, env: Env, time_limit: float | None = None) -> None:
        self._parts = [Optima(games, time_limit, keep=True) for games in batches_in(env)]
        self._single = not isinstance(env, VectorEnv)

    @cached_property
    def value(self) -> Any:
        """The best that can still be reached."""
        return self._gather(lambda part: 0.0 - part.least_errors())

    @cached_property
    def honest_value(self) -> Any:
        """The best that can be reached with no further lie."""
        return self._gather(lambda part: 0.0 - part.least_errors(honest=True))

    @cached_property
    def informed_value(self) -> Any:
        """The mean of each learner's own best value, for a teacher who is told which it has. `value` is no higher."""
        return self._gather(lambda part: 0.0 - proven(part.informed_ranges()))

    @cached_property
    def action_values(self) -> NDArray[np.float64]:
        """(actions,): the best that can be reached after each action. A forfeit is worth -1."""
        return self._gather(lambda part: 0.0 - part.action_errors())  # type: ignore[no-any-return]

    @cached_property
    def optimal_mask(self) -> NDArray[np.bool_]:
        """(actions,): whether each action keeps `value` and does not forfeit."""
        keeps = self.action_values >= self.action_values.max(axis=-1, keepdims=True) - TOLERANCE
        return frozen(keeps & self._gather(lambda part: part.legal))  # type: ignore[no-any-return]

    @cached_property
    def optimal_actions(self) -> Any:
        """The actions of `optimal_mask` as a tuple or, for a vector environment, the mask itself."""
        return tuple(np.flatnonzero(self.optimal_mask).tolist()) if self._single else self.optimal_mask

    def error_range(self, honest: bool = False) -> tuple[Any, Any]:
        """Proven bounds on the least error that can still be reached. They differ if the search was cut short."""
        ranges = self._gather(lambda part: part.ranges(honest=honest))
        return tuple(ranges.tolist() if self._single else ranges.T)

    def _gather(self, of_part: Callable[[Optima], NDArray[Any]]) -> Any:
        rows = frozen(np.concatenate([of_part(part) for part in self._parts]))
        return rows if not self._single else rows.item() if rows.ndim == 1 else rows[0]
