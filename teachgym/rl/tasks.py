"""The benchmark suite: named tasks that never change."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import MappingProxyType
from typing import Any, Literal

import gymnasium
from pydantic import BaseModel, ConfigDict

from teachgym.errors import InputError
from teachgym.files.toml import read_toml
from teachgym.messages import suggestion
from teachgym.registry import WORST_CASE
from teachgym.rl.generators import LieTasks, RandomTasks, Split, check_split
from teachgym.scenario import BUILTIN, load_scenario

FOLDER = BUILTIN / "suite"


class _Generated(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    kind: Literal["random", "lie"]
    rows: int
    instances: int
    k: int


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
    ability: str
    learner: str = WORST_CASE
    views: tuple[str, ...] = ()
    generated: _Generated | None = None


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

    def arguments(self, split: Split = "train") -> dict[str, Any]:
        """The keywords for `gym.make`, `gym.make_vec` or `sb3_vec_env`."""
        check_split(split)
        return {**_source(self, split), "learner": self.learner, "views": self.views}

    def make(self, split: Split = "train", **overrides: Any) -> gymnasium.Env[Any, Any]:
        return gymnasium.make("teachgym/Teach-v0", **self.arguments(split) | overrides)


@cache  # so that exact values and the tasks that reward a lie are searched for once
def _source(task: Task, split: Split) -> dict[str, Any]:
    if task.generated is None:
        return {"scenario": load_scenario(FOLDER / f"{task.name}.toml")}
    generator = RandomTasks if task.generated.kind == "random" else LieTasks
    return {"tasks": generator(task.generated.rows, task.generated.instances, task.generated.k, split)}


@cache
def suite() -> Mapping[str, Task]:
    """The tasks by name."""
    entries = read_toml(FOLDER / "index.toml", _Index).tasks
    return MappingProxyType({name: Task(name, **dict(entry)) for name, entry in entries.items()})


def suite_task(name: str) -> Task:
    if name not in suite():
        raise InputError(f"the suite has no task {name!r}: {suggestion(name, suite())}")
    return suite()[name]
