"""Kobayashi and Shinohara's values (COLT 2009). Errors are counts of instances."""

import pytest

import teachgym as tg


def errors(concepts, target, k, max_lies=None):
    return [round(tg.solve(concepts, target, j, max_lies).error * concepts.n_instances) for j in range(k + 1)]


def spelt(name, k):
    scenario = tg.load_scenario(name)
    return {
        " ".join(scenario.concepts.instance_names[x] + "-+"[y] for x, y in examples)
        for examples in tg.optimal_teaching_sets(scenario.concepts, scenario.target, k)
    }


@pytest.mark.parametrize(
    ("name", "target", "expected", "k", "incremental"),
    [
        ("millionaire", "B", [2, 0], 1, True),
        ("millionaire-2", "AB", [4, 2, 0], 1, True),
        ("millionaire-general", "ABCD", [4, 3, 2, 1, 0], 2, True),
        ("subset-trap", "ABC", [2, 1, 0], 1, False),
        ("white-lie", "ABCDE", [3, 1, 1, 0], 1, False),
    ],
)
def test_the_five_scenarios(name, target, expected, k, incremental):
    scenario = tg.load_scenario(name)
    assert (scenario.concepts.names[scenario.target], scenario.k) == (target, k)
    assert errors(scenario.concepts, target, len(expected) - 1) == expected
    assert tg.teaching_dimension(scenario.concepts, target) == len(expected) - 1
    assert (tg.incremental_order(scenario.concepts, target) is not None) == incremental


def test_the_optimal_sets():
    assert spelt("millionaire-2", 1) == {"A+", "B+", "C-", "D-"}
    assert spelt("millionaire-2", 2) == {"A+ B+", "C- D-"}
    assert (spelt("subset-trap", 1), spelt("subset-trap", 2)) == ({"C+"}, {"A+ B+"})
    assert spelt("white-lie", 1) == {"A-"}


@pytest.mark.parametrize("name", ["millionaire", "millionaire-2", "millionaire-general"])
def test_the_quiz_classes_never_reward_a_lie(name):
    concepts = tg.load_class(name)
    for target in range(concepts.n_rows):
        assert errors(concepts, target, 4) == errors(concepts, target, 4, max_lies=0)


@pytest.mark.parametrize(
    ("concepts", "expected", "incremental"),
    [
        (tg.families.monotone_monomials(4), [15, 7, 3, 1, 0], True),
        (tg.families.monomials(4), [16, 15, 7, 3, 1, 0], False),
        (tg.families.monomials(4, empty=True), [16, 15, 7, 4, 2] + [1] * 11 + [0], False),
    ],
)
def test_monomials_on_four_variables(concepts, expected, incremental):
    curves = [errors(concepts, target, len(expected) - 1) for target in range(concepts.n_rows)]
    assert [max(column) for column in zip(*curves, strict=True)] == expected
    assert tg.teaching_dimension(concepts) == len(expected) - 1
    assert all(tg.incremental_order(concepts, target) is not None for target in range(concepts.n_rows)) == incremental


def test_the_empty_concept_needs_lies():
    concepts = tg.families.monomials(4, empty=True)
    empty = concepts.find([False] * 16)
    assert errors(concepts, empty, 8) == [16, 8, 4, 4, 2, 1, 1, 1, 1]
    assert errors(concepts, empty, 8, max_lies=0) == [16, 8, 4, 4, 4, 2, 2, 2, 1]
