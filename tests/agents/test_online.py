"""Version-space learners against their definitions, and against the adversary."""

import math
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym import families


@cache
def plain_dimension(rows):
    if len(rows) < 2:
        return len(rows) - 1
    splits = ([frozenset(row for row in rows if row[x] == y) for y in (0, 1)] for x in range(len(min(rows))))
    return max(1 + min(map(plain_dimension, sides)) for sides in splits if all(sides))


def as_set(matrix):
    return frozenset(map(tuple, matrix.tolist()))


def after_examples(name, concepts, seed, **parameters):
    """A learner that has seen a few true examples, and the rows that fit them."""
    rng = np.random.default_rng(seed)
    target = rng.integers(len(concepts))
    examples = [(x, concepts.matrix[target, x]) for x in rng.integers(concepts.n_instances, size=seed % 3)]
    learner = tg.make_agent(name, concepts, seed, **parameters)
    for example in examples:
        learner.learn(*example)
    return learner, [row for row in reference.consistent(concepts, examples) if row in concepts.distinct]


seeds = st.integers(0, 999)


@settings(max_examples=50)
@given(reference.small_classes(150, 9), seeds)
def test_halving_takes_the_majority_and_a_tie_is_no(concepts, seed):
    learner, rows = after_examples("halving", concepts, seed)
    assert learner.hypothesis().tolist() == (concepts.matrix[rows].mean(axis=0) > 0.5).tolist()


@settings(max_examples=50)
@given(reference.small_classes(25, 6), seeds)
def test_soa_takes_the_side_of_larger_dimension_and_a_tie_is_no(concepts, seed):
    learner, rows = after_examples("soa", concepts, seed)
    alive = concepts.matrix[rows]
    expected = [plain_dimension(as_set(alive[yes])) > plain_dimension(as_set(alive[~yes])) for yes in alive.T]
    assert learner.hypothesis().tolist() == expected


@settings(max_examples=50)
@given(reference.small_classes(600, 40) | reference.small_classes(100, 7), seeds)
def test_candidate_elimination_keeps_the_boundary_sets(concepts, seed):
    learner, rows = after_examples("candidate-elimination", concepts, seed)
    alive = concepts.matrix[rows]
    within = (alive[:, None] <= alive).all(axis=2)
    specific, general = (np.array(rows)[within.sum(axis=axis) == 1].tolist() for axis in (0, 1))
    assert (specific, general) == (learner.S, learner.G)
    assert learner.hypothesis().tolist() == concepts.matrix[specific[0]].tolist()


def test_for_conjunctions_one_positive_example_leaves_one_most_specific_rule():
    concepts = tg.load_class("conjunctions")
    learner = tg.make_agent("candidate-elimination", concepts)
    learner.learn(list(concepts.instance_names).index("small red round"), True)
    learner.learn(list(concepts.instance_names).index("large red square"), False)
    assert [concepts.names[row] for row in learner.S] == ["size=small & colour=red & shape=round"]
    assert {concepts.names[row] for row in learner.G} == {"size=small", "shape=round"}


@settings(max_examples=30)
@given(reference.small_classes(), seeds)
def test_worst_case_answers_with_the_first_of_the_farthest(concepts, seed):
    learner, rows = after_examples("worst-case", concepts, seed, target=0)
    assert learner.guess() == max(rows, key=lambda row: reference.error(concepts, row, 0))


def test_worst_case_says_that_it_needs_a_target():
    with pytest.raises(tg.InputError, match="target="):
        tg.make_agent("worst-case", families.thresholds(4)).hypothesis()


def test_random_consistent_is_uniform_over_concepts_not_rows():
    concepts = tg.ConceptClass([[1, 0, 0]] * 20 + [[1, 1, 0], [1, 1, 1], [0, 0, 0]])
    learner, sizes = tg.make_agent("random-consistent", concepts), []
    for seed in range(900):
        learner.reset(concepts, seed)
        learner.learn(0, True)
        sizes.append(learner.hypothesis().sum())
    assert np.bincount(sizes) / 900 == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3], abs=0.05)


def mistakes(concepts, learner, k, adversary="adversary"):
    return tg.Match(None, adversary, learner, "predict", concepts=concepts, k=k).play(0).mistakes


@settings(max_examples=50)
@given(reference.small_classes(40, 7), st.integers(0, 8))
def test_the_adversary_forces_the_dimension_and_soa_and_halving_keep_their_bounds(concepts, k):
    forced = min(k, plain_dimension(as_set(concepts.matrix)))
    assert mistakes(concepts, "soa", k) == forced
    assert forced <= mistakes(concepts, "halving", k) <= math.log2(concepts.n_concepts)
    for learner in ("random-consistent", "candidate-elimination", "winnow", "perceptron"):
        assert mistakes(concepts, learner, k) >= forced


def test_the_adversary_passes_over_an_even_split_with_shallow_sides():
    # The first instance splits evenly, but one of its sides holds only singletons.
    matrix = np.zeros((40, 36), bool)
    matrix[:8, 1:4], matrix[8:, 4:], matrix[20:, 0] = reference.cube(3), np.eye(32), True
    concepts = tg.ConceptClass(matrix)
    assert tg.make_agent("adversary", concepts).pose() == 1
    assert mistakes(concepts, "soa", 9) == 3


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("adversary", ["adversary", "adversary(budget=0)"])
def test_halving_keeps_its_bound_on_larger_classes(seed, adversary):
    concepts = families.random_table(300, 24, seed=seed)
    assert mistakes(concepts, "halving", 24, adversary) <= math.log2(300)


def test_past_its_budget_the_adversary_keeps_the_larger_side():
    concepts = families.random_table(300, 24, seed=0)
    adversary, alive = tg.make_agent("adversary", concepts, budget=0), concepts.matrix[concepts.distinct]
    assert adversary.dimension is None
    for prediction in [True, False] * 5:
        instance, yeses = adversary.pose(), alive.sum(axis=0)
        assert instance == np.minimum(yeses, len(alive) - yeses).argmax()
        lead = 2 * yeses[instance] - len(alive)
        label = adversary.answer(instance, prediction)
        assert label == (lead > 0 if lead else not prediction)
        alive = alive[alive[:, instance] == label]


def test_with_one_concept_left_the_adversary_finds_what_winnow_still_gets_wrong():
    # Each of the two weights must double three times.
    assert mistakes(tg.ConceptClass([[0, 0, 1, 0, 0, 0, 1, 0]]), "winnow", 20) == 6


def test_soa_says_when_a_class_is_past_its_budget():
    with pytest.raises(tg.InputError, match="budget"):
        tg.make_agent("soa", families.random_table(300, 24, seed=0), budget=0).hypothesis()


@pytest.mark.parametrize(("n", "r", "samples"), [(6, 2, None), (8, 1, None), (16, 2, 200), (32, 1, 300), (12, 3, 150)])
@pytest.mark.parametrize("seed", range(2))
def test_both_winnows_keep_their_bounds_against_the_adversary(n, r, samples, seed):
    concepts = families.disjunctions(n, r, samples, seed=seed)
    assert 0 < mistakes(concepts, "winnow1", 700) <= 2 * r * math.log2(n) + 2
    assert 0 < mistakes(concepts, "winnow", 700) <= 2 + 3 * r * (1 + math.log2(n))
