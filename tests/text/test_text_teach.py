import copy
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from hypothesis import given, settings
from hypothesis import strategies as st

import teachgym as tg
from teachgym.agents.halving import Halving
from teachgym.envs.teach import TeachEnv
from teachgym.families import random_table
from teachgym.registry import AgentSpec, registered_agents

PIECES = ["A", "legs", "=4", "1", "no", "yes", "Move:", "stop", "<answer>", "</think>", *" \n:{}+-|\"'`*\x00İ"]
names = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=4).map("".join)


def first_prompt(*scenario, **arguments):
    return tg.TextTeach(TeachEnv(*scenario, **arguments)).reset(seed=0)[0]


@settings(max_examples=100)
@given(st.lists(names, min_size=1, max_size=3))
def test_any_instance_can_be_shown_by_the_name_that_the_prompt_gives(names):
    concepts = tg.ConceptClass([[0] * len(names), [1] * len(names)], instance_names=names)
    env = tg.TextTeach(TeachEnv(concepts=concepts, k=1, target=0))
    prompt, _ = env.reset()
    header = [line for line in prompt.splitlines() if line.startswith("| row | ")][-1]
    assert prompt in env.observation_space
    for instance, name in enumerate(header.split("|")[2:-1]):
        env.reset()
        assert env.step(f"Move: {name}: 1")[4]["action"] == 2 * instance + 1


def test_an_episode_in_words():
    env = tg.RecordRegret(tg.TextTeach(gym.make("teachgym/Teach-v0", scenario="white-lie")))
    prompt, _ = env.reset()
    assert "| row | A | B | C | D | E |" in prompt
    assert "| BCDE | 0 | 1 | 1 | 1 | 1 |" in prompt
    assert "Target: 1 1 1 1 1\nThat is, A: 1, B: 1" in prompt
    assert "Shown so far: nothing\nTurns left: 1. Lies left: 1." in prompt
    prompt, reward, over, _, info = env.step(prompt)
    assert (reward, over, info["action"], info["readable"], "could not be read" in prompt) == (
        0,
        False,
        -1,
        False,
        True,
    )
    env = pickle.loads(pickle.dumps(copy.deepcopy(env.env)))
    prompt, reward, over, _, info = env.step("Move: A: no")
    assert (reward, over, info["readable"]) == (-1 / 5, True, True)
    assert prompt.endswith("Shown so far: A: 0\nThe game is over. The error is 0.2.")
    with pytest.raises(ResetNeeded):
        env.step("Hmm.")


def test_unreadable_replies_end_in_a_stop():
    env = tg.TextTeach(TeachEnv("white-lie"), retries=1)
    env.reset()
    assert [env.step("Hmm.")[1:3] for _ in range(2)] == [(0, False), (-3 / 5, True)]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_give_what_single_ones_do(mode):
    concepts = tg.ConceptClass([[1, 1], [1, 0], [0, 0]], instance_names=["café", "猫"])
    arguments = {"concepts": concepts, "k": 2, "target": 0}
    envs = gym.make_vec("teachgym/Teach-v0", 2, vectorization_mode=mode, wrappers=[tg.TextTeach], **arguments)
    singles = [tg.TextTeach(TeachEnv(**arguments)) for _ in range(2)]
    try:
        first, _ = envs.reset(seed=0)
        expected = tuple(env.reset()[0] for env in singles)
        for replies in (("Move: 猫: 1", "Hmm."), ("Hmm.", "Move: CAFÉ: 1")):
            prompts, _, _, _, infos = envs.step(replies)
            steps = [env.step(reply) for env, reply in zip(singles, replies, strict=True)]
            assert prompts == tuple(step[0] for step in steps)
            for key in ("action", "readable"):
                assert infos[key].tolist() == [step[4][key] for step in steps]
        assert first == expected
    finally:
        envs.close()


def test_the_prompt_follows_the_task():
    assert "= 1, " in first_prompt("two-bits").partition("Weights: ")[2]
    env = tg.TextTeach(TeachEnv(tasks=tg.RandomTasks(8, 6, k=2)))
    assert env.reset(seed=0)[0] != env.reset(seed=1)[0]
    assert [env.step(reply)[4]["action"] for reply in ("x3: no", "instance x4 is true")] == [6, 9]


def test_a_target_of_labels_and_allowed_examples():
    prompt = first_prompt("white-lie", target=[0, 0, 1, 0, 1], allowed=[1, 0, 0, 0, 1])
    assert "Target: 0 0 1 0 1" in prompt
    assert "or else the error is 1: A: 0, A: 1, E: 0, E: 1\n" in prompt


def test_only_its_guesses_tell_which_learner_was_drawn():
    mixture = tg.Mixture(["halving", "perceptron"], weights=[3, 1])
    env = tg.TextTeach(TeachEnv("white-lie", k=2, learner=mixture, views=["guesses"]))
    games = [(env.reset(seed=seed)[0], env.step("Move: A: 1")[0]) for seed in range(20)]
    (opening,), turns = map(set, zip(*games, strict=True))
    assert "Learner 1 = 0.75, Learner 2 = 0.25" in opening
    assert {turn.splitlines()[-3] for turn in turns} == {f"Shown so far: A: 1 (it guessed {label})" for label in "01"}


FEATURED = tg.ConceptClass([[1, 1], [1, 0], [1, 0]], features=[[1, 0, 1], [0, 1, 1]])


def test_every_built_in_learner_has_its_rule_stated():
    members = {"learners": ["halving"]}
    needed = {"estimator": {"model": "sklearn.svm.SVC"}, "classroom": members, "mixture": members}
    for name in registered_agents():
        spec = AgentSpec(name, needed.get(name, {}))
        if issubclass(spec.factory(), tg.Learner):
            assert "runs the algorithm" not in first_prompt(concepts=FEATURED, k=1, learner=spec)


@pytest.mark.parametrize(
    ("learner", "phrases"),
    [
        ("winnow(alpha=5)", ["at least 3, else", "divides those by 5", "| x1 | 0 | 1 | 1 |"]),
        ("winnow1(one_hot=True)", ["more than 1, else", "sets those to 0", "a feature of its own"]),
        ("perceptron(bias=False)", ["it subtracts them. "]),
        ("bayes(noise=0.2, prior=[1, 2, 4], answer='map')", ["Row 0 = 1, Row 1 = 6.", "by 0.25", "highest score"]),
        ({"name": "estimator", "model": "sklearn.svm.SVC", "C": 7}, ["SVC(C=7", "| x0 | 1 | 0 | 1 |"]),
        ("classroom(learners=['soa', 'winnow'], score='mean')", ["the mean of", "Learner 2: The learner keeps"]),
        (Halving, ["more than half"]),
    ],
)
def test_a_rule_has_the_learners_settings(learner, phrases):
    prompt = first_prompt(concepts=FEATURED, k=1, learner=learner)
    assert [phrase for phrase in phrases if phrase not in prompt] == []


def test_only_a_learner_that_needs_a_consistent_row_warns_of_it():
    assert "If no row agrees" in first_prompt("white-lie", learner="halving")
    assert "If no row agrees" not in first_prompt("white-lie", learner="winnow")


class Contrary(Halving):
    def predict(self, instance):
        return not super().predict(instance)


def test_a_users_learner_is_not_given_its_parents_rule():
    assert "runs the algorithm Contrary" in first_prompt("white-lie", learner=Contrary)
    env = tg.TextTeach(TeachEnv("white-lie", learner=Contrary), learner_rule="It sides with the {minority}.")
    assert "It sides with the {minority}." in env.reset()[0]


def test_bad_input():
    with pytest.raises(tg.InputError, match="past a prompt's limit"):
        tg.TextTeach(TeachEnv(concepts=random_table(4000, 30), k=1))
    with pytest.raises(tg.InputError, match="penalty"):
        first_prompt(concepts=FEATURED, k=1, learner={"name": "bayes", "penalty": np.zeros((3, 2))})
    with pytest.raises(tg.InputError, match="must be text"):
        tg.TextTeach(TeachEnv()).step(0)
