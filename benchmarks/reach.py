"""How far exact solving reaches: the largest k, counting up, that is proven within a minute."""

import time
from collections.abc import Iterator

import numpy as np
from sklearn.datasets import load_digits
from sklearn.preprocessing import scale
from timing import Row, duration, show

import teachgym as tg
from teachgym import families

SECONDS = 60


def classes():
    seed = int(np.random.default_rng().integers(2**31))
    for rows, instances in ((1000, 32), (10_000, 64), (10_000, 256), (1_000_000, 64)):
        yield f"random {rows:,} x {instances}", families.random_table(rows, instances, seed=seed), 0
    for n in (7, 9):
        concepts = families.monomials(n, empty=True)
        yield f"monomials on {n}, the empty one", concepts, concepts.find(np.zeros(2**n))
    yield "20,000 separators on 200 points in 12 dimensions", families.separators(12, 200, 20_000, seed=seed), 0
    rng = np.random.default_rng(seed)
    yield "20,000 classifiers of 1,797 handwritten digits", *digit_classifiers(rng)
    rectangles, axis = families.rectangles(20, 20), np.arange(20)
    yield (
        "rectangles on 20 x 20, one of 9 x 7",
        rectangles,
        rectangles.find(np.kron(abs(axis - 9) < 5, abs(axis - 9) < 4)),
    )
    yield "affine parities on 8 bits", affine_parities(8), 0
    sparse = rng.random((400, 150)) < 0.028
    yield "sparse 400 x 150, the empty row", tg.ConceptClass([np.zeros(150, bool), *sparse[sparse.sum(axis=1) > 1]]), 0


def digit_classifiers(rng, count=20_000):
    """Linear classifiers of odd against even digits, each from a few images, and the row of the best."""
    images, digits = load_digits(return_X_y=True)
    points, odd = scale(images), digits % 2 == 1
    picks = (rng.choice(len(points), rng.integers(2, 20), replace=False) for _ in range(count))
    matrix = np.array([(2 * odd[pick] - 1) @ points[pick] for pick in picks]) @ points.T > 0
    return tg.ConceptClass(matrix), int((matrix != odd).sum(axis=1).argmin())


def affine_parities(n):
    points = np.arange(2**n)
    odd = np.bitwise_count(points[:, None] & points) % 2 == 1
    return tg.ConceptClass(np.vstack([odd, ~odd]))


def reach(concepts, target) -> str:
    reached = "no k"
    for k in range(1, concepts.n_instances + 1):
        start = time.perf_counter()
        lesson = tg.solve(concepts, target, k, time_limit=SECONDS)
        if not lesson.optimal:
            break
        reached = f"k = {k} in {duration(time.perf_counter() - start)}"
        if lesson.error == 0:
            return f"every k; no error from {reached}"
    return reached


def measure() -> Iterator[Row]:
    tg.solve(families.powerset(5), 0, 3)
    for name, concepts, target in classes():
        yield Row(name, reach(concepts, target))


if __name__ == "__main__":
    show(measure())
