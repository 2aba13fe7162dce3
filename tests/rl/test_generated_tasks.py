from dataclasses import dataclass
from itertools import permutations
from types import SimpleNamespace

import gymnasium as gym
import numpy as np
import pytest

import reference
import teachgym as tg
from teachgym.envs.teach import TeachEnv

SEEDS = np.arange(400, dtype=np.uint64)


def canonical(table):
    """The same for all tables that differ only in the order of rows and columns."""
    places = 2 ** np.array(list(permutations(range(table.shape[1]))))
    return min(map(tuple, np.sort(places @ table.T).tolist()))


def test_random_tasks_have_distinct_rows_and_the_density_asked_for():
    tables, targets = tg.RandomTasks(8, 64, k=2, density=0.2).deal(SEEDS)
    assert tables.shape == (400, 8, 64)
    assert tables.mean() == pytest.approx(0.2, abs=0.01)
    assert set(targets) == set(range(8))
    assert all(len(np.unique(table, axis=0)) == 8 for table in tg.RandomTasks(8, 4, k=2).deal(SEEDS[:50])[0])


def test_training_and_test_classes_are_disjoint_up_to_reordering():
    # So small a shape that each split repeats itself, and two plain samples would overlap.
    train, test = ({*map(canonical, tg.RandomTasks(5, 4, 2, split).deal(SEEDS)[0])} for split in ("train", "test"))
    other_train = {*map(canonical, tg.RandomTasks(5, 4, 2).deal(SEEDS + 400)[0])}
    assert train & other_train
    assert not (train | other_train) & test


def test_lie_tasks_keep_to_their_split_through_every_disguise():
    def distances(table):
        return tuple(sorted(map(tuple, np.sort((table[:, None] != table).sum(axis=2)).tolist())))

    train, test = ({*map(distances, tg.LieTasks(16, 8, 2, split, 6).deal(SEEDS)[0])} for split in ("train", "test"))
    assert (len(train), len(test), train & test) == (6, 6, set())


def test_only_a_lie_is_optimal_in_lie_tasks():
    tables, targets = tg.LieTasks(16, 8, k=2, pool=10).deal(SEEDS[:20])
    assert len({table.tobytes() for table in tables}) == 20
    for table, target in zip(tables, targets, strict=True):
        concepts = tg.ConceptClass(table)
        assert reference.optimal_error(concepts, target, 2) < reference.optimal_error(concepts, target, 2, max_lies=0)


def test_a_task_depends_on_its_seed_alone():
    for make in (lambda: tg.RandomTasks(16, 8, 2), lambda: tg.LieTasks(16, 8, 2)):
        together, alone = make().deal(SEEDS[:4]), make().deal(SEEDS[3:4])
        assert np.array_equal(together[0][3], alone[0][0])
        assert together[1][3] == alone[1][0]


def test_each_episode_has_a_new_class():
    env = TeachEnv(tasks=tg.RandomTasks(12, 8, k=1))
    assert len({(env.reset(), env.concepts.digest)[1] for _ in range(50)}) == 50
    with pytest.raises(tg.InputError, match="their own target"):
        env.reset(options={"target": 0})


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_each_episode_is_rendered_with_its_own_class(mode):
    used, fresh = (TeachEnv(tasks=tg.RandomTasks(12, 8, k=1), render_mode=mode) for _ in range(2))
    used.reset(seed=0)
    first = used.render()
    used.reset(seed=1)
    fresh.reset(seed=1)
    assert np.array_equal(used.render(), fresh.render())
    assert not np.array_equal(used.render(), first)


@dataclass
class Singletons:
    k: int = 1
    target: int = 2
    wider_after: int = 99

    def deal(self, seeds):
        self.wider_after -= 1
        table = np.eye(3, 3 + (self.wider_after < 0), dtype=bool)
        return np.tile(table, (len(seeds), 1, 1)), np.full(len(seeds), self.target)


def test_a_users_own_generator():
    envs = gym.make_vec("teachgym/Teach-v0", 2, tasks=Singletons())
    envs.reset()
    assert envs.step([5, 1])[1].tolist() == [0, -2 / 3]
    for broken, message in ((Singletons(target=3), "a target from 0 to 2"), (Singletons(wider_after=1), "shape")):
        with pytest.raises(tg.InputError, match=message):
            TeachEnv(tasks=broken).reset()
    numbers = SimpleNamespace(k=1, deal=lambda seeds: (np.eye(3, dtype=np.int64)[None], np.zeros(1, int)))
    with pytest.raises(tg.InputError, match=r"bools of shape .* not int64"):
        TeachEnv(tasks=numbers).reset()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tg.RandomTasks(9, 4, 1), "rows must be at most 8"),
        (lambda: tg.RandomTasks(9, 1025, 1), "instances must be at most 1,024"),
        (lambda: tg.RandomTasks(8, 6, -1), "k must be at least 0"),
        (lambda: tg.RandomTasks(8, 6, 1, "validation"), "split must be"),
        (lambda: tg.RandomTasks(8, 6, 1, density=float("nan")), "density must lie"),
        (lambda: tg.RandomTasks(30, 6, 1, density=1e-9).deal(SEEDS), "too few different tables"),
        (lambda: [tg.RandomTasks(2, 2, 1, split).deal(SEEDS) for split in ("train", "test")], "too few"),
        (lambda: tg.PlantedTasks(8, 6, 7), "k must be at most 6"),
        (lambda: tg.MixedTasks([]), "a list of generators"),
        (lambda: tg.MixedTasks([tg.RandomTasks(8, 6, 1)], [1, 2]), "one number for each of the 1 generators"),
        (lambda: tg.LieTasks(8, 6, 0), "k must be at least 1"),
        (lambda: tg.LieTasks(8, 6, 5), "k must be at most 4"),
    ],
)
def test_bad_generators(make, message):
    with pytest.raises(tg.InputError, match=message):
        make()


def test_a_shape_that_never_rewards_a_lie_is_reported(monkeypatch):
    monkeypatch.setattr("teachgym.rl.generators._LIE_ATTEMPTS", 50)
    with pytest.raises(tg.InputError, match="no task that rewards a lie"):
        TeachEnv(tasks=tg.LieTasks(4, 30, 2))
