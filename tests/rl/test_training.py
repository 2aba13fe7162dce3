"""With Stable-Baselines3. Each test imports it for itself, so that collecting them needs no torch."""

import pickle
import runpy
import sys
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import teachgym as tg
from teachgym.envs.views import VIEWS
from teachgym.rl.tasks import FOLDER

ROOT = Path(__file__).parents[2]
TEACH = "teachgym/Teach-v0"
training = pytest.mark.training


def trained(name, steps):
    return runpy.run_path(str(ROOT / "examples" / "train_ppo.py"))["new_model"](tg.suite_task(name), 0).learn(steps)


def run_example(monkeypatch, name, *arguments):
    monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")


@pytest.fixture(scope="module")
def liar(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "liar.zip"
    trained("white-lie", 10_000).save(path)
    return path


def test_a_missing_model_or_extra_is_named(tmp_path, monkeypatch):
    with pytest.raises(tg.InputError, match="no model file"):
        tg.make_agent("policy", tg.load_class("white-lie"), path=tmp_path / "none.zip")
    monkeypatch.setattr("teachgym.rl.training.find_spec", lambda name: None)
    with pytest.raises(tg.InputError, match=r"\[train\]"):
        tg.sb3_vec_env(2)


@training
@pytest.mark.filterwarnings("error", "ignore:Your observation (features|table) has an unconventional shape")
@pytest.mark.parametrize(
    ("game", "arguments"),
    [(TEACH, {}), (TEACH, {"views": VIEWS}), ("teachgym/Query-v0", {}), ("teachgym/Predict-v0", {})],
)
def test_sb3s_check_env(game, arguments):
    from stable_baselines3.common.env_checker import check_env

    check_env(gym.make(game, scenario="random-table", **arguments))


@training
@pytest.mark.parametrize("name", ["plan-ahead", "one-lie", "teach-winnow", "new-classes"])
def test_the_vec_env_equals_dummy_vec_env(name):
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.vec_env import DummyVecEnv

    task, rng = tg.suite_task(name), np.random.default_rng(0)
    ours, theirs = tg.sb3_vec_env(4, **task.arguments()), DummyVecEnv([task.make] * 4)
    theirs._seeds = list(ours.seed(0))
    steps = [(ours.reset(), dict(theirs.reset()))]
    for _ in range(25):
        masks = get_action_masks(ours)
        assert np.array_equal(masks, get_action_masks(theirs))
        actions = ((masks | (rng.random((4, 1)) < 0.1)) * rng.random(masks.shape)).argmax(axis=1)
        steps.append((ours.step(actions), theirs.step(actions)))
        assert ours.reset_infos == theirs.reset_infos
    for our_step, their_step in steps:
        np.testing.assert_equal(our_step, their_step)


@training
def test_vec_env_options_and_seeds():
    envs = tg.sb3_vec_env(3, scenario="millionaire")
    envs.set_options([{"target": "D"}, {}, {"target": "A"}])
    assert envs.reset()["target"].argmax(axis=1).tolist() == [3, 1, 0]
    assert not set(envs.seed(0)) & set(envs.seed(1))


@training
def test_masks_work_under_subproc_vec_env():
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.vec_env import SubprocVecEnv

    arguments = {"scenario": "random-table", "max_lies": 0}
    envs = make_vec_env(f"teachgym:{TEACH}", 2, 0, env_kwargs=arguments, vec_env_cls=SubprocVecEnv)
    try:
        observation = envs.reset()
        assert np.array_equal(get_action_masks(envs), observation["action_mask"])
        assert not np.array_equal(*observation["target"])
        model = MaskablePPO("MultiInputPolicy", envs, n_steps=32, n_epochs=1, seed=0).learn(64)
        assert max(-episode["r"] for episode in model.ep_info_buffer) < 1
    finally:
        envs.close()


@training
def test_the_examples_find_the_white_lie(monkeypatch, capsys, tmp_path):
    run_example(monkeypatch, "train_ppo.py", "white-lie", "--steps", 10_000, "--save", tmp_path / "model.zip")
    assert "MaskablePPO: regret 0.0000" in capsys.readouterr().out
    run_example(monkeypatch, "evaluate_model.py", tmp_path / "model.zip", "white-lie")
    assert "policy  regret 0.0000" in capsys.readouterr().out


@training
def test_the_examples_take_a_users_table(monkeypatch, capsys, tmp_path):
    table = ROOT / "tests" / "samples" / "tables" / "pets.csv"
    run_example(monkeypatch, "train_ppo.py", table, "-k", 2, "--steps", 2_000, "--save", tmp_path / "model.zip")
    trained_regret = capsys.readouterr().out.split()[2]
    run_example(monkeypatch, "evaluate_model.py", tmp_path / "model.zip", table, "-k", 2)
    assert f"policy  regret {trained_regret}" in capsys.readouterr().out


@training
@pytest.mark.parametrize(("name", "steps"), [("one-lie", 40_000), ("plan-ahead", 60_000), ("new-classes", 30_000)])
def test_ppo_beats_greedy(name, steps):
    assert tg.evaluate(trained(name, steps), name).interval[1] < tg.evaluate("greedy", name).interval[0]


@training
@pytest.mark.parametrize(("name", "scenario"), [("teach-winnow", "teach-winnow"), ("new-classes", "stay-honest")])
def test_a_saved_model_gets_its_views_from_a_runner_that_has_none(name, scenario, tmp_path):
    model, learner = trained(name, 4000), tg.suite_task(name).learner
    model.save(tmp_path / "model")
    match = tg.Match(FOLDER / f"{scenario}.toml", {"name": "policy", "path": tmp_path / "model"}, learner)
    env = gym.make(TEACH, scenario=match.scenario, learner=learner, views=tg.suite_task(name).views)
    for target in range(10):
        observation, _ = env.reset(options={"target": target})
        while not env.unwrapped.episode.over:
            action, _ = model.predict(observation, deterministic=True, action_masks=env.unwrapped.action_masks())
            observation, *_ = env.step(action)
        assert match.play(target=target) == env.unwrapped.episode


@training
def test_plain_ppo_on_flattened_observations_can_be_evaluated():
    from stable_baselines3 import PPO

    env = gym.wrappers.FlattenObservation(gym.make(TEACH))
    model = PPO("MlpPolicy", env, n_steps=128, learning_rate=3e-3, seed=0).learn(512)
    assert tg.evaluate(model, env, episodes=2).mean_regret == 0


@training
def test_the_policy_teacher_pickles_and_leaves_global_generators_alone(liar):
    import torch

    before = torch.get_rng_state()
    teacher = pickle.loads(pickle.dumps(tg.make_agent("policy", tg.load_class("white-lie"), path=liar)))
    assert teacher.act(gym.make(TEACH).reset()[0]) == 0
    assert torch.equal(before, torch.get_rng_state())


@training
def test_a_model_that_does_not_fit_says_so(liar, tmp_path):
    with pytest.raises(tg.InputError, match="class of another size"):
        tg.Match("millionaire", {"name": "policy", "path": liar})
    with pytest.raises(tg.InputError, match="trained with k = 1"):
        tg.Match("white-lie", {"name": "policy", "path": liar}, k=2).play()
    (tmp_path / "notes.zip").write_text("not a model")
    with pytest.raises(tg.InputError, match="cannot load"):
        tg.Match("white-lie", {"name": "policy", "path": tmp_path / "notes.zip"})


@training
def test_the_baselines_rebuild_their_table_and_curves(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import baselines

    (tmp_path / "images").mkdir()
    (tmp_path / "suite.md").write_text("<!-- ppo -->\n<!-- /ppo -->\n", "utf-8")
    baselines.publish_ppo({"white-lie": baselines.run(tg.suite_task("white-lie"), 1, 1, 3)}, tmp_path)
    page = (tmp_path / "suite.md").read_text("utf-8")
    assert "| 0.000 | 0.400 | 0.000 | **0.000** |" in page
    assert (tmp_path / "images" / "learning-curves.png").read_bytes().startswith(b"\x89PNG")
    assert list(baselines.BUDGETS) == list(tg.suite())


@training
def test_get_attr_answers_for_each_environment():
    envs = tg.sb3_vec_env(6, scenario="random-table", target="random", learner=tg.Mixture(["halving", "winnow"]))
    envs.seed(0)
    observation = envs.reset()
    concepts, targets = envs.get_attr("concepts", 0)[0], envs.get_attr("target")
    assert concepts.matrix[targets].tolist() == observation["target"].astype(bool).tolist()
    assert envs.get_attr("target", [4, 1]) == [targets[4], targets[1]]
    assert envs.get_attr("action_space", 0) == [envs.action_space]
    assert not envs.has_attr("no_such_thing")
    assert ["error" in info for info in envs.step(np.array([0, 32] * 3))[3]] == [False, True] * 3
