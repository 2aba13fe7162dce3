"""The compiled searches against one learner, beside trying every lesson."""

import copy
import itertools

import numba
import numpy as np
import pytest

import teachgym as tg
from teachgym.agent import chances_of, expected_error
from teachgym.agents.classroom import Classroom
from teachgym.concepts.version_space import VersionSpace
from teachgym.solver.against import solve_against
from teachgym.solver.tailored import states, weights, workers


def learners(rng, concepts):
    prior = np.r_[1, rng.integers(4, size=concepts.n_rows - 1)]
    penalty = rng.integers(5, size=concepts.matrix.shape) / 4
    yield from ("halving", "candidate-elimination", "cal", "winnow", "winnow1", "perceptron", "bayes(noise=1e-200)")
    yield Classroom(["halving", "candidate-elimination"])
    yield Classroom(["bayes(noise=0.1)", "bayes(answer='map', prior='size')", "worst-case"], "mean")
    yield Classroom(["bayes(noise=0.1)", "perceptron"])
    for answer in ("sample", "map", "vote"):
        for more in ({}, {"noise": 0.15}, {"prior": prior}, {"noise": 0.3, "prior": "size"}):
            yield {"name": "bayes", "answer": answer, **more}
        yield {"name": "bayes", "answer": answer, "penalty": penalty, "prior": prior}


def taught(learner, examples):
    learner = copy.deepcopy(learner)
    for example in examples:
        learner.learn(*example)
    return learner


def error_of(learner, truth):
    return expected_error(learner.concepts, chances_of(learner, truth), truth)


def outcomes(learner, truth, k, max_lies, shown, allowed):
    """(error, lies, length) of every sequence that does not forfeit."""
    yield error_of(learner, truth), 0, 0
    for instance, label in np.argwhere(allowed).tolist() if k else ():
        lie, after = int(truth[instance] != label), [*shown, (instance, label)]
        if lie <= max_lies and (len(VersionSpace(learner.concepts, after)) or not learner.needs_version_space):
            for error, lies, length in outcomes(
                taught(learner, after[-1:]), truth, k - 1, max_lies - lie, after, allowed
            ):
                yield error, lies + lie, length + 1


@pytest.mark.parametrize("seed", range(10))
def test_it_agrees_with_trying_every_sequence(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    if seed % 2:
        monkeypatch.setattr(states, "MEMORY", 3_000)  # so that the breadth-first part soon runs out of room
        monkeypatch.setattr(states, "WALKERS", 2)
    table, features = rng.random((rng.choice([5, 12, 70]), 4)) < 0.5, rng.random((4, 4)) < 0.6
    concepts = tg.ConceptClass(table[[*range(len(table)), 0]], [1, *rng.choice([0, 1, 1, 2, 7], 3)], features=features)
    for spec in learners(rng, concepts):
        truth, allowed = rng.random(4) < 0.5, rng.random((4, 2)) < 0.8
        k, max_lies = rng.choice([0, 1, 2, 2, 3]), rng.integers(3)
        history = [(x, concepts.label(1, x)) for x in rng.integers(4, size=rng.integers(2)).tolist()]
        learner = taught(tg.make_agent(spec, concepts), history)
        lesson = solve_against(concepts, truth, k, spec, max_lies, history, allowed=allowed)
        every = list(outcomes(learner, truth, k, max_lies, history, allowed))
        least = min(every)[0]
        assert (lesson.lies, len(lesson.examples)) == min(rest[1:] for rest in every if rest[0] < least + 1e-9), spec
        assert [lesson.error, error_of(taught(learner, lesson.examples), truth)] == pytest.approx([least] * 2, abs=1e-9)
        assert lesson.lies == sum(truth[x] != y for x, y in lesson.examples)
        assert all(allowed[x, int(y)] for x, y in lesson.examples)
        assert (lesson.optimal, lesson.lower_bound) == (True, lesson.error)
        assert (
            solve_against(concepts, truth, k, spec, max_lies, history, budget=0, allowed=allowed).lower_bound
            <= least + 1e-9
        )


@pytest.mark.parametrize("seed", range(12))
def test_the_bounds_on_weights_lose_no_lesson(seed, monkeypatch):
    """A classroom of one is the same learner, searched with no bounds."""
    rng = np.random.default_rng(seed)
    monkeypatch.setattr(weights, "_WORK_WORTH_SHARING", 0)
    n, k = [(40, 2), (35, 3), (12, 4), (7, 6)][seed % 4]
    concepts, truth = tg.ConceptClass(rng.random((100, n)) < rng.choice([0.15, 0.5])), rng.random(n) < 0.3
    for more in ({}, {"noise": 0.05}, {"noise": 0.4}, {"penalty": rng.random((100, n))}):
        spec, max_lies = {"name": "bayes", "prior": rng.random(100), **more}, [0, 1, None][seed % 3]
        lesson, plain = (solve_against(concepts, truth, k, who, max_lies) for who in (spec, Classroom([spec])))
        assert lesson.optimal
        assert (lesson.error, lesson.lies) == (pytest.approx(plain.error, abs=1e-9), plain.lies)


@pytest.mark.parametrize("learner", ["bayes(noise=0.1)", "halving", "perceptron"])
def test_the_lesson_is_the_same_on_any_number_of_threads(learner, monkeypatch):
    rng, lessons = np.random.default_rng(0), set()
    concepts, truth = (
        tg.ConceptClass(rng.random((300, 60)) < 0.5, features=rng.normal(size=(60, 9))),
        rng.random(60) < 0.5,
    )
    monkeypatch.setattr(workers, "WORK_WORTH_THREADS", 0)
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        lessons.add(solve_against(concepts, truth, 5, learner, budget=2 * 10**8))
    (lesson,) = lessons
    assert not lesson.optimal
    assert lesson.lower_bound < lesson.error


@pytest.mark.parametrize("learner", ["halving", "bayes(noise=0.2, answer='vote')", "perceptron"])
def test_a_greedy_pass_that_is_shared_out_still_gives_ties_to_the_first_move(learner, monkeypatch):
    concepts = tg.families.random_table(40, 30, seed=1)
    whole = tg.Match(concepts, "greedy", learner, k=6, target=0).play().moves
    monkeypatch.setattr(states, "WORK_WORTH_THREADS", 1_000)
    monkeypatch.setattr(states, "WALKERS", 3)
    assert tg.Match(concepts, "greedy", learner, k=6, target=0).play().moves == whole


def test_a_mixture_is_taught_for_its_weighted_mean():
    concepts, truth = tg.ConceptClass([[0, 0, 0]]), [1, 1, 1]
    lesson = solve_against(concepts, truth, 9, tg.Mixture(["bayes(noise=0.1)", "perceptron"], [1, 9]), budget=0)
    assert (lesson.error, lesson.lower_bound) == pytest.approx((0.1, 0.1))


def test_a_mixture_with_no_model_is_taught_for_its_mean_too():
    concepts = tg.load_class("white-lie")
    members = ["soa", "candidate-elimination"]
    lesson = solve_against(concepts, 0, 1, tg.Mixture(members))
    assert lesson == solve_against(concepts, 0, 1, Classroom(members, "mean"))
    assert (lesson.error, lesson.optimal) == (pytest.approx(0.1), True)


def test_honest_falls_back_against_a_mixture_that_it_cannot_search():
    class Coin(tg.Learner):
        def learn(self, instance, label):
            pass

        def predict(self, instance):
            return self.rng.random() < 0.5

    concepts, mixture = tg.load_class("white-lie"), tg.Mixture([Coin, "halving"])
    played = tg.Match(concepts, "honest", mixture, k=2, target=0).play().moves
    assert [move[:2] for move in played] == list(tg.solve(concepts, 0, 2, max_lies=0).examples)
    with pytest.raises(tg.InputError, match="optimal cannot be exact"):
        tg.Match(concepts, "optimal", mixture, k=2, target=0).play()


@pytest.mark.parametrize("teacher", ["optimal", "honest", "greedy", "adaptive"])
def test_a_teacher_refuses_a_bad_time_limit(teacher):
    with pytest.raises(tg.InputError, match="time_limit must be"):
        tg.make_agent(teacher, tg.load_class("white-lie"), time_limit=-1)


def test_greedy_lessons_give_way_to_the_time_limit_after_their_grace(monkeypatch):
    concepts = tg.ConceptClass([[0] * 6])
    assert solve_against(concepts, [1] * 6, 6, "perceptron(bias=False)", time_limit=0).error == 0
    monkeypatch.setattr("teachgym.compiled.deadline.SECONDS_OF_GRACE", 0)
    lesson = solve_against(concepts, [1] * 6, 6, "perceptron(bias=False)", time_limit=0)
    assert (lesson.error, lesson.optimal, lesson.lower_bound) == (1, False, 0)


def test_the_worst_of_several_draws_is_refused():
    with pytest.raises(tg.InputError, match="is random"):
        solve_against(tg.load_class("white-lie"), 0, 1, Classroom(["random-consistent", "halving"]))


@pytest.mark.parametrize("learner", ["bayes(noise=0.1)", "bayes(noise=0.1, answer='map')", "perceptron", "soa"])
def test_past_its_budget_it_is_no_worse_than_greedy_or_strict(learner):
    rng = np.random.default_rng(0)
    concepts = tg.ConceptClass(rng.random((60, 24)) < 0.5, features=rng.normal(size=(24, 9)))
    truth, k = rng.random(24) < 0.5, 6 - 3 * (learner == "soa")
    lesson = solve_against(concepts, truth, k, learner, budget=0)
    for teacher, lies in (("greedy", None), ("greedy", 0), ("strict", 0)):
        assert (
            lesson.error <= tg.Match(concepts, teacher, learner, k=k, target=truth, max_lies=lies).play().error + 1e-9
        )


def test_progress_is_told_ever_better_lessons_and_can_stop_the_search():
    told = []

    def note(lesson):
        told.append(lesson)
        if len(told) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve_against(tg.families.random_table(300, 60, seed=0), 0, 9, "bayes(noise=0.2)", budget=None, progress=note)
    assert all(a.error >= b.error > b.lower_bound for a, b in itertools.pairwise(told))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"target": [1, 0]}, "target needs a label for each"),
        ({"target": [2, 0, 0, 0, 0]}, "label of the target"),
        ({"allowed": [True]}, "allowed must be"),
        ({"history": [3]}, "history must be"),
        ({"budget": -1}, "budget must be"),
    ],
)
def test_bad_arguments_are_refused_by_name(arguments, cause):
    with pytest.raises(tg.InputError, match=cause):
        solve_against(tg.load_class("white-lie"), **{"target": 0, "k": 1, "learner": "bayes"} | arguments)
