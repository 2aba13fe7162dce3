"""Teach-v0's vector environment as a Stable-Baselines3 VecEnv."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from teachgym.envs.base import Info, Observation
from teachgym.envs.vector import make_teach_vector, unbatched
from teachgym.errors import InputError
from teachgym.seeds import derive_seed


class TeachVecEnv(VecEnv):
    """Step for step what `DummyVecEnv` makes of Teach-v0, given the same seeds."""

    def __init__(self, num_envs: int, **arguments: Any) -> None:
        if "autoreset_mode" in arguments:
            raise InputError("a VecEnv always resets in the same step: leave out autoreset_mode")
        self.envs = make_teach_vector(num_envs, autoreset_mode=AutoresetMode.DISABLED, **arguments)
        super().__init__(self.envs.num_envs, self.envs.single_observation_space, self.envs.single_action_space)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        """Derive a seed for each environment. With SB3's own `seed + i`, runs 0 and 1 would share all but one."""
        first = super().seed(seed)[0]
        self._seeds = [derive_seed(str(first), index) for index in range(self.num_envs)]
        return self._seeds

    def reset(self) -> Observation:
        if any(options != self._options[0] for options in self._options):
            self.envs.reset()
            for index, options in enumerate(self._options):
                only = np.arange(self.num_envs) == index
                observation = self._restart(self._seeds, options | {"reset_mask": only})
        else:
            observation = self._restart(self._seeds, self._options[0])
        self._reset_seeds()
        self._reset_options()
        return observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observation, rewards, over, _, info = self.envs.step(self._actions)
        infos = _each_info(info, slice(None))
        for own in infos:
            own["TimeLimit.truncated"] = False
        self._masks = observation["action_mask"].astype(bool)
        ended = np.flatnonzero(over)
        if len(ended):
            for index, last in zip(ended.tolist(), unbatched(observation, ended), strict=True):
                infos[index]["terminal_observation"] = last
            observation = self._restart(None, {"reset_mask": over})
        return observation, rewards.astype(np.float32), over, infos

    def action_masks(self) -> NDArray[np.bool_]:
        masks: NDArray[np.bool_] = self._masks.copy()
        return masks

    def close(self) -> None:
        self.envs.close()

    def get_images(self) -> Sequence[Any]:
        return self.envs.render() or [None] * self.num_envs

    def has_attr(self, attr_name: str) -> bool:
        return attr_name == "action_masks" or super().has_attr(attr_name)

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        values = self.envs.get_attr(attr_name)  # type: ignore[attr-defined]
        return [values[index] for index in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise InputError(f"cannot set {attr_name}: these environments are fixed when they are made")

    def env_method(self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **named: Any) -> list[Any]:
        if method_name == "action_masks":
            return list(self._masks[list(self._get_indices(indices))])
        raise InputError(f"cannot call {method_name} on each environment: only action_masks can be")

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _restart(self, seeds: Any, options: dict[str, Any]) -> Observation:
        observation, info = self.envs.reset(seed=seeds, options=dict(options))
        restarted = np.flatnonzero(info["_lies"])
        for index, own in zip(restarted.tolist(), _each_info(info, restarted), strict=True):
            self.reset_infos[index] = own
        self._masks = observation["action_mask"].astype(bool)
        return dict(observation)


def _each_info(info: Info, which: Any) -> list[Info]:
    """Some environments' infos, each as a single environment gives it."""
    lies, forfeits = info["lies"][which].tolist(), info["forfeit"][which].tolist()
    infos = [{"lies": told, "forfeit": forfeit} for told, forfeit in zip(lies, forfeits, strict=True)]
    if "error" in info:
        for own, known, error in zip(infos, info["_error"][which].tolist(), info["error"][which].tolist(), strict=True):
            if known:
                own["error"] = error
    return infos
