"""Many Query-v0 or Predict-v0 environments in Gymnasium's loop, on one class that is read once."""

from collections.abc import Callable
from functools import partial
from typing import Any

from gymnasium import Env
from gymnasium.vector import AutoresetMode, SyncVectorEnv

from teachgym.concepts import Target
from teachgym.envs.arguments import MAX_LOOPED_ENVS, autoreset, check_memory
from teachgym.envs.predict import PredictEnv
from teachgym.envs.query import QueryEnv
from teachgym.errors import whole_number
from teachgym.scenario.setting import Source, setting


def _looped(
    game: Callable[..., Env[Any, Any]],
    num_envs: int = 1,
    scenario: Source | None = None,
    *,
    concepts: Any = None,
    k: int | None = None,
    target: Target | None = None,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **more: Any,
) -> SyncVectorEnv:
    num_envs, chosen = whole_number("num_envs", num_envs, 1, MAX_LOOPED_ENVS), setting(scenario, concepts, k, target)
    check_memory(chosen, num_envs, views=(), generated=False)
    return SyncVectorEnv([partial(game, chosen, **more)] * num_envs, autoreset_mode=autoreset(autoreset_mode))


make_query_vector = partial(_looped, QueryEnv)
make_predict_vector = partial(_looped, PredictEnv)
