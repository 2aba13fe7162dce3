"""Steps a second against Gymnasium's CartPole-v1, and exact action values against one search an action.

Both sides replay random actions that were recorded beforehand, so no policy is timed. They are legal ones, unless the
case says uniform. Masks and resets are timed, and filler steps are not counted. Each run continues a fresh copy, so
seeding is not timed, and a large class meets each target for the first time. Tables named on the command line are
measured too.
"""

import copy
import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import gymnasium as gym
import numpy as np
from timing import Row, best_times, show

import teachgym as tg
from teachgym.agent import example_of
from teachgym.families import random_table

TEACH, PEER = "teachgym/Teach-v0", "CartPole-v1"
ROUNDS = 15

Job = tuple[Callable[[], object], int]  # a run, and the steps in it


def choose(rng: np.random.Generator, observation: Any, uniform: bool = False) -> Any:
    """A legal example or, if `uniform`, any action; or a push of the cart."""
    if not isinstance(observation, dict):
        return rng.integers(2, size=observation.shape[:-1])
    mask = observation["action_mask"]
    if uniform:
        return rng.integers(mask.shape[-1], size=mask.shape[:-1])
    preference = mask * (1 + rng.random(mask.shape))
    preference[..., -1] = 0.5
    return preference.argmax(axis=-1)


def single(env: gym.Env, steps: int = 2000, uniform: bool = False) -> Job:
    rng, actions = np.random.default_rng(0), []
    observation, _ = env.reset(seed=0)
    copies = [copy.deepcopy(env) for _ in range(ROUNDS)]
    for _ in range(steps):
        actions.append(int(choose(rng, observation, uniform)))
        observation, _, terminated, truncated, _ = env.step(actions[-1])
        if terminated or truncated:
            observation, _ = env.reset()

    def run() -> None:
        same = copies.pop()
        for action in actions:
            _, _, terminated, truncated, _ = same.step(action)
            if terminated or truncated:
                same.reset()

    return run, steps


def vector(envs: Any, calls: int = 100, uniform: bool = False) -> Job:
    """For a Gymnasium vector environment or an SB3 VecEnv."""
    gymnasiums = isinstance(envs, gym.vector.VectorEnv)
    fillers = gymnasiums and envs.metadata["autoreset_mode"] is gym.vector.AutoresetMode.NEXT_STEP
    observation = envs.reset(seed=0)[0] if gymnasiums else envs.reset()
    copies = [copy.deepcopy(envs) for _ in range(ROUNDS)]
    rng, actions, steps, ended = np.random.default_rng(0), [], 0, 0
    for _ in range(calls):
        actions.append(choose(rng, observation, uniform))
        observation, _, terminated, *rest = envs.step(actions[-1])
        steps += envs.num_envs - ended
        ended = int((terminated | rest[0]).sum()) if fillers else 0

    def run() -> None:
        used.append(copies.pop())
        for batch in actions:
            used[-1].step(batch)

    used: list[Any] = []
    return run, steps


def rate(steps: float) -> str:
    return f"{steps / 1e6:.3g}M steps/s" if steps >= 1e6 else f"{steps / 1e3:.3g}k steps/s"


def compare(case: str, ours: Job, peer: str, theirs: Job) -> Row:
    our_time, their_time = best_times(ours[0], theirs[0], rounds=ROUNDS, budget=2)
    our_rate, their_rate = ours[1] / our_time, theirs[1] / their_time
    return Row(case, rate(our_rate), peer, rate(their_rate), our_rate / their_rate)


def one(case: str, uniform: bool = False, **arguments: Any) -> Row:
    return compare(
        f"gym.make, {case}", single(gym.make(TEACH, **arguments), uniform=uniform), PEER, single(gym.make(PEER))
    )


def many(case: str, calls: int = 100, uniform: bool = False, **arguments: Any) -> Row:
    ours, theirs = vector(gym.make_vec(TEACH, 1024, **arguments), calls, uniform), vector(gym.make_vec(PEER, 1024))
    return compare(f"1,024 envs, {case}", ours, f"{PEER} vector", theirs)


def action_values(case: str, **arguments: Any) -> Row:
    """At the start of 1,024 episodes, where the most lessons are open. The peer is timed on the first few."""
    envs = gym.make_vec(TEACH, 1024, **arguments)
    masks = envs.reset(seed=0)[0]["action_mask"]
    starts = list(zip(envs.call("scenario"), envs.call("target"), masks[:4], strict=False))

    def one_by_one() -> None:
        for scenario, target, mask in starts:
            for action in np.flatnonzero(mask[:-1]):
                tg.solve(scenario.concepts, target, scenario.k - 1, shown=[example_of(action)])

    copies = [copy.deepcopy(envs) for _ in range(5)]  # an environment remembers the values of its states
    ours, theirs = best_times(lambda: tg.ExactValues(copies.pop()).action_values, one_by_one, rounds=5)
    ours, theirs = 1024 / ours, len(starts) / theirs
    return Row(f"action values, {case}", f"{ours:,.0f} states/s", "solve", f"{theirs:,.0f} states/s", ours / theirs)


def measure(tables: tuple[str, ...] = ()) -> Iterator[Row]:
    small = {"concepts": random_table(256, 32), "k": 4}
    yield many("256 x 32, k=4", **small)
    yield one("256 x 32, k=4", **small)
    yield many("256 x 32, k=4, uniform", uniform=True, **small)
    yield one("256 x 32, k=4, uniform", uniform=True, **small)
    for learner in ("halving", "winnow", "bayes(noise=0.05)"):
        yield many(f"256 x 32, k=4, {learner}", 15, learner=learner, **small)
    hidden = {"learner": tg.Mixture(["halving", "winnow"]), "views": ["guesses", "history"]}
    yield many("256 x 32, k=4, a mixture with guesses", 15, **hidden, **small)
    yield many("256 x 32, k=4, SAME_STEP", 20, autoreset_mode="SameStep", **small)
    yield many("generated 16 x 10, k=2", 30, tasks=tg.RandomTasks(16, 10, 2))
    yield many("generated 16 x 10, k=2, features", 15, tasks=tg.RandomTasks(16, 10, 2), views="features")
    yield action_values("generated 16 x 10, k=2", tasks=tg.RandomTasks(16, 10, 2))
    yield action_values("256 x 32, k=4", **small)
    large = {"100,000 x 64": random_table(100_000, 64)} | {Path(table).name: tg.load_class(table) for table in tables}
    for name, concepts in large.items():
        yield many(f"{name}, k=4", 10, concepts=concepts, k=4)
        yield many(f"{name}, k=4, one target", 10, concepts=concepts, k=4, target=0)
        yield one(f"{name}, k=4", concepts=concepts, k=4)
    if find_spec("sb3_contrib"):
        from stable_baselines3.common.vec_env import DummyVecEnv

        looped = DummyVecEnv([lambda: gym.make(TEACH, **small)] * 128)
        yield compare(
            "SB3 VecEnv of 128, 256 x 32, k=4", vector(tg.sb3_vec_env(128, **small)), "DummyVecEnv", vector(looped, 12)
        )


if __name__ == "__main__":
    show(measure(tuple(sys.argv[1:])))
