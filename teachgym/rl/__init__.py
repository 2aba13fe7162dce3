"""Reinforcement learning on Teach-v0: exact values, generated tasks, the suite and adapters."""

from typing import Any

from teachgym.rl.evaluation import Evaluation, evaluate
from teachgym.rl.generators import LieTasks, MixedTasks, PlantedTasks, RandomTasks
from teachgym.rl.hard_generators import LargestFirstTasks, LookalikeTasks
from teachgym.rl.regret import RecordRegret
from teachgym.rl.table_policy import TablePolicy
from teachgym.rl.tasks import Task, suite, suite_task
from teachgym.rl.training import require_training
from teachgym.rl.values import ExactValues

__all__ = [
    "Evaluation",
    "ExactValues",
    "LargestFirstTasks",
    "LieTasks",
    "LookalikeTasks",
    "MixedTasks",
    "PlantedTasks",
    "RandomTasks",
    "RecordRegret",
    "TablePolicy",
    "Task",
    "duel_env",
    "evaluate",
    "sb3_vec_env",
    "suite",
    "suite_task",
]


def duel_env(*scenario: Any, **arguments: Any) -> Any:
    """A PettingZoo AEC environment with a teacher and a learner.

    It takes Teach-v0's `scenario`, `concepts`, `k`, `target`, `max_lies`, `allowed` and `render_mode`, and also
    `cooperative`.
    """
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from teachgym.rl.duel import DuelEnv

    return OrderEnforcingWrapper(DuelEnv(*scenario, **arguments))


def sb3_vec_env(num_envs: int, **arguments: Any) -> Any:
    """A Stable-Baselines3 VecEnv with action masks. It takes Teach-v0's keywords."""
    require_training("sb3_vec_env")
    from teachgym.rl.sb3 import TeachVecEnv

    return TeachVecEnv(num_envs, **arguments)
