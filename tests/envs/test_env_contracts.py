"""What Gymnasium, and those who build on it, expect of all three environments."""

import copy
import os
import pickle
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

import teachgym as tg
from teachgym.envs.views import VIEWS
from teachgym.scenario import builtin_scenarios

TEACH = "teachgym/Teach-v0"
GAMES = [TEACH, "teachgym/Query-v0", "teachgym/Predict-v0"]
DRAWN = {"scenario": "random-table", "k": 3}
VARIANTS = {
    "teach": (TEACH, DRAWN),
    "views": (TEACH, DRAWN | {"views": VIEWS, "reward": "dense"}),
    "seated": (TEACH, DRAWN | {"learner": "random-consistent"}),
    "generated": (TEACH, {"tasks": tg.RandomTasks(12, 6, k=3), "views": VIEWS}),
    "query": (GAMES[1], DRAWN),
    "predict": (GAMES[2], DRAWN),
    "adversary": (GAMES[2], {"scenario": "millionaire-general", "k": 3, "teacher": "adversary"}),
}
variants = pytest.mark.parametrize(("game", "arguments"), VARIANTS.values(), ids=VARIANTS)


def check_quietly(env, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(env.unwrapped, **options)


def play(env, steps):
    """Each output of some legal moves, with resets between episodes."""
    rng = np.random.default_rng(0)
    for _ in range(steps):
        output = env.step(rng.choice(np.flatnonzero(env.unwrapped.action_masks()[:-1])))
        yield output, env.unwrapped.action_masks()
        if output[2]:
            yield env.reset()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("scenario", builtin_scenarios())
def test_check_env_on_every_scenario(scenario, game):
    check_quietly(gym.make(game, scenario=scenario), skip_render_check=True)


@variants
def test_check_env_with_rendering(game, arguments):
    check_quietly(gym.make(game, **arguments))


@pytest.mark.parametrize(
    ("game", "arguments"),
    [*((game, {"k": 0}) for game in GAMES), (TEACH, {"k": 0, "views": VIEWS}), (TEACH, {"max_lies": 0})],
)
def test_check_env_at_the_edges(game, arguments):
    check_quietly(gym.make(game, **arguments), skip_render_check=True)


@variants
def test_outputs_belong_to_the_caller(game, arguments):
    env, other = gym.make(game, **arguments), gym.make(game, **arguments)
    env.reset(seed=0)
    other.reset(seed=0)
    kept = list(play(env, 10))
    for earlier, output in zip(kept, play(other, 10), strict=True):
        assert data_equivalence(earlier, output, exact=True)
        observation = output[0] if isinstance(output[0], dict) else output[0][0] | {"mask": output[1]}
        for value in observation.values():
            if isinstance(value, np.ndarray):
                value[...] = 1


@variants
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
@pytest.mark.parametrize("render_mode", ["ansi", "rgb_array"])
def test_a_copy_made_after_rendering_continues_identically(game, arguments, duplicate, render_mode):
    env = gym.make(game, render_mode=render_mode, **arguments)
    env.reset(seed=0)
    list(play(env, 1))
    picture = env.render()
    twin = duplicate(env)
    assert np.array_equal(twin.render(), picture)
    assert data_equivalence(list(play(twin, 10)), list(play(env, 10)), exact=True)


@pytest.mark.parametrize("game", GAMES)
def test_neighbouring_seeds_share_no_run_of_targets(game):
    env, runs = gym.make(game, concepts=tg.families.random_table(1000, 20), k=0).unwrapped, []
    for seed in range(4):
        env.reset(seed=seed)
        targets = [(env.step(env.action_space.n - 1), env.episode.target, env.reset())[1] for _ in range(50)]
        runs += zip(targets, targets[1:], targets[2:], strict=False)
    assert len(set(runs)) == len(runs)


def test_masks_work_in_worker_processes():
    arguments = DRAWN | {"max_lies": 0}
    envs = gym.make_vec(TEACH, 2, "async", **arguments)
    try:
        observation, _ = envs.reset(seed=0)
        assert np.array_equal(envs.call("action_masks"), observation["action_mask"])
        assert observation["action_mask"].sum(axis=1).tolist() == [17, 17]
        assert not np.array_equal(*observation["target"])
    finally:
        envs.close()


def run_python(program, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, env=environment, capture_output=True, text=True, timeout=100
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_fresh_process_loads_nothing_heavy_and_ignores_the_hash_seed(tmp_path):
    program = """
import sys, gymnasium as gym, teachgym as tg
env = gym.make("teachgym/Teach-v0", scenario="random-table", render_mode="rgb_array", views={"table", "history"})
print([gym.spaces.flatten(env.observation_space, env.reset(seed=seed)[0]).tolist() for seed in range(3)])
assert not {"pygame", "pettingzoo", "stable_baselines3", "torch"} & set(sys.modules)
"""
    assert run_python(program, tmp_path, PYTHONHASHSEED="1") == run_python(program, tmp_path, PYTHONHASHSEED="2")


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    # Permissions do not stop root, but a file in a folder's place stops everyone.
    package = tmp_path / "teachgym"
    for source in (tg, tg.scenarios):
        place = tmp_path.joinpath(*source.__name__.split("."))
        skipped = shutil.ignore_patterns("__pycache__", "agents", "ui", "scenarios")
        shutil.copytree(Path(source.__file__).parent, place, ignore=skipped)
    for folder in [path for path in (package, *package.rglob("*")) if path.is_dir()]:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    program = """
import teachgym as tg
print(tg.__file__, tg.load_class("white-lie").find([0, 1, 1, 1, 1]))
"""
    home = str(tmp_path / "home")
    assert run_python(program, tmp_path, HOME=home, XDG_CACHE_HOME=home).split() == [str(package / "__init__.py"), "1"]
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_process_can_fork_after_running_kernels(tmp_path):
    program = """
import gymnasium as gym, teachgym as tg
envs = gym.make_vec("teachgym/Teach-v0", 1024)
envs.reset()
tg.solve(tg.load_class("random-table"), 0, 3)
forked = gym.make_vec("teachgym/Teach-v0", 2, "async", {"context": "fork"})
forked.reset()
print(forked.step([0, 1])[1].tolist())
forked.close()
"""
    assert run_python(program, tmp_path) == "[-0.2, -0.6]\n"


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("action", [-1, 11, 2**70, 0.0, "0", None, [0], np.array([0, 1])])
def test_a_bad_action_changes_nothing(game, action):
    env = gym.make(game).unwrapped
    env.reset(seed=0)
    with pytest.raises(tg.InputError, match="outside the action space"):
        env.step(action)
    assert env.episode.moves == ()


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("action", [np.int32(1), np.uint8(1), np.array(1)])
def test_numpy_actions_are_played(game, action):
    env = gym.make(game)
    env.reset(seed=0)
    env.step(action)
    assert len(env.unwrapped.episode.moves) == 1


@pytest.mark.parametrize("game", GAMES)
def test_playing_needs_a_reset(game):
    env = gym.make(game, render_mode="ansi").unwrapped
    for early in (lambda: env.step(0), env.action_masks, env.render):
        with pytest.raises(ResetNeeded):
            early()
    env.reset()
    env.step(0)
    with pytest.raises(ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    ("game", "arguments", "message"),
    [
        *((game, {"k": 10**12}, "k must be at most") for game in GAMES),
        *((game, {"k": -1}, "k must be at least 0") for game in GAMES),
        *((game, {"target": "nobody"}, "unknown target") for game in GAMES),
        (TEACH, {"k": 1.5}, "k must be a whole number"),
        (TEACH, {"concepts": [[0], [1]]}, "give k"),
        (TEACH, {"max_lies": -1}, "max_lies must be at least 0"),
        (TEACH, {"reward": "shaped"}, "'sparse' or 'dense'"),
        (TEACH, {"views": ["histroy"]}, "did you mean 'history'"),
        (TEACH, {"views": True}, "unknown view True"),
        (TEACH, {"learner": "greedy"}, "cannot be a learner"),
        (TEACH, {"tasks": "random"}, "tasks must be a generator"),
        (TEACH, {"tasks": tg.RandomTasks(12, 6, k=3), "k": 2}, "leave out k"),
        (GAMES[2], {"teacher": "greedy"}, "cannot be the teacher in Predict"),
    ],
)
def test_bad_arguments(game, arguments, message):
    with pytest.raises(tg.InputError, match=message):
        gym.make(game, **arguments)


def test_a_target_option_lasts_one_episode():
    env = gym.make(TEACH).unwrapped
    assert [(env.reset(options=options), env.target)[1] for options in ({"target": "AB"}, None)] == [2, 0]
