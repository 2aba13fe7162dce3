"""Query-v0 and Predict-v0."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym.envs.predict import PredictEnv
from teachgym.envs.query import QueryEnv
from teachgym.families import powerset, thresholds


class Contrarian(tg.Adversary):
    """Asks about each instance in turn, and contradicts every prediction."""

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.round = 0

    def pose(self):
        self.round += 1
        return (self.round - 1) % self.concepts.n_instances

    def answer(self, instance, prediction):
        return not prediction


@settings(max_examples=60)
@given(reference.small_classes(), st.integers(0, 5), st.integers(0, 99))
def test_query_pays_minus_the_worst_error_at_the_end(concepts, k, seed):
    rng = np.random.default_rng(seed)
    target = int(rng.integers(concepts.n_rows))
    env, examples, over = QueryEnv(concepts=concepts, k=k, target=target), [], False
    observation, _ = env.reset(seed=seed)
    while not over:
        action = rng.choice(np.flatnonzero(observation["action_mask"]))
        observation, reward, over, _, info = env.step(action)
        if action < concepts.n_instances:
            examples.append((action, concepts.matrix[target, action]))
        assert over == (action == concepts.n_instances or len(examples) == k)
        assert set(np.flatnonzero(observation["shown"])) == {2 * x + y for x, y in examples}
        error = float(reference.worst_error(concepts, target, examples))
        assert (reward, info) == ((-error, {"error": error, "target": target}) if over else (0, {}))


@settings(max_examples=60)
@given(reference.small_classes(), st.integers(1, 8), st.integers(0, 99))
def test_predict_charges_each_mistake(concepts, k, seed):
    rng = np.random.default_rng(seed)
    target = int(rng.integers(concepts.n_rows))
    env, mistakes = PredictEnv(concepts=concepts, k=k, target=target), 0
    observation, _ = env.reset(seed=seed)
    for round_ in range(1, k + 1):
        instance, prediction = observation["instance"], rng.integers(2)
        label = concepts.matrix[target, instance]
        observation, reward, over, _, info = env.step(prediction)
        mistakes += prediction != label
        assert concepts.weights[instance] > 0
        assert (reward, over) == (-int(prediction != label), round_ == k)
        assert observation["shown"][2 * instance + label]
    assert info == {"error": mistakes / k, "target": target}


def test_the_adversary_names_its_target_at_the_end():
    env = PredictEnv(concepts=powerset(3), k=3, teacher=Contrarian)
    env.reset(seed=0)
    steps = [env.step(prediction) for prediction in (0, 1, 0)]
    assert [step[1] for step in steps] == [-1, -1, -1]
    assert steps[-1][4] == {"error": 1.0, "target": 0b101}


def test_an_adversary_must_keep_a_concept():
    env = PredictEnv(concepts=[[0], [1]], k=2, teacher=Contrarian)
    env.reset()
    env.step(0)
    with pytest.raises(tg.InputError, match="no concept consistent"):
        env.step(1)


@pytest.mark.parametrize("game", [QueryEnv, PredictEnv])
def test_the_same_transcript_looks_the_same_whatever_the_target(game):
    # The two thresholds differ only on instances that are never drawn, and never asked about.
    concepts = tg.ConceptClass(thresholds(6).matrix, [1, 1, 0, 0, 1, 1])

    def seen(target):
        env = game(concepts=concepts, k=5, target=target, render_mode="ansi")
        outputs = [(env.reset(seed=3), env.render())]
        return outputs + [(env.step(a), env.action_masks(), env.render(), repr(env.episode)) for a in (0, 1, 1, 0)]

    assert data_equivalence(seen(2), seen(4), exact=True)
    assert not data_equivalence(seen(2), seen(0), exact=True)


@pytest.mark.parametrize("game", ["teachgym/Query-v0", "teachgym/Predict-v0"])
def test_vector_environments_take_an_autoreset_mode_and_have_a_limit(game):
    given = {"scenario": "white-lie", "k": 2, "target": "random"}
    ours = gym.make_vec(game, 8, autoreset_mode="SameStep", **given)
    plain = gym.make_vec(game, 8, "sync", {"autoreset_mode": "SameStep"}, **given)
    played = [[envs.reset(seed=0), *(envs.step([1] * 8) for _ in range(5))] for envs in (ours, plain)]
    np.testing.assert_equal(*([step[:-1] for step in steps] for steps in played))
    assert "final_obs" in played[0][2][-1]
    with pytest.raises(tg.InputError, match="at most 16,384"):
        gym.make_vec(game, 10**6, **given)
