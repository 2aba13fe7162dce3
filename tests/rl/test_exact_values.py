import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.wrappers import FlattenObservation
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym.envs.teach import TeachEnv
from teachgym.families import disjunctions, random_table


def returns_by_enumeration(env, prefix):
    """The best return after each action, by playing out every sequence of actions."""
    values = []
    for action in range(env.action_space.n):
        env.reset(seed=0)
        steps = [env.step(move) for move in (*prefix, action)]
        over = steps[-1][2]
        values.append(-steps[-1][4]["error"] if over else max(returns_by_enumeration(env, (*prefix, action))))
    return values


def check_along_an_episode(seed, **arguments):
    env, scratch = TeachEnv(**arguments), TeachEnv(**arguments)
    rng, prefix, over = np.random.default_rng(seed), [], False
    env.reset(seed=0)
    while not over:
        values, expected, legal = tg.ExactValues(env), returns_by_enumeration(scratch, prefix), env.action_masks()
        prefix.append(rng.choice(np.flatnonzero(legal)))
        *_, over, _, info = env.step(prefix[-1])
        assert values.action_values.tolist() == expected
        assert values.value == max(expected)
        assert values.optimal_actions == tuple(a for a in np.flatnonzero(legal) if expected[a] == max(expected))
    assert tg.ExactValues(env).value == -info["error"]


@settings(max_examples=60)
@given(reference.small_classes(most_instances=4), st.integers(0, 3), st.none() | st.integers(0, 2), st.integers(0, 99))
def test_values_agree_with_enumeration(concepts, k, max_lies, seed):
    check_along_an_episode(seed, concepts=concepts, k=k, max_lies=max_lies)


@pytest.mark.parametrize("max_lies", [None, 0, 1])
@pytest.mark.parametrize("learner", ["halving", "winnow", "winnow(alpha=3)"])
def test_values_against_a_seated_learner_agree_with_enumeration(learner, max_lies):
    concepts = disjunctions(2, 2) if "winnow" in learner else random_table(9, 4)
    for target in (1, 3):
        check_along_an_episode(target, concepts=concepts, k=3, target=target, learner=learner, max_lies=max_lies)


def test_the_white_lie_is_the_only_optimal_action():
    env = FlattenObservation(gym.make("teachgym/Teach-v0", scenario="white-lie"))
    env.reset()
    values = tg.ExactValues(env)
    assert (values.value, values.honest_value, values.optimal_actions) == (-1 / 5, -3 / 5, (0,))


def test_a_state_is_solved_once_whatever_the_order_of_its_examples(monkeypatch):
    env = TeachEnv(concepts=random_table(20, 8), k=3, target=0)
    truths = 2 * np.arange(2) + env.concepts.matrix[0, :2]

    def values_after(actions):
        env.reset()
        for action in actions:
            env.step(action)
        return tg.ExactValues(env).action_values.tolist()

    first = values_after(truths)
    monkeypatch.delattr("teachgym.rl.values.solve_against")
    assert values_after(truths[::-1]) == first


def test_what_cannot_be_exact_is_refused():
    env = TeachEnv("random-table", learner="random-consistent")
    env.reset(seed=0)
    with pytest.raises(tg.InputError, match="random"):
        _ = tg.ExactValues(env).value
    env = TeachEnv(concepts=random_table(20_000, 200), k=8)
    env.reset(seed=0)
    with pytest.raises(tg.TimeLimitError):
        _ = tg.ExactValues(env, time_limit=0.01).value
    with pytest.raises(tg.InputError, match="Teach-v0"):
        tg.ExactValues(gym.make("teachgym/Query-v0"))


@pytest.mark.parametrize(
    ("scenario", "action", "expected"),
    [
        ("white-lie", 0, (1 / 5, 0, False, False)),
        ("white-lie", 1, (1 / 5, 2 / 5, False, True)),
        ("millionaire-2", 1, (1 / 2, 0, False, False)),
        ("millionaire-2", 0, (1 / 2, 1 / 2, True, False)),
    ],
)
def test_the_regret_wrapper(scenario, action, expected):
    env = tg.RecordRegret(gym.make("teachgym/Teach-v0", scenario=scenario))
    assert "regret" not in env.reset()[1]
    for same in (copy.deepcopy(env), env):
        info = same.step(action)[4]
        assert [info[key] for key in ("optimal_error", "regret", "needless_lie", "missed_lie")] == pytest.approx(
            expected
        )


def test_regret_keeps_to_the_lie_limit():
    env = tg.RecordRegret(TeachEnv("white-lie", max_lies=0))
    assert [(env.reset(), env.step(action))[1][4]["regret"] for action in (1, 0)] == [0, 2 / 5]
