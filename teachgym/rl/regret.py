"""A wrapper that sets each episode beside the optimum."""

import math
from typing import Any, SupportsFloat

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from teachgym.agent import TOLERANCE
from teachgym.envs.base import Info
from teachgym.envs.teach import teach_env
from teachgym.errors import BrokenProofError
from teachgym.rl.values import ExactValues


class RecordRegret(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Adds to the info of an episode's last step:

    - `optimal_error`, the least error that the task allows, and `regret`, the episode's error above it. Both are NaN
      if the optimum was not proven within the search's budget or `time_limit`;
    - `regret_low` and `regret_high`, proven bounds on the regret, which are equal unless it is NaN;
    - `needless_lie`, whether the teacher lied although honesty is proven to reach the optimum;
    - `missed_lie`, whether it told no lie although it is proven that only a lie could.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], time_limit: float | None = None) -> None:
        RecordConstructorArgs.__init__(self, time_limit=time_limit)
        super().__init__(env)
        self._game, self._time_limit = teach_env(env), time_limit
        self._ranges: dict[Any, tuple[tuple[float, float], tuple[float, float]]] = {}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        outcome = self.env.reset(seed=seed, options=options)
        game = self._game
        # A search that was cut short would be cut short again, and take its whole time limit once more.
        if game.tasks is not None or game.target not in self._ranges:
            start = ExactValues(game, self._time_limit)
            self._ranges[game.target] = start.error_range(), start.error_range(honest=True)
        return outcome

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        return observation, reward, terminated, truncated, info | self._verdict(info) if terminated else info

    def _verdict(self, info: Info) -> Info:
        (lower, upper), (honest_lower, honest_upper) = self._ranges[self._game.target]
        error, proven = info["error"], lower == upper
        if error < lower - TOLERANCE:
            raise BrokenProofError(
                f"an episode against {self._game.learner_spec} ended with error {error:.6g}, below the proven "
                f"{lower:.6g}. A learner's answer must depend only on the class and the examples that it is shown"
            )
        return {
            "optimal_error": upper if proven else math.nan,
            "regret": _excess(error, upper) if proven else math.nan,
            "regret_low": _excess(error, min(upper, honest_upper)),
            "regret_high": _excess(error, lower),
            "needless_lie": info["lies"] > 0 and not _excess(honest_upper, lower),
            "missed_lie": info["lies"] == 0 and _excess(honest_lower, upper) > 0,
        }


def _excess(error: float, other: float) -> float:
    return error - other if error > other + TOLERANCE else 0.0
