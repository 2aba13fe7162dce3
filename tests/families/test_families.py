import itertools
import math
import pickle
import tracemalloc

import numpy as np
import pytest

from teachgym import families
from teachgym.errors import InputError


def sets_by_name(concepts):
    assert len(set(concepts.names)) == concepts.n_rows
    return {name: set(np.flatnonzero(row).tolist()) for name, row in zip(concepts.names, concepts.matrix, strict=True)}


def variables(concepts):
    """Each instance's variables by name, as its features give them."""
    return [{f"v{i}": bool(bit) for i, bit in enumerate(vector, 1)} for vector in concepts.features]


@pytest.mark.parametrize(("n", "size"), [(n, size) for n in range(1, 8) for size in range(n + 1)])
def test_subsets_are_in_dictionary_order(n, size):
    expected = [("".join("ABCDEFG"[i] for i in c) or "empty", set(c)) for c in itertools.combinations(range(n), size)]
    assert list(sets_by_name(families.subsets(n, size)).items()) == expected


def test_powerset_and_singletons():
    assert sets_by_name(families.powerset(["sun", "rain"])) == {
        "empty": set(),
        "sun": {0},
        "rain": {1},
        "sun+rain": {0, 1},
    }
    assert families.powerset(10).n_concepts == 1024
    assert sets_by_name(families.singletons(2, empty=True)) == {"A": {0}, "B": {1}, "empty": set()}


@pytest.mark.parametrize("n", [1, 2, 4])
def test_a_monomial_holds_what_its_name_says(n):
    classes = families.monotone_monomials(n), families.monomials(n), families.monomials(n, empty=True)
    assert [concepts.n_concepts for concepts in classes] == [2**n, 3**n, 3**n + 1]
    for concepts in classes:
        assert list(concepts.instance_names) == ["".join(str(int(bit)) for bit in x) for x in concepts.features]
        for name, members in sets_by_name(concepts).items():
            formula = name.replace("v", " and v").replace("~ and ", " and not ").removeprefix(" and ")
            truths = [eval(formula, {"true": True, "empty": False}, x) for x in variables(concepts)]
            assert members == set(np.flatnonzero(truths))


@pytest.mark.parametrize("arguments", [(1, 1), (5, 3), (4, 4), (30, 2, 20)])
def test_a_disjunction_holds_what_its_name_says(arguments):
    concepts = families.disjunctions(*arguments)
    assert concepts.n_rows == sum(math.comb(arguments[0], size) for size in range(arguments[1] + 1))
    vectors = variables(concepts)
    for name, members in sets_by_name(concepts).items():
        assert members == {i for i, x in enumerate(vectors) if any(x.get(v) for v in name.split(" or "))}


def test_sampled_disjunctions_are_true_half_the_time():
    assert families.disjunctions(20, 3, samples=2000).matrix[-1].mean() == pytest.approx(0.5, abs=0.05)


def test_a_conjunction_holds_what_its_name_says():
    concepts = families.conjunctions({"size": ["small", "large"], "colour": ["red", "green", "blue"]})
    assert (concepts.n_concepts, concepts.n_instances) == (3 * 4 + 1, 6)
    for name, members in sets_by_name(concepts).items():
        wanted = {test.split("=")[-1] for test in name.split(" & ")} - {"true"}
        assert members == {i for i, values in enumerate(concepts.instance_names) if wanted <= set(values.split())}
    assert concepts.features[concepts.instance_names.index("large green")].tolist() == [0, 1, 0, 1, 0]


def test_thresholds_and_intervals():
    assert sets_by_name(families.thresholds(5)) == {f"x>={t}": set(range(t, 5)) for t in range(6)}
    runs = {f"{a}..{b}": set(range(a, b + 1)) for a in range(5) for b in range(a, 5)}
    assert sets_by_name(families.intervals(5)) == {"empty": set(), **runs}
    assert families.intervals(3).features.tolist() == [[0], [1], [2]]


def test_rectangles_hold_the_points_between_their_corners():
    concepts = families.rectangles(4, 3)
    assert concepts.n_concepts == 10 * 6 + 1
    assert list(concepts.instance_names) == [f"({x:.0f},{y:.0f})" for x, y in concepts.features]
    for name, members in list(sets_by_name(concepts).items())[1:]:
        left, right, top, bottom = map(int, name.replace(" x ", "..").split(".."))
        assert members == {i for i, (x, y) in enumerate(concepts.features) if left <= x <= right and top <= y <= bottom}


@pytest.mark.parametrize("n", [1, 2, 3, 8])
def test_arcs_are_what_lines_cut_from_the_circle(n):
    concepts = families.arcs(n)
    angles = np.linspace(0.001, 2 * np.pi, 100)
    heights = np.column_stack([np.cos(angles), np.sin(angles)]) @ concepts.features.T
    cuts = {tuple(row >= level) for row in heights for level in [*row, 2]}
    assert {tuple(row) for row in concepts.matrix} == cuts
    assert concepts.n_concepts == concepts.n_rows


def test_an_arc_may_pass_through_zero():
    arcs = sets_by_name(families.arcs(8))
    assert (arcs["6..1"], arcs["3..3"], arcs["empty"], len(arcs["all"])) == ({6, 7, 0, 1}, {3}, set(), 8)


def test_separators_pass_through_the_origin():
    concepts = families.separators(2, 40, 50)
    assert np.linalg.norm(concepts.features, axis=1) == pytest.approx(1)
    for row in concepts.matrix:
        # With the noes mirrored, all points lie within half a turn.
        angles = np.sort(np.arctan2(*(concepts.features * np.where(row, 1, -1)[:, None]).T))
        assert np.diff(angles, append=angles[0] + 2 * np.pi).max() > np.pi


def test_number_rules():
    concepts = families.number_rules(100)
    rules = {name: [member + 1 for member in sorted(members)] for name, members in sets_by_name(concepts).items()}
    assert rules["primes"] == [x for x in range(2, 101) if all(x % d for d in range(2, x))]
    assert rules["Fibonacci"] == [1, 2, 3, 5, 8, 13, 21, 34, 55, 89]
    assert rules["powers of 3"] == [1, 3, 9, 27, 81]
    assert rules["21 to 50"] == list(range(21, 51))
    assert concepts.features[concepts.instance_names.index("37")].tolist() == [6, 3]


@pytest.mark.parametrize(
    "build",
    [
        lambda seed: families.random_table(20, 9, seed=seed),
        lambda seed: families.separators(3, 9, 20, seed=seed),
        lambda seed: families.disjunctions(9, 2, 20, seed=seed),
    ],
)
def test_the_seed_decides_a_random_class(build):
    assert build(1).digest == build(1).digest != build(2).digest


def test_lazy_names_survive_pickling():
    for concepts in (families.monomials(2), families.subsets(30, 2), families.arcs(4), families.rectangles(2, 2)):
        again = pickle.loads(pickle.dumps(concepts))
        assert (list(again.names), list(again.instance_names)) == (list(concepts.names), list(concepts.instance_names))


@pytest.mark.parametrize("n", [40, 10**5, 10**9, 10**30])
def test_an_oversized_family_is_refused_before_allocating(n):
    builds = [
        lambda: families.monomials(n),
        lambda: families.monotone_monomials(n),
        lambda: families.powerset(n),
        lambda: families.subsets(n, n // 2),
        lambda: families.disjunctions(n, 2),
        lambda: families.disjunctions(n, n, samples=1),
        lambda: families.conjunctions({str(i): ["a", "b"] for i in range(40)}),
        lambda: families.rectangles(n, n),
        *(lambda f=f: f(n**3) for f in (families.singletons, families.thresholds, families.intervals, families.arcs)),
        lambda: families.number_rules(n**3),
        lambda: families.separators(3, n**3, n**3),
        lambda: families.separators(n**6, 1, 1),
        lambda: families.random_table(n**3, n**3),
    ]
    tracemalloc.start()
    try:
        for build in builds:
            with pytest.raises(InputError, match=r"limit|at most"):
                build()
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: families.subsets(4, 5), "size must be at most 4"),
        (lambda: families.subsets(["A", "A"], 1), "no name twice"),
        (lambda: families.monomials(2.5), "n must be a whole number"),
        (lambda: families.random_table(2, 2, density=float("nan")), "density must be from 0 to 1"),
        (lambda: families.disjunctions(4, 2, density=0.5), "give samples too"),
        (lambda: families.conjunctions({"size": "big"}), "'size' needs a list"),
    ],
)
def test_a_bad_parameter_is_named(build, message):
    with pytest.raises(InputError, match=message):
        build()
