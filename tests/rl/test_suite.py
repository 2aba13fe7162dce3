"""The suite is frozen. If a pin here fails, results published on that task no longer hold."""

import hashlib
import json

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import teachgym as tg
from teachgym.rl.tasks import FOLDER

# The content, then a seeded trace on the training split and on the test split.
PINS = {
    "one-of-four": ("d4954ef8c48c", "edb31d2052c3", "edb31d2052c3"),
    "white-lie": ("60f1e6cfacbd", "cbd0dd83b473", "cbd0dd83b473"),
    "stay-honest": ("94d57a353ceb", "5eb93d3ecc7e", "5eb93d3ecc7e"),
    "one-lie": ("a0a8e9181d7d", "e33096d1aeaa", "e33096d1aeaa"),
    "weights": ("993f358fb910", "948aed97e485", "948aed97e485"),
    "plan-ahead": ("994c960f8f02", "4f9437cd5c84", "4f9437cd5c84"),
    "teach-halving": ("9a36c4a53580", "f4ff11fa0139", "f4ff11fa0139"),
    "teach-winnow": ("42d588ed11f1", "4bce583e1fdf", "4bce583e1fdf"),
    "new-classes": ("007ae4e8798d", "ae33fe0e5ca0", "0b3aa3903a30"),
    "new-lies": ("019e4c5336b0", "a5e07879bb43", "f13c68f1ccb6"),
    "haystack": ("86c9ccd86035", "40c69b75b2e6", "40c69b75b2e6"),
}

# A seeded episode on the training split and on the test split.
HARD_PINS = {
    "planted-12": ("849ecae3ad78", "7c8134acdc8a"),
    "planted-20": ("d459bfe9ca38", "75b9c837d563"),
    "scale-up": ("11de1e87fb1f", "62150d2b6863"),
    "trusting": ("ec8ccf94803d", "b01a79c53d98"),
    "doubting": ("269b95d15604", "dc16b312c6f7"),
    "hidden-taste": ("cbf8f043cef8", "eaf1bdce4a5e"),
    "hidden-kind": ("0928633ce65e", "6291f26f96d6"),
}


def digest(value):
    return hashlib.sha256(json.dumps(value, default=lambda array: array.tolist()).encode()).hexdigest()[:12]


def content(task):
    game = task.make().unwrapped
    scenario = game.scenario
    return digest([scenario.concepts.digest, game.k, scenario.target, scenario.max_lies, task.learner, task.views])


def trace(task, split):
    env, outputs = task.make(split), []
    for seed in range(4):
        outputs.append(env.reset(seed=seed))
        while not env.unwrapped.episode.over:
            legal = np.flatnonzero(outputs[-1][0]["action_mask"][:-1])
            outputs.append(env.step(legal[7 * len(outputs) % len(legal)]))
    return digest(outputs)


def long_trace(task, split):
    """The table once, and little of each step, since a hard task's observations are large."""
    env = task.make(split, views=set(task.views) - {"features", "table"})
    (observation, _), outputs, over = (
        env.reset(seed=0),
        [task.learner, task.views, env.unwrapped.concepts.digest],
        False,
    )
    while not over:
        truths = 2 * np.arange(len(observation["target"])) + observation["target"]
        truths = truths[observation["action_mask"][truths] == 1]
        observation, reward, over, _, _ = env.step(truths[7 * len(outputs) % len(truths)])
        outputs.append([observation, round(reward, 9)])
    return digest(outputs)


def regret(teacher, task, episodes=30):
    return tg.evaluate(teacher, task, episodes).mean_regret


def errors(name, **limits):
    scenario = tg.load_scenario(FOLDER / f"{name}.toml")
    targets = range(len(scenario.concepts)) if scenario.target is None else [scenario.target]
    return [tg.solve(scenario.concepts, target, scenario.k, **limits).error for target in targets]


def test_every_task_is_pinned():
    assert list(tg.suite()) == list(PINS)
    assert list(tg.suite("hard")) == list(HARD_PINS)


@pytest.mark.parametrize("name", HARD_PINS)
def test_a_hard_task_never_changes(name):
    task = tg.suite_task(name)
    assert (long_trace(task, "train"), long_trace(task, "test")) == HARD_PINS[name]


@pytest.mark.parametrize("name", PINS)
def test_a_task_never_changes(name):
    task = tg.suite_task(name)
    assert (content(task), trace(task, "train"), trace(task, "test")) == PINS[name]
    check_env(task.make().unwrapped, skip_render_check=True)


def test_the_tasks_probe_what_they_claim():
    assert regret("honest", "white-lie", 1) > 0
    assert errors("stay-honest") == errors("stay-honest", max_lies=0)
    assert tg.evaluate("greedy", "stay-honest", 30).needless_lies > 0.25
    assert errors("one-lie") < errors("one-lie", max_lies=1) < errors("one-lie", max_lies=0)
    assert regret("greedy", "plan-ahead") > 0.1
    assert min(regret("optimal(learner='worst-case')", task) for task in ("teach-halving", "teach-winnow")) > 0.03
    assert tg.evaluate("honest", "new-lies", 10).missed_lies == 1
    assert tg.suite_task("new-classes").arguments("test")["tasks"].split == "test"


def test_ignoring_the_weights_loses():
    weighted = tg.load_class(FOLDER / "weights.toml")
    plain = tg.ConceptClass(weighted.matrix)
    blind = [tg.VersionSpace(weighted, tg.solve(plain, t, 2).examples).worst(t)[1] for t in range(len(plain))]
    assert np.mean(blind) > np.mean(errors("weights")) + 0.05


def test_an_unknown_task():
    with pytest.raises(tg.InputError, match="did you mean 'haystack'"):
        tg.suite_task("hay-stack")
