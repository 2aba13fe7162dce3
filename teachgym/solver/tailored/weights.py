"""The search against a Bayesian learner who samples its answer. `weight_walk` explains the method."""

import math
from typing import Any

import numpy as np

from teachgym.agent import TOLERANCE
from teachgym.compiled.bits import pack
from teachgym.compiled.deadline import Deadline
from teachgym.compiled.lanes import WIDTH, blocks_for
from teachgym.concepts.equal_rows import first_equal_rows
from teachgym.concepts.version_space import costs_from
from teachgym.models import Model
from teachgym.models.bayes import Floats, weighing_of
from teachgym.solver.ranking import Actions
from teachgym.solver.tailored.factors import block_work, factors_of, show, sums_after
from teachgym.solver.tailored.problem import LessonTree, Problem, ScoredLesson
from teachgym.solver.tailored.states import ModelSimulator
from teachgym.solver.tailored.weight_walk import Numbers, WeightCursor, WeightSettings, walk
from teachgym.solver.tailored.workers import MEMORY, WALKERS, run_round

_CALL_OVERHEAD = 30_000
_WORK_WORTH_SHARING = 2**23
_LEAST_WEIGHT = 1e-280


class Posterior:
    """The rows that have any weight after the problem's history, cheapest first, and what examples do to them."""

    def __init__(self, problem: Problem, model: Model | None) -> None:
        concepts, weighing = problem.concepts, weighing_of(model, problem.concepts)
        self.q, self._tolerance = weighing.q, TOLERANCE * concepts.total_units
        costs, logs = costs_from(concepts, problem.truth), weighing.log_weights(concepts, problem.history)
        rows = np.flatnonzero(logs > -np.inf)
        # numpy sorts narrow integers by radix.
        self.rows = rows[np.argsort(costs[rows].astype(np.min_scalar_type(concepts.total_units)), kind="stable")]
        self.costs: Floats = costs[self.rows].astype(float)
        self.weights: Floats = np.exp(logs[self.rows] - logs.max()) if len(rows) else np.empty(0)
        self.factors = factors_of(concepts, self.q, self.rows, np.arange(2 * concepts.n_instances))
        self._lesson: Actions = ()
        self._after = self.weights.copy()

    def after(self, lesson: Actions) -> Floats:
        """The weights after a lesson, to some scale. They are good until the next call."""
        if lesson[: len(self._lesson)] != self._lesson:
            self._lesson, self._after = (), self.weights.copy()
        for action in lesson[len(self._lesson) :]:
            show(self.factors, action, self._after)
        self._lesson = lesson
        return self._after

    def best_next(self, lesson: Actions, moves: Numbers) -> tuple[int, float] | None:
        """The first move that leaves the least mean cost, and that cost. It must change some weight and leave some."""
        weights = self.after(lesson)
        mass, weighted = (sums_after(self.factors, terms)[moves] for terms in (weights, weights * self.costs))
        useful = np.flatnonzero((mass > 0) & (mass < weights.sum() * (1 - 1e-12)))
        if not len(useful):
            return None
        costs = weighted[useful] / mass[useful]
        first = (costs <= costs.min() + self._tolerance).argmax()
        return int(moves[useful[first]]), float(costs[first])

    def least_cost(self, k: int) -> float:
        """At best, the rows up to some cost keep all their weight, and `k` examples contradict all the others."""
        left = self.factors.q**k
        mass, weighted = np.cumsum(self.weights), np.cumsum(self.weights * self.costs)
        return float(np.min((weighted + left * (weighted[-1] - weighted)) / (mass + left * (mass[-1] - mass))))

    @property
    def step_work(self) -> int:
        """The work of summing over the rows, for all examples."""
        return _CALL_OVERHEAD + len(self.rows) * (4 + len(self.factors.agrees) * block_work(self.factors))


class SamplingSimulator(ModelSimulator):
    def __init__(self, problem: Problem, model: Model, needs_version_space: bool, deadline: Deadline) -> None:
        super().__init__(problem, model, needs_version_space, deadline)
        self.posterior = posterior = Posterior(problem, model)
        # The bounds on weights hold only if no lesson can take a weight so low that it loses digits.
        least_q = float(np.min(posterior.q, where=np.greater(posterior.q, 0), initial=1))
        self._fits_floats = posterior.weights.min(initial=1) * least_q**problem.k > _LEAST_WEIGHT
        if not len(posterior.rows):  # the history has left it with no answer
            self.floor = float(problem.concepts.total_units)
        elif posterior.weights.all():  # a weight that has rounded to 0 could come back
            self.floor = posterior.least_cost(problem.k)

    def best_next(self, lesson: Actions, may_lie: bool) -> tuple[int, float] | None:
        self.work += 2 * self.posterior.step_work + len(lesson) * len(self.posterior.rows)
        return self.posterior.best_next(lesson, self.settings(may_lie).moves)

    def tree(self, max_lies: int) -> LessonTree:
        return _WeightTree(self, max_lies) if self._fits_floats else super().tree(max_lies)


class _WeightTree:
    def __init__(self, simulator: SamplingSimulator, max_lies: int) -> None:
        self._simulator, self._max_lies = simulator, max_lies
        self._walkers: list[_WeightWalker] = []
        self.exhausted, self.complete = False, True

    def run(self, best: ScoredLesson, work: int) -> ScoredLesson:
        self._walkers = self._walkers or self._new_walkers(best)
        if self._walkers:
            best, spent = run_round(self._walkers, best, work, self._simulator.tolerance)
            self._simulator.work += spent
        self.exhausted = all(walker.done for walker in self._walkers)
        return best

    def _new_walkers(self, best: ScoredLesson) -> "list[_WeightWalker]":
        simulator, posterior = self._simulator, self._simulator.posterior
        problem, moves = simulator.problem, simulator.settings(self._max_lies).moves
        repeats = isinstance(posterior.q, np.ndarray) or posterior.q > 0
        if len(moves) and not isinstance(posterior.q, np.ndarray):
            # Of examples that contradict the same rows, the first will do, and that is a true one if any is.
            moves = moves[first_equal_rows(problem.concepts.by_example[moves]) == np.arange(len(moves))]
        # With the examples of most gain first, the bounds on those that follow are at their tightest.
        bad_left = sums_after(posterior.factors, posterior.weights * np.maximum(posterior.costs - best.cost, 0))
        moves = moves[np.argsort(bad_left[moves], kind="stable")]
        k = problem.k if repeats else min(problem.k, len(moves))
        if not (k and len(moves) and len(posterior.rows)):
            return []
        bytes_a_level = 12 * len(posterior.rows) + 24 * len(moves) + 1024
        levels = max(3, MEMORY // bytes_a_level)  # for all walkers together
        turns = min(k, levels)
        self.complete = turns == k
        factors = factors_of(problem.concepts, posterior.q, posterior.rows, moves)
        is_lie = problem.truth[moves >> 1] != moves & 1
        truths = pack(~is_lie).view(np.uint32)[: len(factors.agrees)].astype(np.uint64)
        settings = WeightSettings(
            posterior.costs, is_lie, truths, turns, self._max_lies, repeats, simulator.floor, simulator.tolerance
        )
        simulator.work += 4 * posterior.step_work
        # Lessons of more than a few turns are so many that their number no longer matters.
        before_last = min(turns, 9) - 1
        work = math.comb(len(moves) + before_last - 1, before_last) * len(posterior.rows) * len(truths)
        shares = min(WALKERS, max(2, levels // turns)) if turns > 1 and work > _WORK_WORTH_SHARING else 1
        arguments = tuple(factors), tuple(settings)
        return [_WeightWalker(posterior, arguments, turns, moves, share, shares) for share in range(shares)]


class _WeightWalker:
    def __init__(
        self, posterior: Posterior, arguments: tuple[Any, Any], turns: int, moves: Numbers, share: int, shares: int
    ) -> None:
        self.done, self._moves, count, levels = False, moves, len(posterior.rows), max(1, turns - 1)
        self._cursor = cursor = WeightCursor(
            share,
            shares,
            level=np.array([-2]),
            path=np.empty((levels, 3), np.int64),
            rows=np.empty((levels, count), np.uint32),
            weights=np.empty((levels, count)),
            known=np.empty((levels, 3, WIDTH * blocks_for(len(moves)))),
            terms=np.empty(count),
            sorted_rows=np.empty(count, np.uint32),
            sorted_terms=np.empty(count),
            best=np.empty(3),
            found=np.empty(turns + 1, np.int64),
        )
        cursor.path[0], cursor.rows[0], cursor.weights[0] = (0, 0, count), np.arange(count), posterior.weights
        self._arguments = arguments

    def walk(self, best: ScoredLesson, work: int) -> tuple[ScoredLesson, int]:
        rank, found = self._cursor.best, self._cursor.found
        rank[:], found[0] = best.rank, -1
        spent = walk(*self._arguments, tuple(self._cursor), work) + _CALL_OVERHEAD
        self.done = self._cursor.level[0] == -1
        if found[0] >= 0:
            best = ScoredLesson(rank.item(0), int(rank[1]), tuple(self._moves[found[: int(rank[2])]].tolist()))
        return best, spent
