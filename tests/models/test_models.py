"""Each model answers as its agent does, and the Bayesian one as its definition says."""

import itertools
import pickle

import numpy as np
import pytest

import teachgym as tg
from teachgym.agent import chances_of, expected_error
from teachgym.agents.classroom import Classroom
from teachgym.agents.halving import Halving
from teachgym.compiled.jit import kernel
from teachgym.concepts.version_space import VersionSpace
from teachgym.models import Context, Model, ModelLearner, calls, context_of, model_of
from teachgym.registry import registered_agents

MODELLED = [
    *("halving", "random-consistent", "candidate-elimination", "worst-case", "cal", "passive", "splitting"),
    *("binary-search", "winnow", "winnow1", "perceptron", "bayes", "bayes(noise=0.2, answer='vote', prior='size')"),
    Classroom(["random-consistent", "random-consistent", "winnow", "worst-case"], "mean"),
    Classroom(["bayes(noise=0.1)", Classroom(["perceptron", "winnow"], "mean")]),
]


@kernel
def _cost_after(model, state, actions, *fields):
    context = Context(*fields)
    calls.start(model, context, state)
    for action in actions:
        calls.learn(model, context, state, action)
    return calls.cost(model, context, state)


def error_by_model(model, concepts, truth, examples, seed=0):
    actions, state = np.array([2 * x + y for x, y in examples], np.int64), np.empty(model.size, np.uint64)
    return _cost_after(model.address, state, actions, *context_of(concepts, truth, seed)) / concepts.total_units


def drawn_case(rng):
    rows, n = rng.choice([3, 20, 150]), rng.choice([4, 9, 40])
    features = [None, rng.random((n, 5)) < 0.5, rng.random((n, 200)) < 0.02][rng.integers(3)]
    concepts = tg.ConceptClass(rng.random((rows, n)) < 0.5, rng.integers(1, 4, n), features=features)
    return concepts, rng.random(n) < 0.5, [(int(rng.integers(n)), bool(rng.integers(2))) for _ in range(6)]


@pytest.mark.parametrize("name", MODELLED, ids=str)
def test_a_model_scores_what_its_agent_does(name):
    for seed in range(12):
        concepts, truth, examples = drawn_case(np.random.default_rng(seed))
        learner, shown = tg.make_agent(name, concepts, seed), []
        model = pickle.loads(pickle.dumps(model_of(learner)))
        for example in examples:
            expected = expected_error(concepts, chances_of(learner, truth), truth)
            assert error_by_model(model, concepts, truth, shown, seed) == pytest.approx(expected, abs=1e-12)
            if len(VersionSpace(concepts, [*shown, example])) or not learner.needs_version_space:
                learner.learn(*example)
                shown.append(example)


@pytest.mark.parametrize("n", [5, 32, 100])
def test_the_perceptron_is_scored_on_real_features_as_it_predicts(n):
    rng = np.random.default_rng(n)
    concepts = tg.ConceptClass(
        rng.random((1, n)) < 0.5, rng.integers(1, 9, n), features=rng.integers(-3, 4, (n, 3)) / 10
    )
    learner, shown = tg.make_agent("perceptron(bias=False)", concepts), []
    for instance in rng.integers(n, size=30).tolist():
        shown.append((instance, concepts.label(0, instance)))
        learner.learn(*shown[-1])
        assert error_by_model(learner.model, concepts, 0, shown) == concepts.error(learner.hypothesis(), 0)


def test_only_learners_that_search_or_fit_have_no_model():
    factories = {name: tg.registry.AgentSpec(name).factory() for name in registered_agents()}
    without = {name for name, kind in factories.items() if hasattr(kind, "learn") and not hasattr(kind, "build_model")}
    assert without == {"soa", "estimator"}


def bayes_by_definition(matrix, examples, q, answer, prior):
    first = [next(i for i, other in enumerate(matrix) if (other == row).all()) for row in matrix]
    if not isinstance(prior, np.ndarray):
        prior = (np.arange(len(matrix)) == first) / (np.maximum(matrix.sum(1), 1) if prior == "size" else 1)
    for x, y in examples:
        prior = prior * np.where(matrix[:, x] == y, 1, np.broadcast_to(q, matrix.shape)[:, x])
    weights = np.bincount(first, prior, len(matrix))
    if not weights.any():
        return None
    yes = weights @ matrix / weights.sum()
    return {"sample": yes, "vote": yes > 0.5 + 1e-9, "map": matrix[(weights > weights.max() * (1 - 1e-9)).argmax()]}[
        answer
    ]


@pytest.mark.parametrize("answer", ["sample", "map", "vote"])
def test_bayes_follows_its_definition(answer):
    rng = np.random.default_rng(0)
    for noise, prior, _ in itertools.product([0, 0.2, 0.5, None], [None, "size", "listed"], range(4)):
        concepts, truth, examples = drawn_case(rng)
        prior = np.r_[1, rng.integers(3, size=concepts.n_rows - 1)] if prior == "listed" else prior
        q = rng.integers(5, size=concepts.matrix.shape) / 4 if noise is None else noise / (1 - noise)
        doubt = {"penalty": q} if noise is None else {"noise": noise}
        learner = tg.make_agent("bayes", concepts, answer=answer, prior=prior, **doubt)
        for count, example in enumerate(examples, 1):
            if learner.needs_version_space and not len(VersionSpace(concepts, examples[:count])):
                break
            learner.learn(*example)
            expected = bayes_by_definition(concepts.matrix, examples[:count], q, answer, prior)
            np.testing.assert_allclose(1.0 * chances_of(learner, truth), ~truth if expected is None else expected)


def test_a_concept_comes_back_from_any_number_of_examples():
    learner = tg.make_agent("bayes(noise=0.01)", tg.ConceptClass([[0], [1]]))
    for label in [True] * 500 + [False] * 501:
        learner.learn(0, label)
    assert learner.probabilities() == pytest.approx([0.01])


@pytest.mark.parametrize(("name", "shares"), [("bayes(prior=[1, 3])", 0.75), ("random-consistent", 0.5)])
def test_draws_follow_the_weights(name, shares):
    concepts = tg.ConceptClass([[0], [1]])
    assert np.mean([tg.make_agent(name, concepts, seed).predict(0) for seed in range(600)]) == pytest.approx(
        shares, abs=0.06
    )


@pytest.mark.parametrize(
    ("parameters", "cause"),
    [
        ({"noise": 0.7}, "noise must be at most 0.5"),
        ({"noise": float("nan")}, "noise must be a number"),
        ({"answer": "best"}, "answer must be"),
        ({"prior": "sizes"}, 'prior must be "size" or'),
        ({"prior": [1, 2, 3]}, "prior must be .* 2 rows, but has shape"),
        ({"prior": [1, -1]}, "prior must be finite and not negative, but row 1"),
        ({"prior": [1e160, 1e-160]}, "at least 1e-250 of the largest, unlike row 1's"),
        ({"prior": [0, 0]}, "prior is all 0"),
        ({"penalty": [0.5, 0.5]}, "penalty must be a table of 2 rows x 1"),
        ({"penalty": [[0.5], [2]]}, "penalty must be from 0 to 1, but row 1, instance 0"),
        ({"penalty": [[0.5], [1]], "noise": 0.1}, "either noise or penalty"),
    ],
)
def test_bad_parameters_are_refused_by_name(parameters, cause):
    with pytest.raises(tg.InputError, match=cause):
        tg.make_agent("bayes", tg.ConceptClass([[0], [1]]), **parameters)


def _note(constants, context, state, instance, label):
    state[instance + constants[0]] = label


def _recall(constants, context, state, instance):
    return state[instance] * constants[1]


class Rote(ModelLearner):
    needs_version_space = False

    def __init__(self, concepts, seed=None, shift=0, trust=1.0):
        self.constants = shift, trust
        super().__init__(concepts, seed)

    def build_model(self):
        return Model(np.zeros(self.concepts.n_instances), _note, _recall, self.constants)


def test_a_users_model_runs_in_kernels_and_its_faults_are_raised():
    concepts = tg.ConceptClass([[1, 1, 0, 0]])
    assert error_by_model(model_of(Rote(concepts, trust=0.5)), concepts, 0, [(1, True)]) == 1.5 / 4
    with pytest.raises(IndexError):
        Rote(concepts, shift=4).learn(0, True)
    with pytest.raises(tg.InputError, match="from 0 to 1"):
        error_by_model(model_of(Rote(concepts, trust=2.0)), concepts, 0, [(1, True)])


def test_a_subclass_is_never_bypassed():
    class Contrary(Halving):
        def predict(self, instance):
            return not super().predict(instance)

    class Deaf(Rote):
        build_model = Rote.build_model

        def learn(self, instance, label):
            pass

    class Primed(Rote):
        build_model = Rote.build_model

        def __init__(self, concepts, seed=None):
            super().__init__(concepts, seed)
            self.learn(0, True)

    concepts = tg.ConceptClass(np.eye(3))
    for learner in (Contrary, Deaf, Primed, Classroom(["halving", Deaf])):
        assert model_of(tg.make_agent(learner, concepts)) is None
