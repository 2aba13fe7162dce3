import copy
import pickle

import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test, seed_test

import reference
import teachgym as tg


# PettingZoo remarks on Dict spaces, and on agents that differ.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("cooperative", [False, True])
@pytest.mark.parametrize("arguments", [{"scenario": "random-table"}, {"k": 0}, {"scenario": "two-bits", "max_lies": 0}])
def test_pettingzoos_checks(arguments, cooperative):
    api_test(tg.duel_env(cooperative=cooperative, **arguments), num_cycles=20)
    seed_test(lambda: tg.duel_env(cooperative=cooperative, **arguments), num_cycles=20)


def value(env):
    """The teacher's return when both sides play their best, by trying every legal move."""
    if env.terminations["teacher_0"]:
        assert env.rewards["teacher_0"] == -env.rewards["learner_0"]
        return env.rewards["teacher_0"]
    values = []
    for action in np.flatnonzero(env.observe(env.agent_selection)["action_mask"]):
        branch = copy.copy(env)
        vars(branch).update(_teach=copy.deepcopy(env._teach), _cumulative_rewards=dict(env._cumulative_rewards))
        branch.step(action)
        values.append(value(branch))
    return max(values) if env.agent_selection == "teacher_0" else min(values)


@settings(max_examples=15)
@given(reference.small_classes(8, 4), st.integers(0, 2), st.none() | st.integers(0, 1))
def test_the_value_of_the_zero_sum_game_is_the_solvers_error(concepts, k, max_lies):
    env = tg.duel_env(concepts=concepts, k=k, target=0, max_lies=max_lies).unwrapped
    env.reset()
    assert value(env) == -tg.solve(concepts, 0, k, max_lies).error


@pytest.mark.parametrize(
    ("cooperative", "actions", "rewards", "forfeits"),
    [
        (False, [1, 2], (-3 / 5, 3 / 5), (False, False)),
        (True, [1, 2], (-3 / 5, -3 / 5), (False, False)),
        (False, [1, 1], (0, 0), (False, True)),
        (True, [1, 1], (-1, -1), (False, True)),
        (False, [0], (-1, 1), (True, False)),
        (True, [0], (-1, -1), (True, False)),
    ],
)
def test_rewards_and_forfeits(cooperative, actions, rewards, forfeits):
    env = tg.duel_env("white-lie", max_lies=0, cooperative=cooperative, render_mode="ansi")
    env.reset()
    for action in actions:
        env.step(action)
    assert ("teacher forfeits" in env.render()) == forfeits[0]
    seen = {}
    for agent in env.agent_iter():
        _, reward, terminated, _, info = env.last()
        seen[agent] = reward, info["forfeit"], terminated
        env.step(None)
    assert (seen["teacher_0"], seen["learner_0"]) == tuple(zip(rewards, forfeits, (True, True), strict=True))
    with pytest.raises(ResetNeeded):
        env.unwrapped.step(0)


@pytest.mark.parametrize("cooperative", [False, True])
def test_only_the_zero_sum_learner_can_tell_targets_apart(cooperative):
    def seen(target):
        env = tg.duel_env("millionaire-general", k=3, max_lies=2, target=target, cooperative=cooperative)
        env.reset(seed=0)
        return [(env.step(a), env.observe("learner_0"), dict(env.infos), dict(env.rewards)) for a in (1, 3, 5)]

    # The transcript is true of the first target, and holds two lies for the second.
    assert data_equivalence(seen("ABCD"), seen("C"), exact=True) == cooperative


def test_a_built_in_teacher_plays_and_a_copy_continues():
    env = tg.duel_env("white-lie")
    env.reset()
    env.step(tg.make_agent("optimal", env.unwrapped.concepts).act(env.unwrapped.teach_observation()))
    for same in (pickle.loads(pickle.dumps(env)), copy.deepcopy(env), env):
        assert same.last()[0]["action_mask"].tolist() == [0, 1, 0, 0, 0, 0]
        with pytest.raises(tg.InputError, match="from 0 to 5"):
            same.step(6)
        same.step(1)
        assert same.rewards == {"teacher_0": -1 / 5, "learner_0": 1 / 5}
