"""The searches against one learner: the exact ones against enumeration, and a good lesson on a large pool."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.preprocessing import scale
from timing import Row, best_times, duration, race, show

import teachgym as tg

FEATURES, BENIGN = load_breast_cancer(return_X_y=True)


def pool(rows: int, instances: int) -> tuple[tg.ConceptClass, np.ndarray]:
    """Linear classifiers of the breast cancer data, in random directions, and the true labels."""
    points = scale(FEATURES[:instances])
    matrix = np.random.default_rng(0).normal(size=(rows, points.shape[1])) @ points.T > 0
    return tg.ConceptClass(np.unique(matrix, axis=0), features=points), BENIGN[:instances] == 1


def by_products(matrix: np.ndarray, truth: np.ndarray, k: int, noise: float, lies: bool) -> float:
    """The least error of `bayes` over every multiset of examples. The last two turns are one product of matrices."""
    right, q = (matrix == truth).T, noise / (1 - noise)
    unused = np.ones((1, len(matrix)), bool)
    factors, errors = np.where(np.vstack([right, ~right, unused] if lies else [right, unused]), 1, q), 1 - right.mean(0)
    least = 1.0
    for start in itertools.combinations_with_replacement(range(len(factors)), k - 2):
        later = factors[start[-1] :]
        weighted = later * factors[list(start)].prod(axis=0)
        mass, wrong = weighted @ later.T, (weighted * errors) @ later.T
        least = min(least, (wrong[mass > 0] / mass[mass > 0]).min(initial=1))
    return least


def error(concepts: tg.ConceptClass, truth: np.ndarray, k: int, learner: str, lies: bool = True, **limits) -> float:
    return tg.solve_against(concepts, truth, k, learner, None if lies else 0, **limits).error


def measure() -> Iterator[Row]:
    for rows, instances, k, noise, lies in (
        (1_000, 100, 4, 0.05, False),
        (1_000, 60, 4, 0, True),
        (2_000, 200, 3, 0.1, True),
    ):
        concepts, truth = pool(rows, instances)
        ours = partial(error, concepts, truth, k, f"bayes(noise={noise})", lies, budget=None)
        theirs = partial(by_products, concepts.matrix, truth, k, noise, lies)
        assert abs(ours() - theirs()) < 1e-9
        case = f"bayes, noise {noise}, {rows:,} x {instances}, k = {k}, {'with lies' if lies else 'honest'}"
        yield race(case, ours, "NumPy enumeration", theirs, rounds=2)
    for rows in (2_000, 20_000):
        concepts, truth = pool(rows, 569)
        learner = "bayes(noise=0.05)"
        best, greedy = error(concepts, truth, 20, learner), tg.Match(concepts, "greedy", learner, k=20, target=truth)
        (seconds,) = best_times(partial(error, concepts, truth, 20, learner), rounds=2)
        ours, theirs = f"error {best:.4f} in {duration(seconds)}", greedy.play().error or 0.0
        yield Row(f"bayes, {rows:,} x 569, k = 20, not proven", ours, "greedy", f"error {theirs:.4f}", theirs / best)


if __name__ == "__main__":
    show(measure())
