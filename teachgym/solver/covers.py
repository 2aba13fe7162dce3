"""The fewest examples that leave one row alone: a set cover, with a method for each shape of it."""

import math
from collections.abc import Iterator
from contextlib import closing

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import members, unpack
from teachgym.concepts import ConceptClass
from teachgym.solver import omissions
from teachgym.solver.greedy import completed
from teachgym.solver.linear import solve_linear
from teachgym.solver.omissions import Omissions
from teachgym.solver.parallel import ParallelSearch
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.reductions import reduced
from teachgym.solver.search import SLICE, Search
from teachgym.solver.swaps import Swaps
from teachgym.solver.turns import Steps, slowed, take_turns, until, while_improving

LARGEST_SEARCHED = 12  # a cover this small is left to the tree search
FIRST_STEP = 2**21
CORE_ROWS, _CORE_CELLS = 4096, 2**24  # how much a core takes in at once, at most
FIRST_SWAPS = 2**23  # the local search goes on alone until this much work brings nothing
# CP-SAT cannot pause, so each try starts anew with more work. The first is long if its bound promises to be tight.
FIRST_TRY, FIRST_TIGHT_TRY = 2**27, 2**34
_TIGHT = 0.73  # the least share of the best cover that a tight bound is estimated to reach
SETTING_UP = 2**17  # what a step in Python costs beside its kernels


def _growing_steps() -> Iterator[int]:
    work = FIRST_STEP
    while True:
        yield work
        work = min(2 * work, SLICE)


def _shared_out(sets: NDArray[np.bool_]) -> int:
    """A lower bound on the cover of sets that are not empty, whose instances come rarest first.

    Give each set a share of 1 / the count of its commonest instance. No instance hits more than 1 in shares.
    """
    commonest = sets.shape[1] - 1 - sets[:, ::-1].argmax(axis=1)
    return math.ceil(float((1 / sets.sum(axis=0)[commonest]).sum()) - 1e-6)


class Cover:
    """Bounds on how few examples rule out all the ranking's rows that cost anything, and spare its first.

    A cover of more than `most` examples is of no interest, and one of `enough` will do. Every allowed example must
    spare the first row, or be a lie when `max_lies` is 0. No method works for more than `longest_try` without a pause.
    """

    def __init__(
        self, ranking: Ranking, most: int, enough: int = 0, max_lies: int = 0, longest_try: float = math.inf
    ) -> None:
        self.ranking, self.most, self._enough, self._max_lies = ranking, most, enough, max_lies
        self.best: Actions | None = None
        self.lower, self.longest_try = 0, longest_try
        self._core_holds_all = False

    def offer(self, actions: Actions) -> None:
        if len(actions) <= self.most:
            self.best, self.most = actions, len(actions) - 1

    def settled(self) -> bool:
        return self.lower > self.most or (self.best is not None and len(self.best) <= self._enough)

    def steps(self) -> Steps:
        """Close the bounds."""
        methods = [until(lambda: self._core_holds_all, self.tree_search())]
        # Only the tree search counts lies.
        if not self._max_lies:
            methods.append(slowed(self._work_on_cores(prove=True), 1, after=FIRST_STEP))
        if self._enough < self.most:
            methods.append(slowed(self._count_up(), 16, after=8 * FIRST_STEP))
        return until(self.settled, take_turns(*methods))

    def guesses(self) -> Steps:
        """Look for a cover by local search alone."""
        return until(self.settled, self._work_on_cores(prove=False))

    def tree_search(self) -> Steps:
        search = ParallelSearch(self.ranking, most := self.most, self._max_lies, 0)
        for work in _growing_steps():
            if self.most < most:
                search.shorten(most := self.most)
            before = search.work
            if (found := search.run(work)) is not None:
                self.offer(found)
            elif search.exhausted:
                self.lower = most + 1
            yield search.work - before

    def _count_up(self) -> Steps:
        """Raise the lower bound by one at a time, for a caller who will not wait to the end."""
        while True:
            search = Search(self.ranking, size := self.lower, self._max_lies, 0)
            while self.lower == size:
                before = search.work
                if (found := search.run(FIRST_STEP)) is not None:
                    self.offer(found)
                elif search.exhausted:
                    self.lower += 1
                yield search.work - before + SETTING_UP

    def _work_on_cores(self, prove: bool) -> Steps:
        """Start with the nearest rows, and take in others when an answer leaves them."""
        ranking, first_bad = self.ranking, self.ranking.count_within(0)
        at_once = min(CORE_ROWS, _CORE_CELLS // ranking.concepts.n_instances + 1)
        positions = np.arange(first_bad, min(first_bad + at_once, len(ranking.rows)))
        while self.most > LARGEST_SEARCHED:
            core = _Core(self, positions)
            self._core_holds_all = first_bad + len(positions) == len(ranking.rows)
            yield from slowed(core.steps(prove), 1 if self._core_holds_all else 4)
            yield 8 * len(positions) * ranking.concepts.n_instances + SETTING_UP
            positions = np.concatenate([positions, core.missed[:at_once]])


class _Core:
    """Some of a cover's rows, reduced. What bounds it from below bounds the whole cover."""

    def __init__(self, cover: Cover, positions: NDArray[np.intp]) -> None:
        ranking = cover.ranking
        examples = members(ranking.truth & ranking.allowed)
        against = unpack(~ranking.concepts.by_concept[ranking.rows[positions]], 2 * ranking.concepts.n_instances)
        sets, kept, forced = reduced(against.take(examples, axis=1))
        rarest_first = np.argsort(sets.sum(axis=0), kind="stable")
        self._sets, self._examples = sets[:, rarest_first], examples[kept[rarest_first]]
        self._cover, self._forced = cover, examples[forced].tolist()
        #: The positions of rows that an answer has left.
        self.missed = positions[:0]
        if not len(sets):
            self._bound(0)
            self._offer([])
        else:
            self._bound(_shared_out(self._sets) if sets.any(axis=1).all() else self._most + 1)

    @property
    def _most(self) -> int:
        return self._cover.most - len(self._forced)

    def _bound(self, lower: int) -> None:
        self._cover.lower = max(self._cover.lower, len(self._forced) + lower)

    def _offer(self, picked: list[int]) -> None:
        ranking, actions = self._cover.ranking, (*self._forced, *self._examples[picked].tolist())
        self.missed = ranking.survivors(actions, CORE_ROWS, ranking.count_within(0))
        self._cover.offer(completed(ranking, actions) if len(self.missed) else actions)

    def steps(self, prove: bool) -> Steps:
        """Work until the cover is settled, or an answer leaves other rows."""
        return until(lambda: len(self.missed) > 0 or self._cover.settled(), self._methods(prove))

    def _methods(self, prove: bool) -> Steps:
        swaps = self._swap()
        yield from while_improving(lambda: self._most, swaps, FIRST_SWAPS) if prove else swaps
        instances = self._sets.shape[1]
        takes_most = instances < 2 * self._most and instances <= omissions.MOST_INSTANCES
        search = self._omit() if takes_most else self._search()
        # If all sets were of one size, the linear bound would be about the instances over that size.
        if instances * (1 / self._sets.sum(axis=1)).mean() >= _TIGHT * self._most:
            search, linear = slowed(search, 4, after=1), self._solve_linear(FIRST_TIGHT_TRY)
        else:
            linear = slowed(self._solve_linear(FIRST_TRY), 8, after=8 * FIRST_TRY)
        yield from take_turns(search, linear, slowed(swaps, 16, after=16 * FIRST_SWAPS))

    def _swap(self) -> Steps:
        swaps = Swaps(self._sets)
        while True:
            picked, work = swaps.run(self._most, FIRST_SWAPS)
            if picked is not None:
                self._offer(picked)
            yield work

    def _as_ranking(self) -> Ranking:
        """The core as a class of its own, in which the first row is to be taught."""
        return Ranking(ConceptClass(np.pad(self._sets, ((1, 0), (0, 0)))), 0)

    def _omit(self) -> Steps:
        search = Omissions(self._sets, (self._as_ranking().symmetry.members[:, ::2] >> 1).astype(np.uint32))
        for step in _growing_steps():
            picked, work = search.run(self._most, step)
            if picked is not None:
                self._offer(picked)
            elif search.exhausted:
                self._bound(self._most + 1)
            yield work

    def _search(self) -> Steps:
        reduced_cover = Cover(self._as_ranking(), self._most)
        for work in reduced_cover.tree_search():
            if reduced_cover.best is not None and len(reduced_cover.best) <= self._most:
                self._offer([action >> 1 for action in reduced_cover.best])
            self._bound(reduced_cover.lower)
            reduced_cover.most = min(reduced_cover.most, self._most)
            yield work

    def _solve_linear(self, work: int) -> Steps:
        while True:
            with closing(solve_linear(self._sets, self._most, min(work, self._cover.longest_try))) as findings:
                for news in findings:
                    if isinstance(news, int):
                        self._bound(news)
                    elif news is not None:
                        self._offer(news)
                    # No other method gets a turn, since how often this one is polled depends on the machine.
                    yield 0
            yield work
            work *= 4
