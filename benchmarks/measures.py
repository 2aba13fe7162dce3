"""The measures against plain versions of themselves: Python's integers as bit sets, or the solver target by target."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from timing import Row, best_times, duration, race, show

import teachgym as tg
from teachgym import families, measures
from teachgym.solver import lessons_by_k, teaching_dimensions


def as_integers(concepts: tg.ConceptClass) -> tuple[int, list[int]]:
    columns = [int.from_bytes(column.tobytes(), "little") for column in concepts.by_example[1::2]]
    return int.from_bytes(concepts.everyone.tobytes(), "little"), columns


def plain_littlestone(concepts: tg.ConceptClass) -> int:
    everyone, columns = as_integers(concepts)

    @cache
    def has_tree(alive: int, depth: int) -> bool:
        if depth == 0:
            return True
        sides = {min(alive & yes, alive & ~yes, key=int.bit_count) for yes in columns}
        large = sorted((side for side in sides if side.bit_count() >> (depth - 1)), key=int.bit_count, reverse=True)
        return any(has_tree(side, depth - 1) and has_tree(alive ^ side, depth - 1) for side in large)

    return next(depth for depth in range(everyone.bit_count().bit_length(), -1, -1) if has_tree(everyone, depth))


def plain_vc(concepts: tg.ConceptClass) -> int:
    everyone, columns = as_integers(concepts)

    def shatters(cells: list[int], candidates: list[int], more: int) -> bool:
        if more == 0:
            return True
        least = 2 ** (more - 1)
        kept = [
            yes for yes in candidates if all(least <= (c & yes).bit_count() <= c.bit_count() - least for c in cells)
        ]
        return any(
            shatters([side for cell in cells for side in (cell & yes, cell & ~yes)], kept[:place], more - 1)
            for place, yes in enumerate(kept)
            if place >= more - 1
        )

    return next(size for size in range(len(columns) + 1) if not shatters([everyone], columns, size + 1))


def plain_recursive(concepts: tg.ConceptClass) -> int:
    rows, dimension = concepts.matrix[concepts.distinct], 0
    while len(rows):
        easy = teaching_dimensions(tg.ConceptClass(rows), cap=dimension) <= dimension
        rows, dimension = rows[~easy], dimension + (not easy.any())
    return dimension


def curve(concepts: tg.ConceptClass) -> list[float]:
    return measures.error_curve(concepts, None, 4)


def plain_curve(concepts: tg.ConceptClass) -> list[float]:
    errors = [[lesson.error for lesson in lessons_by_k(concepts, target, 4)] for target in concepts.distinct]
    return np.max(errors, axis=0).tolist()


def compare(case: str, concepts: tg.ConceptClass, ours: Callable, peer: str, theirs: Callable) -> Row:
    assert ours(concepts) == theirs(concepts), case
    return race(case, lambda: ours(concepts), peer, lambda: theirs(concepts), rounds=3)


def measure() -> Iterator[Row]:
    classes = {
        "1,025 thresholds": families.thresholds(1024),
        "intervals of 50 points": families.intervals(50),
        "monomials, n = 6": families.monomials(6),
        "random 500 x 30": families.random_table(500, 30, seed=11),
        "sparse random 2,000 x 40": families.random_table(2000, 40, density=0.2, seed=12),
    }
    for name, concepts in classes.items():
        yield compare(
            f"Littlestone: {name}", concepts, measures.littlestone_dimension, "Python bit sets", plain_littlestone
        )
        yield compare(f"VC: {name}", concepts, measures.vc_dimension, "Python bit sets", plain_vc)
    for name in list(classes)[1:4]:
        recursive = measures.recursive_teaching_dimension
        yield compare(f"Recursive teaching: {name}", classes[name], recursive, "solver, by rounds", plain_recursive)
        yield compare(f"Class error to k = 4: {name}", classes[name], curve, "solver, every target", plain_curve)
    large = families.random_table(1_000_000, 64, seed=13)
    yield Row(
        "Littlestone: random 1,000,000 x 64", duration(*best_times(lambda: measures.littlestone_dimension(large)))
    )


if __name__ == "__main__":
    show(measure())
