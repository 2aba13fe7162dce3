"""Intervals against simulated truth, and standings from made-up outcomes."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from teachgym.agent import Proof
from teachgym.play.breaches import Side
from teachgym.play.statistics import Evidence, combined, intervals
from teachgym.tournament.layout import OPTIMUM, Event, Layout, Pairing
from teachgym.tournament.outcomes import OUTCOME, BlockResult, Remarks
from teachgym.tournament.results import load_results
from teachgym.tournament.store import create_store, open_store
from teachgym.ui.report.standings import notes

TRIALS = 300


def estimate(errors, targets, chance):
    evidence = Evidence(errors.shape[1], targets, len(errors))
    evidence.chance[:-1] = chance
    for episodes in np.array_split(np.arange(len(errors)), 2):
        evidence.add(episodes, errors[episodes])
    return evidence.estimate()


def simulated(rng, truth, episodes, noise):
    """`truth` is each target's expected error, for each entrant."""
    means = rng.permutation(truth)[np.arange(episodes) % len(truth)]
    errors = rng.binomial(noise, means) / noise if noise else means
    return estimate(errors, len(truth), bool(noise))


@pytest.mark.parametrize(
    ("targets", "episodes", "noise", "shape"),
    [
        (1, 5, 1, (2, 2)),
        (1, 200, 1, (1, 80)),  # rare disasters
        (6, 8, 4, (1, 1)),
        (6, 100, 4, (0.3, 0.3)),
        (50, 80, 1, (1, 3)),
        (1000, 400, 10, (2, 2)),
        (30, 20, 0, (1, 1)),
        (1000, 100, 0, (0.02, 1)),  # rare hard targets
    ],
)
def test_intervals_cover_the_truth(targets, episodes, noise, shape):
    rng = np.random.default_rng(0)
    truths = rng.beta(*shape, (2, targets, 3))
    truth = np.average(truths.mean(axis=1), axis=0, weights=[1, 2])
    gaps, own, paired = truth[:, None] - truth, [], []
    for _ in range(TRIALS):
        found = intervals(combined([simulated(rng, each, episodes, noise) for each in truths], [1, 2]))
        own.append((found.low <= truth) & (truth <= found.high))
        paired.append(((found.gap_low <= gaps) & (gaps <= found.gap_high)).all())
    assert np.mean(own) >= 0.94
    assert np.mean(paired) >= 0.94


def test_with_plenty_of_evidence_the_gap_is_the_paired_t_interval():
    rng = np.random.default_rng(0)
    shared = rng.uniform(0, 0.5, (200_000, 1))
    errors = shared + rng.uniform(0, 0.5, (200_000, 2))
    found = intervals(combined([estimate(errors, 1, True)], [1]))
    low, high = stats.ttest_rel(*errors.T).confidence_interval()
    assert (found.gap_low[0, 1], found.gap_high[0, 1]) == pytest.approx((low, high), abs=0.02 * (high - low))


def stored(folder, episodes, targets, teachers, learners=("l",), optimum=()):
    """Results in which a teacher's outcome is `teachers[label](episodes, learner)`, a mapping of columns."""
    layout = Layout("teach", 0, episodes, (Event("s", (1,), targets),), tuple(teachers), learners, ())
    folder.mkdir(exist_ok=True)
    create_store(folder, layout, {})
    with open_store(folder) as store:
        for pairing in layout.pairings():
            for start in range(0, episodes, 1000):
                numbers = np.arange(start, min(start + 1000, episodes))
                outcomes = np.zeros(len(numbers), OUTCOME)
                for name, values in list(teachers.values())[pairing.teacher](numbers, pairing.learner).items():
                    outcomes[name] = values
                store.add(BlockResult(pairing, start, outcomes, Remarks()))
        for start, error in enumerate(optimum):
            outcomes = np.zeros(1, OUTCOME)
            outcomes["error"], outcomes["proof"] = error or 0, Proof.UNPROVEN if error is None else Proof.PROVEN
            store.add(BlockResult(Pairing(0, 1, OPTIMUM, 0), start, outcomes, Remarks()))
        store.commit()
    return folder


def by_target(*errors, **columns):
    return lambda episodes, learner: {"error": np.take(errors, episodes, mode="wrap"), **columns}


def test_repeats_of_deterministic_episodes_change_no_interval(tmp_path):
    teachers = {"a": by_target(0, 0.2, 0.4), "b": by_target(0.2, 0.2, 0.4), "c": by_target(0.4, 0.2, 0)}
    once, often = (load_results(stored(tmp_path / str(n), n, 3, teachers)).teachers for n in (3, 3001))
    for few, many in zip(once, often, strict=True):
        assert (few.expected_error, few.behind, few.rank) == (many.expected_error, many.behind, many.rank)
    assert [(s.label, s.rank, s.tied_with) for s in often] == [("a", 1, ("c",)), ("c", 1, ("a",)), ("b", 3, ())]
    assert often[2].behind == pytest.approx([0.2 / 3] * 3)


@pytest.mark.parametrize(("targets", "chance"), [(100, False), (1, True)])
def test_a_few_episodes_settle_nothing_even_if_they_agree(tmp_path, targets, chance):
    teachers = {"a": by_target(0.25, chance=chance), "b": by_target(0.5)}
    first, second = load_results(stored(tmp_path, 3, targets, teachers)).teachers
    assert (first.rank, first.last_rank, second.rank, second.tied_with) == (1, 2, 1, ("a",))


def test_an_agent_that_varies_is_taken_as_random_whatever_it_says(tmp_path):
    (standing,) = load_results(stored(tmp_path, 40, 1, {"a": by_target(0, 0.5)})).teachers
    assert standing.expected_error.low < 0.25 - 0.08 < 0.25 + 0.08 < standing.expected_error.high


def test_an_opponents_forfeit_counts_for_no_teacher(tmp_path):
    def unlucky(episodes, learner):
        lost = (episodes == 0) & (learner == 1)
        return {"error": np.where(lost, 1, 0.25), "culprit": np.where(lost, Side.LEARNER, 0)}

    results = load_results(stored(tmp_path, 2, 2, {"a": unlucky, "b": by_target(0.25)}, learners=("l", "m")))
    assert [(s.mean_error, s.episodes, s.rank) for s in results.teachers] == [(0.25, 3, 1)] * 2
    assert [(s.mean_error, s.forfeits) for s in results.learners] == [(0.25, 0), (1.75 / 4, 1)]


def test_regret_stops_at_the_first_optimum_that_is_not_proven(tmp_path):
    teachers = {"a": by_target(0.5, lies=1, moves=4)}
    (standing,) = load_results(stored(tmp_path, 8, 4, teachers, optimum=[0.25, 0.5, None, 0])).teachers
    assert (standing.regret, standing.regret_episodes, standing.lie_rate) == (0.125, 4, 0.25)


def test_memory_does_not_grow_with_the_episodes(tmp_path):
    def peak(episodes):
        folder = stored(tmp_path / str(episodes), episodes, 6, {"a": by_target(0, 0.5, 0.25, 1, 0)})
        load_results(folder)
        tracemalloc.start()
        load_results(folder)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    assert peak(170_000) < 1.1 * peak(34_000)


def test_the_notes_name_each_longest_run_of_ties_once(tmp_path):
    teachers = {label: by_target(0.15 * place, chance=True) for place, label in enumerate("abcd")}
    results = load_results(stored(tmp_path, 30, 1, teachers | {"far": by_target(1.0)}))
    assert [one.tied_with for one in results.teachers] == [("b",), ("a", "c"), ("b", "d"), ("c",), ()]
    assert [note.rpartition(": ")[2] for note in notes(results) if "Tied" in note] == ["a, b.", "b, c.", "c, d."]
