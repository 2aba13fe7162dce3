"""Wrappers that set each episode beside the optimum."""

from typing import Any, SupportsFloat

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs
from gymnasium.vector import VectorEnv, VectorWrapper
from numpy.typing import NDArray

from teachgym.envs.base import Info
from teachgym.envs.teach import teach_env
from teachgym.rl.judges import judge_for
from teachgym.rl.values import batches_in


class RecordRegret(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Adds to the info of an episode's last step, in a single or a vector environment:

    - `optimal_error`, the least error that the task allows, and `regret`, the episode's error above it. Both are NaN
      if the optimum was not proven within the search's budget or `time_limit`, or the learner cannot be searched;
    - `regret_low` and `regret_high`, proven bounds on the regret, which are equal unless it is NaN;
    - `needless_lie`, whether the teacher lied although honesty is proven to reach the optimum;
    - `missed_lie`, whether it told no lie although it is proven that only a lie could.

    Where the error depends on the learner's luck, as against a mixture, `regret` is in terms of the expected error.
    """

    def __new__(cls, env: Any = None, time_limit: float | None = None) -> Any:
        return RecordVectorRegret(env, time_limit) if isinstance(env, VectorEnv) else super().__new__(cls)

    def __init__(self, env: Any, time_limit: float | None = None) -> None:
        RecordConstructorArgs.__init__(self, time_limit=time_limit)
        super().__init__(env)
        self._judge = judge_for(teach_env(env), time_limit)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        outcome = self.env.reset(seed=seed, options=options)
        self._judge.note_starts([0])
        return outcome

    def step(self, action: Any) -> tuple[Any, SupportsFloat, bool, bool, Info]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        if terminated:
            info = info | self._judge.verdict(0, info["error"], info["lies"], info["forfeit"])
        return observation, reward, terminated, truncated, info


class RecordVectorRegret(VectorWrapper):
    """What `RecordRegret` makes of a vector environment. Its keys go wherever the last `error` goes."""

    def __init__(self, env: VectorEnv[Any, Any, Any], time_limit: float | None = None) -> None:
        super().__init__(env)
        # The native vector environment has one batch of all games, and Gymnasium's loop has a batch for each.
        self._judges = [judge_for(games, time_limit) for games in batches_in(env)]
        self._places = [(judge, game) for judge in self._judges for game in range(judge.env.batch.size)]

    def reset(self, *, seed: Any = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        outcome = self.env.reset(seed=seed, options=options)
        self._note_starts()
        return outcome

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Info]:
        observation, rewards, terminated, truncated, info = self.env.step(actions)
        if terminated.any():
            self._add_verdicts(info.get("final_info", info), terminated)
        self._note_starts()
        return observation, rewards, terminated, truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        return np.vstack([judge.env.action_masks() for judge in self._judges])

    def _note_starts(self) -> None:
        for judge in self._judges:
            status = judge.env.batch.games.status
            if games := np.flatnonzero((status["moves"] == 0) & ~status["over"]).tolist():
                judge.note_starts(games)

    def _add_verdicts(self, info: Info, terminated: NDArray[np.bool_]) -> None:
        ended, verdicts = np.flatnonzero(terminated), []
        outcomes = (info[key][ended].tolist() for key in ("error", "lies", "forfeit"))
        for index, error, lies, forfeit in zip(ended.tolist(), *outcomes, strict=True):
            judge, game = self._places[index]
            verdicts.append(judge.verdict(game, error, lies, forfeit))
        for key, first in verdicts[0].items():
            info[key], info[f"_{key}"] = np.zeros(self.num_envs, type(first)), terminated.copy()
            info[key][ended] = [verdict[key] for verdict in verdicts]
