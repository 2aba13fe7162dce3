"""The native vector environment against Gymnasium's loop over single ones."""

import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import teachgym as tg
from teachgym.agent import chances_of
from teachgym.envs.vector import TeachVectorEnv
from teachgym.envs.views import VIEWS
from teachgym.families import random_table

ID = "teachgym/Teach-v0"

MIXED = tg.MixedTasks([tg.RandomTasks(6, 4, k=1), tg.RandomTasks(10, 5, k=3)])
SETTINGS = {
    "fixed target": {"scenario": "white-lie", "k": 2},
    "weights": {"scenario": "two-bits", "target": "random", "k": 3, "max_lies": 1, "reward": "dense"},
    "no turns": {"scenario": "millionaire", "k": 0, "views": "history"},
    "wide": {"concepts": random_table(70, 35), "k": 4, "views": VIEWS},
    "large": {"concepts": random_table(2100, 12), "k": 8},
    "generated": {"tasks": tg.RandomTasks(10, 5, k=3), "views": VIEWS},
    "labels": {"concepts": random_table(30, 6), "k": 3, "target": [1, 1, 1, 1, 1, 1], "allowed": [1, 0, 1, 1, 1, 0]},
    "mixed sizes": {"tasks": MIXED, "views": ["features", "table"], "reward": "dense"},
    "halving": {"scenario": "two-bits", "target": "random", "k": 3, "learner": "halving", "reward": "dense"},
    "drawing": {"tasks": MIXED, "learner": "random-consistent", "views": "guesses"},
    "classroom": {"scenario": "disjunctions", "k": 3, "learner": tg.Classroom(["winnow", "bayes(noise=0.1)"])},
    "mixture": {"tasks": MIXED, "learner": tg.Mixture(["perceptron", "bayes(noise=0.2)"]), "views": "guesses"},
}


def plain(value):
    """Nested outputs as lists, so that they compare with ==."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, tuple) or (isinstance(value, np.ndarray) and value.dtype == object):
        return [plain(item) for item in value]
    return (value.dtype, value.tolist()) if isinstance(value, np.ndarray) else value


def mostly_legal(rng, observation):
    masks = observation["action_mask"]
    return ((masks | (rng.random((len(masks), 1)) < 0.1)) * rng.random(masks.shape)).argmax(axis=1)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("arguments", SETTINGS.values(), ids=SETTINGS)
def test_it_equals_the_loop_step_for_step(arguments, mode):
    native = gym.make_vec(ID, 5, autoreset_mode=mode, **arguments)
    looped = gym.make_vec(ID, 5, "sync", {"autoreset_mode": mode}, **arguments)
    assert isinstance(native, TeachVectorEnv)
    assert native.metadata["autoreset_mode"] is mode
    assert (native.observation_space, native.action_space) == (looped.observation_space, looped.action_space)
    rng = np.random.default_rng(0)
    ours, theirs = [native.reset(seed=7)], [looped.reset(seed=7)]
    for _ in range(30):
        assert ours[-1][0] in native.observation_space
        assert native.action_masks().tolist() == np.stack(looped.call("action_masks")).tolist()
        actions = mostly_legal(rng, ours[-1][0])
        ours.append(native.step(actions))
        theirs.append(looped.step(actions))
        if mode is AutoresetMode.DISABLED and (over := ours[-1][2]).any():
            ours.append(native.reset(options={"reset_mask": over}))
            theirs.append(looped.reset(options={"reset_mask": over}))
    # Compared only now, so an output that a later step overwrote would differ.
    for our_step, their_step in zip(ours, theirs, strict=True):
        assert plain(our_step) == plain(their_step)


class InPython(tg.Learner):
    """Hides a built-in learner's model."""

    def __init__(self, concepts, seed=None, *, learner):
        self.inner = tg.make_agent(learner, concepts, seed)
        self.needs_version_space = self.inner.needs_version_space
        super().__init__(concepts, seed)

    def reset(self, concepts, seed=None):
        self.inner.reset(concepts, seed)

    def learn(self, instance, label):
        self.inner.learn(instance, label)

    def chances_against(self, truth):
        return chances_of(self.inner, truth)


@pytest.mark.parametrize(
    "learner", ["winnow", "random-consistent", tg.Mixture(["halving", "bayes(noise=0.1)"], [1, 3])]
)
@pytest.mark.parametrize("source", [{"scenario": "disjunctions", "k": 4}, {"tasks": MIXED}])
def test_models_play_as_their_agents_do(source, learner):
    native = gym.make_vec(ID, 4, learner=learner, views="guesses", **source)
    looped = gym.make_vec(ID, 4, learner={"name": InPython, "learner": learner}, views="guesses", **source)
    assert (type(native), type(looped)) == (TeachVectorEnv, SyncVectorEnv)
    rng, observation = np.random.default_rng(0), native.reset(seed=3)[0]
    looped.reset(seed=3)
    for _ in range(25):
        actions = mostly_legal(rng, observation)
        (observation, rewards, *_), (expected, expected_rewards, *_) = native.step(actions), looped.step(actions)
        assert plain(observation) == plain(expected)
        assert rewards == pytest.approx(expected_rewards, abs=1e-12)


def test_seed_lists_targets_and_partial_resets_equal_the_loop():
    arguments = {"concepts": random_table(40, 8), "k": 3}
    outputs = []
    for envs in (gym.make_vec(ID, 3, **arguments), gym.make_vec(ID, 3, "sync", **arguments)):
        outputs.append(
            (
                envs.reset(seed=[2**64 - 1, 5, 5]),
                envs.step([0, 3, 16]),
                envs.reset(seed=[None, 1, 2], options={"reset_mask": np.array([True, True, False])}),
                envs.step(np.array([1, 1, 1], np.uint8)),
                envs.reset(options={"target": 4}),
                envs.step([16, 16, 16]),
                envs.step([0, 0, 0]),
            )
        )
    assert plain(outputs[0]) == plain(outputs[1])


def through_read_only_buffers(envs):
    buffers = []
    pickled = pickle.dumps(envs, 5, buffer_callback=buffers.append)
    return pickle.loads(pickled, buffers=[bytes(buffer.raw()) for buffer in buffers])


@pytest.mark.parametrize("setting", ["wide", "mixture"])
def test_a_single_environment_goes_on_from_read_only_buffers(setting):
    env = tg.RecordRegret(gym.make(ID, **SETTINGS[setting]))
    env.reset(seed=0)
    twin = through_read_only_buffers(env)
    assert plain((twin.step(0), twin.reset())) == plain((env.step(0), env.reset()))


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda envs: pickle.loads(pickle.dumps(envs)), through_read_only_buffers]
)
@pytest.mark.parametrize("setting", ["wide", "large", "generated", "mixture"])
def test_a_copy_continues_identically(setting, duplicate):
    envs, rng = gym.make_vec(ID, 4, **SETTINGS[setting]), np.random.default_rng(0)
    observation, *_ = envs.step(mostly_legal(rng, envs.reset(seed=0)[0]))
    twin = duplicate(envs)
    for _ in range(12):
        actions = mostly_legal(rng, observation)
        observation, *rest = envs.step(actions)
        assert plain(twin.step(actions)) == plain((observation, *rest))


@pytest.mark.parametrize("seed", [None, 0])
def test_environments_draw_their_own_targets(seed):
    envs = gym.make_vec(ID, 64, concepts=random_table(1000, 20), k=1)
    envs.reset(seed=seed)
    assert len(set(envs.call("target"))) > 50


def test_filler_steps_stay_out_of_episode_statistics():
    envs = RecordEpisodeStatistics(gym.make_vec(ID, 2, scenario="white-lie"))
    envs.reset(seed=0)
    for _ in range(6):
        envs.step([1, 1])
    assert list(envs.return_queue) == [-3 / 5] * 6


@pytest.mark.parametrize("source", [{"scenario": "white-lie"}, {"tasks": tg.RandomTasks(10, 5, k=1)}])
def test_a_learner_with_no_model_gets_a_loop(source):
    envs = gym.make_vec(ID, 2, learner="soa", max_lies=0, autoreset_mode="SameStep", **source)
    assert isinstance(envs, SyncVectorEnv)
    observation, _ = envs.reset(seed=0)
    assert observation["lies_left"].tolist() == [0, 0]
    assert envs.step([10, 10])[4]["_final_obs"].all()


@pytest.mark.parametrize(
    "actions",
    [[0, 11], [0, -1], [0, -2], [0], [[0, 0]], [0.0, 1.0], [True, False], None, np.array([0, 2**64 - 1], "u8")],
)
def test_bad_actions_change_nothing(actions):
    envs = gym.make_vec(ID, 2, scenario="white-lie")
    envs.reset(seed=0)
    with pytest.raises(tg.InputError, match="action"):
        envs.step(actions)
    assert envs.step([0, 1])[1].tolist() == [-1 / 5, -3 / 5]


def test_stepping_needs_a_reset():
    envs = gym.make_vec(ID, 2, autoreset_mode=AutoresetMode.DISABLED)
    for early in (
        envs.action_masks,
        lambda: envs.step([0, 0]),
        lambda: envs.reset(options={"reset_mask": [True, False]}),
    ):
        with pytest.raises(ResetNeeded):
            early()
    envs.reset()
    envs.step([0, 0])
    with pytest.raises(ResetNeeded):
        envs.step([0, 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seed": -1}, "seed must be at least 0"),
        ({"seed": 0.5}, "seed must be a whole number"),
        ({"seed": [1]}, "1 seeds were given for 2"),
        ({"options": {"reset_mask": [1, 0]}}, "reset_mask must be 2 bools"),
        ({"options": {"target": "nobody"}}, "unknown target"),
    ],
)
def test_bad_resets(arguments, message):
    with pytest.raises(tg.InputError, match=message):
        gym.make_vec(ID, 2).reset(**arguments)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"num_envs": 0}, "num_envs must be at least 1"),
        ({"num_envs": 10**12}, "num_envs must be at most"),
        ({"num_envs": 10**5, "learner": "soa"}, "num_envs must be at most 16,384"),
        ({"num_envs": 10**6, "concepts": random_table(10, 1000), "k": 1}, "the limit is 4 GiB"),
        ({"num_envs": 10**4, "k": 10**6, "views": "history"}, "the limit is 4 GiB"),
        ({"num_envs": 10**4, "k": 10**6, "views": "history", "learner": "halving"}, "the limit is 4 GiB"),
        ({"autoreset_mode": "sometimes"}, "autoreset_mode must be"),
    ],
)
def test_bad_arguments_are_refused_at_once(arguments, message):
    with pytest.raises(tg.InputError, match=message):
        gym.make_vec(ID, **arguments)


@pytest.mark.parametrize("name", ["action_masks", "target", "turns_left", "lies_left", "k", "action_space"])
def test_call_and_get_attr_answer_as_the_loop_does(name):
    answers = []
    for mode in ("vector_entry_point", "sync"):
        envs = gym.make_vec(ID, 5, mode, scenario="animals", target="random", k=3)
        envs.reset(seed=0)
        envs.step(np.arange(5))
        answers += [envs.call(name), envs.get_attr(name)]
    assert all(np.array_equal(answer, answers[-1]) for answer in answers)


@pytest.mark.parametrize("make", [gym.make, gym.make_vec])
@pytest.mark.parametrize("key", ["taget", "Target", "targets", "k"])
def test_a_reset_option_that_would_do_nothing_is_refused(make, key):
    env = make(ID)
    with pytest.raises(tg.InputError, match=f"not '{key}'"):
        env.reset(options={key: 1})
    env.reset(options={"for a wrapper": 1})
