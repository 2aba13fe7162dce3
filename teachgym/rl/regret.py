"""A wrapper that sets each episode beside the optimum."""

from typing import Any, SupportsFloat

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from teachgym.envs.base import Info
from teachgym.envs.teach import teach_env
from teachgym.rl.values import ExactValues


class RecordRegret(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Adds to the info of an episode's last step:

    - `optimal_error`, the least error that the task allows, and `regret`, the episode's error above it;
    - `needless_lie`, whether the teacher lied although honesty could reach the optimum;
    - `missed_lie`, whether it told no lie although only a lie could.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], time_limit: float | None = None) -> None:
        RecordConstructorArgs.__init__(self, time_limit=time_limit)
        super().__init__(env)
        self._game, self._time_limit = teach_env(env), time_limit

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        outcome = self.env.reset(seed=seed, options=options)
        start = ExactValues(self._game, self._time_limit)
        self._optimal_error, self._lying_pays = 0.0 - start.value, start.value > start.honest_value
        return outcome

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated:
            info = info | {
                "optimal_error": self._optimal_error,
                "regret": info["error"] - self._optimal_error,
                "needless_lie": info["lies"] > 0 and not self._lying_pays,
                "missed_lie": info["lies"] == 0 and self._lying_pays,
            }
        return observation, reward, terminated, truncated, info
