"""How far a policy is from the optimum."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Teacher
from teachgym.concepts import ConceptClass
from teachgym.envs.teach import TeachEnv, teach_env
from teachgym.errors import InputError, whole_number
from teachgym.messages import suggestion
from teachgym.registry import AgentSpec, require_methods
from teachgym.registry.renewal import Renewal
from teachgym.rl.model_teacher import ModelTeacher
from teachgym.rl.regret import RecordRegret
from teachgym.rl.tasks import Task, suite
from teachgym.rules.generated_batch import TaskGenerator
from teachgym.scenario import Scenario, builtin_scenarios
from teachgym.seeds import derive_seed

MAX_EPISODES = 10**7

Act = Callable[[Any], Any]

_OUTCOMES = ("regret", "error", "needless_lie", "missed_lie", "forfeit")
_NAMED = (str, Mapping, AgentSpec, type)


@dataclass(frozen=True)
class Evaluation:
    """Means over episodes, with each task counting equally."""

    episodes: int
    mean_regret: float
    interval: tuple[float, float]  # 95% for the mean regret, by Student's t
    mean_error: float
    optimal_share: float
    needless_lies: float  # the share of episodes with a lie, where honesty could reach the optimum
    missed_lies: float  # the share with no lie, where only a lie could
    forfeits: float
    by_task: Mapping[str, "Evaluation"] = field(default_factory=dict, repr=False)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"regret {self.mean_regret:.4f} (95%: {low:.4f} to {high:.4f}) over {self.episodes:,} episodes; "
            f"{self.optimal_share:.0%} optimal, {self.needless_lies:.0%} with a needless lie, "
            f"{self.missed_lies:.0%} with a missed lie, {self.forfeits:.0%} forfeited"
        )


def evaluate(
    policy: Any,
    tasks: Any = None,
    episodes: int = 200,
    seed: int = 0,
    time_limit: float | None = None,
    k: int | None = None,
) -> Evaluation:
    """Play `episodes` of each task. With one seed, every policy meets the same classes and targets.

    `policy` is a function from observation to action, an SB3 model, or a teacher: built, or named as for `make_agent`.
    `tasks` is one or several of: a suite task, which is played on its test split, or its name; a scenario or a class; a
    generator; a Teach-v0 environment. The default is the whole suite. `k` is for scenarios and classes.
    """
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
    seed = whole_number("seed", seed)
    outcomes: dict[str, NDArray[np.float64]] = {}
    for place, (name, env) in enumerate([_environment(task, k) for task in _listed(tasks)]):
        label = f"{name} ({place + 1})" if name in outcomes else name
        outcomes[label] = _play(policy, RecordRegret(_as_seen_by(policy, env), time_limit), episodes, seed)
    by_task = {name: _summary(outcome[None]) for name, outcome in outcomes.items()}
    return replace(_summary(np.stack(list(outcomes.values()))), by_task=by_task)


def _listed(tasks: Any) -> list[Any]:
    if tasks is None or isinstance(tasks, Mapping):
        tasks = (suite() if tasks is None else tasks).values()
    listed = list(tasks) if isinstance(tasks, Iterable) and not isinstance(tasks, str) else [tasks]
    if not listed:
        raise InputError("there are no tasks to evaluate on")
    return listed


def _environment(task: Any, k: int | None) -> tuple[str, gymnasium.Env[Any, Any]]:
    if isinstance(task, str) and task in suite() and (k is None or task not in builtin_scenarios()):
        task = suite()[task]
    elif isinstance(task, str) and not Path(task).exists() and task not in (scenarios := builtin_scenarios()):
        hint = suggestion(task, [*suite(), *scenarios])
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
    return game if reshaped and isinstance(policy, (*_NAMED, Teacher)) else env


def _player(policy: Any, env: gymnasium.Env[Any, Any]) -> Callable[[ConceptClass, int], Act]:
    """Given an episode's class and seed, what to call for each move."""
    game, renewal = teach_env(env), None
    if isinstance(policy, _NAMED):
        spec = AgentSpec.of(policy).against(game.learner_spec)
        policy, renewal = spec.build(game.concepts, 0), Renewal(spec.builder())
        require_methods(policy, spec, "a teacher", "reset", "act")
    elif hasattr(policy, "predict") and hasattr(policy, "observation_space"):
        wrapped = env.observation_space != game.observation_space
        policy = _through_wrappers(policy, game) if wrapped else ModelTeacher(game.concepts, model=policy)
    if not (hasattr(policy, "act") or callable(policy)):
        raise InputError(f"a policy is a function of the observation, an SB3 model or a teacher, not {policy!r}")

    def prepared(concepts: ConceptClass, seed: int) -> Act:
        player = renewal.if_needed(policy, concepts, seed) if renewal else policy
        if hasattr(player, "act") and hasattr(player, "reset"):
            player.reset(concepts, seed)
        act: Act = getattr(player, "act", player)
        return act

    return prepared


def _through_wrappers(model: Any, game: TeachEnv) -> Act:
    """A model whose observations the caller's own wrappers make."""
    if "action_masks" in inspect.signature(model.predict).parameters:
        return lambda seen: model.predict(seen, deterministic=True, action_masks=game.action_masks())[0]
    return lambda seen: model.predict(seen, deterministic=True)[0]


def _play(policy: Any, env: RecordRegret, episodes: int, seed: int) -> NDArray[np.float64]:
    """(episodes, outcomes)"""
    prepared, game = _player(policy, env), teach_env(env)
    outcomes = np.empty((episodes, len(_OUTCOMES)))
    for episode in range(episodes):
        observation, info = env.reset(seed=derive_seed(seed, episode, "environment"))
        act, over = prepared(game.concepts, derive_seed(seed, episode, "player")), False
        while not over:
            observation, _, over, truncated, info = env.step(act(observation))
            if truncated and not over:
                raise InputError("a wrapper cut an episode short, so it has no regret")
        outcomes[episode] = [info[key] for key in _OUTCOMES]
    return outcomes


def _summary(outcomes: NDArray[np.float64]) -> Evaluation:
    """Of an array (tasks, episodes, outcomes)."""
    from scipy.special import stdtrit

    regrets = outcomes[..., 0]
    regret, error, needless, missed, forfeits = outcomes.mean(axis=(0, 1)).tolist()
    # One episode of every task is one sample, so that differences between tasks do not count as noise.
    samples = regrets.mean(axis=0)
    count = len(samples)
    margin = float(stdtrit(count - 1, 0.975) * samples.std(ddof=1) / count**0.5) if count > 1 else 1.0
    interval = max(regret - margin, 0.0), min(regret + margin, 1.0)
    return Evaluation(regrets.size, regret, interval, error, float((regrets == 0).mean()), needless, missed, forfeits)
