"""How far a policy is from the optimum."""

import inspect
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Teacher
from teachgym.concepts import ConceptClass
from teachgym.envs.teach import TeachEnv, teach_env
from teachgym.errors import InputError, whole_number
from teachgym.messages import suggestion
from teachgym.play.breaches import Side
from teachgym.play.runner import Runner, build_seed
from teachgym.play.statistics import mean_interval
from teachgym.registry import AgentSpec, Seat
from teachgym.rl.model_teacher import ModelTeacher
from teachgym.rl.regret import RecordRegret
from teachgym.rl.table_policy import TablePolicy
from teachgym.rl.tasks import Task, suite, suite_task
from teachgym.rules.generated_batch import TaskGenerator
from teachgym.scenario import Scenario, builtin_scenarios

MAX_EPISODES = 10**7

_OUTCOMES = ("error", "regret_low", "regret_high", "needless_lie", "missed_lie", "forfeit", "unreadable")
_NAMED = (str, Mapping, AgentSpec, type)


@dataclass(frozen=True)
class Evaluation:
    """Means over episodes, with each task counting equally."""

    episodes: int
    #: NaN unless every optimum is proven. `regret_range` has proven bounds on it in any case.
    mean_regret: float
    regret_range: tuple[float, float]
    #: 95% for the expected regret. It allows for failures too rare to have been seen.
    interval: tuple[float, float]
    mean_error: float
    optimal_share: float
    needless_lies: float  # the share of episodes with a lie, where honesty could reach the optimum
    missed_lies: float  # the share with no lie, where only a lie could
    forfeits: float
    unreadable: float  # the share with a reply that `TextTeach` could not read
    unproven: float  # the share whose optimum is not proven
    #: Sentences on the agents whose episodes came out otherwise when played again.
    breaches: tuple[str, ...] = ()
    by_task: Mapping[str, "Evaluation"] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        regret = "from {:.4f} to {:.4f}".format(*self.regret_range) if self.unproven else f"{self.mean_regret:.4f}"
        shares = {"unreadable": self.unreadable, "with an unproven optimum": self.unproven}
        return (
            f"regret {regret} (95%: {self.interval[0]:.4f} to {self.interval[1]:.4f}) over {self.episodes:,} episodes; "
            f"error {self.mean_error:.4f}, {self.optimal_share:.0%} optimal, "
            f"{self.needless_lies:.0%} with a needless lie, {self.missed_lies:.0%} with a missed lie, "
            f"{self.forfeits:.0%} forfeited"
            + "".join(f", {share:.0%} {what}" for what, share in shares.items() if share)
            + "".join(f"\n{breach}" for breach in self.breaches)
        )


class _Scores(NamedTuple):
    outcomes: NDArray[np.float64]  # (episodes, _OUTCOMES)
    #: Whether every episode is bound to be the same one.
    exact: bool
    breaches: list[str]


def evaluate(
    policy: Any,
    tasks: Any = None,
    episodes: int = 200,
    seed: int = 0,
    time_limit: float | None = None,
    k: int | None = None,
) -> Evaluation:
    """Play `episodes` of each task. With one seed, every policy meets the same classes and targets.

    `policy` is a function from observation to action, a trained model, or a teacher: built, or named for `make_agent`.
    `tasks` is one or several of: a suite task, which is played on its test split, or its name; a scenario or a class; a
    generator; a Teach-v0 environment. The default is the basic tier. `k` is for scenarios and classes.
    """
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
    seed = whole_number("seed", seed)
    scores: dict[str, _Scores] = {}
    for place, (name, env) in enumerate([_environment(task, k) for task in _listed(tasks)]):
        label = f"{name} ({place + 1})" if name in scores else name
        scores[label] = _play(policy, RecordRegret(_as_seen_by(policy, env), time_limit), episodes, seed)
    return replace(_summary(list(scores.values())), by_task={name: _summary([one]) for name, one in scores.items()})


def _listed(tasks: Any) -> list[Any]:
    if tasks is None or isinstance(tasks, Mapping):
        tasks = (suite() if tasks is None else tasks).values()
    listed = list(tasks) if isinstance(tasks, Iterable) and not isinstance(tasks, str) else [tasks]
    if not listed:
        raise InputError("there are no tasks to evaluate on")
    return listed


def _environment(task: Any, k: int | None) -> tuple[str, gymnasium.Env[Any, Any]]:
    if isinstance(task, str) and task in suite("all") and (k is None or task not in builtin_scenarios()):
        task = suite_task(task)
    elif isinstance(task, str) and not Path(task).exists() and task not in (scenarios := builtin_scenarios()):
        hint = suggestion(task, [*suite("all"), *scenarios])
        raise InputError(f"no suite task, scenario or file is named {task!r}: {hint}")
    if isinstance(task, str | Path | Scenario | ConceptClass):
        task = TeachEnv(task, k=k)
    elif k is not None:
        raise InputError("suite tasks, generators and environments have their own k: leave it out")
    elif isinstance(task, Task):
        return task.name, TeachEnv(**task.arguments("test"))
    elif isinstance(task, TaskGenerator):
        task = TeachEnv(tasks=task)
    elif not isinstance(task, gymnasium.Env):
        raise InputError(f"a task is a suite task, a scenario, a generator or a Teach-v0 environment, not {task!r}")
    return teach_env(task).scenario.name, task


def _as_seen_by(policy: Any, env: gymnasium.Env[Any, Any]) -> gymnasium.Env[Any, Any]:
    """Teachers read Teach-v0's own observation, so they play inside wrappers that reshape it."""
    game = teach_env(env)
    reshaped = not isinstance(env.observation_space, gymnasium.spaces.Dict)
    return game if reshaped and isinstance(policy, (*_NAMED, Teacher, TablePolicy)) else env


class _Function:
    """A bare function as a teacher. It is given no seed, so it is not expected to play an episode again alike."""

    def __init__(self, act: Callable[[Any], Any]) -> None:
        self.act = act


def _seat(policy: Any, env: gymnasium.Env[Any, Any], seed: int) -> Seat:
    game = teach_env(env)
    if isinstance(policy.func if isinstance(policy, partial) else policy, _NAMED):
        seat = Seat(policy, game.concepts, build_seed(seed, Side.TEACHER), opponent=game.learner_spec)
        seat.require("a teacher", "act")
        return seat
    if isinstance(policy, TablePolicy):
        policy = ModelTeacher(game.concepts, model=policy)
    elif hasattr(policy, "predict") and hasattr(policy, "observation_space"):
        wrapped = env.observation_space != game.observation_space
        policy = _through_wrappers(policy, game) if wrapped else ModelTeacher(game.concepts, model=policy)
    if not (hasattr(policy, "act") or callable(policy)):
        raise InputError(f"a policy is a function of the observation, a trained model or a teacher, not {policy!r}")
    return Seat.holding(policy if hasattr(policy, "act") else _Function(policy), game.concepts)


def _through_wrappers(model: Any, game: TeachEnv) -> Callable[[Any], Any]:
    """A model whose observations the caller's own wrappers make."""
    if "action_masks" in inspect.signature(model.predict).parameters:
        return lambda seen: model.predict(seen, deterministic=True, action_masks=game.action_masks())[0]
    return lambda seen: model.predict(seen, deterministic=True)[0]


def _play(policy: Any, env: RecordRegret, episodes: int, seed: int) -> _Scores:
    runner, outcomes = Runner(env, _seat(policy, env, seed)), np.empty((episodes, len(_OUTCOMES)))
    for number, _ in enumerate(runner.episodes(episodes, seed)):
        outcome = runner.infos[-1] | {"unreadable": not all(info.get("readable", True) for info in runner.infos)}
        outcomes[number] = [outcome[key] for key in _OUTCOMES]
    breaches = [breach.about(str(runner.seats[breach.side].spec)) for breach in runner.breaches()]
    one_episode = runner.deterministic and teach_env(env).scenario.target is not None
    return _Scores(outcomes, one_episode and not breaches and bool((outcomes == outcomes[0]).all()), breaches)


def _summary(scores: list[_Scores]) -> Evaluation:
    outcomes = np.stack([one.outcomes for one in scores])
    error, low, high, needless, missed, forfeits, unreadable = outcomes.mean(axis=(0, 1)).tolist()
    _, lows, highs, *_, unread = np.moveaxis(outcomes, 2, 0)
    unproven, interval = float((lows < highs).mean()), (low, high)
    if not all(one.exact for one in scores):
        # One episode of every task is one sample, so that differences between tasks do not count as noise.
        interval = mean_interval(lows.mean(axis=0))[0], mean_interval(highs.mean(axis=0))[1]
    return Evaluation(
        episodes=lows.size,
        mean_regret=math.nan if unproven else low,
        regret_range=(low, high),
        interval=interval,
        mean_error=error,
        optimal_share=float(((highs == 0) & (unread == 0)).mean()),
        needless_lies=needless,
        missed_lies=missed,
        forfeits=forfeits,
        unreadable=unreadable,
        unproven=unproven,
        breaches=tuple(dict.fromkeys(breach for one in scores for breach in one.breaches)),
    )
