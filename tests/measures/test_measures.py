"""Sample sizes, splittability and the closed forms. The published values are checked by `teachgym reproduce`."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym import families, measures


@settings(max_examples=60)
@given(reference.small_classes(), st.sampled_from([0, 0.2, 0.25, 0.5]), st.booleans())
def test_splits_agree_with_their_definition(concepts, epsilon, narrowed):
    shown = [(0, concepts.label(0, 0))] * narrowed
    rows = set(reference.consistent(concepts, shown)) & set(concepts.distinct.tolist())
    edges = [(a, b) for a, b in combinations(rows, 2) if float(reference.error(concepts, a, b)) > epsilon]
    kept = [max(sum(column[a] == column[b] == y for a, b in edges) for y in (0, 1)) for column in concepts.matrix.T]
    rho = [(len(edges) - count) / len(edges) if edges else 1 for count in kept]
    assert [measures.rho_split(concepts, x, epsilon, shown) for x in range(concepts.n_instances)] == rho
    assert measures.rho_splits(concepts, edges + [edge[::-1] for edge in edges[:1]]).tolist() == rho
    (profile,) = measures.splittability_profile(concepts, [epsilon], shown)
    assert profile.edges == len(edges)
    assert profile.tau_upper_bound(0.5) == pytest.approx(concepts.weights @ [value >= 0.5 for value in rho])


def test_exhaustion_includes_its_boundary():
    concepts, seen = tg.load_class("two-bits"), [(0, False), (2, True)]
    assert [measures.is_exhausted(concepts, "xor", seen, epsilon) for epsilon in (0.49, 0.5)] == [False, True]


def test_sample_sizes_count_concepts_not_rows():
    assert measures.haussler_sample_size(tg.ConceptClass([[0], [1]] * 50), 0.1, 0.2) == 24
    assert measures.haussler_sample_size(3**1000, 0.1, 0.2) == 11003
    assert measures.vc_sample_size(0, 0.5, 0.25) == 24


def test_closed_forms_need_no_table():
    assert measures.monomial_teaching_error(5000, 10, monotone=True) == 2**4990 - 1
    assert measures.monomial_teaching_error(5000, 2**5000 - 1, empty=True) == 1
    assert measures.monomial_teaching_dimension(5000, empty=True) == 2**5000


@pytest.mark.parametrize("options", [{"monotone": True}, {}, {"empty": True}])
def test_the_closed_form_dimension_is_where_the_error_ends(options):
    dimension = measures.monomial_teaching_dimension(6, **options)
    assert [measures.monomial_teaching_error(6, dimension + step, **options) for step in (-1, 0, 1)] == [1, 0, 0]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: measures.haussler_sample_size(10, 0, 0.1), "epsilon must be above 0"),
        (lambda: measures.vc_sample_size(2, 0.1, 5), "delta must be a number from 0 to 1"),
        (lambda: measures.is_exhausted(families.thresholds(2), 0, [(0, 1), (1, 0)], 0.1), "no concept"),
        (lambda: measures.monotone_order(4, [4]), "a variable must be at most 3"),
        (lambda: measures.monomial_teaching_error(4, 1, monotone=True, empty=True), "no closed form"),
        (lambda: measures.rho_splits(families.thresholds(2), [(1, 1)]), "two different concepts"),
        (lambda: measures.error_curve(families.thresholds(2), None, -1), "k must be at least 0"),
        (lambda: measures.vc_dimension(families.thresholds(2), time_limit=-1), "time_limit"),
        (lambda: measures.vc_dimension([[0, 1]]), "expected a ConceptClass"),
        (lambda: measures.littlestone_dimension([[0, 1]]), "expected a ConceptClass"),
        (lambda: measures.recursive_teaching_dimension([[0, 1]]), "expected a ConceptClass"),
        (lambda: measures.mistake_bound([[0, 1]], "halving"), "expected a ConceptClass"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(tg.InputError, match=cause):
        call()
