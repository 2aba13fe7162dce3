"""The benchmark suite: named tasks that never change."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Any, Literal

import gymnasium
from gymnasium.vector import VectorEnv
from pydantic import BaseModel, ConfigDict

from teachgym.concepts.splits import Split, check_split
from teachgym.envs.teach import TeachEnv
from teachgym.envs.vector import make_teach_vector
from teachgym.errors import InputError
from teachgym.files.toml import read_toml
from teachgym.messages import suggestion
from teachgym.registry import WORST_CASE
from teachgym.rl.generators import LieTasks, MixedTasks, PlantedTasks, RandomTasks
from teachgym.rl.hard_generators import LargestFirstTasks, LookalikeTasks
from teachgym.rules.generated_batch import TaskGenerator
from teachgym.scenario import BUILTIN, load_scenario

FOLDER = BUILTIN / "suite"
_TIERS = {"basic": FOLDER, "hard": FOLDER / "hard"}
_GENERATORS: dict[str, Any] = {
    "random": RandomTasks,
    "lie": LieTasks,
    "planted": PlantedTasks,
    "largest-first": LargestFirstTasks,
    "lookalike": LookalikeTasks,
}


class _Generated(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    kind: str
    rows: int
    instances: int
    k: int
    density: float | None = None

    def generator(self, split: Split) -> TaskGenerator:
        return _GENERATORS[self.kind](split=split, **self.model_dump(exclude={"kind"}, exclude_none=True))  # type: ignore[no-any-return]


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    ability: str
    learner: str = WORST_CASE
    views: tuple[str, ...] = ()
    generated: _Generated | None = None
    trained_on: tuple[_Generated, ...] = ()


class _Index(BaseModel):
    model_config = ConfigDict(extra="forbid")
    tasks: dict[str, _Entry]


@dataclass(frozen=True)
class Task:
    """One task of the suite. Only generated tasks differ between the splits."""

    name: str
    ability: str
    learner: str
    views: tuple[str, ...]
    generated: _Generated | None
    #: What the training split mixes, where that is not the test split's shape.
    trained_on: tuple[_Generated, ...] = ()

    def arguments(self, split: Split = "train") -> dict[str, Any]:
        """The keywords for `gym.make`, `gym.make_vec` or `sb3_vec_env`."""
        check_split(split)
        return {**_source(self, split), "learner": self.learner, "views": self.views}

    def make(self, split: Split = "train", **overrides: Any) -> gymnasium.Env[Any, Any]:
        return gymnasium.make(f"teachgym/{self.name}-v0", split=split, **overrides)


@cache  # so that exact values and the tasks that reward a lie are searched for once
def _source(task: Task, split: Split) -> dict[str, Any]:
    if task.generated is None:
        return {"scenario": load_scenario(FOLDER / f"{task.name}.toml")}
    if task.trained_on and split == "train":
        return {"tasks": MixedTasks([smaller.generator(split) for smaller in task.trained_on])}
    return {"tasks": task.generated.generator(split)}


def suite(tier: Literal["basic", "hard", "all"] = "basic") -> Mapping[str, Task]:
    """The tasks of one tier, or of both, by name."""
    if tier not in (tiers := (*_TIERS, "all")):
        raise InputError(f"the suite has no tier {tier!r}: {suggestion(str(tier), tiers)}")
    return MappingProxyType({task.name: task for name in _TIERS if tier in (name, "all") for task in _tasks(name)})


@cache
def _tasks(tier: str) -> tuple[Task, ...]:
    entries = read_toml(_TIERS[tier] / "index.toml", _Index).tasks
    return tuple(Task(name, **dict(entry)) for name, entry in entries.items())


def suite_task(name: str) -> Task:
    """A task of either tier."""
    if name not in (tasks := suite("all")):
        raise InputError(f"the suite has no task {name!r}: {suggestion(name, tasks)}")
    return tasks[name]


# What a task's own Gymnasium id builds. Its spec holds only names, so it survives being stored as JSON.
def make_task(task: str, split: Split = "train", **overrides: Any) -> TeachEnv:
    return TeachEnv(**suite_task(task).arguments(split) | overrides)


def make_task_vector(num_envs: int, task: str, split: Split = "train", **overrides: Any) -> VectorEnv[Any, Any, Any]:
    return make_teach_vector(num_envs, **suite_task(task).arguments(split) | overrides)
