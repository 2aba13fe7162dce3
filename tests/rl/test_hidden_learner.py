"""A mixture of learners: what the teacher can see of it, and the best that an adaptive teacher can do."""

import copy
import pickle
from functools import cache

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import reference
import teachgym as tg
from teachgym.agent import chances_of, example_of
from teachgym.envs.teach import TeachEnv
from teachgym.families import intervals
from teachgym.solver.adaptive import AdaptiveSearch

ID = "teachgym/Teach-v0"
LINE = intervals(7)
SIZES = LINE.matrix.sum(axis=1)
SHY, BOLD = ({"name": "bayes", "answer": "map", "prior": base**SIZES} for base in (0.5, 2.0))
TWO_PRIORS = {"concepts": LINE, "target": "2..4", "max_lies": 0, "learner": tg.Mixture([SHY, BOLD])}


class Copycat(tg.Learner):
    """Says the latest label that it heard, of every instance."""

    needs_version_space = False

    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.label = False

    def learn(self, instance, label):
        self.label = label

    def predict(self, instance):
        return self.label


def plain_error(concepts, truth, learners, belief, k, lies, allowed, sees, shown=()):
    """The least expected error, by trying every move and guess. `belief` is for the end of `shown`."""

    @cache
    def chances(lesson):
        agents = [tg.make_agent(learner, concepts, 0) for learner in learners]
        if any(agent.needs_version_space for agent in agents) and not reference.consistent(concepts, lesson):
            return None
        for agent in agents:
            for example in lesson:
                agent.learn(*example)
        return np.array([chances_of(agent, truth) for agent in agents], float)

    def least(lesson, belief, turns, lies):
        best = belief @ np.abs(chances(lesson) - truth) @ concepts.weights
        for x, y in map(example_of, np.flatnonzero(allowed) if turns else ()):
            longer, lie, yes = (*lesson, (x, y)), int(truth[x] != y), chances(lesson)[:, x]
            if lie <= lies and chances(longer) is not None:
                parts = [belief * yes, belief * (1 - yes)] if sees else [belief]
                best = min(best, sum(least(longer, part, turns - 1, lies - lie) for part in parts if part.any()))
        return best

    return least(tuple(shown), np.array(belief), k, lies), chances


POOL = ["halving", "bayes(noise=0.2)", "bayes(prior='size')", "winnow", "perceptron", "worst-case", Copycat]


@settings(max_examples=25)
@given(reference.small_classes(8, 3), st.integers(0, 2**32))
def test_values_along_an_episode_are_those_of_enumeration(concepts, seed):
    rng, n = np.random.default_rng(seed), concepts.n_instances
    learners = [POOL[index] for index in rng.choice(len(POOL), rng.integers(2, 4), replace=False)]
    truth, allowed, sees = rng.random(n) < 0.5, rng.random(2 * n) < 0.85, rng.random() < 0.8
    belief = rng.dirichlet(np.ones(len(learners)))
    limits = {"k": int(rng.integers(1, 4)), "max_lies": int(rng.integers(3)), "allowed": allowed}
    mixture = tg.Mixture(learners, belief)
    env = TeachEnv(concepts, target=truth, learner=mixture, views=["guesses"] * sees, **limits)
    observation, _ = env.reset(seed=seed)
    while not env.episode.over:
        values, shown = tg.ExactValues(env), env.episode.examples
        least, chances = plain_error(
            concepts, truth, learners, belief, env.turns_left, env.lies_left, allowed, sees, shown
        )
        honest, _ = plain_error(concepts, truth, learners, belief, env.turns_left, 0, allowed, sees, shown)
        assert (values.value, values.honest_value) == pytest.approx((-least, -honest), abs=1e-9)
        assert values.action_values.max() == pytest.approx(-least, abs=1e-9)
        action = rng.choice(np.flatnonzero(observation["action_mask"]))
        observation, *_ = env.step(action)
        if sees and action < 2 * n:
            yes = chances(tuple(shown))[:, action >> 1]
            belief = belief * (yes if env.episode.moves[-1].prediction else 1 - yes)
            belief /= belief.sum()


@pytest.mark.parametrize(
    ("views", "value", "errors"),
    [
        ("guesses", "informed_value", [1 / 2, 2 / 7, 0, 0, 0]),
        ("guesses", "value", [1 / 2, 5 / 14, 1 / 7, 0, 0]),
        ((), "value", [1 / 2, 5 / 14, 3 / 14, 1 / 7, 0]),
    ],
)
def test_two_priors_on_a_line(views, value, errors):
    for k, error in enumerate(errors):
        env = gym.make(ID, k=k, views=views, **TWO_PRIORS)
        env.reset(seed=0)
        assert getattr(tg.ExactValues(env), value) == pytest.approx(-error)


@pytest.mark.parametrize("reward", ["sparse", "dense"])
@pytest.mark.parametrize("learners", [["halving", "perceptron"], ["bayes", Copycat]])
def test_nothing_but_the_guesses_tells_the_learners_apart(learners, reward):
    views = ["features", "guesses", "history", "table", "version_space"]
    arguments = {"concepts": LINE, "k": 4, "reward": reward, "views": views, "render_mode": "ansi"}
    envs = [TeachEnv(learner=tg.Mixture(learners, weights), **arguments) for weights in ([1, 0], [0, 1])]
    rng, guesses, errors = np.random.default_rng(0), [[], []], [[], []]
    for seed in range(20):
        steps = [(observation, 0.0, False, False, info) for observation, info in (env.reset(seed=seed) for env in envs)]
        while True:
            for seen, (observation, *_) in zip(guesses, steps, strict=True):
                seen.append(observation.pop("guesses").tolist())
            np.testing.assert_equal(steps[0][0], steps[1][0])
            if steps[0][2]:
                break
            assert steps[0][1:] == steps[1][1:]
            assert all((e.episode.error, e.episode.answer, e.episode.member) == (None,) * 3 for e in envs)
            assert envs[0].render().splitlines()[-1] == envs[1].render().splitlines()[-1]
            action = rng.integers(14)
            steps = [env.step(action) for env in envs]
        assert [env.episode.member for env in envs] == [0, 1]
        assert steps[0][4]["forfeit"] == steps[1][4]["forfeit"]
        for own, step in zip(errors, steps, strict=True):
            own.append(step[1])
            assert step[1] == -step[4]["error"]
    assert guesses[0] != guesses[1]
    assert errors[0] != errors[1]


def test_members_and_guesses_are_drawn_by_their_chances():
    mixture = tg.Mixture(["halving", "bayes"], [1, 3])
    envs = gym.make_vec(ID, 20_000, concepts=[[1], [0]], k=1, target=0, learner=mixture, views="guesses")
    envs.reset(seed=0)
    assert envs.step(np.full(20_000, 1))[0]["guesses"].mean() == pytest.approx(3 / 4 * 1 / 2, abs=0.01)


def test_the_adaptive_teacher_has_no_regret_and_ignoring_the_guesses_has_some():
    env = gym.make(ID, k=2, views="guesses", **TWO_PRIORS)
    best = tg.evaluate("adaptive", env, episodes=300)
    assert (best.mean_regret, best.mean_error) == (0, pytest.approx(1 / 7, abs=0.03))
    teacher = tg.make_agent("adaptive", LINE, learner=TWO_PRIORS["learner"])
    regrets = []
    for weights in ([1, 0], [0, 1]):
        # Each member in turn, found by its seed, since a teacher who sees no guesses plays one lesson for both.
        wrapped = tg.RecordRegret(env)
        for seed in range(20):
            observation, over = wrapped.reset(seed=seed)[0], False
            teacher.reset(LINE)
            while not over:
                del observation["guesses"]
                observation, _, over, _, info = wrapped.step(teacher.act(observation))
            if weights[env.episode.member]:
                regrets.append(info["regret"])
                break
    assert np.mean(regrets) == pytest.approx(3 / 14 - 1 / 7)


def test_past_its_budget_the_value_is_refused_but_bounded_and_the_teacher_plays_on(monkeypatch):
    monkeypatch.setattr("teachgym.solver.lesson_graph.BUDGET", 0)
    env = tg.RecordRegret(gym.make(ID, k=2, views="guesses", **TWO_PRIORS))
    env.reset(seed=0)
    values = tg.ExactValues(env)
    for name in ("value", "action_values"):
        with pytest.raises(tg.TimeLimitError, match="informed_value"):
            getattr(values, name)
    assert values.error_range() == pytest.approx((0, 3 / 14))
    assert tg.evaluate("adaptive", env.env, episodes=50).mean_error < 0.3


def test_a_learner_that_cannot_be_searched_has_its_error_and_a_range_for_its_regret():
    class Coin(Copycat):
        def predict(self, instance):
            return self.rng.random() < 0.5

    for learner in (Coin, tg.Mixture([Coin, "halving"])):
        env = tg.RecordRegret(TeachEnv(LINE, k=1, learner=learner))
        env.reset(seed=0)
        info = env.step(0)[4]
        assert np.isnan(info["regret"])
        assert info["regret_low"] <= 0 < info["regret_high"] == info["error"]


def test_a_mixture_is_named_like_any_learner():
    named = "mixture(learners=['halving', 'winnow(alpha=3)'], weights=[0, 1])"
    episode = tg.Match("disjunctions", "teaching-set", named, k=3).play(seed=1)
    alone = tg.Match("disjunctions", "teaching-set", "winnow(alpha=3)", k=3).play(seed=1)
    assert (episode.member, episode.error, episode.answer) == (1, alone.error, alone.answer)
    assert tg.Match("disjunctions", learner=named, game="predict", k=5).play(seed=1).over


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([],), "a list of one or more"),
        (("halving",), "a list of one or more"),
        ((["halving"], [1, 2]), "one number for each of the 1 learners"),
        ((["halving", "winnow"], [1, -1]), "learner 1 has -1"),
        ((["halving", "winnow"], [0, 0]), "all 0"),
        (([tg.Mixture(["halving"])],), "outermost"),
        (([tg.Classroom([tg.Mixture(["halving"])])],), "outermost"),
    ],
)
def test_bad_mixtures(arguments, message):
    with pytest.raises(tg.InputError, match=message):
        TeachEnv(learner=tg.Mixture(*arguments))


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_after_a_search_gives_the_same_regret(clone):
    hidden = tg.Mixture(["halving", "bayes(noise=0.1)"])
    env = tg.RecordRegret(TeachEnv("white-lie", k=2, views=["guesses"], learner=hidden))
    env.reset(seed=0)
    env.step(1)
    assert tg.ExactValues(env).value < 0
    assert clone(env).step(3)[4]["regret"] == env.step(3)[4]["regret"] > 0


def test_adaptive_shares_its_time_limit_between_its_two_searches(monkeypatch):
    limits, blind_lesson = [], AdaptiveSearch.blind_lesson

    def out_of_time(search, situation, time_limit):
        limits.append(time_limit)
        raise tg.TimeLimitError("the least error", 0, 1)

    monkeypatch.setattr(AdaptiveSearch, "position", out_of_time)
    monkeypatch.setattr(AdaptiveSearch, "blind_lesson", lambda *call: limits.append(call[2]) or blind_lesson(*call))
    tg.Match("white-lie", "adaptive(time_limit=60)", tg.Mixture(["halving", "winnow"])).play()
    assert limits == [30, 30]
