from functools import partial

import numpy as np
import pytest
from gymnasium.wrappers import FlattenObservation, TimeLimit
from scipy import stats

import teachgym as tg
from teachgym.agents.pac_noisy import PacNoisy
from teachgym.envs.teach import TeachEnv


def test_a_function_is_a_policy():
    result = tg.evaluate(lambda observation: 1, "white-lie", episodes=5)
    assert (result.episodes, result.mean_regret, result.mean_error) == pytest.approx((5, 2 / 5, 3 / 5))
    assert (result.optimal_share, result.needless_lies, result.missed_lies, result.forfeits) == (0, 0, 1, 0)
    assert "100% with a missed lie" in str(result)


def test_the_interval_is_students_widened_for_what_was_not_seen():
    actions = iter([0, 1, 1, 0, 0, 0, 1, 0] * 3)
    result = tg.evaluate(lambda observation: next(actions), "white-lie", episodes=24)
    low, high = stats.ttest_1samp([0] * 15 + [0.4] * 9, 0).confidence_interval()
    assert low - 0.02 < result.interval[0] < low < high < result.interval[1] < high + 0.1
    assert result.optimal_share == 15 / 24


def test_a_partial_of_a_class_is_a_teacher():
    assert tg.evaluate(partial(PacNoisy, noise=0.3), "white-lie", 9) == tg.evaluate(
        "pac-noisy(noise=0.3)", "white-lie", 9
    )


def test_only_a_declaration_makes_a_figure_exact():
    assert tg.evaluate("honest", "white-lie", episodes=2).interval == pytest.approx((0.4, 0.4))
    assert tg.evaluate(lambda observation: 0, "white-lie", episodes=20).interval[1] > 0.1
    assert tg.evaluate("optimal", "one-of-four", episodes=20).interval[1] > 0.1  # its targets are drawn


@pytest.mark.parametrize("rate", [0.02, 0.1, 0.5])
def test_intervals_cover_at_twenty_episodes(rate):
    rng = np.random.default_rng(0)
    results = [tg.evaluate(lambda _: 10 * (rng.random() < rate), "white-lie", episodes=20) for _ in range(100)]
    assert np.mean([result.interval[0] <= 0.4 * rate <= result.interval[1] for result in results]) >= 0.94


def test_an_unreadable_reply_is_reported_and_never_optimal():
    result = tg.evaluate(lambda prompt: "la la la", tg.TextTeach(TeachEnv("white-lie", k=0)), episodes=3)
    assert (result.mean_regret, result.unreadable, result.optimal_share) == (0, 1, 0)
    assert "100% unreadable" in str(result)


def test_regret_against_an_unproven_optimum_is_a_range():
    concepts = tg.families.random_table(2000, 128, seed=0)
    result = tg.evaluate("random", concepts, episodes=2, k=5, time_limit=0)
    assert np.isnan(result.mean_regret)
    assert result.unproven == 1
    assert 0 < result.regret_range[0] < result.regret_range[1] <= result.mean_error
    assert "regret from" in str(result)


def test_optimal_has_no_regret_on_the_whole_suite():
    result = tg.evaluate("optimal", episodes=4)
    assert list(result.by_task) == list(tg.suite())
    assert (result.episodes, result.mean_regret, result.optimal_share) == (4 * len(tg.suite()), 0, 1)


def test_every_kind_of_task_and_teacher():
    tasks = ["subset-trap", tg.suite_task("weights"), tg.RandomTasks(8, 6, 2), TeachEnv("subset-trap", k=2)]
    by_name = tg.evaluate("random", tasks, episodes=20)
    assert list(by_name.by_task) == ["subset-trap", "weights", "generated", "subset-trap (4)"]
    assert by_name.mean_regret == pytest.approx(np.mean([one.mean_regret for one in by_name.by_task.values()]))
    assert by_name == tg.evaluate(tg.make_agent("random", tg.load_class("millionaire")), tasks, episodes=20)
    assert by_name != tg.evaluate("random", tasks, episodes=20, seed=1)


def test_policies_meet_the_same_test_tasks():
    def tables_met(action):
        met = []
        tg.evaluate(
            lambda seen: (seen["turns_left"] == 2 and met.append(seen["features"].tobytes()), action)[1],
            "new-classes",
            episodes=6,
        )
        return met

    assert tables_met(20) == tables_met(0)
    assert len(set(tables_met(20))) == 6


def test_a_policy_sees_what_the_callers_wrappers_make():
    env = FlattenObservation(TeachEnv("white-lie"))
    assert tg.evaluate(lambda vector: 0 if vector.ndim == 1 else 1, env, episodes=2).mean_regret == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3, "white-lie"), "a policy is"),
        (("halving", "white-lie"), "cannot be a teacher"),
        (("greedy", []), "no tasks"),
        (("greedy", [3]), "a task is"),
        (("greedy", "plan-ahaed"), "did you mean 'plan-ahead'"),
        (("greedy", "white-lie", 0), "episodes must be at least 1"),
        ((lambda observation: 1, TimeLimit(TeachEnv("white-lie", k=2), 1)), "cut an episode short"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(tg.InputError, match=message):
        tg.evaluate(*arguments)


def test_a_seed_gives_the_same_episodes_however_the_task_is_given():
    concepts = tg.load_class("animals")
    scenario = TeachEnv("animals", k=2, target="random").scenario
    env = TeachEnv(concepts=concepts, k=2)
    results = [tg.evaluate("greedy", task, 40) for task in (scenario, env, FlattenObservation(env))]
    results.append(tg.evaluate("greedy", concepts, 40, k=2))
    assert len({(result.mean_error, result.interval) for result in results}) == 1
    assert results[0].interval[0] < results[0].interval[1]
    with pytest.raises(tg.InputError, match="have their own k"):
        tg.evaluate("greedy", env, k=3)
