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


@settings(max_examples=30)
@given(reference.small_classes(most_instances=4), st.integers(0, 3), st.integers(0, 99))
def test_values_for_any_labels_and_allowed_examples(concepts, k, seed):
    rng, n = np.random.default_rng(seed), concepts.n_instances
    limits = {"k": k, "max_lies": seed % 3, "allowed": rng.random((n, 2)) < 0.8}
    check_along_an_episode(seed, concepts=concepts, target=rng.random(n) < 0.5, **limits)


@pytest.mark.parametrize(("rows", "instances", "k"), [(150, 12, 4), (70, 40, 3)])
def test_the_walk_over_all_lessons_agrees_with_the_solver(rows, instances, k, monkeypatch):
    weights = np.random.default_rng(0).integers(0, 50, instances)
    env = TeachEnv(tg.ConceptClass(random_table(rows, instances).matrix, weights), k=k, max_lies=2)
    env.reset(seed=0)
    walked = tg.ExactValues(env).action_values
    monkeypatch.setattr("teachgym.rl.optima._WORK_A_SEARCH", 0)
    assert tg.ExactValues(env).action_values.tolist() == walked.tolist()


@pytest.mark.parametrize("learner", ["halving", "perceptron", "random-consistent", "bayes(noise=0.1)"])
def test_trying_all_lessons_on_a_model_agrees_with_its_search(learner, monkeypatch):
    arguments = {"tasks": tg.RandomTasks(8, 4, k=3), "max_lies": 1, "learner": learner}
    envs = gym.make_vec("teachgym/Teach-v0", 3, **arguments)
    rng, masks = np.random.default_rng(0), envs.reset(seed=0)[0]["action_mask"]
    for _ in range(3):
        walked, searched = tg.ExactValues(envs), tg.ExactValues(envs)
        for name in ("action_values", "honest_value"):
            expected = getattr(walked, name)
            with monkeypatch.context() as patch:
                patch.setattr("teachgym.rl.optima._MODEL_WORK_A_SEARCH", 0)
                assert getattr(searched, name) == pytest.approx(expected, abs=1e-9)
        masks = envs.step((masks * rng.random(masks.shape)).argmax(axis=1))[0]["action_mask"]


BATCHED = {
    "one class": {"concepts": random_table(12, 5), "k": 3, "max_lies": 1},
    "generated": {"tasks": tg.MixedTasks([tg.RandomTasks(6, 4, k=1), tg.RandomTasks(10, 5, k=3)])},
    "halving": {"concepts": random_table(12, 5), "k": 2, "learner": "halving"},
    "drawing": {"tasks": tg.RandomTasks(8, 4, k=2), "learner": "random-consistent"},
    "no model": {"concepts": random_table(8, 4), "k": 2, "learner": "soa"},
    "mixture": {"concepts": random_table(8, 4), "k": 3, "learner": tg.Mixture(["bayes", "winnow"]), "views": "guesses"},
}


@pytest.mark.parametrize("arguments", BATCHED.values(), ids=BATCHED)
def test_batched_values_equal_the_single_ones(arguments):
    envs, singles = (gym.make_vec("teachgym/Teach-v0", 4, mode, **arguments) for mode in (None, "sync"))
    rng, masks = np.random.default_rng(0), envs.reset(seed=0)[0]["action_mask"]
    singles.reset(seed=0)
    for _ in range(6):
        batched, each = tg.ExactValues(envs), [tg.ExactValues(env) for env in singles.envs]
        actions = (masks * rng.random(masks.shape)).argmax(axis=1)
        masks = envs.step(actions)[0]["action_mask"]
        singles.step(actions)
        for name in ("value", "honest_value", "informed_value", "action_values", "optimal_mask"):
            assert getattr(batched, name) == pytest.approx(np.array([getattr(one, name) for one in each]), abs=1e-12)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
@pytest.mark.parametrize("arguments", BATCHED.values(), ids=BATCHED)
def test_batched_regret_equals_the_single_one(arguments, mode):
    envs = tg.RecordRegret(gym.make_vec("teachgym/Teach-v0", 4, autoreset_mode=mode, **arguments))
    singles = gym.make_vec("teachgym/Teach-v0", 4, "sync", {"autoreset_mode": mode}, [tg.RecordRegret], **arguments)
    rng, regrets = np.random.default_rng(0), []
    envs.reset(seed=0)
    singles.reset(seed=0)
    for _ in range(12):
        actions = rng.integers(envs.single_action_space.n, size=4)
        info, expected = (each.step(actions)[4] for each in (envs, singles))
        info, expected = info.get("final_info", info), expected.get("final_info", expected)
        assert info.keys() == expected.keys()
        for key, values in info.items():
            assert values == pytest.approx(expected[key], abs=1e-12), key
        regrets += list(info.get("regret", ()))
    assert max(regrets) > 0


def test_a_planted_optimum_is_reached_and_needs_no_search(monkeypatch):
    small = tg.PlantedTasks(40, 70, k=4)
    for table, target in zip(*small.deal(np.arange(8, dtype=np.uint64)), strict=True):
        assert tg.ConceptClass(table).n_concepts == 40
        assert tg.solve(tg.ConceptClass(table), target, 4, max_lies=0).error == 0
    monkeypatch.delattr("teachgym.rl.optima.solve_against")
    envs = tg.RecordRegret(gym.make_vec("teachgym/Teach-v0", 2, tasks=tg.PlantedTasks(256, 256, k=16)))
    envs.reset(seed=0)
    info = envs.step([512, 512])[4]
    assert info["regret"].tolist() == info["error"].tolist()
    assert info["error"].min() > 0.1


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

    monkeypatch.setattr("teachgym.rl.optima._WORK_A_SEARCH", 0)
    first = values_after(truths)
    monkeypatch.delattr("teachgym.rl.optima.solve_against")
    assert values_after(truths[::-1]) == first


@pytest.mark.parametrize("learner", ["worst-case", "perceptron"])
def test_remembered_values_equal_fresh_ones(learner):
    env, rng = TeachEnv(random_table(6, 3), k=3, max_lies=1, learner=learner), np.random.default_rng(0)
    for seed in range(40):
        mask, over = env.reset(seed=seed)[0]["action_mask"], False
        while not over:
            remembered, fresh = tg.ExactValues(env), tg.ExactValues(copy.deepcopy(env))
            assert remembered.action_values.tolist() == fresh.action_values.tolist()
            assert remembered.honest_value == fresh.honest_value
            observation, _, over, _, _ = env.step(rng.choice(np.flatnonzero(mask)))
            mask = observation["action_mask"]


def test_what_cannot_be_exact_is_refused():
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


def test_regret_against_a_drawing_learner_is_that_of_the_expected_error():
    """The lie leaves BCDE alone, and "A: yes" leaves the target and four rows that are wrong on three."""
    env = tg.RecordRegret(TeachEnv("white-lie", learner="random-consistent"))
    infos = [(env.reset(seed=seed), env.step(1))[1][4] for seed in range(30)]
    assert {info["error"] for info in infos} == {0, 3 / 5}
    assert [info["regret"] for info in infos] == pytest.approx([4 / 5 * 3 / 5 - 1 / 5] * 30)
    best = tg.evaluate("optimal", TeachEnv(random_table(30, 8), k=2, learner="random-consistent"), episodes=20)
    assert best.regret_range == (0, 0)


def test_regret_where_the_actions_are_replies():
    envs = tg.RecordRegret(gym.make_vec("teachgym/Teach-v0", 2, "sync", wrappers=[tg.TextTeach], scenario="white-lie"))
    envs.reset()
    assert envs.step(("Move: A: 0", "Move: A: 1"))[4]["regret"] == pytest.approx([0, 2 / 5])
