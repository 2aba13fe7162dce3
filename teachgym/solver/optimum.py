"""The least cost that k examples leave, approached from above and from below."""

import math

import numpy as np

from teachgym.solver import covers
from teachgym.solver.covers import Cover
from teachgym.solver.greedy import improved
from teachgym.solver.parallel import ParallelSearch
from teachgym.solver.ranking import Actions, Ranking, Rivals
from teachgym.solver.search import symmetry_work
from teachgym.solver.turns import Steps, slowed, take_turns, until, while_improving
from teachgym.solver.witnesses import Sweep

HEAD_START = 2**26  # most questions are answered by the tree search alone, within this much work
LEAST_SWEEP, MOST_SWEEP = 2**18, 2**24  # the work of each part of the sweep in a round


class Optimum:
    """Looks for lessons that cost less than `cost`, given that none costs less than `floor`."""

    def __init__(self, ranking: Ranking, k: int, max_lies: int, floor: int, cost: int, longest_try: float) -> None:
        self._ranking, self._k, self._max_lies = ranking, k, max_lies
        self.best: Actions | None = None
        self.floor, self.cost = floor, cost
        self._searched, self._longest_try = 0, longest_try

    def offer(self, actions: Actions) -> None:
        better = improved(self._ranking, actions, self._k)
        if (cost := self._ranking.cost_of(better)) < self.cost:
            self.best, self.cost = better, cost

    def settled(self) -> bool:
        return self.floor >= self.cost

    def steps(self) -> Steps:
        return until(self.settled, take_turns(self._search(), self._others()))

    def _search(self) -> Steps:
        search = ParallelSearch(self._ranking, self._k, self._max_lies, (cost := self.cost) - 1)
        while True:
            if self.cost < cost:
                search.lower_ceiling((cost := self.cost) - 1)
            if (found := search.run()) is not None:
                self.offer(found)
            elif search.exhausted:
                self.floor = self.cost
            work, self._searched = search.work - self._searched, search.work
            yield work

    def _others(self) -> Steps:
        """The methods that work beside the tree search, once that has proved slow."""
        yield HEAD_START
        ranking, long = self._ranking, self._k > covers.LARGEST_SEARCHED
        against_nearest = ranking.truth & ranking.allowed & ~ranking.concepts.by_concept[ranking.rows[0]]
        if self._max_lies or against_nearest.any():
            from_below = self._sweep(long)
        else:
            from_below = slowed(self._climb(), 1 if long else 8)
        if long:
            # A turn of CP-SAT can take seconds, so a good lesson should be at hand before it starts.
            guesses = self._guess()
            yield from while_improving(lambda: self.cost, guesses, 2 * covers.FIRST_SWAPS)
            from_below = take_turns(slowed(guesses, 4), from_below)
        yield from from_below

    def _cover(self, witness: int, ceiling: int, max_lies: int) -> Cover:
        """The question whether k examples leave the row at this position, and none that costs more than `ceiling`."""
        rivals = Rivals(self._ranking, witness, ceiling, max_lies if max_lies < self._k else None)
        return Cover(rivals, self._k, self._k, rivals.max_lies, self._longest_try)

    def _decide(self, cover: Cover, steps: Steps, ceiling: int) -> Steps:
        yield from until(lambda: self.cost <= ceiling, steps)
        if cover.best is not None:
            self.offer(cover.best)
        yield len(self._ranking.rows) * (32 + len(self._ranking.truth)) + 8 * covers.SETTING_UP

    def _guess(self) -> Steps:
        """Lower the cost by local search among the examples of the nearest row."""
        while True:
            cover = self._cover(0, ceiling := self.cost - 1, self._max_lies if self._max_lies >= self._k else 0)
            yield from self._decide(cover, cover.guesses(), ceiling)
            if self.cost > ceiling:
                return

    def _climb(self) -> Steps:
        """Raise the floor when every lesson spares the nearest row, so that each ceiling is a single cover."""
        ranking, ceiling = self._ranking, self.floor
        while True:
            cover = self._cover(0, ceiling, 0)
            yield from self._decide(cover, cover.steps(), ceiling)
            if self.cost > ceiling:
                self._raise_floor(ranking.count_within(ceiling))
                yield 0
            # Low ceilings are the quickest to refute.
            first, end = ranking.count_within(self.floor - 1), ranking.count_within(self.cost - 1)
            open_costs = np.unique(ranking.costs[first:end])
            ceiling = int(open_costs[len(open_costs) // 4])

    def _raise_floor(self, position: int) -> None:
        """No row before this position is the worst that a lesson leaves."""
        costs = self._ranking.costs
        self.floor = min(int(costs[position]), self.cost) if position < len(costs) else self.cost

    def _sweep(self, long: bool) -> Steps:
        """Raise the floor by refuting witnesses. Its share is the tree search's work so far over its own to go."""
        ranking, spent = self._ranking, 0
        # Looking for symmetry cannot pause, so it is paid for in advance.
        yield symmetry_work(ranking)
        yield ranking.symmetry.work
        sweep = Sweep(ranking, self._k, self._max_lies, ranking.count_within(self.floor - 1))
        for work in self._refute_witnesses(sweep):
            spent += work
            done = sweep.share_done(ranking.count_within(self.cost - 1))
            to_go = spent * (1 - done) / done if done else math.inf
            # Until the first witness falls, there is no lower bound at all.
            slowest = 1 if long else 2 if self.floor == ranking.costs[0] else 8
            yield math.ceil(work * min(to_go / max(self._searched, 1), slowest))

    def _refute_witnesses(self, sweep: Sweep) -> Steps:
        while True:
            work = 0
            if sweep.stuck:
                cover = self._cover(sweep.position, self.floor, self._max_lies)
                yield from self._decide(cover, cover.steps(), self.floor)
                sweep.skip()
            else:
                end = self._ranking.count_within(self.cost - 1)
                work = sweep.run(end, min(max(self._searched // 64, LEAST_SWEEP), MOST_SWEEP))
            self._raise_floor(sweep.position)
            yield work
