"""The exact solver against its peers. Our time includes building the class, and every answer is compared."""

import statistics
from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
from solver_peers import cpsat_dimension, cpsat_error, plain_error
from timing import Row, best_times, duration, show

import teachgym as tg
from teachgym import families


def table(rng, rows, instances, density=0.5):
    return rng.random((rows, instances)) < density


def monomials(n, literals=None):
    """All monomials, and the row of one with this many literals; of the empty concept, for None."""
    matrix = families.monomials(n, empty=True).matrix
    return matrix, int(np.argmax(matrix.sum(axis=1) == (0 if literals is None else 2 ** (n - literals))))


def routine_cases(rng):
    yield "random 100 x 20, k = 3", table(rng, 100, 20), 0, 3, False
    yield "random 256 x 32, k = 4", table(rng, 256, 32), 0, 4, False
    yield "random 1,000 x 32, k = 4", table(rng, 1000, 32), 0, 4, False
    yield "sparse 2,000 x 64, k = 5", table(rng, 2000, 64, 0.2), 0, 5, False
    rectangles = families.rectangles(8, 8).matrix
    yield "rectangles on 8 x 8, k = 3", rectangles, rng.integers(len(rectangles)), 3, False
    separators = families.separators(5, 100, 2000, seed=int(rng.integers(2**31))).matrix
    yield "2,000 separators on 100 points, k = 4", separators, 0, 4, False
    yield "7 of 14, k = 5", families.subsets(14, 7).matrix, 0, 5, False
    yield "powerset of 12, k = 8", families.powerset(12).matrix, 0, 8, False
    yield "monomials on 6, the empty one, k = 5", *monomials(6), 5, False
    yield "monomials on 7, the empty one, k = 5", *monomials(7), 5, False
    yield "monomials on 7, 4 literals, k = 4", *monomials(7, 4), 4, False


def hard_cases(rng):
    for rows, instances, k in ((4096, 48, 5), (4096, 48, 6), (2000, 128, 5), (100_000, 64, 4), (1_000_000, 64, 3)):
        yield f"random {rows:,} x {instances}, k = {k}", table(rng, rows, instances), 0, k, False
    yield "monomials on 6, the empty one, k = 11, honest", *monomials(6), 11, True
    yield "monomials on 8, the empty one, k = 6", *monomials(8), 6, False
    yield "monomials on 8, 6 literals, k = 5", *monomials(8, 6), 5, False
    yield "monomials on 9, 7 literals, k = 6", *monomials(9, 7), 6, False


def steiner_triples(order):
    """Bose's triple system on 3 * `order` points, for an odd order."""
    triples = [[3 * x, 3 * x + 1, 3 * x + 2] for x in range(order)]
    for x, y in combinations(range(order), 2):
        middle = (x + y) * (order + 1) // 2 % order
        triples += [[3 * x + level, 3 * y + level, 3 * middle + (level + 1) % 3] for level in range(3)]
    return np.eye(3 * order, dtype=bool)[triples].any(axis=1)


def cover_cases(rng):
    sizes = (300, 120, 0.04), (400, 300, 0.01), (150, 200, 0.03), (1000, 800, 0.003)
    covers = {f"cover {size[0]:,} x {size[1]}": table(rng, *size) for size in sizes}
    for name, sets in (covers | {"Steiner triples on 39 points": steiner_triples(13)}).items():
        yield name, np.vstack([np.zeros_like(sets[:1]), sets[sets.sum(axis=1) > 1]]), 0


def our_error(matrix, target, k, honest):
    return round(tg.solve(tg.ConceptClass(matrix), target, k, 0 if honest else None).error * matrix.shape[1])


def our_dimension(matrix, target):
    return tg.teaching_dimension(tg.ConceptClass(matrix), target)


def race(title, cases, ours, peer_name, peer, rng) -> Iterator[Row]:
    ratios = []
    for name, matrix, target, *rest in cases:
        rows = rng.permutation(len(matrix))
        shuffled = np.ascontiguousarray(matrix[rows][:, rng.permutation(matrix.shape[1])])
        arguments = shuffled, int(np.argmax(rows == target)), *rest
        answer, answers = ours(*arguments), []
        record = partial(lambda found, given: found.append(peer(*given)), answers, arguments)
        our_time, their_time = best_times(partial(ours, *arguments), record, budget=0.5)
        if set(answers) - {answer, None}:
            raise AssertionError(f"{name}: teachgym says {answer}, and {peer_name} {answers}")
        ratios.append(their_time / our_time)
        gave_up = " (gave up)" if None in answers else ""
        yield Row(name, duration(our_time), peer_name, duration(their_time) + gave_up, ratios[-1])
    yield Row(f"**{title}: geometric mean**", "", peer_name, "", statistics.geometric_mean(ratios))


def measure() -> Iterator[Row]:
    rng = np.random.default_rng()
    plain_error(np.eye(4, dtype=bool), 0, 2, False)
    yield from race("Routine lessons", routine_cases(rng), our_error, "CP-SAT", cpsat_error, rng)
    yield from race("Hard lessons", hard_cases(rng), our_error, "plain search", plain_error, rng)
    yield from race("Teaching dimensions", cover_cases(rng), our_dimension, "CP-SAT", cpsat_dimension, rng)


if __name__ == "__main__":
    show(measure())
