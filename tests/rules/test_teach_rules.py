"""Teach-v0 against the rules as they are written down."""

from fractions import Fraction

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym.agent import example_of
from teachgym.concepts.version_space import costs_from
from teachgym.envs.features import FEATURES
from teachgym.envs.teach import TeachEnv
from teachgym.families import intervals, random_table
from teachgym.rules.board import shortcuts_of

VIEWS = ("features", "history", "table", "version_space")


class LastLabel(tg.Learner):
    """Answers each instance with the latest label that it saw, and otherwise no."""

    needs_version_space = False

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.labels = {}

    def predict(self, instance):
        return self.labels.get(instance, False)

    def learn(self, instance, label):
        self.labels[instance] = label


class FirstConsistent(tg.Learner):
    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.left = tg.VersionSpace(concepts)

    def hypothesis(self):
        return self.concepts.matrix[self.left.rows()[0]]

    def learn(self, instance, label):
        self.left = self.left.after(instance, label)


class PlainTeach:
    def __init__(self, concepts, target, k, max_lies, learner, allowed=None):
        self.truth = np.array(target) if isinstance(target, tuple) else concepts.matrix[target]
        self.allowed = allowed or [True] * 2 * concepts.n_instances
        self.concepts, self.target, self.k, self.learner = concepts, target, k, learner
        self.max_lies = k if max_lies is None else max_lies
        self.costs = (concepts.matrix != self.truth) @ concepts.units
        self.examples, self.over, self.forfeit = [], False, False

    def rows(self, examples):
        fits = np.ones(self.concepts.n_rows, bool)
        for instance, label in examples:
            fits &= self.concepts.matrix[:, instance] == label
        return np.flatnonzero(fits)

    def lies(self, examples):
        return sum(self.truth[x] != y for x, y in examples)

    def forfeits(self, examples):
        emptied = self.learner is not LastLabel and not len(self.rows(examples))
        barred = not all(self.allowed[2 * x + y] for x, y in examples)
        return len(examples) > self.k or self.lies(examples) > self.max_lies or emptied or barred

    def step(self, action):
        if action < 2 * self.concepts.n_instances:
            self.examples.append(example_of(action))
            self.forfeit = bool(self.forfeits(self.examples))
        self.over = action == 2 * self.concepts.n_instances or self.forfeit or len(self.examples) == self.k

    def error(self):
        if self.forfeit:
            return Fraction(1)
        if self.learner is LastLabel:
            answer = [dict(self.examples).get(x, False) for x in range(self.concepts.n_instances)]
            cost = (answer != self.truth) @ self.concepts.units
        else:
            costs = self.costs[self.rows(self.examples)]
            cost = costs[0] if self.learner is FirstConsistent else costs.max()
        return Fraction(int(cost), self.concepts.total_units)

    def observation(self):
        examples = [example_of(action) for action in range(2 * self.concepts.n_instances)]
        turns_left = 0 if self.over else self.k - len(self.examples)
        return {
            "target": self.truth.tolist(),
            "shown": [example in self.examples for example in examples],
            "turns_left": turns_left,
            "lies_left": max(0, min(turns_left, self.max_lies - self.lies(self.examples))),
            "action_mask": [not (self.over or self.forfeits([*self.examples, e])) for e in examples] + [True],
        }

    def views(self, k):
        concepts, stop = self.concepts, 2 * self.concepts.n_instances
        actions = [2 * x + y for x, y in self.examples]
        return {
            "table": concepts.matrix,
            "history": actions + [stop] * (max(k, 1) - len(actions)),
            "version_space": [row in self.members(self.examples) for row in range(concepts.n_rows)],
            "features": [[self.features(action)[name] for name in FEATURES] for action in range(stop + 1)],
        }

    def members(self, examples):
        return np.intersect1d(self.rows(examples), self.concepts.distinct)

    def features(self, action):
        added = [example_of(action)] if action < 2 * self.concepts.n_instances else []
        errors = self.costs[self.members(self.examples + added)] / self.concepts.total_units
        before = max(len(self.members(self.examples)), 1)
        return {
            "stop": not added,
            "lie": self.lies(added),
            "shown": any(example in self.examples for example in added),
            "weight": sum(self.concepts.weights[x] for x, _ in added),
            "kept": len(errors) / before,
            "kept_at_worst": (errors == errors.max(initial=0)).sum() / before,
            "worst_error": errors.max() if len(errors) else 1,
            "mean_error": errors.mean() if len(errors) else 1,
            "least_error": errors.min(initial=1),
        }


def compare(concepts, k, max_lies, learner, reward, seed, episodes, views=(), env=None):
    """Play mostly legal moves, and hold everything that the environment says against the plain rules."""
    env = env or TeachEnv(concepts=concepts, k=k, max_lies=max_lies, learner=learner, reward=reward, views=views)
    rng = np.random.default_rng(seed)
    env.reset(seed=seed)
    for _ in range(episodes):
        observation, info = env.reset()
        plain, paid = PlainTeach(env.concepts, env.target, env.scenario.k, max_lies, learner, env.scenario.allowed), 0
        while True:
            expected = plain.observation()
            assert {key: np.asarray(observation[key]).tolist() for key in expected} == expected
            for name, view in plain.views(k).items() if views else ():
                np.testing.assert_allclose(observation[name], view, atol=1e-6, err_msg=name)
            assert observation in env.observation_space
            assert env.action_masks().tolist() == expected["action_mask"]
            asked = learner == "worst-case" or plain.over or (reward == "dense" and plain.examples)
            error = {"error": float(plain.error())} if asked else {}
            assert info == error | {"lies": plain.lies(plain.examples), "forfeit": plain.forfeit}
            assert (env.episode.examples, env.episode.over) == (plain.examples, plain.over)
            if plain.over:
                break
            action = rng.choice(np.flatnonzero(observation["action_mask"] | (rng.random() < 0.1)))
            observation, reward_given, terminated, truncated, info = env.step(action)
            plain.step(action)
            due = -plain.error() if plain.over or reward == "dense" else 0
            assert (reward_given, terminated, truncated) == (float(due - paid), plain.over, False)
            paid = due


LEARNERS = ["worst-case", FirstConsistent, LastLabel]


@settings(max_examples=150)
@given(
    reference.small_classes(),
    st.integers(0, 8),
    st.none() | st.integers(0, 3),
    st.sampled_from(LEARNERS),
    st.sampled_from(["sparse", "dense"]),
    st.integers(0, 2**64 - 1),
)
def test_small_classes(concepts, k, max_lies, learner, reward, seed):
    compare(concepts, k, max_lies, learner, reward, seed, episodes=3)


@settings(max_examples=40)
@given(reference.small_classes(), st.integers(0, 4), st.sampled_from(LEARNERS), st.integers(0, 99))
def test_views(concepts, k, learner, seed):
    compare(concepts, k, None, learner, "sparse", seed, episodes=2, views=VIEWS)


@settings(max_examples=60)
@given(reference.small_classes(), st.integers(0, 4), st.sampled_from(LEARNERS), st.integers(0, 99))
def test_labels_that_need_be_no_row_and_allowed_examples(concepts, k, learner, seed):
    rng, n = np.random.default_rng(seed), concepts.n_instances
    labels, allowed = rng.random(n) < 0.5, ["positive", rng.random(n) < 0.7, rng.random((n, 2)) < 0.7][seed % 3]
    env = TeachEnv(concepts, k=k, target=labels, allowed=allowed, max_lies=1, learner=learner, views=VIEWS)
    compare(concepts, k, 1, learner, "sparse", seed, episodes=2, views=VIEWS, env=env)
    assert np.array_equal(concepts.truth(env.target), labels)
    assert env.concepts.n_rows == concepts.n_rows


@pytest.mark.parametrize("rows", [200, 2100])
def test_games_with_other_labels_or_a_row_as_their_targets_share_a_batch(rows):
    concepts, rng = random_table(rows, 40), np.random.default_rng(0)
    targets = [rng.random(40) < 0.5, 7, rng.random(40) < 0.5]
    envs = gym.make_vec("teachgym/Teach-v0", 3, concepts=concepts, k=9)
    envs.reset(seed=0)
    for index, target in enumerate(targets):
        envs.reset(options={"target": target, "reset_mask": np.arange(3) == index})
    assert envs.call("target") == (tuple(targets[0]), 7, tuple(targets[2]))
    for count in range(1, 7):
        errors = envs.step(np.full(3, 2 * count))[4]["error"]
        left = concepts.matrix[~concepts.matrix[:, 1 : count + 1].any(axis=1)]
        assert errors.tolist() == [(left != concepts.truth(target)).mean(axis=1).max() for target in targets]


@pytest.mark.parametrize("learner", LEARNERS)
def test_generated_tasks_of_mixed_sizes(learner):
    tasks = tg.MixedTasks(
        [tg.RandomTasks(5, 4, k=1), tg.RandomTasks(12, 6, k=4), tg.RandomTasks(66, 34, k=2)], [3, 3, 1]
    )
    env = TeachEnv(tasks=tasks, learner=learner, views=VIEWS)
    compare(None, 4, None, learner, "sparse", 1, episodes=8, views=VIEWS, env=env)


def test_views_across_words():
    compare(random_table(70, 35), 3, None, "worst-case", "sparse", 0, episodes=1, views=VIEWS)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("rows", "instances", "tables"),
    [
        (63, 31, True),
        (64, 32, True),
        (65, 33, True),
        (300, 64, True),
        (130, 70, True),
        (2100, 9, False),
        (2100, 67, False),
    ],
)
def test_classes_across_words_with_and_without_look_up_tables(rows, instances, tables, weighted):
    rng = np.random.default_rng(rows)
    matrix = rng.random((rows, instances)) < rng.choice([0.02, 0.5, 0.5, 0.9], instances)
    concepts = tg.ConceptClass(matrix, rng.integers(0, 9, instances) if weighted else None)
    assert bool(shortcuts_of(concepts).unions.size) == tables
    compare(concepts, 12, None, "worst-case", "dense", 0, episodes=3)
    compare(concepts, 6, 1, LastLabel if weighted else FirstConsistent, "sparse", 1, episodes=2)


def test_a_large_class_in_which_few_examples_stay_legal():
    compare(intervals(150), 5, None, FirstConsistent, "sparse", 0, episodes=1)
    compare(intervals(70), 6, None, "worst-case", "dense", 0, episodes=4)


def test_a_fixed_target_in_a_large_class():
    concepts = random_table(2100, 12)
    compare(concepts, 9, None, "worst-case", "sparse", 0, 8, env=TeachEnv(concepts=concepts, k=9, target=2099))


def test_targets_that_share_a_slot_in_a_large_class(monkeypatch):
    monkeypatch.setattr("teachgym.rules.board._MOST_SHORTLISTS", 2)
    concepts = random_table(2100, 12)
    envs = gym.make_vec("teachgym/Teach-v0", 8, concepts=concepts, k=3)
    envs.reset(seed=0)
    errors = envs.step(np.full(8, 5))[4]["error"]
    assert errors.tolist() == [float(reference.worst_error(concepts, t, [(2, True)])) for t in envs.call("target")]


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize(("rows", "instances"), [(12, 6), (70, 35)])
def test_generated_tasks(rows, instances, learner):
    views = VIEWS if rows < 64 else ()
    env = TeachEnv(tasks=tg.RandomTasks(rows, instances, k=4), max_lies=2, learner=learner, views=views)
    compare(None, 4, 2, learner, "sparse", 0, episodes=4, views=views, env=env)


def test_targets_are_drawn_uniformly_from_the_distinct_concepts():
    env = TeachEnv(concepts=[[0, 0]] * 7 + [[0, 1], [1, 0]], k=1)
    env.reset(seed=0)
    drawn = [(env.reset(), env.target)[1] for _ in range(3000)]
    rows, counts = np.unique(drawn, return_counts=True)
    assert rows.tolist() == [0, 7, 8]
    assert counts.min() > 900


def test_the_white_lie():
    env = TeachEnv("white-lie")
    assert [(env.reset(), env.step(action))[1][1] for action in (0, 1, 10)] == [-1 / 5, -3 / 5, -3 / 5]


@pytest.mark.parametrize("instances", [2, 17, 32, 33, 100])
def test_weighted_costs_are_the_sums_of_the_differing_units(instances):
    rng = np.random.default_rng(instances)
    concepts = tg.ConceptClass(rng.random((40, instances)) < 0.5, weights=rng.random(instances))
    assert costs_from(concepts, 3).tolist() == ((concepts.matrix != concepts.matrix[3]) @ concepts.units).tolist()
