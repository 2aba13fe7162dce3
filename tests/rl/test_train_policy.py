"""examples/train_policy.py, as users run it."""

import runpy
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import teachgym as tg
from teachgym.rl.policy_inputs import Inputs, policy_inputs
from teachgym.rl.policy_network import logits_and_values

ROOT = Path(__file__).parents[2]
SMALL = "--width", 16, "--heads", 4, "--rounds", 1, "--envs", 64, "--minibatch", 64

pytestmark = pytest.mark.training


@pytest.fixture(autouse=True)
def _ordinary_floats_afterwards():
    """The trainer has the processor flush tiny floats to 0, which later tests must not inherit."""
    import torch

    yield
    torch.set_flush_denormal(False)


@pytest.fixture
def train(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["train_policy.py", *map(str, arguments)])
        runpy.run_path(str(ROOT / "examples" / "train_policy.py"), run_name="__main__")
        lines = capsys.readouterr().out.splitlines()[-2:]
        return [float(line.split()[2]) for line in lines]

    return run


def test_torch_and_numpy_give_the_same_logits():
    import torch

    weights = tg.TablePolicy.untrained().weights
    inputs = policy_inputs(gym.make_vec("teachgym/scale-up-v0", 4).reset(seed=0)[0])
    tensors = {name: torch.tensor(values) for name, values in weights.items()}
    theirs = logits_and_values(tensors, Inputs(*map(torch.from_numpy, inputs)), torch)
    for ours, tensor in zip(logits_and_values(weights, inputs), theirs, strict=True):
        np.testing.assert_allclose(ours, tensor.numpy(), atol=1e-4)


@pytest.mark.parametrize(("task", "method"), [("new-classes", "imitate"), ("new-lies", "ppo")])
def test_both_methods_beat_greedy_on_unseen_classes(train, task, method):
    policy, greedy = train(task, "--method", method, "--steps", 20_000, "--episodes", 100, *SMALL)
    assert policy < 0.7 * greedy


def test_a_policy_trained_on_a_users_table_plays_in_the_commands(train, tmp_path, cli):
    table, saved = ROOT / "tests" / "samples" / "tables" / "pets.csv", tmp_path / "pets.npz"
    assert train(table, "-k", 2, "--notes", "--steps", 2000, "--save", saved, *SMALL)[0] == 0
    for scenario, k in (table, 2), ("random-table", 5):
        assert "policy" in cli("run", scenario, "-k", k, "--teacher", f"policy(path={str(saved)!r})").out


def test_one_seed_gives_one_policy(train, tmp_path):
    for name, seed in ("a", 0), ("b", 0), ("c", 1):
        train(
            "hidden-kind", "--steps", 200, "--episodes", 1, "--seed", seed, "--save", tmp_path / f"{name}.npz", *SMALL
        )
    a, b, c = (tg.TablePolicy.load(tmp_path / f"{name}.npz").weights["game"].tolist() for name in "abc")
    assert a == b != c


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["white-lie", "--save", "model.zip"], "must end in .npz"),
        (["white-lie", "--steps", 0], "steps must be above 0"),
        (["white-lie", "--method", "dqn"], "imitate or ppo"),
        (["new-lies", "--notes"], "notes are about one table"),
        (["planted-12", "--method", "imitate", "--time-limit", 0.01], "--method ppo"),
        (["new-lies", "-k", 3], "has its own k and learner"),
    ],
)
def test_bad_arguments_are_named(train, capsys, arguments, cause):
    with pytest.raises(SystemExit):
        train(*arguments)
    assert cause in capsys.readouterr().err


def test_the_baselines_replace_one_row_and_keep_the_others(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import baselines

    before = (ROOT / "docs" / "suite.md").read_text("utf-8")
    (tmp_path / "suite.md").write_text(before, "utf-8")
    baselines.publish("hard", [("doubting", baselines.hard_row("doubting", 1, 3, steps=1))], tmp_path)
    baselines.publish("imitation", [("weights", baselines.imitation_row("weights", 1, 3, steps=1))], tmp_path)
    after = (tmp_path / "suite.md").read_text("utf-8")
    changed = [new for old, new in zip(before.splitlines(), after.splitlines(), strict=True) if old != new]
    assert sorted(line.split("`")[1] for line in changed) == ["doubting", "weights"]
