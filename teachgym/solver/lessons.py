"""Optimal lessons."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from teachgym.agent import action_of, example_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target, check_class
from teachgym.concepts.allowed import Allowed
from teachgym.errors import InputError, whole_number
from teachgym.solver.greedy import improved
from teachgym.solver.parallel import ParallelSearch
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.search import SLICE, Search

LONGEST_CURVE = 10**6

# While someone waits for a lower bound, this is how many slices the main search gets for each that the bound does.
_SLICES_A_PROBE = 8


@dataclass(frozen=True)
class Lesson:
    examples: tuple[Example, ...]
    error: float  # what the examples achieve
    lies: int
    optimal: bool  # False only when the proof was cut short
    lower_bound: float  # proven; equals `error` when optimal


Progress = Callable[[Lesson], None]


def solve(
    concepts: ConceptClass,
    target: Target,
    k: int,
    max_lies: int | None = None,
    time_limit: float | None = None,
    shown: Iterable[Example] = (),
    progress: Progress | None = None,
    *,
    allowed: Allowed = None,
) -> Lesson:
    """At most `k` examples that leave the worst-case learner the least error.

    The lesson lies only if that is strictly better, and has no example to spare. With `shown`, it continues from those
    examples, and `k`, `max_lies` and the result count only the new ones. During a long search `progress` is given the
    best lesson so far several times a second, and may raise to stop it.

    The target may be a label for each instance, which need not be a row. The lesson holds only `allowed` examples.
    """
    deadline = Deadline(time_limit)
    k, max_lies = checked_limits(k, max_lies)
    ranking = ranking_for(concepts, target, shown, allowed)
    return _Solver(ranking, k, max_lies, deadline, progress, time_limit is not None or progress is not None).solve()


def solve_ranked(ranking: Ranking, k: int, max_lies: int) -> Lesson:
    return _Solver(ranking, k, max_lies, Deadline(), None, probe=False).solve()


def lessons_by_k(
    concepts: ConceptClass,
    target: Target,
    k: int,
    max_lies: int | None = None,
    time_limit: float | None = None,
    *,
    allowed: Allowed = None,
) -> list[Lesson]:
    """An optimal lesson for each of 0 to `k` examples. Each search starts from the lesson before."""
    deadline = Deadline(time_limit)
    k, max_lies = checked_limits(whole_number("k", k, 0, LONGEST_CURVE), max_lies)
    ranking = ranking_for(concepts, target, allowed=allowed)
    lessons: list[Lesson] = []
    for turns in range(k + 1):
        if lessons and lessons[-1].error == ranking.costs[0] / concepts.total_units and not lessons[-1].lies:
            lessons.append(lessons[-1])
            continue
        solver = _Solver(ranking, turns, max_lies, deadline, None, time_limit is not None)
        solver.adopt(tuple(action_of(*example) for example in lessons[-1].examples) if lessons else ())
        lessons.append(solver.solve())
    return lessons


def checked_limits(k: int, max_lies: int | None) -> tuple[int, int]:
    k = whole_number("k", k)
    return k, k if max_lies is None else whole_number("max_lies", max_lies)


def ranking_for(
    concepts: ConceptClass, target: Target, shown: Iterable[Example] = (), allowed: Allowed = None
) -> Ranking:
    check_class(concepts)
    try:
        pairs = [(instance, label) for instance, label in shown]
    except (TypeError, ValueError):
        raise InputError("shown must be a sequence of (instance, label) pairs") from None
    return Ranking(concepts, target, [action_of(*concepts.example(*pair)) for pair in pairs], allowed)


class _Solver:
    """Lowers the best cost until a search proves that nothing beats it."""

    def __init__(
        self, ranking: Ranking, k: int, max_lies: int, deadline: Deadline, progress: Progress | None, probe: bool
    ) -> None:
        self._ranking, self._k, self._max_lies = ranking, ranking.useful_turns(k), max_lies
        self._deadline, self._progress, self._probe = deadline, progress, probe
        self._best: Actions = ()
        self._cost, self._floor = int(ranking.costs[-1]), int(ranking.costs[0])
        self._prober: Search | None = None
        self._next_tick, self._ticks = SLICE, 0

    def adopt(self, actions: Actions) -> None:
        self._best, self._cost = actions, self._ranking.cost_of(actions)

    def solve(self) -> Lesson:
        return self._lesson(self._lower_cost() and self._avoid_lies())

    def _lower_cost(self) -> bool:
        self.adopt(improved(self._ranking, self._best, self._k))
        if self._floor < self._cost:
            search = ParallelSearch(self._ranking, self._k, self._max_lies, self._cost - 1)
        while self._floor < self._cost:
            if (found := search.run()) is not None:
                self.adopt(improved(self._ranking, found, self._k))
                search.lower_ceiling(self._cost - 1)
            elif search.exhausted:
                self._floor = self._cost
            if self._floor < self._cost and not self._may_go_on(search):
                return False
        return True

    def _avoid_lies(self) -> bool:
        """Prefer an honest lesson that is as good."""
        if any(map(self._ranking.is_lie, self._best)):
            search = ParallelSearch(self._ranking, self._k, 0, self._cost)
            self._next_tick = SLICE
            while (found := search.run()) is None and not search.exhausted:
                if not self._may_go_on(search):
                    return False
            if found is not None:
                self.adopt(found)
        return True

    def _may_go_on(self, search: ParallelSearch) -> bool:
        if search.work >= self._next_tick:
            self._next_tick, self._ticks = search.work + SLICE, self._ticks + 1
            if self._probe and self._ticks % _SLICES_A_PROBE == 1:
                self._raise_floor()
            if self._progress is not None:
                self._progress(self._lesson(optimal=False))
        return not self._deadline.passed

    def _raise_floor(self) -> None:
        """Spend a slice on proving that the lowest open cost is out of reach.

        A lesson found here is not used, so that the answer is the same with and without a time limit.
        """
        work = SLICE
        while work > 0 and self._probe and self._floor < self._cost:
            prober = self._prober = self._prober or Search(self._ranking, self._k, self._max_lies, self._floor)
            before = prober.work
            self._probe = prober.run(work) is None
            work -= prober.work - before + len(self._ranking.rows) + 2**16
            if prober.exhausted:
                self._floor, self._prober = int(self._ranking.costs[self._ranking.count_within(self._floor)]), None

    def _lesson(self, optimal: bool) -> Lesson:
        ranking, kept = self._ranking, sorted(self._best)
        for action in sorted(self._best, key=ranking.is_lie, reverse=True):
            if ranking.can_spare(kept, action, self._cost):
                kept.remove(action)
        total = ranking.concepts.total_units
        lies = sum(map(ranking.is_lie, kept))
        return Lesson(tuple(map(example_of, kept)), self._cost / total, lies, optimal, self._floor / total)
