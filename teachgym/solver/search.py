"""One question: do k examples rule out every row above a cost, and spare one within it?"""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import transposed
from teachgym.solver.descent import EXHAUSTED, FOUND, descend
from teachgym.solver.orbits import MEMBERS, group_of
from teachgym.solver.pairs import LANES
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.symmetry import MOST_INSTANCES
from teachgym.solver.tree import NODE, Tree, arena_blocks

# Budgets count work, not seconds, so that every machine finds the same examples. A unit is about half a nanosecond.
SLICE = 2**26
RESTART_BELOW = 2**22
SYMMETRY_AFTER = 2**22
SYMMETRIC_DEPTHS = 32

FIRST_SAMPLE = 256
MOST_SAMPLE_WORDS = 2**18  # each of the parallel searches holds its sample several times over
_MOST_MISSED = 64


class Search:
    """A resumable search for a lesson whose cost is within `ceiling`.

    It looks at a sample of the bad rows only, and enlarges the sample when a lesson leaves one of the others.
    Whatever it has ruled out stays ruled out as the sample grows or the ceiling falls.
    """

    def __init__(self, ranking: Ranking, k: int, max_lies: int, ceiling: int, *, use_symmetry: bool = True) -> None:
        self.ranking, self._instances = ranking, ranking.concepts.n_instances
        self._k = ranking.useful_turns(k)
        self._words = -(-len(ranking.truth) // LANES) * LANES
        self._nodes = np.zeros(self._k + 1, NODE)
        self._nodes["lies_left"][0] = min(max_lies, self._k)
        self._allowed = np.empty((self._k + 1, self._words), np.uint64)
        self._allowed[0] = 0
        self._allowed[0, : len(ranking.truth)] = ranking.allowed
        self._work = np.zeros(1, np.int64)
        self._group = group_of(np.empty((0, 0), np.uint32), 0)
        # Look for symmetry once the search has cost about as much as looking will.
        looking = 32 * len(ranking.rows) * self._words + 16 * min(self._instances, MOST_INSTANCES) ** 2
        self._symmetry_at = SYMMETRY_AFTER + looking if use_symmetry else None
        self._sample_size, self._missed = FIRST_SAMPLE, np.empty(0, np.intp)
        self._depth, self._skip = 0, False
        #: The depth of the node that this search is confined to.
        self.base = 0
        self._whole = True
        #: Whether it is proven that there is no further lesson.
        self.exhausted = False
        self.lower_ceiling(ceiling)
        goods = ranking.concepts.by_concept.take(ranking.rows[: self._first_bad], axis=0)
        self._good_columns = transposed(goods, 2 * self._instances)

    @property
    def work(self) -> int:
        return int(self._work[0])

    @property
    def knows_symmetry(self) -> bool:
        return self._symmetry_at is None

    @property
    def resuming_work(self) -> int:
        """About what each `run` spends on rebuilding its frames."""
        return 16 * self._words * min(self._sample_size, len(self.ranking.rows) - self._first_bad)

    def divide(self) -> Self | None:
        """Keep the shallowest open branch, and return a search of the branches after it; None if there is no path.

        The new search takes the kept branch to have failed. If it has not, this one finds a lesson there.
        """
        if self._depth <= self.base or self._skip:
            return None
        self._whole = False
        rest = copy.copy(self)
        rest._nodes, rest._allowed, rest._work = self._nodes.copy(), self._allowed.copy(), self._work.copy()
        rest._group = copy.deepcopy(self._group)
        self.base += 1
        rest._depth, rest._skip, rest._tree = self.base, True, None
        return rest

    def lower_ceiling(self, ceiling: int) -> None:
        self._first_bad = self.ranking.count_within(ceiling)
        self._skip = False
        # The path was chosen for an easier question. While little is lost, a fresh greedy start does better.
        if self.work < RESTART_BELOW and self._whole:
            self._depth = 0
        self._tree: Tree | None = None

    def shorten(self, k: int) -> None:
        """Allow fewer examples."""
        self._k, self._depth, self._skip = k, 0, False

    def run(self, work: int = SLICE) -> Actions | None:
        """The next lesson, or None if the search is exhausted or has done this much more work."""
        budget = self.work + work
        while not self.exhausted and self.work < budget:
            if self._symmetry_at is not None and self.work >= self._symmetry_at:
                self._adopt_symmetry()
            if self._descend(min(budget, self._symmetry_at or budget)):
                actions: Actions = tuple(self._nodes["example"][: self._depth].tolist())
                missed = self.ranking.survivors(actions, _MOST_MISSED, self._first_bad)
                if not len(missed):
                    self._skip = True
                    return actions
                self._enlarge_sample(missed)
        return None

    def find_path(self) -> None:
        """Go just far enough to have a branch, so that `divide` works."""
        self._descend(self.work)

    def _descend(self, pause: int) -> bool:
        """Whether the path now rules out the whole sample."""
        self._tree = self._tree or self._build_tree()
        outcome, self._depth = descend(self._k, self.base, self._depth, self._skip, pause, *self._tree, *self._group)
        self.exhausted, self._skip = outcome == EXHAUSTED, False
        return outcome == FOUND

    def _adopt_symmetry(self) -> None:
        self._symmetry_at = None
        if len(members := self.ranking.symmetries) == MEMBERS:
            self._group, self._depth = group_of(members, min(max(self._k - 2, 1), SYMMETRIC_DEPTHS)), 0

    def _enlarge_sample(self, missed: NDArray[np.intp]) -> None:
        self._missed = np.concatenate([self._missed, missed])
        self._work += len(self.ranking.rows) - self._first_bad
        if 2 * self._sample_size * self._words <= MOST_SAMPLE_WORDS:
            self._sample_size *= 2
        self._tree = None

    def _build_tree(self) -> Tree:
        # The bad rows nearest to the target are the hardest to tell from the good ones.
        end = self._first_bad + self._sample_size
        bads = self.ranking.rows[self._first_bad : end]
        if len(self._missed) and end < len(self.ranking.rows):
            bads = np.concatenate([bads, self.ranking.rows[self._missed[self._missed >= end]]])
        blocks, words, depths = arena_blocks(len(bads)), self._words, self._k + 1
        return Tree(
            self.ranking.concepts.by_concept,
            self.ranking.truth,
            bads,
            self._first_bad,
            self._good_columns,
            self._nodes,
            self._allowed,
            alive=_words(depths, blocks // 3),
            rows=_words(64 * blocks, words),
            columns=_words(2 * self._instances, blocks),
            gains=np.empty(2 * self._instances, np.int64),
            top=np.empty(depths, np.int64),
            partners=_words(words),
            branches=_words(words),
            scratch=_words(max(words, 64)),
            work=self._work,
        )


def _words(*shape: int) -> NDArray[Any]:
    return np.empty(shape, np.uint64)
