"""Winnow and the perceptron, on streams and on classes."""

import math
import pickle

import numpy as np
import pytest
from scipy import sparse

import teachgym as tg
from teachgym import families
from teachgym.agents.perceptron import SparsePerceptron
from teachgym.agents.winnow import SparseWinnow
from teachgym.agents.winnow1 import SparseWinnow1

MODELS = {"winnow": SparseWinnow, "winnow1": SparseWinnow1, "perceptron": SparsePerceptron}


def textbook(name, vectors, labels):
    """Which examples were mistakes, and the final weights."""
    n = vectors.shape[1]
    w, b, mistaken = np.zeros(n) if name == "perceptron" else np.ones(n), 0, []
    for x, y in zip(vectors, labels, strict=True):
        mistaken.append({"winnow": w @ x >= n, "winnow1": w @ x > n / 2, "perceptron": w @ x + b > 0}[name] != y)
        if mistaken[-1] and name == "perceptron":
            w, b = (w + x, b + 1) if y else (w - x, b - 1)
        elif mistaken[-1]:
            w = w * np.where(x, 2 if y else 0.5 if name == "winnow" else 0, 1)
    return mistaken, w.tolist()


FORMS = {
    "list": lambda x: np.flatnonzero(x)[::-1].tolist(),
    "set": lambda x: set(np.flatnonzero(x).tolist()),
    "array": lambda x: np.flatnonzero(x).astype(np.uint16),
    "generator": lambda x: iter(np.flatnonzero(x)),
    "mapping": lambda x: dict(enumerate(x.tolist())),
}


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("seed", range(3))
def test_every_way_of_feeding_it_follows_the_textbook(name, seed):
    rng = np.random.default_rng(seed)
    vectors = (rng.random((150, 8)) < 0.3) * 1
    labels = vectors[:, :2].any(axis=1) ^ (rng.random(150) < 0.05)
    expected = textbook(name, vectors, labels)
    for form in FORMS.values():
        model = MODELS[name](8)
        mistaken = [model.learn(form(x), y) for x, y in zip(vectors, labels, strict=True)]
        assert (mistaken, model.weights.tolist()) == expected
        assert [model.predict(form(x)) for x in vectors] == model.predict_many(vectors).tolist()
    for table in (vectors, vectors.tolist(), sparse.csr_array(vectors), sparse.coo_matrix(vectors)):
        model = MODELS[name](8)
        assert (model.learn_many(table, labels).tolist(), model.weights.tolist()) == expected
        assert model.mistakes == sum(expected[0])
    agent = tg.make_agent(name, tg.ConceptClass([labels], features=vectors))
    for example in enumerate(labels):
        agent.learn(*example)
    assert agent.weights.tolist() == expected[1]


def test_the_perceptron_takes_real_values():
    rng = np.random.default_rng(0)
    vectors = rng.integers(-8, 9, (100, 5)) / 4
    labels, model = vectors @ [1, -2, 0, 1, 3] > 1, SparsePerceptron(5)
    mistaken = [model.learn(FORMS["mapping"](x), y) for x, y in zip(vectors, labels, strict=True)]
    assert (mistaken, model.weights.tolist()) == textbook("perceptron", vectors, labels)


def test_without_a_bias_the_threshold_stays_at_zero():
    model = SparsePerceptron(2, bias=False)
    assert model.learn([0], True)
    assert (model.threshold, model.predict([]), model.predict([0])) == (0, False, True)


@pytest.mark.parametrize(
    ("model", "bound"),
    [(SparseWinnow, 2 + 9 * (1 + math.log2(100_000))), (SparseWinnow1, 6 * math.log2(100_000) + 2)],
)
def test_a_stream_of_100_000_features_stays_within_the_bound(model, bound):
    rng, learner = np.random.default_rng(0), model(100_000)
    for _ in range(1000):
        relevant = np.flatnonzero(rng.random(3) < 0.2)
        learner.learn(np.union1d(relevant, rng.integers(3, 100_000, 200)), len(relevant) > 0)
    assert 0 < learner.mistakes <= bound
    assert [pickle.loads(pickle.dumps(learner)).predict([feature]) for feature in range(4)] == [True] * 3 + [False]


@pytest.mark.parametrize(
    ("vector", "cause"),
    [
        ([1, 4], "feature 4 is not from 0 to 3"),
        ([1, -1], "feature -1 is not"),
        ([1, 0, 0, 1], "feature 0 is given twice"),
        ([1.5], "indices"),
        ("12", "indices"),
        (3, "indices"),
        ([2**70], "indices"),
        ([False, True], "indices"),
        (np.array([True, False, False, True]), "array of bool"),
        ({"word": 1}, "indices"),
        ({1: 0.5}, "0 or 1, not 0.5"),
        ({1: None}, "0 or 1, not nan"),
    ],
)
def test_a_bad_vector_is_refused_and_changes_nothing(vector, cause):
    model = SparseWinnow(4)
    with pytest.raises(tg.InputError, match=cause):
        model.learn(vector, True)
    assert model.learn([1], True)
    assert model.weights.tolist() == [1, 2, 1, 1]


@pytest.mark.parametrize(
    ("vectors", "labels", "cause"),
    [
        ([[1, 0, 1]], [1], "vectors of 2 features"),
        ([[1, 0], [1]], [1, 1], "array of numbers"),
        ([[1, 0], [0, 1]], [1], "each of the 2 vectors"),
        ([[1, 0], [0, 1]], [1, -1], "True or False"),
        ([[1, 0], [0, math.nan]], [1, 1], "finite"),
    ],
)
def test_a_bad_batch_is_refused_before_any_of_it_is_learnt(vectors, labels, cause):
    model = SparsePerceptron(2)
    with pytest.raises(tg.InputError, match=cause):
        model.learn_many(vectors, labels)
    assert model.mistakes == 0


def test_a_class_without_features_gets_one_for_each_instance():
    learner = tg.make_agent("winnow", tg.ConceptClass(np.eye(4)))
    learner.learn(2, True)
    assert (learner.weights.tolist(), learner.threshold) == ([1, 1, 2, 1], 4)


@pytest.mark.parametrize("name", ["winnow", "winnow1"])
def test_winnow_refuses_real_features_and_names_the_way_out(name):
    with pytest.raises(tg.InputError, match=r"0 or 1, not 2.*one_hot=True"):
        tg.make_agent(name, families.thresholds(8))
    assert len(tg.make_agent(name, families.thresholds(8), one_hot=True).weights) == 8


@pytest.mark.parametrize("seed", range(5))
def test_both_winnows_keep_their_bounds_when_shown_nothing_but_their_mistakes(seed):
    rng, n, r = np.random.default_rng(seed), 128, 1 + seed
    vectors = rng.random((1000, n)) < rng.choice([0.01, 0.1, 0.5], (1000, 1))
    labels = vectors[:, rng.choice(n, r, replace=False)].any(axis=1)
    concepts = tg.ConceptClass([labels], features=vectors)
    for name, bound in (("winnow1", 2 * r * math.log2(n) + 2), ("winnow", 2 + 3 * r * (1 + math.log2(n)))):
        learner, mistakes = tg.make_agent(name, concepts), 0
        while len(wrong := np.flatnonzero(learner.hypothesis() != labels)):
            instance = rng.choice(wrong)
            learner.learn(instance, labels[instance])
            assert (mistakes := mistakes + 1) <= bound
