"""Matched pairs of tables: a lie pays on the first, and the second differs from it in one cell so that none does.

Few tables reward a lie, so the search tries many, and solves each where it is drawn by trying every lesson. A row is
one word. A lesson is a set of instances to show, and a row that gives their labels: any lesson that does not forfeit
agrees with some row. The target is row 0.
"""

import itertools
from functools import cache
from typing import NamedTuple

import numpy as np

from teachgym.compiled.bits import NONE, Bits, Word, bit, popcount
from teachgym.compiled.draws import draw, draw_share
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import Example
from teachgym.concepts.splits import Split, hash_distances, is_test


class Size(NamedTuple):
    rows: int
    instances: int
    k: int


class BestLesson(NamedTuple):
    error: float
    examples: list[Example]


class SolvedTable(NamedTuple):
    concepts: list[list[int]]
    target: int
    honest: BestLesson
    unrestricted: BestLesson  # it lies only if that is strictly better


def matched_pair(size: Size, split: Split, seed: int) -> tuple[SolvedTable, SolvedTable]:
    """Both have the same target, and the same errors with no lesson and with the best honest one, which is lower."""
    tables, optima = np.empty((2, size.rows), np.uint64), np.empty((2, 2, 3), np.uint64)
    showable = _showable(size.instances, size.k)
    hashes = np.empty(size.instances + 1, np.uint64)
    target = _find_pair(np.uint64(seed), size.instances, split == "test", showable, hashes, tables, optima)
    tables[:, [0, target]] = tables[:, [target, 0]]
    cells = (tables[..., None] >> np.arange(size.instances, dtype=np.uint64) & 1).tolist()
    paying, twin = (
        SolvedTable(concepts, target, *(_optimum(size.instances, *lesson) for lesson in lessons))
        for concepts, lessons in zip(cells, optima.tolist(), strict=True)
    )
    return paying, twin


def _optimum(instances: int, cost: int, shown: int, labels: int) -> BestLesson:
    return BestLesson(cost / instances, [(x, bool(labels >> x & 1)) for x in range(instances) if shown >> x & 1])


@cache
def _showable(instances: int, k: int) -> Bits:
    """Every set of 1 to k instances, the smallest first."""
    sets = (chosen for count in range(1, k + 1) for chosen in itertools.combinations(range(instances), count))
    return np.array([sum(1 << instance for instance in chosen) for chosen in sets], np.uint64)


@subroutine
def _cost(table: Bits, shown: Word, labels: Word) -> Word:
    """On how many instances the worst row that agrees with a lesson is wrong."""
    cost = NONE
    for row in table:
        if not (row ^ labels) & shown:
            cost = max(cost, np.uint64(popcount(row ^ table[0])))
    return cost


@subroutine
def _improve(table: Bits, showable: Bits, sources: Bits, best: Bits) -> None:
    """Lower `best`, which is (cost, shown, labels), by the lessons that take their labels from one of `sources`."""
    for labels in sources:
        for shown in showable:
            # The row that gives the labels is never ruled out.
            if np.uint64(popcount(labels ^ table[0])) >= best[0]:
                break
            cost = _cost(table, shown, labels)
            if cost < best[0]:
                best[0], best[1], best[2] = cost, shown, labels


@subroutine
def _solve(table: Bits, showable: Bits, optima: Bits) -> Word:
    """Fill in the best honest lesson and the best of all. Return the cost of saying nothing."""
    silent = _cost(table, NONE, NONE)
    honest, unrestricted = optima[0], optima[1]
    honest[0], honest[1], honest[2] = silent, NONE, NONE
    _improve(table, showable, table[:1], honest)
    unrestricted[0], unrestricted[1], unrestricted[2] = honest[0], honest[1], honest[2]
    _improve(table, showable, table[1:], unrestricted)
    return silent


@subroutine
def _among(rows: Bits, wanted: Word) -> bool:
    found = False
    for row in rows:
        found |= row == wanted
    return found


@subroutine
def _draw_rows(stream: Word, instances: int, table: Bits) -> Word:
    filled = 0
    while filled < len(table):
        table[filled] = NONE
        for instance in range(instances):
            stream, share = draw_share(stream)
            table[filled] |= bit(instance) if share < 0.5 else NONE
        filled += not _among(table[:filled], table[filled])
    return stream


@kernel
def _find_pair(
    stream: Word, instances: int, test: bool, showable: Bits, hashes: Bits, tables: Bits, optima: Bits
) -> int:
    """Fill `tables` and `optima`, and draw a place for the target."""
    paying, twin = tables[0], tables[1]
    changeable = (len(paying) - 1) * instances
    hash_distances(hashes)
    while True:
        stream = _draw_rows(stream, instances, paying)
        if is_test(paying[:, None], 1, hashes) != test:
            continue
        silent = _solve(paying, showable, optima[0])
        honest = optima[0, 0, 0]
        if not optima[0, 1, 0] < honest < silent:
            continue
        for _ in range(changeable):
            stream, cell = draw(stream, changeable)
            row = 1 + cell // instances
            for other in range(len(paying)):
                twin[other] = paying[other]
            twin[row] ^= bit(cell % instances)
            if _among(paying, twin[row]) or is_test(twin[:, None], 1, hashes) != test:
                continue
            if _solve(twin, showable, optima[1]) == silent and optima[1, 0, 0] == optima[1, 1, 0] == honest:
                return int(draw(stream, len(paying))[1])
