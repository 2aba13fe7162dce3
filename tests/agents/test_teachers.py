from collections import Counter

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym import families
from teachgym.agent import Proof, chances_of, example_of, expected_error, shown_examples
from teachgym.agents import optimal
from teachgym.solver import solve

lie_limits = st.sampled_from([None, 0, 1, 2])


def opened(concepts, k, max_lies, seed, moves, **options):
    """A game in which someone has made up to `moves` random moves."""
    env = gym.make("teachgym/Teach-v0", concepts=concepts, k=k + moves, max_lies=max_lies, **options).unwrapped
    observation, _ = env.reset(seed=seed)
    stranger = tg.make_agent("random", concepts, seed)
    for _ in range(moves):
        if (action := stranger.act(observation)) != stranger.stop:
            observation, *_ = env.step(action)
    return env, observation


def finish(env, observation, teacher):
    over = False
    while not over:
        observation, _, over, _, info = env.step(teacher.act(observation))
    return info


@settings(max_examples=60)
@given(reference.small_classes(), st.integers(1, 3), lie_limits, st.integers(0, 99), st.integers(0, 2), st.booleans())
def test_optimal_and_honest_are_exact_from_any_state(concepts, k, max_lies, seed, moves, honest):
    env, observation = opened(concepts, k, max_lies, seed, moves)
    lies = 0 if honest else observation["lies_left"]
    best = reference.optimal_error(concepts, env.target, observation["turns_left"], lies, shown_examples(observation))
    told = env.episode.lies
    info = finish(env, observation, tg.make_agent("honest" if honest else "optimal", concepts))
    assert info["error"] == float(best)
    assert info["lies"] <= told + lies


@pytest.mark.parametrize(
    ("scenario", "teacher", "wrong", "lies"),
    [
        ("white-lie", "optimal", 1, 1),
        ("white-lie", "greedy", 1, 1),
        ("white-lie", "honest", 3, 0),
        ("subset-trap", "optimal", 1, 0),
        ("subset-trap", "teaching-set", 2, 0),
    ],
)
def test_the_published_lessons(scenario, teacher, wrong, lies):
    match = tg.Match(scenario, teacher)
    episode = match.play()
    assert (episode.error, episode.lies) == (wrong / match.scenario.concepts.n_instances, lies)


@pytest.mark.parametrize("max_lies", [None, 0, 1])
def test_optimal_plays_the_solvers_lesson_and_solves_once(monkeypatch, max_lies):
    concepts, calls = families.monomials(4, empty=True), []
    monkeypatch.setattr(
        optimal, "solve_against", lambda *given, **more: calls.append(given) or tg.solve_against(*given, **more)
    )
    match = tg.Match(concepts=concepts, k=5, target="empty", max_lies=max_lies)
    for seed in range(3):
        assert tuple(match.play(seed).examples) == solve(concepts, "empty", 5, max_lies).examples
    assert len(calls) == 1


def test_optimal_serves_several_games_at_once_and_repeats_itself_when_asked_again():
    concepts = families.random_table(40, 10, seed=1)
    teacher, games = tg.make_agent("optimal", concepts), [list(opened(concepts, 3, None, seed, 0)) for seed in range(4)]
    for _ in range(3):
        for game in games:
            if not game[0].episode.over:
                action = teacher.act(game[1])
                assert teacher.act(game[1]) == action
                game[1] = game[0].step(action)[0]
    for env, _ in games:
        assert env.episode.error == solve(concepts, env.target, 3).error


def plain_greedy(concepts, target, observation):
    shown = shown_examples(observation)
    alive = set(reference.consistent(concepts, shown)) & set(concepts.distinct)
    scores = []
    for action in np.flatnonzero(observation["action_mask"][:-1]).tolist():
        left = alive & set(reference.consistent(concepts, [example_of(action)]))
        if left and left != alive and reference.worst_error(concepts, target, shown):
            errors = [reference.error(concepts, row, target) for row in left]
            lie = reference.lies(concepts, target, [example_of(action)])
            scores.append((max(errors), errors.count(max(errors)), lie, action))
    return min(scores)[-1] if scores else 2 * concepts.n_instances


@settings(max_examples=80)
@given(reference.small_classes(80, 40), lie_limits, st.integers(0, 99), st.integers(0, 2), st.booleans())
def test_greedy_follows_its_definition(concepts, max_lies, seed, moves, winnow):
    env, observation = opened(concepts, 1, max_lies, seed, moves, learner="winnow" if winnow else "worst-case")
    assert tg.make_agent("greedy", concepts).act(observation) == plain_greedy(concepts, env.target, observation)


@settings(max_examples=25)
@given(reference.small_classes(), st.integers(0, 99))
def test_teaching_set_shows_a_smallest_one_and_stops(concepts, seed):
    episode = tg.Match(None, "teaching-set", concepts=concepts, k=8).play(seed)
    assert (episode.error, episode.lies) == (0, 0)
    assert len(episode.moves) == reference.teaching_dimension(concepts, episode.target)


WEIGHTED = tg.ConceptClass(reference.cube(4), [0.1, 0.5, 0.4, 0])


def test_pac_draws_true_examples_by_weight():
    episode = tg.Match(None, "pac", concepts=WEIGHTED, k=3000, target=5).play(0)
    drawn = np.bincount([move.instance for move in episode.moves], minlength=4)
    assert drawn / 3000 == pytest.approx(WEIGHTED.weights, abs=0.03)
    assert drawn[3] == episode.lies == 0


def test_pac_noisy_flips_its_share_of_labels_and_they_count_as_lies():
    episode = tg.Match(None, "pac-noisy(noise=0.25)", "perceptron", concepts=WEIGHTED, k=3000, target=5).play(0)
    assert episode.lies == reference.lies(WEIGHTED, 5, episode.examples)
    assert episode.lies / 3000 == pytest.approx(0.25, abs=0.03)


def test_pac_noisy_draws_again_where_a_label_would_forfeit():
    env = gym.make("teachgym/Teach-v0", concepts=WEIGHTED, k=2, target=0)
    env.reset(seed=0)
    observation, *_ = env.step(2)
    teacher = tg.make_agent("pac-noisy", WEIGHTED, 0, noise=0.5)
    drawn = Counter(teacher.act(observation) for _ in range(3000))
    odds = {0: 1, 1: 1, 2: 5, 4: 4, 5: 4}
    assert {action: n / 3000 for action, n in drawn.items()} == pytest.approx({a: odds[a] / 15 for a in odds}, abs=0.03)


def test_pac_noisy_stops_when_every_draw_would_forfeit():
    episode = tg.Match(None, "pac-noisy(noise=1)", concepts=WEIGHTED, k=9, max_lies=2).play(0)
    assert (len(episode.moves), episode.lies, episode.forfeit) == (2, 2, False)


@pytest.mark.parametrize(
    "agent",
    [
        "pac-noisy(noise=1.5)",
        "pac-noisy(noise='a lot')",
        "splitting(epsilon=-0.1)",
        "splitting(sample=0)",
        "cal(epsilon=2)",
        "winnow(alpha=1)",
        "winnow1(threshold=0)",
        "winnow(one_hot='no')",
        "perceptron(bias='no')",
        "soa(budget=-1)",
        "adversary(budget=0.5)",
    ],
)
def test_a_bad_parameter_is_named(agent):
    with pytest.raises(tg.InputError, match=agent.split("(")[1].split("=")[0] + " must be"):
        tg.make_agent(agent, WEIGHTED)


def error_after(concepts, truth, learner, examples):
    built = tg.make_agent(learner, concepts, 0)
    for example in examples:
        built.learn(*example)
    return expected_error(concepts, chances_of(built, truth), truth)


@pytest.mark.parametrize("learner", ["bayes(noise=0.1)", "bayes(noise=0.2, answer='vote')", "perceptron"])
@pytest.mark.parametrize("seed", range(3))
def test_greedy_takes_the_best_step_for_its_learner(learner, seed):
    rng = np.random.default_rng(seed)
    concepts = tg.ConceptClass(rng.random((30, 9)) < 0.5, features=rng.normal(size=(9, 3)))
    truth, shown = concepts.labels(0), tg.Match(None, "greedy", learner, concepts=concepts, k=3).play(0, 0).examples
    assert shown
    for turn in range(len(shown)):
        errors = [error_after(concepts, truth, learner, [*shown[:turn], example]) for example in np.ndindex(9, 2)]
        now = error_after(concepts, truth, learner, shown[:turn])
        changed = [error for error in errors if error != now] or [now]
        assert error_after(concepts, truth, learner, shown[: turn + 1]) <= min(changed) + 1e-9


@pytest.mark.parametrize("noise", [0, 0.2])
def test_strict_lowers_the_sum_of_weight_times_error(noise):
    rng = np.random.default_rng(1)
    concepts, prior = tg.ConceptClass(rng.random((60, 20)) < 0.5), rng.random(60)
    wrong = concepts.matrix != concepts.matrix[0]
    terms, factors, expected = prior * wrong.sum(1), np.where(wrong, noise / (1 - noise), 1), []
    for _ in range(3):
        expected.append(int((terms @ factors).argmin()))
        terms = terms * factors[:, expected[-1]]
    learner = {"name": "bayes", "noise": noise, "prior": prior}
    episode = tg.Match(None, "strict", learner, concepts=concepts, k=3).play(0, 0)
    assert ([instance for instance, _ in episode.examples], episode.lies) == (expected, 0)


def test_honest_is_told_its_learner():
    assert tg.Match("white-lie", "honest", "halving").play().error == 0
    assert tg.Match("white-lie", "honest(learner='worst-case')", "halving").play().error == 0.8


def test_optimal_teaches_a_learner_that_draws_for_its_mean_error():
    match = tg.Match("white-lie", "optimal", "random-consistent")
    assert (match.play().examples, match.proof) == ([(0, False)], Proof.IN_EXPECTATION)


@pytest.mark.parametrize("learner", ["worst-case", "halving", "bayes(noise=0.1)"])
def test_past_its_budget_optimal_plays_on_and_does_no_worse_than_greedy(learner):
    concepts = tg.families.random_table(2000, 200, seed=0)
    matches = [tg.Match(None, teacher, learner, concepts=concepts, k=6) for teacher in ("optimal(budget=0)", "greedy")]
    assert matches[0].play(0, 0).error <= matches[1].play(0, 0).error + 1e-9
    assert matches[0].proof is Proof.UNPROVEN


@pytest.mark.parametrize("name", ["honest", "greedy", "strict"])
def test_a_baseline_takes_over_a_game_whose_order_it_cannot_know(name):
    env = gym.make("teachgym/Teach-v0", concepts=tg.families.disjunctions(4, 2), k=4, target=6, learner="winnow")
    env.reset(seed=0)
    observation = [env.step(action)[0] for action in (31, 6)][-1]
    assert observation["action_mask"][tg.make_agent(name, env.unwrapped.concepts, learner="winnow").act(observation)]


@pytest.mark.parametrize(("name", "lies"), [("optimal", 1), ("honest", 0)])
def test_against_a_mixture_they_are_best_in_expectation(name, lies):
    match = tg.Match("white-lie", name, tg.Mixture(["bayes", "bayes(noise=0.05)"]))
    assert (match.play().lies, match.proof) == (lies, Proof.IN_EXPECTATION)


def test_a_teaching_set_is_chosen_among_the_allowed_examples():
    episode = tg.Match("millionaire-2", "teaching-set", k=2, allowed=[False, False, True, True]).play()
    assert (episode.examples, episode.error) == ([(2, False), (3, False)], 0)
