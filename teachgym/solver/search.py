"""One question: do k examples rule out every row above a cost, and spare one within it?"""

import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import members, transposed
from teachgym.solver.descent import EXHAUSTED, FOUND, descend
from teachgym.solver.orbits import NO_GROUP, Group, group_of
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.symmetry import MOST_INSTANCES
from teachgym.solver.tree import LANES, LISTED, Tree, TreePath, new_path, new_tree

# These count work, as `turns.py` does.
SLICE = 2**26
RESTART_BELOW = 2**22
SYMMETRY_AFTER = 2**22

FIRST_SAMPLE = 256
MOST_SAMPLE_WORDS = 2**18  # each of the parallel searches holds its sample several times over
_MOST_MISSED = 64


def symmetry_work(ranking: Ranking) -> int:
    """About what it costs to find out whether there may be symmetry."""
    words, instances = max(len(ranking.truth), LANES), min(ranking.concepts.n_instances, MOST_INSTANCES)
    return 32 * len(ranking.rows) * words + 16 * instances**2


class Search:
    """A resumable search for a lesson whose cost is within `ceiling`.

    It looks at a sample of the bad rows only, and enlarges the sample when a lesson leaves one of the others.
    Whatever it has ruled out stays ruled out as the sample grows or the ceiling falls.
    """

    def __init__(self, ranking: Ranking, k: int, max_lies: int, ceiling: int, *, use_symmetry: bool = True) -> None:
        self.ranking, self._instances = ranking, ranking.concepts.n_instances
        self._k = ranking.useful_turns(k)
        self._path, self._group = new_path(self._k, max_lies, ranking.allowed), NO_GROUP
        self._words = self._path.allowed.shape[1]
        self._symmetry_at = SYMMETRY_AFTER + symmetry_work(ranking) if use_symmetry else None
        self._sample_size, self._missed = FIRST_SAMPLE, np.empty(0, np.intp)
        self._depth, self._skip = 0, False
        #: The depth of the node that this search is confined to.
        self.base = 0
        #: About how many of that node's branches are this search's; 0 if unknown.
        self.breadth = 0
        self._whole = True
        #: Whether it is proven that there is no further lesson.
        self.exhausted = False
        self.lower_ceiling(ceiling)
        goods = ranking.concepts.by_concept.take(ranking.rows[: self._first_bad], axis=0)
        self._good_columns = transposed(goods, 2 * self._instances)

    @property
    def work(self) -> int:
        return int(self._path.work[0])

    @property
    def knows_symmetry(self) -> bool:
        return self._symmetry_at is None

    @property
    def resuming_work(self) -> int:
        """About what each `run` spends on rebuilding its frames."""
        return 4 * int(self._words) * min(self._sample_size, len(self.ranking.rows) - self._first_bad)

    def divide(self) -> Self | None:
        """Hand about half of the shallowest node's branches to a new search; None if no branch is open.

        The new search takes the kept branches to have failed. If one has not, this search finds a lesson there.
        """
        if self._depth <= self.base or self._skip:
            return None
        self._whole = False
        rest = copy.copy(self)
        rest._path = TreePath._make(array.copy() for array in self._path)
        rest._group = Group._make(array.copy() for array in self._group)
        rest._depth, rest._skip, rest._tree = self.base + 1, True, None
        rest._find_path()
        if kept := rest._give_up_half():
            self._path.share[: len(self.ranking.truth)] = self.ranking.as_set(kept)
            self._path.nodes["shared"][self.base], self.breadth = True, len(kept)
        else:
            self.base, self.breadth = self.base + 1, 0
        return rest

    def _give_up_half(self) -> list[int]:
        """Disallow the first half of the base's branches, and return them. The path must end just below the base."""
        self.breadth = 0
        # Where there is symmetry, most branches will never be searched.
        if self.exhausted or self._path.nodes["symmetric"][self.base]:
            return []
        assert self._tree is not None
        allowed = self._path.allowed[self.base, : len(self.ranking.truth)]
        branches = members(self._tree.branches[: len(allowed)] & allowed)
        best_first = branches[np.argsort(-self._tree.gains[branches], kind="stable")]
        first: list[int] = best_first[: len(branches) // 2].tolist()
        allowed &= ~self.ranking.as_set(first)
        self._depth, self.breadth = self.base, len(branches) - len(first)
        self._find_path()
        return first

    def lower_ceiling(self, ceiling: int) -> None:
        self._first_bad = self.ranking.count_within(ceiling)
        self._skip = False
        # The path was chosen for an easier question. While little is lost, a fresh greedy start does better.
        if self.work < RESTART_BELOW and self._whole:
            self._depth = 0
        self._tree: Tree | None = None

    def shorten(self, k: int) -> None:
        """Allow fewer examples."""
        self._k, self._depth, self._skip = min(k, self._k), 0, False

    def run(self, work: int = SLICE) -> Actions | None:
        """The next lesson, or None if the search is exhausted or has done this much more work."""
        budget = self.work + work
        while not self.exhausted and self.work < budget:
            if self._symmetry_at is not None and self.work >= self._symmetry_at:
                self._adopt_symmetry()
            if self._descend(min(budget, self._symmetry_at or budget)):
                actions: Actions = tuple(self._path.nodes["example"][: self._depth].tolist())
                missed = self.ranking.survivors(actions, _MOST_MISSED, self._first_bad)
                if not len(missed):
                    self._skip = True
                    return actions
                self._enlarge_sample(missed)
        return None

    def _find_path(self) -> None:
        """Go just far enough to have a branch."""
        self._descend(self.work)

    def _descend(self, pause: int) -> bool:
        """Whether the path now rules out the whole sample."""
        self._tree = self._tree or self._build_tree()
        outcome, self._depth = descend(self._k, self.base, self._depth, self._skip, pause, *self._tree, *self._group)
        self.exhausted, self._skip = outcome == EXHAUSTED, False
        return outcome == FOUND

    def _adopt_symmetry(self) -> None:
        """Drop twins first. Look for the rest of the symmetry once the search has cost about as much as that will."""
        symmetry, allowed = self.ranking.symmetry, self._path.allowed[0, : len(self.ranking.truth)]
        if (allowed & ~symmetry.examples).any():
            allowed &= symmetry.examples
            self._depth, self._skip = 0, False
        self._symmetry_at = SYMMETRY_AFTER + symmetry_work(self.ranking) + symmetry.work
        if self.work >= self._symmetry_at:
            self._symmetry_at = None
            if len(symmetry.members):
                self._group, self._depth, self._skip = group_of(symmetry.members, self._k - 2), 0, False

    def _enlarge_sample(self, missed: NDArray[np.intp]) -> None:
        self._missed = np.concatenate([self._missed, missed])
        self._path.work[0] += len(self.ranking.rows) - self._first_bad
        if 2 * self._sample_size * self._words <= MOST_SAMPLE_WORDS:
            self._sample_size, self._tree = 2 * self._sample_size, None
        elif self._tree and (end := self._tree.counts[LISTED] + len(missed)) <= len(self._tree.bads):
            self._tree.bads[end - len(missed) : end], self._tree.counts[LISTED] = self.ranking.rows[missed], end
        else:
            self._tree = None

    def _build_tree(self) -> Tree:
        ranking, bads = self.ranking, self.ranking.rows[self._first_bad :]
        # The bad rows nearest to the target are the hardest to tell from the good ones. But they are also alike, so a
        # lie rules out most of them at once, and a wide table has many such lies.
        if self._words > LANES and self._path.nodes["lies_left"][0]:
            sample = bads[_near_far_and_middle(min(self._sample_size, len(bads)), len(bads))]
        else:
            sample = bads[: self._sample_size]
        listed = len(sample)
        if len(self._missed) and listed < len(bads):
            listed += len(self._missed)
            sample = np.concatenate([sample, ranking.rows[self._missed], np.empty(len(sample) // 4, np.intp)])
        tree = new_tree(
            sample, ranking.concepts.by_concept, ranking.truth, self._first_bad, self._good_columns, self._path
        )
        tree.counts[LISTED] = listed
        return tree


def _near_far_and_middle(count: int, among: int) -> NDArray[np.intp]:
    """Distinct positions, taken in turn from the start, the end and the middle third."""
    step, third = np.divmod(np.arange(count), 3)
    return np.choose(third, [step, among - 1 - step, (among + 2) // 3 + step])
