"""The active learners, and the edges that splitting counts."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym import families
from teachgym.measures.edges import edges_of, has_edges

epsilons = st.sampled_from([None, 0, 0.1, 0.25, 0.3, 1 / 3, 0.5, 0.75, 1])


def plain_edges(concepts, rows, epsilon):
    """The number of edges, and how many each example keeps."""
    yes = concepts.matrix[rows].astype(float)
    one_way = (yes * concepts.units) @ (1 - yes).T
    far = np.triu((one_way + one_way.T) / concepts.total_units > (-1 if epsilon is None else epsilon), 1)
    return far.sum(), np.column_stack([((far @ side) * side).sum(axis=0) for side in (1 - yes, yes)])


def check_edges(version_space, epsilon):
    total, kept = plain_edges(version_space.concepts, version_space.rows(), epsilon)
    edges = edges_of(version_space, epsilon)
    assert (edges.total, edges.kept.tolist()) == (total, kept.tolist())
    assert has_edges(version_space, epsilon) == (total > 0)


@settings(max_examples=150)
@given(reference.small_classes(150, 140) | reference.small_classes(20, 10), epsilons, st.sampled_from([None, 0, 1]))
def test_edges_agree_with_the_matrix_of_distances(concepts, epsilon, label):
    check_edges(tg.VersionSpace(concepts, [] if label is None else [(0, label)]), epsilon)


@pytest.mark.parametrize("weighted", [False, True])
def test_edges_are_counted_across_tiles(weighted):
    rng = np.random.default_rng(0)
    concepts = tg.ConceptClass(rng.random((2200, 30)) < 0.3, rng.random(30) if weighted else None)
    check_edges(tg.VersionSpace(concepts), 0.4)


def test_a_pair_exactly_epsilon_apart_is_no_edge():
    version_space = tg.VersionSpace(tg.ConceptClass(np.arange(100) < np.array([[0], [29], [59]])))
    assert [edges_of(version_space, epsilon).total for epsilon in (0.28, 0.29, 0.3, 0.59)] == [3, 2, 1, 0]


def test_rho_is_the_share_of_edges_that_the_worse_label_removes():
    star = tg.ConceptClass(np.eye(9, 8))
    assert edges_of(tg.VersionSpace(star), 0).rho.tolist() == [8 / 36] * 8


def test_counting_edges_heeds_its_time_limit():
    with pytest.raises(tg.TimeLimitError, match="edges"):
        edges_of(tg.VersionSpace(families.thresholds(50)), 0.5, time_limit=0)


def questions(learner, concepts, target):
    asked = []
    while (instance := learner.query()) is not None:
        asked.append(instance)
        learner.learn(instance, concepts.label(target, instance))
    return asked


def plain_splitting(concepts, target, epsilon):
    rows, asked = concepts.distinct, []
    for scale in [
        *(0.5**power for power in range(1, 20) if 0.5**power > (epsilon or 0)),
        0 if epsilon is None else epsilon,
        epsilon,
    ]:
        while (edges := plain_edges(concepts, rows, scale))[0]:
            asked.append(edges[1].max(axis=1).argmin())
            rows = rows[concepts.matrix[rows, asked[-1]] == concepts.matrix[target, asked[-1]]]
    return asked


@settings(max_examples=60)
@given(reference.small_classes(60, 20), epsilons)
def test_splitting_follows_its_definition(concepts, epsilon):
    learner = tg.make_agent("splitting", concepts, epsilon=epsilon)
    assert questions(learner, concepts, len(concepts) // 2) == plain_splitting(concepts, len(concepts) // 2, epsilon)


@pytest.mark.parametrize("name", ["splitting", "splitting(sample=2)", "binary-search", "cal", "passive"])
@settings(max_examples=30)
@given(concepts=reference.small_classes(40, 10), epsilon=epsilons)
def test_an_active_learner_stops_just_when_no_pair_is_more_than_epsilon_apart(name, concepts, epsilon):
    learner, target = tg.make_agent(name, concepts, 0, epsilon=epsilon), len(concepts) - 1
    scale = epsilon if learner.deterministic else epsilon or 0
    while (instance := learner.query()) is not None:
        assert plain_edges(concepts, learner.version_space.rows(), scale)[0]
        assert learner.deterministic or concepts.units[instance]
        assert name == "passive" or 0 < learner.version_space.count(instance, True) < learner.size
        learner.learn(instance, concepts.label(target, instance))
    rows = learner.version_space.rows()
    assert not plain_edges(concepts, rows, scale)[0]
    assert learner.hypothesis().tolist() == concepts.matrix[rows[0]].tolist()


@pytest.mark.parametrize(("name", "most"), [("splitting", 12), ("binary-search", 10)])
def test_any_of_1024_thresholds_takes_few_labels(name, most):
    concepts = families.thresholds(1023)
    learner = tg.make_agent(name, concepts)
    for target in range(1024):
        learner.reset(concepts)
        assert len(questions(learner, concepts, target)) <= most
        assert learner.version_space.rows().tolist() == [target]


def test_the_empty_arc_takes_every_label():
    concepts = families.arcs(64)
    assert sorted(questions(tg.make_agent("splitting", concepts), concepts, concepts.row("empty"))) == list(range(64))


def test_splitting_builds_no_matrix_of_pairs():
    concepts = families.random_table(8000, 64, seed=0)
    questions(tg.make_agent("splitting", concepts), concepts, 0)  # compiling is not measured
    tracemalloc.start()
    questions(tg.make_agent("splitting", concepts), concepts, 0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 8000**2 / 16 / 2  # half of what one bit a pair would take


def test_cal_draws_by_weight_among_disputed_instances():
    concepts = tg.ConceptClass([[1, 0, 0, 0], [1, 1, 0, 1], [1, 1, 1, 0]], [6, 1, 3, 0])
    learner = tg.make_agent("cal", concepts, 0)
    drawn = np.bincount([learner.query() for _ in range(2000)], minlength=4) / 2000
    assert drawn == pytest.approx([0, 0.25, 0.75, 0], abs=0.03)


def test_on_a_line_asking_beats_watching():
    concepts = families.thresholds(256)
    labels = {
        name: np.mean([len(questions(tg.make_agent(name, concepts, seed), concepts, 100)) for seed in range(8)])
        for name in ("splitting", "cal", "passive")
    }
    assert labels["splitting"] <= 9 < labels["cal"] < 25 < 150 < labels["passive"]
