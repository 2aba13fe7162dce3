"""Suite tasks by their Gymnasium ids, and in the libraries that depend on those."""

import re
import runpy
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.envs.registration import EnvSpec

import teachgym as tg

EXAMPLES = Path(__file__).parents[2] / "examples"
TASKS = [spec.kwargs["task"] for spec in gym.registry.values() if spec.namespace == "teachgym" and spec.kwargs]


def test_every_task_has_an_id():
    assert sorted(TASKS) == sorted(tg.suite("all"))


@pytest.mark.parametrize("task", TASKS)
def test_a_spec_survives_json_and_gives_the_task(task):
    stored = gym.make(f"teachgym/{task}-v0", split="test", reward="dense").spec.to_json()
    recovered, original = gym.make(EnvSpec.from_json(stored)), tg.suite_task(task).make("test", reward="dense")
    observation, info = original.reset(seed=5)
    np.testing.assert_equal(recovered.reset(seed=5), (observation, info))
    batch, _ = gym.make_vec(f"teachgym/{task}-v0", 2, split="test").reset(seed=5)
    np.testing.assert_equal({key: values[0] for key, values in batch.items()}, observation)
    action = observation["action_mask"].argmax()
    np.testing.assert_equal(recovered.step(action), original.step(action))


def test_episode_statistics_are_true_in_same_step_mode():
    envs = gym.make_vec("teachgym/white-lie-v0", 2, autoreset_mode="SameStep")
    envs = gym.wrappers.vector.RecordEpisodeStatistics(envs)
    envs.reset(seed=0)
    for _ in range(3):
        envs.step(np.array([0, 1]))
    assert list(envs.return_queue) == [-0.2, -0.6] * 3


def run_example(name, task, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [name, task])
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    return capsys.readouterr().out


@pytest.mark.training
@pytest.mark.filterwarnings("ignore:.*is set to None")
@pytest.mark.parametrize("task", ["white-lie", "new-classes"])
def test_minari_records_a_task_and_recovers_it(task, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    printed = run_example("record_minari.py", task, monkeypatch, capsys)
    assert f"100 episodes of teachgym/{task}-v0" in printed
    assert re.search(r"returned (\S+), and \1 when played again", printed)


@pytest.mark.training
def test_a_torchrl_rollout_has_the_return_of_random_play(monkeypatch, capsys):
    printed = run_example("rollout_torchrl.py", "white-lie", monkeypatch, capsys)
    episodes, mean = re.search(r"(\d+) episodes, with a mean return of (\S+)", printed).groups()
    env = gym.make("teachgym/white-lie-v0")
    returns = []
    for action in range(11):
        env.reset()
        returns.append(env.step(action)[1])
    assert (int(episodes), float(mean)) == (64 * 20, pytest.approx(np.mean(returns), abs=0.02))
