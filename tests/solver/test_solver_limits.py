"""Long searches: threads, time limits, progress and bad arguments."""

import numba
import numpy as np
import pytest
from numba.core import event

import reference
import teachgym as tg
from teachgym.compiled import deadline
from teachgym.solver import optimum, parallel, search


def random_class(rows, instances, density=0.5, seed=0):
    return tg.ConceptClass(np.random.default_rng(seed).random((rows, instances)) < density)


def test_the_lesson_is_the_same_on_any_number_of_threads_and_with_a_time_limit(monkeypatch):
    monkeypatch.setattr(parallel, "SHORTEST_ROUND", 2**12)
    monkeypatch.setattr(parallel, "RESUMES_A_ROUND", 0)
    monkeypatch.setattr(search, "SYMMETRY_AFTER", -(2**30))
    monkeypatch.setattr(optimum, "HEAD_START", 0)
    questions = [(random_class(1500, 32, seed=seed), 0, 5) for seed in range(4)]
    sparse = np.random.default_rng(0).random((200, 80)) < 0.04
    questions += [(tg.families.rectangles(12, 12), 3000, 4), (tg.ConceptClass(sparse), [False] * 80, 24, 0)]
    found = []
    for threads, time_limit in ((1, None), (2, None), (7, None), (2, 1000)):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.append([tg.solve(*question, time_limit=time_limit) for question in questions])
    assert found[1:] == found[:1] * 3


@pytest.mark.parametrize("time_limit", [0, 0.3])
def test_a_search_cut_short_gives_a_true_lesson_and_a_true_bound(time_limit):
    concepts = random_class(20_000, 200)
    lesson = tg.solve(concepts, 0, 8, time_limit=time_limit)
    assert not lesson.optimal
    assert lesson.lower_bound < lesson.error == float(reference.worst_error(concepts, 0, lesson.examples))


def test_a_search_cut_short_is_no_worse_than_the_greedy_teacher(monkeypatch):
    # With no first guess and no search, only the greedy teacher's lesson can help.
    monkeypatch.setattr(optimum, "improved", lambda ranking, actions, k: actions)
    monkeypatch.setattr(optimum.Optimum, "steps", lambda self: (work for work in ()))
    concepts = tg.load_class("white-lie")
    assert tg.solve(concepts, "ABCDE", 1) == tg.Lesson(((0, False),), 1 / 5, 1, False, 0)
    for seed in range(5):
        concepts, allowed = random_class(300, 30, seed=seed), np.arange(30) % 3 > 0
        for lies in (0, 1, None):
            greedy = tg.Match(concepts, "greedy", k=4, target=0, max_lies=lies, allowed=allowed).play()
            lesson = tg.solve(concepts, 0, 4, lies, allowed=allowed)
            assert float(reference.worst_error(concepts, 0, lesson.examples)) == lesson.error <= greedy.error
            assert lesson.lies <= (4 if lies is None else lies)


def test_progress_raises_the_lower_bound_soundly_and_can_stop_the_search():
    concepts, seen = tg.families.monomials(8, empty=True), []
    empty = concepts.find([False] * 256)

    def watch(lesson):
        if lesson.lower_bound:
            seen.append(lesson)
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tg.solve(concepts, empty, 22, max_lies=0, progress=watch)
    # Twenty-two points miss one of 32 disjoint subcubes of 8 points.
    assert seen[0].lower_bound <= seen[0].error
    assert seen[0].error >= 8 / 256


def test_a_budget_stops_at_the_same_lesson_on_any_number_of_threads(monkeypatch):
    concepts, found = random_class(5000, 100), set()
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        found.add(tg.solve(concepts, 0, 7, budget=10**8))
    (lesson,) = found
    assert not lesson.optimal
    assert lesson.error < tg.solve(concepts, 0, 7, budget=0).error


def test_a_dimension_out_of_time_raises_with_its_bounds():
    concepts = random_class(3000, 600, density=0.02)
    with pytest.raises(tg.TimeLimitError) as cut:
        tg.teaching_dimension(tg.ConceptClass(np.vstack([np.zeros(600, bool), concepts.matrix])), 0, time_limit=0.3)
    assert 1 <= cut.value.lower < cut.value.upper <= 600
    with pytest.raises(tg.TimeLimitError):
        tg.teaching_dimension(concepts, time_limit=0)


def test_a_large_cover_has_its_known_optimum():
    # The edges of 41 disjoint five-cycles: each takes three vertices, and no reduction applies.
    cycle = np.eye(5, dtype=bool) | np.roll(np.eye(5, dtype=bool), 1, axis=1)
    concepts = tg.ConceptClass(np.vstack([np.zeros(205, bool), np.kron(np.eye(41, dtype=bool), cycle)]))
    examples = tg.teaching_set(concepts, 0)
    assert (len(examples), len(tg.VersionSpace(concepts, examples))) == (123, 1)


def test_compilation_does_not_use_up_a_time_limit(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(deadline, "monotonic", lambda: now[0])
    monkeypatch.setattr(event, "timer", lambda: now[0])
    limit = deadline.Deadline(5)

    class SlowCompiler(event.Listener):
        def on_start(self, _):
            now[0] += 60

        def on_end(self, _):
            pass

    with event.install_listener("numba:compile", SlowCompiler()):
        numba.njit(lambda: 1)()
    now[0] += 2
    assert (now[0], limit.remaining) == (62, pytest.approx(3))


def test_a_huge_k_is_served():
    assert tg.solve(tg.load_class("white-lie"), "ABCDE", 10**30).error == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"k": -1}, "k must be at least 0"),
        ({"k": 1.5}, "k must be a whole number"),
        ({"max_lies": -1}, "max_lies must be at least 0"),
        ({"target": "ABX"}, "unknown target 'ABX'"),
        ({"target": 6}, "at most 5"),
        ({"target": True}, "whole number"),
        ({"budget": -1}, "budget must be at least 0"),
        ({"time_limit": float("nan")}, "time_limit"),
        ({"shown": [(0, True), (0, False)]}, "no concept is consistent"),
        ({"shown": [(5, True)]}, "an instance must be at most 4"),
        ({"shown": [(0, "no")]}, "a label must be True or False"),
        ({"shown": [3]}, "pairs"),
        ({"concepts": [[0, 1]]}, "expected a ConceptClass"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(tg.InputError, match=message):
        tg.solve(**{"concepts": tg.load_class("white-lie"), "target": 0, "k": 1} | arguments)
