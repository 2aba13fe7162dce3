"""The search against one learner, and the optimal teacher that uses it."""

import copy
import random

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym import families
from teachgym.agents.halving import Halving
from teachgym.solver import solve
from teachgym.solver.against import solve_against


class Forgetful:
    """A plain object that declares nothing, and fits only its last two examples."""

    def __init__(self, concepts, seed=None):
        self.reset(concepts, seed)

    def reset(self, concepts, seed=None):
        self.concepts, self.recent = concepts, []

    def learn(self, instance, label):
        self.recent = [*self.recent[-1:], (instance, label)]

    def hypothesis(self):
        return self.concepts.matrix[reference.consistent(self.concepts, self.recent)[-1]]


class Contrary(Halving):
    """Keeps more than its parent declares: every other example turns its answers over."""

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.turned = True

    def learn(self, instance, label):
        super().learn(instance, label)
        self.turned ^= True

    def hypothesis(self):
        return super().hypothesis() ^ self.turned


LEARNERS = ["halving", "soa", "candidate-elimination", "cal", "winnow", "winnow1", "perceptron", Forgetful, Contrary]


def taught(learner, concepts, examples):
    built = tg.make_agent(learner, concepts, 0)
    for example in examples:
        built.learn(*example)
    return built


def outcomes(learner, concepts, target, k, max_lies, shown):
    """(cost, lies, length) of every sequence that does not forfeit."""
    yield concepts.cost(learner.hypothesis(), target), 0, 0
    for example in np.ndindex(concepts.n_instances * (k > 0), 2):
        lie = reference.lies(concepts, target, [example])
        consistent = reference.consistent(concepts, [*shown, example])
        if lie <= max_lies and (consistent or not getattr(learner, "needs_version_space", True)):
            further = copy.deepcopy(learner)
            further.learn(*example)
            for cost, lies, length in outcomes(further, concepts, target, k - 1, max_lies - lie, [*shown, example]):
                yield cost, lies + lie, length + 1


@pytest.mark.parametrize("learner", LEARNERS)
@settings(max_examples=12)
@given(seed=st.integers(0, 10**6), k=st.integers(0, 3), max_lies=st.integers(0, 3), moves=st.integers(0, 2))
def test_it_agrees_with_trying_every_sequence(learner, seed, k, max_lies, moves):
    rng = np.random.default_rng(seed)
    weights = rng.choice([0, 1, 1, 2, 7], 4) + np.array([1, 0, 0, 0])
    concepts = tg.ConceptClass(rng.random((9, 4)) < 0.5, weights, features=rng.random((4, 4)) < 0.6)
    history = [(x, concepts.label(1, x)) for x in rng.integers(4, size=moves).tolist()]
    lesson = solve_against(concepts, 0, k, learner, max_lies, history)
    cost, lies, length = min(outcomes(taught(learner, concepts, history), concepts, 0, k, max_lies, history))
    assert (lesson.error, lesson.lies, len(lesson.examples)) == (cost / concepts.total_units, lies, length)
    assert concepts.error(taught(learner, concepts, [*history, *lesson.examples]).hypothesis(), 0) == lesson.error
    assert reference.lies(concepts, 0, lesson.examples) == lies
    assert lesson.optimal
    assert lesson.lower_bound == lesson.error


@settings(max_examples=60)
@given(reference.small_classes(30, 7), st.integers(0, 4), st.sampled_from([None, 0, 1, 2]))
def test_against_a_worst_case_learner_object_it_agrees_with_the_solver(concepts, k, max_lies):
    lesson = solve_against(concepts, 0, k, "worst-case(target=0)", max_lies)
    assert lesson.error == solve(concepts, 0, k, max_lies).error


def test_it_lies_where_that_is_better():
    concepts = families.monomials(4, empty=True)
    empty = concepts.row("empty")
    lessons = [solve_against(concepts, empty, 4, f"worst-case(target={empty})", max_lies) for max_lies in (0, None)]
    assert [(16 * lesson.error, lesson.lies) for lesson in lessons] == [(4, 0), (2, 1)]


def test_winnow_needs_the_same_example_again_and_again():
    concepts = tg.ConceptClass([[1] + [0] * 7])
    episode = tg.Match(None, "optimal", "winnow", concepts=concepts, k=5).play()
    assert (episode.examples, episode.error) == ([(0, True)] * 3, 0)


@pytest.mark.parametrize("learner", ["halving", "winnow", "perceptron", Forgetful])
def test_optimal_is_told_its_opponent_and_achieves_the_search_result(learner):
    concepts = families.monotone_monomials(3)
    match = tg.Match(None, "optimal", learner, concepts=concepts, k=3)
    for target in range(len(concepts)):
        assert match.play(0, target).error == solve_against(concepts, target, 3, learner).error


@pytest.mark.parametrize("views", [[], ["history"]])
def test_optimal_follows_the_order_of_moves_that_were_not_its_own(views):
    concepts = families.disjunctions(4, 2)
    env = gym.make("teachgym/Teach-v0", concepts=concepts, k=4, target=6, learner="perceptron", views=views)
    for actions in ([31, 6], [6, 31], [3, 9]):
        teacher, (observation, _) = tg.make_agent("optimal", concepts, learner="perceptron"), env.reset(seed=0)
        for action in actions:
            if not views:
                teacher.act(observation)
            observation, _, over, _, info = env.step(action)
        while not over:
            observation, _, over, _, info = env.step(teacher.act(observation))
        history = [divmod(action, 2) for action in actions]
        assert info["error"] == solve_against(concepts, 6, 2, "perceptron", history=history).error


@pytest.mark.parametrize("actions", [[31, 6], [31, 31]])
def test_optimal_refuses_an_order_that_it_cannot_know(actions):
    env = gym.make("teachgym/Teach-v0", concepts=families.disjunctions(4, 2), k=3, learner="winnow")
    teacher = tg.make_agent("optimal", env.unwrapped.concepts, learner="winnow")
    teacher.act(env.reset(seed=0)[0])
    for action in actions:
        observation, *_ = env.step(action)
    with pytest.raises(tg.InputError, match="order of the examples"):
        teacher.act(observation)


class Dithering(tg.Learner):
    def learn(self, instance, label):
        pass

    def predict(self, instance):
        return bool(self.rng.integers(2))


class Unseeded(Dithering):
    def predict(self, instance):
        return random.random() < 0.5


@pytest.mark.parametrize("learner", [Dithering, Unseeded])
def test_a_random_learner_is_refused(learner):
    with pytest.raises(tg.InputError, match=r"is random.*optimal\(learner='worst-case'\)"):
        tg.Match("disjunctions", "optimal", learner).play()


def test_past_its_budget_a_search_gives_its_best_lesson_so_far():
    concepts = families.random_table(200, 60, seed=0)
    lesson = solve_against(concepts, 0, 8, "winnow", budget=10**8)
    assert not lesson.optimal
    assert (
        lesson.lower_bound < lesson.error == concepts.error(taught("winnow", concepts, lesson.examples).hypothesis(), 0)
    )


def test_the_learners_own_searching_counts_towards_the_budget():
    concepts = families.random_table(60, 24, seed=0)
    assert solve_against(concepts, 0, 1, "halving", budget=3 * 10**6).optimal
    assert not solve_against(concepts, 0, 1, "soa", budget=3 * 10**6).optimal


def test_a_perfect_lesson_needs_no_full_search():
    concepts = families.random_table(2000, 200, seed=0)
    lesson = solve_against(concepts, 77, 12, "halving")
    assert (lesson.error, lesson.optimal) == (0, True)
    assert concepts.error(taught("halving", concepts, lesson.examples).hypothesis(), 77) == 0


def test_a_search_cut_short_is_not_called_optimal():
    lesson = solve_against(families.random_table(200, 60, seed=0), 0, 8, "winnow", time_limit=0)
    assert (lesson.optimal, lesson.lower_bound) == (False, 0)


def test_a_history_that_no_concept_fits_is_refused():
    with pytest.raises(tg.InputError, match="no concept"):
        solve_against(families.thresholds(4), 0, 1, "halving", history=[(0, True), (3, False)])


class Tensor:
    """Like torch's, it pickles differently each time."""

    def __init__(self, numbers):
        self.numbers, self.address = numbers, random.random()

    detach = cpu = lambda self: self

    def numpy(self):
        return self.numbers


class Notes(tg.Learner):
    needs_version_space = False
    answers = 0

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.told = Tensor(np.zeros(concepts.n_instances, bool))

    def learn(self, instance, label):
        self.told.numbers[instance] = label

    def hypothesis(self):
        Notes.answers += 1
        return self.told.numbers


@pytest.mark.parametrize(("memory", "cause"), [("example", "must be one of"), ("mistakes", "has no attribute 'state'")])
def test_a_declaration_that_makes_no_sense_is_reported_and_not_believed(memory, cause, caplog):
    lesson = solve_against(tg.ConceptClass([[1, 1, 1]]), 0, 2, type("Odd", (Notes,), {"remembers": memory}))
    assert (lesson.error, lesson.optimal) == (1 / 3, True)
    assert cause in caplog.text


def test_equal_tensors_are_one_state():
    learner = type("Merged", (Notes,), {"remembers": "itself"})
    assert solve_against(tg.ConceptClass([[1, 1]]), 0, 50, learner, allowed=[True, False], budget=10**7).optimal


@pytest.mark.parametrize("teacher", ["optimal", "honest", "greedy"])
def test_out_of_time_a_learner_is_asked_only_a_few_times(teacher, monkeypatch):
    monkeypatch.setattr(Notes, "answers", 0)
    tg.Match(families.random_table(50, 30, seed=0), f"{teacher}(time_limit=0)", Notes, k=8).play()
    assert Notes.answers <= 4


class Wrapper:
    __wrapped__ = print

    def __call__(self):
        pass


@pytest.mark.parametrize("base", [set, str, Wrapper])
def test_what_a_learner_keeps_in_an_objects_attributes_is_part_of_its_state(base):
    class Patient(tg.Learner):
        remembers = "itself"

        def reset(self, concepts, seed=None):
            super().reset(concepts, seed)
            self.notes = type("Notes", (base,), {})()
            self.notes.heard = 0

        def learn(self, instance, label):
            self.notes.heard += 1

        def predict(self, instance):
            return self.notes.heard == 3

    assert solve_against(tg.ConceptClass([[1]]), 0, 3, Patient).error == 0
