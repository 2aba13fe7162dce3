from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings

import reference
import teachgym as tg
from reference import small_classes
from teachgym import families
from teachgym.measures import (
    LittlestoneOracle,
    littlestone,
    littlestone_dimension,
    recursive_teaching_dimension,
    teaching_plan,
    vc,
    vc_dimension,
)
from teachgym.solver import teaching_dimension


def plain_vc(concepts):
    dimension, columns = 0, concepts.matrix.T.tolist()
    while 2 ** (dimension + 1) <= concepts.n_concepts and any(
        len(set(zip(*(columns[x] for x in chosen), strict=True))) == 2 ** len(chosen)
        for chosen in combinations(range(concepts.n_instances), dimension + 1)
    ):
        dimension += 1
    return dimension


def plain_littlestone(concepts):
    columns = [frozenset(np.flatnonzero(column).tolist()) for column in concepts.matrix.T]

    @cache
    def depth(rows):
        splits = [(rows & yes, rows - yes) for yes in columns]
        return max((1 + min(depth(yes), depth(no)) for yes, no in splits if yes and no), default=0) if rows else -1

    return lambda rows: depth(frozenset(rows.tolist()))


def plain_recursive(concepts, teaching_dimension):
    rows, dimension = concepts.matrix[concepts.distinct], 0
    while len(rows):
        sizes = np.array([teaching_dimension(tg.ConceptClass(rows), row) for row in range(len(rows))])
        rows, dimension = rows[sizes > sizes.min()], max(dimension, sizes.min())
    return dimension


def medium_class(seed):
    """Uneven columns and copied ones, over several words of rows, so that every pruning rule has work to do."""
    rng = np.random.default_rng(seed)
    rows, instances = rng.integers(20, 200), rng.integers(6, 12)
    matrix = rng.random((rows, instances)) < rng.choice([0.05, 0.1, 0.2, 0.5, 0.85], instances)
    matrix[:, 0] &= matrix[:, 1]
    copies = rng.integers(instances, size=seed % 3)
    return tg.ConceptClass(np.hstack([matrix, ~matrix[:, copies]]))


@settings(max_examples=150)
@given(small_classes(most_rows=30, most_instances=7))
def test_dimensions_agree_with_their_definitions(concepts):
    assert vc_dimension(concepts) == plain_vc(concepts)
    assert littlestone_dimension(concepts) == plain_littlestone(concepts)(concepts.distinct)


@settings(max_examples=60)
@given(small_classes(most_rows=16, most_instances=5))
def test_the_recursive_dimension_agrees_with_its_definition_and_its_plan_teaches(concepts):
    dimension = recursive_teaching_dimension(concepts)
    assert dimension == plain_recursive(concepts, reference.teaching_dimension)
    plan = teaching_plan(concepts)
    assert sorted(step.row for step in plan) == concepts.distinct.tolist()
    assert max(len(step.examples) for step in plan) == dimension
    for place, (row, examples) in enumerate(plan):
        assert set(reference.consistent(concepts, examples)) & {step.row for step in plan[place:]} == {row}


@pytest.mark.parametrize("seed", range(6))
def test_the_recursive_dimension_of_larger_classes(seed):
    concepts = medium_class(seed)
    assert recursive_teaching_dimension(concepts) == plain_recursive(concepts, teaching_dimension)


@pytest.mark.parametrize("seed", range(24))
def test_dimensions_of_larger_classes_whatever_the_pauses_and_memory(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(vc, "SLICE", 1)
        monkeypatch.setattr(littlestone, "SLICE", 1)
        monkeypatch.setattr(littlestone, "_MEMO_BYTES", 128)
    concepts = medium_class(seed)
    assert vc_dimension(concepts) == plain_vc(concepts)
    oracle, plain = LittlestoneOracle(concepts), plain_littlestone(concepts)
    rng = np.random.default_rng(seed)
    for shown in (3, 2, 2, 1, 1, 1, 0):
        left = tg.VersionSpace(concepts, [(x, rng.integers(2)) for x in rng.integers(concepts.n_instances, size=shown)])
        expected = plain(left.rows())
        assert not oracle.at_least(left, expected + 1)
        assert oracle.at_least(left, expected)
        assert oracle.dimension(left) == expected


@pytest.mark.parametrize("seed", range(3))
def test_vc_dimension_over_several_words_of_instances(seed):
    concepts = families.random_table(12, 70, density=0.04 + 0.04 * seed, seed=seed)
    assert vc_dimension(concepts) == plain_vc(concepts)
    assert littlestone_dimension(concepts) == plain_littlestone(concepts)(concepts.distinct)


@pytest.mark.parametrize(
    ("concepts", "vc_value", "littlestone_value"),
    [
        (families.thresholds(300), 1, 8),
        (families.singletons(200, empty=True), 1, 1),
        (families.powerset(10), 10, 10),
        (families.subsets(14, 4), 4, 4),
        (families.monotone_monomials(7), 7, 7),
        (families.monomials(6, empty=True), 6, 7),
    ],
)
def test_known_dimensions(concepts, vc_value, littlestone_value):
    assert (vc_dimension(concepts), littlestone_dimension(concepts)) == (vc_value, littlestone_value)


def test_an_empty_version_space_has_dimension_minus_one():
    concepts = families.thresholds(4)
    assert LittlestoneOracle(concepts).dimension(tg.VersionSpace(concepts, [(0, True), (1, False)])) == -1


@pytest.mark.parametrize(
    ("dimension", "value"), [(vc_dimension, 2), (littlestone_dimension, 6), (recursive_teaching_dimension, 2)]
)
def test_out_of_time_raises_with_true_bounds(dimension, value):
    with pytest.raises(tg.TimeLimitError) as stopped:
        dimension(families.intervals(16), time_limit=0)
    assert stopped.value.lower <= value <= stopped.value.upper
    assert dimension(families.intervals(16)) == value


def test_a_budget_stops_at_the_same_point_each_time():
    concepts = families.intervals(100)
    oracle, everyone = LittlestoneOracle(concepts, budget=10**5), tg.VersionSpace(concepts)

    def calls_until_proven():
        oracle.forget()
        ranges = []
        while len(ranges) < 20:
            try:
                return [*ranges, oracle.dimension(everyone)]
            except tg.TimeLimitError as stopped:
                ranges.append((stopped.lower, stopped.upper))
        return ranges

    first = calls_until_proven()
    assert first == calls_until_proven()
    assert first[0][0] <= littlestone_dimension(concepts) <= first[0][1]


def test_the_oracle_refuses_another_class():
    with pytest.raises(tg.InputError, match="another class"):
        LittlestoneOracle(families.thresholds(4)).dimension(tg.VersionSpace(families.thresholds(400)))
