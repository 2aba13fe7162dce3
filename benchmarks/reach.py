"""How far exact solving reaches: the largest k, counting up, that is proven within a minute."""

import time
from collections.abc import Iterator

import numpy as np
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
