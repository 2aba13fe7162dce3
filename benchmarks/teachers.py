"""Teachers against direct versions of themselves."""

import copy
from collections.abc import Iterator
from functools import partial

import numpy as np
from timing import Row, race, show

import teachgym as tg
from teachgym import families
from teachgym.solver import solve
from teachgym.solver.against import solve_against


def greedy(concepts: tg.ConceptClass, k: int) -> float | None:
    return tg.Match(None, "greedy", concepts=concepts, k=k, target=0).play().error


def numpy_greedy(matrix: np.ndarray, k: int) -> float:
    costs = (matrix != matrix[0]).sum(axis=1, dtype=np.int16)
    truth = matrix[0]
    for _ in range(k):
        scores = []
        for label in (False, True):
            left = np.where(matrix == label, costs[:, None], -1)
            worst = left.max(axis=0)
            at_worst = (left == worst).sum(axis=0)
            scores += [(worst[x], at_worst[x], label != truth[x], x, label) for x in np.flatnonzero(worst >= 0)]
        *_, instance, label = min(scores)
        alive = matrix[:, instance] == label
        matrix, costs = matrix[alive], costs[alive]
    return costs.max() / matrix.shape[1]


def every_sequence(learner: tg.Learner, target: int, k: int) -> float:
    """The least error that `k` true examples can leave."""
    concepts = learner.concepts
    error = concepts.error(learner.hypothesis(), target)
    for instance in range(concepts.n_instances if k and error else 0):
        further = copy.deepcopy(learner)
        further.learn(instance, concepts.label(target, instance))
        error = min(error, every_sequence(further, target, k - 1))
    return error


def episodes(concepts: tg.ConceptClass, k: int, count: int) -> list[float | None]:
    match = tg.Match(None, "optimal", concepts=concepts, k=k)
    return [match.play(seed, seed % len(concepts)).error for seed in range(count)]


def solves(concepts: tg.ConceptClass, k: int, count: int) -> list[float]:
    return [solve(concepts, seed % len(concepts), k).error for seed in range(count)]


def measure() -> Iterator[Row]:
    for rows, instances in ((1_000, 64), (100_000, 256)):
        concepts = families.random_table(rows, instances, seed=0)
        ours, theirs = partial(greedy, concepts, 4), partial(numpy_greedy, concepts.matrix, 4)
        assert ours() == theirs()
        yield race(f"greedy, k = 4, random {rows:,} x {instances}", ours, "direct NumPy", theirs, rounds=3)
    concepts = families.random_table(500, 24, seed=0)
    for learner in ("halving", "perceptron"):
        ours = partial(solve_against, concepts, 0, 3, learner, max_lies=0)
        theirs = partial(every_sequence, tg.make_agent(learner, concepts), 0, 3)
        assert ours().error == theirs()
        yield race(f"optimal against {learner}, k = 3, random 500 x 24", ours, "every sequence", theirs, rounds=3)
    concepts = families.random_table(200, 40, seed=0)
    ours, theirs = partial(episodes, concepts, 3, 2_000), partial(solves, concepts, 3, 2_000)
    assert ours() == theirs()
    yield race("optimal, 2,000 episodes, k = 3, random 200 x 40", ours, "a solve an episode", theirs, rounds=3)


if __name__ == "__main__":
    show(measure())
