"""Lower bounds, one row at a time.

A lesson's error is that of the worst row that it leaves, its *witness*. So a lesson with a given error is made of the
examples of some row with that error, and rules out every worse row. That is a plain cover, and where rows have close
neighbours it is refuted by a few of them: only a few examples tell a neighbour from the witness.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ALL, ONE, Bits, first_bits, lowest, words_for
from teachgym.compiled.jit import kernel, subroutine
from teachgym.solver.descent import EXHAUSTED, FOUND, descend
from teachgym.solver.orbits import NO_GROUP
from teachgym.solver.ranking import Ranking, count_against
from teachgym.solver.tree import FRAMED, LISTED, TREE_FIELDS, Tree, new_path, new_tree
from teachgym.solver.turns import on_threads

PARTS = 8
MOST_RIVALS = 256
RIVALS_AT_ONCE = 16
WINDOW = 512  # rivals are the nearest among this many rows, which follow the witness in the ranking


@subroutine
def _keep_if_near(nearest: NDArray[np.int64], key: int) -> None:
    """Insert the key into the ascending `nearest`, whose last drops out."""
    place = len(nearest) - 1
    if place >= 0 and key < nearest[place]:
        while place and nearest[place - 1] > key:
            nearest[place] = nearest[place - 1]
            place -= 1
        nearest[place] = key


@subroutine
def _add_rivals(
    tree: Tree, depth: int, rows: NDArray[np.intp], columns: Bits, first_bad: int, window: int, at_once: int
) -> int:
    """Add bad rows that the path leaves to the tree's: those that the fewest examples rule out. Count them."""
    nearest, seen = tree.bads[tree.counts[LISTED] :][:at_once], 0
    for place in range(len(nearest)):
        nearest[place] = 1 << 62
    for block in range(first_bad >> 6, words_for(len(rows))):
        left = first_bits(len(rows) - 64 * block) & ~first_bits(first_bad - 64 * block)
        for above in range(depth):
            left &= columns[np.uint64(tree.nodes[above].example), np.uint64(block)]
        while left:
            row = rows[np.uint64(64 * block + lowest(left))]
            _keep_if_near(nearest, count_against(tree.by_concept, row, tree.allowed[0]) << 32 | row)
            left &= left - ONE
            seen += 1
        tree.work[0] += 4 + 2 * depth
        if seen >= window:
            break
    for place in range(len(nearest)):
        nearest[place] &= (1 << 32) - 1
    tree.work[0] += seen * (16 + len(tree.truth))
    tree.counts[LISTED] += min(seen, len(nearest))
    return min(seen, len(nearest))


@kernel
def _refute(
    witnesses: NDArray[np.intp],
    rows: NDArray[np.intp],
    columns: Bits,
    allowed: Bits,
    work: int,
    window: int,
    at_once: int,
    *arrays: Any,
) -> tuple[int, bool]:
    """Refute witnesses, given as (row, first bad position), until about this much work is done.

    Return how many, and whether the next one withstood that much work on its own.
    """
    tree = Tree(*arrays[:TREE_FIELDS])
    # `root` is 0 and `root > 0` is False. numba would compile `descend` anew for each literal.
    k, root, pause = len(tree.nodes) - 1, int(np.int64(0)), tree.work[0] + work
    for index in range(len(witnesses)):
        if tree.work[0] >= pause:
            return index, False
        for word in range(len(allowed)):
            tree.allowed[0, word] = allowed[word] & tree.by_concept[witnesses[index, 0], word]
        tree.counts[LISTED] = tree.counts[FRAMED] = 0
        outcome, depth, budget = FOUND, root, tree.work[0] + work
        while outcome == FOUND and _add_rivals(tree, depth, rows, columns, witnesses[index, 1], window, at_once):
            outcome, depth = descend(k, root, depth, root > 0, budget, *arrays)
        if outcome != EXHAUSTED:
            return index, True
    return len(witnesses), False


class _Part:
    """Every eighth witness, and a tree in which to refute them."""

    def __init__(self, ranking: Ranking, k: int, max_lies: int, positions: NDArray[np.intp]) -> None:
        self.positions, self.stuck, self._ranking = positions, False, ranking
        first_bads = ranking.costs.searchsorted(ranking.costs[positions], side="right")
        self._witnesses, self.done = np.column_stack([ranking.rows[positions], first_bads]), 0
        # Only the witness's own examples are allowed, so every example spares the one good row.
        spares = np.full((2 * ranking.concepts.n_instances, 1), ALL)
        path = new_path(k, max_lies, ranking.allowed)
        self.tree = new_tree(
            np.empty(MOST_RIVALS, np.intp), ranking.concepts.by_concept, ranking.truth, 1, spares, path
        )

    def run(self, end: int, work: int) -> None:
        ranking, witnesses = self._ranking, self._witnesses[self.done : self.positions.searchsorted(end)]
        refuted, self.stuck = _refute(
            witnesses,
            ranking.rows,
            ranking.columns,
            ranking.symmetry.examples,
            work,
            WINDOW,
            RIVALS_AT_ONCE,
            *self.tree,
            *NO_GROUP,
        )
        self.done += refuted

    @property
    def position(self) -> int:
        return int(self.positions[self.done]) if self.done < len(self.positions) else len(self._ranking.rows)


class Sweep:
    """Refutes the witnesses in the ranking's order, from the position `start`. The caller takes the hard ones."""

    def __init__(self, ranking: Ranking, k: int, max_lies: int, start: int) -> None:
        leaders = ranking.symmetry.leaders
        self._positions = leaders[leaders.searchsorted(start) :]
        self._parts = [_Part(ranking, k, max_lies, self._positions[part::PARTS]) for part in range(PARTS)]

    @property
    def _first(self) -> _Part:
        return min(self._parts, key=lambda part: part.position)

    @property
    def position(self) -> int:
        """The first witness that is not refuted."""
        return self._first.position

    @property
    def stuck(self) -> bool:
        return self._first.stuck

    def skip(self) -> None:
        """Go past the first witness, which the caller has refuted."""
        first = self._first
        first.done, first.stuck = first.done + 1, False

    def run(self, end: int, work: int) -> int:
        """Give each part about this much work on the witnesses before position `end`. Return the work done."""
        parts = [part for part in self._parts if not part.stuck and part.position < end]
        before = sum(int(part.tree.work[0]) for part in parts)
        on_threads(lambda part: part.run(end, work), parts)
        return sum(int(part.tree.work[0]) for part in parts) - before

    def share_done(self, end: int) -> float:
        return sum(part.done for part in self._parts) / max(int(self._positions.searchsorted(end)), 1)
