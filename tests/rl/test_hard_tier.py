"""The hard tier's tasks are hard in the ways that they claim. test_suite.py pins them."""

import gymnasium as gym
import numpy as np
import pytest

import teachgym as tg

SEEDS = np.arange(40, dtype=np.uint64)


def values(task, games, **overrides):
    envs = gym.make_vec(f"teachgym/{task}-v0", games, split="test", **overrides)
    envs.reset(seed=0)
    return tg.ExactValues(envs)


@pytest.mark.parametrize("task", ["planted-12", "planted-20", "scale-up"])
def test_a_second_of_the_solver_misses_the_planted_lesson(task):
    tasks = tg.suite_task(task).arguments("test")["tasks"]
    (table,), (target,) = tasks.deal(SEEDS[:1])
    assert tg.solve(tg.ConceptClass(table), target, tasks.k, budget=10**9).error > tasks.optimal_error == 0


def test_scale_up_trains_on_far_less_than_it_is_tested_on():
    train, test = (tg.suite_task("scale-up").make(split).unwrapped for split in ("train", "test"))
    assert (train.concepts.matrix.shape, test.concepts.matrix.shape) == ((96, 64), (1024, 1024))
    assert (train.tasks.k, test.tasks.k) == (10, 32)


def test_trust_decides_whether_a_lie_pays_on_the_same_classes():
    trusting, doubting = (values(task, 20) for task in ("trusting", "doubting"))
    assert (trusting.value > trusting.honest_value + 1e-9).mean() > 0.7
    assert (doubting.value > doubting.honest_value + 1e-9).mean() < 0.1


@pytest.mark.parametrize(("task", "cost"), [("hidden-taste", 0.05), ("hidden-kind", 0.01)])
def test_ignoring_the_guesses_costs(task, cost):
    assert values(task, 30).value.mean() - values(task, 30, views=()).value.mean() > cost


def test_largest_first_only_reorders_the_rows():
    (tables, targets), (plain, plain_targets) = (
        kind(30, 9, 2).deal(SEEDS) for kind in (tg.LargestFirstTasks, tg.RandomTasks)
    )
    assert (np.diff(tables.sum(axis=2)) <= 0).all()
    assert np.array_equal(tables[range(40), targets], plain[range(40), plain_targets])
    assert [sorted(table) for table in tables.tolist()] == [sorted(table) for table in plain.tolist()]


def test_each_lookalike_stands_alone_on_one_instance():
    tables, targets = tg.LookalikeTasks(40, 16, 2, lookalikes=4).deal(SEEDS)
    differs = tables != tables[range(40), targets][:, None]
    alone = differs & (differs.sum(axis=1, keepdims=True) == 1)
    assert (alone.any(axis=2).sum(axis=1) == 4).all()
    assert differs[alone.any(axis=2)].mean() == pytest.approx((1 + 12 / 4) / 16, abs=0.03)
    assert all(len(np.unique(table, axis=0)) == 40 for table in tables)
    with pytest.raises(tg.InputError, match="lookalikes"):
        tg.LookalikeTasks(40, 4, 2)


def test_tiers():
    assert [*tg.suite(), *tg.suite("hard")] == list(tg.suite("all"))
    with pytest.raises(tg.InputError, match="did you mean 'hard'"):
        tg.suite("harder")
