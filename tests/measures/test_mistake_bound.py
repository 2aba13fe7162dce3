import copy
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import teachgym as tg
from reference import small_classes
from teachgym import families
from teachgym.compiled.deadline import Deadline
from teachgym.measures import littlestone_dimension, mistake_bound, mistakes


class Automaton:
    """Any finite learner: it changes on right predictions and repeats too, and may forget."""

    remembers = "itself"

    def __init__(self, concepts, seed=None, design=0):
        rng, n = np.random.default_rng(design), concepts.n_instances
        self.answers = np.vstack([rng.random((3, n)) < 0.5, concepts.matrix[[0, 0]]]).tolist()
        forwards = np.minimum(np.arange(5)[:, None, None] + rng.integers(1, 3, (5, n, 2)), 4)
        self.next = np.where(rng.random((5, n, 2)) < 0.15, rng.integers(5, size=(5, n, 2)), forwards).tolist()
        self.state = 0

    def reset(self, concepts, seed=None):
        self.state = 0

    def predict(self, instance):
        return self.answers[self.state][instance]

    def learn(self, instance, label):
        self.state = self.next[self.state][instance][label]

    def hypothesis(self):
        return np.array(self.answers[self.state])


def by_rounds(concepts, learner, key, target, rounds):
    """The most mistakes in so many rounds, by trying every instance in every round."""
    reached, labels = {key(learner): (0, learner)}, concepts.matrix[target].tolist()
    for _ in range(rounds):
        for made, before in list(reached.values()):
            for instance, label in enumerate(labels):
                after = copy.deepcopy(before) if hasattr(before, "concepts") else copy.copy(before)
                total = made + (after.predict(instance) != label)
                after.learn(instance, label)
                if total > reached.get(key(after), (-1,))[0]:
                    reached[key(after)] = total, after
    return max(made for made, _ in reached.values())


@settings(max_examples=60)
@given(small_classes(most_rows=2, most_instances=3), st.integers(0, 10**6))
def test_the_bound_of_any_automaton_agrees_with_playing_every_round(concepts, design):
    learner = Automaton(concepts, design=design)
    # With five states, more than four mistakes means that one lies on a cycle.
    played = [by_rounds(concepts, learner, lambda a: a.state, target, 30) for target in range(len(concepts))]
    expected = [math.inf if made > 4 else made for made in played]
    assert [mistake_bound(concepts, learner, target) for target in range(len(concepts))] == expected
    assert mistake_bound(concepts, learner) == max(expected)


@settings(max_examples=15)
@given(small_classes(most_rows=8, most_instances=4), st.sampled_from(["halving", "candidate-elimination"]))
def test_version_space_learners_agree_with_playing_every_round(concepts, name):
    learner, key = tg.make_agent(name, concepts), lambda agent: agent.version_space.bits.tobytes()
    assert mistake_bound(concepts, name) == max(by_rounds(concepts, learner, key, t, 4) for t in concepts.distinct)


@pytest.mark.parametrize("name", ["winnow", "winnow1", "perceptron"])
def test_linear_learners_agree_with_playing_every_round(name):
    concepts = families.disjunctions(2, 2)
    learner = tg.make_agent(name, concepts)
    played = [by_rounds(concepts, learner, lambda agent: agent.state, target, 10) for target in range(len(concepts))]
    assert [mistake_bound(concepts, name, target) for target in range(len(concepts))] == played


@settings(max_examples=30)
@given(small_classes())
def test_soa_meets_the_littlestone_dimension(concepts):
    assert mistake_bound(concepts, "soa") == littlestone_dimension(concepts)


@pytest.mark.parametrize("name", ["winnow", "winnow1", "perceptron"])
def test_no_linear_learner_ever_learns_xor(name):
    assert mistake_bound(tg.load_class("two-bits"), name, "xor") == math.inf


class Coin(Automaton):
    def predict(self, instance):
        return random.random() < 0.5

    def hypothesis(self):
        return np.array([self.predict(instance) for instance in range(len(self.answers[0]))])


@pytest.mark.parametrize("learner", ["random-consistent", Coin])
def test_a_random_learner_is_refused(learner):
    random.seed(0)
    with pytest.raises(tg.InputError, match="random"):
        mistake_bound(families.thresholds(20), learner)


@pytest.mark.parametrize(("name", "cause"), [("worst-case", "Teach only"), ("greedy", "cannot be a learner")])
def test_what_is_not_an_online_learner_is_refused(name, cause):
    with pytest.raises(tg.InputError, match=cause):
        mistake_bound(families.thresholds(3), name)


class Counting(Automaton):
    remembers = "itself"
    seen = 0

    def learn(self, instance, label):
        self.seen += 1


def test_a_learner_must_say_what_it_remembers_and_be_right():
    class Silent(Automaton):
        pass

    class Wrong(Automaton):
        remembers = "examples"

    with pytest.raises(tg.InputError, match='remembers = "itself"'):
        mistake_bound(families.thresholds(3), Silent)
    with pytest.raises(tg.InputError, match="declares remembers = 'examples', but answers differently"):
        mistake_bound(families.thresholds(3), Wrong)


def test_a_built_in_learner_object_is_left_as_it_was():
    learner = tg.make_agent("halving", families.thresholds(7))
    learner.learn(3, True)
    before = learner.hypothesis().tolist()
    assert mistake_bound(families.thresholds(7), learner) == 3
    assert learner.hypothesis().tolist() == before


def test_endless_states_and_lack_of_time_raise(monkeypatch):
    monkeypatch.setattr("teachgym.solver.replays.Replays.longest_lesson", 50)
    with pytest.raises(tg.InputError, match="too many states"):
        mistake_bound(families.thresholds(3), Counting)
    with pytest.raises(tg.TimeLimitError) as stopped:
        mistake_bound(families.thresholds(8), "halving", time_limit=0)
    assert (stopped.value.lower, stopped.value.upper) == (1, 3)


@settings(max_examples=40)
@given(small_classes(most_rows=12, most_instances=6), st.sampled_from(["halving", "soa", "candidate-elimination"]))
def test_branch_and_bound_agrees_with_the_search_of_every_position(concepts, name):
    for target in (None, 0):
        every = mistakes._by_components(mistakes._Game(concepts, name, target), Deadline(None))
        assert mistake_bound(concepts, name, target) == every


def test_version_space_learners_are_bounded_on_classes_too_large_to_search_in_full():
    assert mistake_bound(families.monomials(4), "halving") == 5
    assert mistake_bound(families.monomials(5), "soa") == littlestone_dimension(families.monomials(5)) == 6
    assert mistake_bound(families.thresholds(1023), "halving") == 10
