"""What a suite task's own Gymnasium id builds. Its spec holds only names, so it survives being stored as JSON."""

from typing import Any

from gymnasium.vector import VectorEnv

from teachgym.concepts.splits import Split
from teachgym.envs.teach import TeachEnv
from teachgym.envs.vector import make_teach_vector
from teachgym.rl.tasks import suite_task


def make_task(task: str, split: Split = "train", **overrides: Any) -> TeachEnv:
    return TeachEnv(**suite_task(task).arguments(split) | overrides)


def make_task_vector(num_envs: int, task: str, split: Split = "train", **overrides: Any) -> VectorEnv[Any, Any, Any]:
    return make_teach_vector(num_envs, **suite_task(task).arguments(split) | overrides)
