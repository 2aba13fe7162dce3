import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym import families
from teachgym.measures import Analysis, curves, error_curve, lies, lying_targets
from teachgym.solver import lessons_by_k


@settings(max_examples=60)
@given(reference.small_classes(most_rows=10, most_instances=5), st.sampled_from([None, 0, 1]))
def test_curves_and_lying_targets_agree_with_enumeration(concepts, max_lies):
    targets = concepts.distinct.tolist()
    errors = {t: [float(reference.optimal_error(concepts, t, k, max_lies)) for k in range(4)] for t in targets}
    assert error_curve(concepts, targets[-1], 3, max_lies) == errors[targets[-1]]
    assert error_curve(concepts, None, 3, max_lies) == list(map(max, zip(*errors.values(), strict=True)))
    for k in (1, 2):
        paying = [t for t in targets if errors[t][k] < float(reference.optimal_error(concepts, t, k, 0))]
        assert lying_targets(concepts, k, max_lies) == paying


def test_a_curve_goes_past_the_greedy_lessons_and_past_every_instance():
    assert error_curve(families.singletons(30, empty=True), None, 32) == [2 / 30] + [1 / 30] * 29 + [0] * 3


def test_lessons_that_are_put_off_are_finished_later(monkeypatch):
    monkeypatch.setattr(curves, "FIRST_PATIENCE", 1e-9)
    monkeypatch.setattr(lies, "FIRST_PATIENCE", 1e-9)
    concepts = tg.load_class("white-lie")
    lessons = [lessons_by_k(concepts, target, 3) for target in concepts.distinct]
    assert error_curve(concepts, None, 3) == [max(by_k[k].error for by_k in lessons) for k in range(4)]
    paying = [target for target, by_k in zip(concepts.distinct, lessons, strict=True) if by_k[1].lies]
    assert paying
    assert lying_targets(concepts, 1) == paying


def test_out_of_time_raises_rather_than_guess():
    concepts = tg.load_class("white-lie")
    with pytest.raises(tg.TimeLimitError, match="error at k = 0"):
        error_curve(concepts, None, 2, time_limit=0)
    with pytest.raises(tg.TimeLimitError, match="from 0 to 6"):
        lying_targets(concepts, 1, time_limit=0)


def all_bounds(analysis, last_k):
    by_k = [curve[: last_k + 1] for target in (None, analysis.target) for curve in analysis.curves(target)]
    counts = [*map(analysis.lies.count, range(last_k + 1)), analysis.lies.count_at_any_k()]
    return [*analysis.dimensions.values(), *itertools.chain(*by_k), *counts]


@pytest.mark.parametrize("weights", [None, [0.1, 0, 0.2, 0.3, 0.1, 0.1, 0.7]])
def test_an_analysis_holds_true_bounds_at_every_moment(weights):
    concepts = tg.ConceptClass(families.random_table(18, 7, density=0.3, seed=3).matrix, weights)
    finished, running = Analysis(concepts, target=2), Analysis(concepts, target=2)
    list(finished.run())
    assert finished.proven
    assert not running.proven
    for max_lies, curve in zip((0, None), finished.curves(), strict=True):
        assert [cost / concepts.total_units for cost, _ in curve] == error_curve(
            concepts, None, finished.last_k, max_lies
        )
    values = all_bounds(finished, finished.last_k)
    for _ in running.run():
        for (lower, upper), (value, _) in zip(all_bounds(running, finished.last_k), values, strict=True):
            assert lower <= value <= upper


def test_the_curves_bound_the_teaching_dimension_when_the_solver_cannot(monkeypatch):
    def out_of_time(concepts, time_limit=None):
        if concepts.n_instances > 3:
            raise tg.TimeLimitError("it", 1, 5)

    monkeypatch.setattr("teachgym.measures.analysis.teaching_dimensions", out_of_time)
    monkeypatch.setattr("teachgym.measures.analysis.teaching_dimension", out_of_time)
    matrix = tg.load_class("white-lie").matrix
    for weights, expected in (None, (3, 3)), ([0, 1, 1, 1, 1], (2, 5)):
        analysis = Analysis(tg.ConceptClass(matrix, weights))
        list(analysis.run())
        assert analysis.dimensions["teaching"] == expected
        assert not analysis.proven


def test_a_class_of_one_concept_measures_zero():
    analysis = Analysis(tg.ConceptClass([[1, 0], [1, 0]]), target=1)
    list(analysis.run())
    assert analysis.proven
    assert set(all_bounds(analysis, 0)) == {(0, 0)}
