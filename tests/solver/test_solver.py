"""The solver against enumeration, with every shortcut made to fire on classes small enough to enumerate."""

import functools
import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym.solver import covers, optimum, parallel, search, witnesses

lie_limits = st.sampled_from([None, None, 0, 1, 2])
seeds = st.integers(0, 2**32)


def never(_):
    """In place of a method, so that the others have to settle the question."""
    yield 2**62
    raise AssertionError("the other methods gave up")


SMALL_TREES = [
    (search, "SYMMETRY_AFTER", -(2**30)),
    (search, "FIRST_SAMPLE", 1),
    (search, "MOST_SAMPLE_WORDS", 64),
    (search, "_MOST_MISSED", 2),
    (search, "RESTART_BELOW", 0),
    (search.Search.run, "__defaults__", (700,)),
    (parallel, "RESUMES_A_ROUND", 0),
    (parallel, "SHORTEST_ROUND", 40),
    (optimum, "improved", lambda ranking, actions, k: actions),
]
FROM_BELOW = [
    *SMALL_TREES,
    (optimum.Optimum, "_search", never),
    (witnesses, "MOST_RIVALS", 8),
    (witnesses, "RIVALS_AT_ONCE", 2),
    (witnesses, "WINDOW", 1),
]
ALL_AT_ONCE = [
    *SMALL_TREES,
    (optimum, "HEAD_START", 0),
    (optimum, "symmetry_work", lambda ranking: 0),
    (covers, "LARGEST_SEARCHED", 0),
    (covers, "FIRST_STEP", 20),
    (covers, "FIRST_SWAPS", 200),
    (covers, "SETTING_UP", 0),
    (covers, "CORE_ROWS", 8),
]
SETTINGS = {"as shipped": [], "small trees": SMALL_TREES, "from below": FROM_BELOW, "all at once": ALL_AT_ONCE}


@pytest.fixture(scope="module", params=SETTINGS, autouse=True)
def budgets(request):
    with pytest.MonkeyPatch.context() as patch:
        for setting in SETTINGS[request.param]:
            patch.setattr(*setting)
        yield


ENUMERATED = {}  # each of the settings asks the same questions


def lesson_errors(concepts, target, k, max_lies=None, shown=(), allowed=None):
    """`allowed` has a flag for each instance and label."""
    key = concepts.digest, concepts.truth(target).tobytes(), k, max_lies, tuple(shown)
    if key not in ENUMERATED:
        ENUMERATED[key] = list(reference.lessons(concepts, target, k, max_lies, shown))
    every = ENUMERATED[key]
    return {lesson: error for lesson, error in every if allowed is None or all(allowed[x, int(y)] for x, y in lesson)}


def minimal_best(errors):
    best = min(errors.values())
    return sorted(
        examples
        for examples, error in errors.items()
        if error == best and all(errors[examples[:i] + examples[i + 1 :]] > best for i in range(len(examples)))
    )


def check_lesson(concepts, target, k, max_lies=None, shown=(), allowed=None):
    lesson = tg.solve(concepts, target, k, max_lies, shown=shown, allowed=allowed)
    errors = lesson_errors(concepts, target, k, max_lies, shown, allowed)
    best = min(errors.values())
    assert errors[lesson.examples] == best
    assert (lesson.error, lesson.lower_bound, lesson.optimal) == (float(best), float(best), True)
    assert lesson.lies == reference.lies(concepts, target, lesson.examples)
    optimal = (examples for examples, error in errors.items() if error == best)
    assert bool(lesson.lies) == all(reference.lies(concepts, target, examples) for examples in optimal)
    for fewer in itertools.combinations(lesson.examples, max(len(lesson.examples) - 1, 0)):
        assert fewer == lesson.examples or errors[fewer] > best


@st.composite
def symmetric_classes(draw):
    """A few rows closed under a random group, with weights and a target that may break some of it."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n = draw(st.sampled_from([6, 8, 9]))
    shifts = [np.roll(np.arange(n), 1), np.roll(np.arange(n), 3), np.arange(n)[::-1], np.r_[1, 0, 2:n]]
    generators = [shifts[i] for i in rng.choice(4, 2)]
    rows = {tuple(row) for row in rng.random((4, n)) < rng.choice([0.25, 0.5])}
    while len(rows) < len(rows := rows | {tuple(np.array(row)[g]) for row in rows for g in generators}):
        pass
    target = draw(st.sampled_from([np.zeros(n, bool), np.ones(n, bool), np.arange(n) % 3 == 0]))
    weights = draw(st.sampled_from([None, None, 1 + (np.arange(n) % 2), 1 + 2 * (np.arange(n) == 0)]))
    return tg.ConceptClass([target, *sorted(rows)], weights)


@settings(max_examples=150)
@given(reference.small_classes(most_rows=24), st.integers(0, 8), lie_limits, st.data())
def test_solve_agrees_with_enumeration(concepts, k, max_lies, data):
    check_lesson(concepts, data.draw(st.integers(0, concepts.n_rows - 1)), k, max_lies)


@settings(max_examples=80)
@given(reference.small_classes(most_rows=30), st.integers(0, 4), lie_limits, st.data())
def test_solve_continues_any_lesson(concepts, k, max_lies, data):
    target, witness = (data.draw(st.integers(0, concepts.n_rows - 1)) for _ in range(2))
    instances = data.draw(st.lists(st.integers(0, concepts.n_instances - 1), max_size=3))
    check_lesson(concepts, target, k, max_lies, [(x, concepts.matrix[witness, x]) for x in instances])


@settings(max_examples=80)
@given(symmetric_classes(), st.integers(1, 5), lie_limits)
def test_solve_on_symmetric_classes(concepts, k, max_lies):
    check_lesson(concepts, 0, k, max_lies)


@settings(max_examples=60)
@given(reference.small_classes(most_rows=30) | symmetric_classes(), st.integers(0, 4), lie_limits, seeds)
def test_any_labels_and_allowed_examples(concepts, k, max_lies, seed):
    rng, n = np.random.default_rng(seed), concepts.n_instances
    # Short periods keep some of a class's symmetry.
    labels = np.resize(rng.random(rng.choice([1, 3, n])) < 0.5, n)
    allowed = np.resize(rng.random((rng.choice([1, 2, 3, n]), 2)) < 0.75, (n, 2))
    check_lesson(concepts, labels, k, max_lies, allowed=allowed)
    errors = lesson_errors(concepts, labels, k, max_lies, allowed=allowed)
    assert tg.lessons_by_k(concepts, labels, k, max_lies, allowed=allowed)[k].error == float(min(errors.values()))
    assert sorted(tg.optimal_teaching_sets(concepts, labels, k, max_lies, allowed=allowed)) == minimal_best(errors)


@settings(max_examples=40)
@given(reference.small_classes(most_rows=20, weighted=False), seeds)
def test_teaching_sets_of_allowed_examples(concepts, seed):
    allowed = np.random.default_rng(seed).random((concepts.n_instances, 2)) < 0.85
    errors = lesson_errors(concepts, 0, concepts.n_instances, 0, allowed=allowed)
    exact = [lesson for lesson, error in errors.items() if not error]
    if exact:
        examples = tg.teaching_set(concepts, concepts.matrix[0], allowed=allowed)
        assert examples in exact
        assert len(examples) == min(map(len, exact))
    else:
        with pytest.raises(tg.InputError, match="no allowed example tells it from"):
            tg.teaching_set(concepts, 0, allowed=allowed)


@pytest.mark.parametrize("question", [tg.teaching_set, tg.teaching_dimension, tg.incremental_order])
def test_a_target_that_is_no_row_has_no_teaching_set(question):
    with pytest.raises(tg.InputError, match="no teaching set or teaching dimension"):
        question(tg.load_class("white-lie"), [False] * 5)


@pytest.mark.parametrize(
    ("rows", "instances", "k", "density"),
    [(300, 11, 4, 0.5), (700, 12, 5, 0.4), (200, 12, 4, 0.15), (60, 20, 3, 0.5), (40, 70, 2, 0.5), (30, 140, 1, 0.3)],
)
@pytest.mark.parametrize("weighted", [False, True])
def test_solve_on_tables_of_several_words(rows, instances, k, density, weighted):
    rng = np.random.default_rng(rows)
    concepts = tg.ConceptClass(rng.random((rows, instances)) < density, rng.random(instances) if weighted else None)
    check_lesson(concepts, 1, k, 1 if weighted else None)


@pytest.mark.parametrize("seed", range(6))
def test_constant_instances_change_nothing(seed):
    """Spreads a table that can be enumerated over many words, for the pair test."""
    rng = np.random.default_rng(seed)
    narrow = rng.random((150, 10)) < 0.5
    wide = np.tile(rng.random(300) < 0.5, (150, 1))
    wide[:, rng.choice(300, 10, replace=False)] = narrow
    expected = reference.optimal_error(tg.ConceptClass(narrow), 0, 4) * 10
    assert tg.solve(tg.ConceptClass(wide), 0, 4).error == expected.numerator / 300


@functools.cache
def wide_table(seed):
    """Separators on 132 points, some of them twins, and the least cost that any three examples leave."""
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(24, 124))[:, rng.permutation(132) % 124]
    matrix = rng.normal(size=(400, 24)) @ points > 0
    agrees, costs = np.hstack([matrix, ~matrix]).astype(float), (matrix != matrix[0]).sum(axis=1)
    # A sum of these weights names its heaviest term, as there are fewer than 512 rows.
    levels, ranks = np.unique(costs, return_inverse=True)
    weighted = agrees.T * 2.0 ** (9 * (ranks - len(levels) // 2))
    sums = ((weighted[first:] * agrees[:, first]) @ agrees[:, first:] for first in range(264))
    least = min(block[block > 0].min(initial=np.inf) for block in sums)
    return tg.ConceptClass(matrix), levels[(np.frexp(least)[1] - 1) // 9 + len(levels) // 2]


@pytest.mark.parametrize("seed", [0, 2])
def test_solve_on_wide_tables_of_alike_rows(seed):
    concepts, least = wide_table(seed)
    lesson = tg.solve(concepts, 0, 3)
    assert least > 0
    assert lesson.error == least / 132 == float(reference.worst_error(concepts, 0, lesson.examples))


@settings(max_examples=30)
@given(reference.small_classes(most_rows=24), lie_limits)
def test_lessons_by_k(concepts, max_lies):
    series = tg.lessons_by_k(concepts, 0, 7, max_lies)
    alone = [tg.solve(concepts, 0, k, max_lies) for k in range(8)]
    assert [(one.error, one.lies > 0, one.optimal) for one in series] == [
        (one.error, one.lies > 0, True) for one in alone
    ]
    for k, lesson in enumerate(series):
        assert len(lesson.examples) <= k
        assert float(reference.worst_error(concepts, 0, lesson.examples)) == lesson.error


@settings(max_examples=40)
@given(reference.small_classes(most_rows=24) | symmetric_classes(), st.integers(0, 4), lie_limits)
def test_optimal_teaching_sets_are_all_found_once(concepts, k, max_lies):
    expected = minimal_best(lesson_errors(concepts, 0, k, max_lies))
    assert sorted(tg.optimal_teaching_sets(concepts, 0, k, max_lies)) == expected


@settings(max_examples=30)
@given(reference.small_classes(most_rows=20, most_instances=5))
def test_incremental_order_agrees_with_enumeration(concepts):
    size = reference.teaching_dimension(concepts, 0)
    optimal = [reference.optimal_error(concepts, 0, k) for k in range(size + 1)]
    truths = list(enumerate(concepts.matrix[0].tolist()))
    orders = [
        order
        for order in itertools.permutations(truths, size)
        if len(tg.VersionSpace(concepts, order)) == 1
        and all(reference.worst_error(concepts, 0, order[:k]) == optimal[k] for k in range(size + 1))
    ]
    assert tg.incremental_order(concepts, 0) in (orders or [None])


@settings(max_examples=25)
@given(reference.small_classes(most_rows=16, most_instances=7), st.integers(0, 3))
def test_teaching_dimensions_agree_with_enumeration(concepts, cap):
    expected = [reference.teaching_dimension(concepts, row) for row in range(concepts.n_rows)]
    assert tg.teaching_dimensions(concepts).tolist() == expected
    assert tg.teaching_dimensions(concepts, cap=cap).tolist() == [min(size, cap + 1) for size in expected]
    assert tg.teaching_dimension(concepts) == max(expected)
    examples = tg.teaching_set(concepts, 0)
    assert len(examples) == expected[0]
    assert tg.VersionSpace(concepts, examples).rows().tolist() == [0]


@pytest.mark.parametrize("seed", range(5))
def test_teaching_dimension_of_covers_that_do_not_reduce(seed, monkeypatch):
    monkeypatch.setattr("teachgym.solver.covers.CORE_ROWS", 12)
    rng = np.random.default_rng(seed)
    sets = rng.permuted(np.tile(np.arange(11) < 3, (40, 1)), axis=1)
    concepts = tg.ConceptClass(np.vstack([np.zeros(11, bool), sets]))
    assert tg.teaching_dimension(concepts, 0) == reference.teaching_dimension(concepts, 0)
