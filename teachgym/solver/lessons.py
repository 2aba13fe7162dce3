"""Optimal lessons."""

import math
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from time import monotonic

from teachgym.agent import action_of, example_of
from teachgym.compiled.bits import unpack
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target, check_class
from teachgym.concepts.allowed import Allowed
from teachgym.errors import InputError, whole_number
from teachgym.solver.greedy_teacher import GreedyChoices
from teachgym.solver.optimum import Optimum
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.turns import WORK_A_NANOSECOND, within

LONGEST_CURVE = 10**6
_SECONDS_A_REPORT = 0.1


@dataclass(frozen=True)
class Lesson:
    examples: tuple[Example, ...]
    error: float  # what the examples achieve
    lies: int
    optimal: bool  # False only when the proof was cut short
    lower_bound: float  # proven; equals `error` when optimal


ProgressCallback = Callable[[Lesson], None]


def solve(
    concepts: ConceptClass,
    target: Target,
    k: int,
    max_lies: int | None = None,
    time_limit: float | None = None,
    shown: Iterable[Example] = (),
    progress: ProgressCallback | None = None,
    *,
    allowed: Allowed = None,
    budget: int | None = None,
) -> Lesson:
    """At most `k` examples that leave the worst-case learner the least error.

    The lesson lies only if that is strictly better, and has no example to spare. With `shown`, it continues from those
    examples, and `k`, `max_lies` and the result count only the new ones. During a long search `progress` is given the
    best lesson so far several times a second, and may raise to stop it.

    The target may be a label for each instance, which need not be a row. The lesson holds only `allowed` examples.
    A `budget` is a limit on counted work, in units of about a nanosecond, which stops alike on every machine.
    """
    deadline = Deadline(time_limit)
    k, max_lies = checked_limits(k, max_lies)
    ranking = ranking_for(concepts, target, shown, allowed)
    work = math.inf if budget is None else WORK_A_NANOSECOND * whole_number("budget", budget)
    return _best_lesson(ranking, k, max_lies, deadline, progress, work=work)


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
        start = tuple(action_of(*example) for example in lessons[-1].examples) if lessons else ()
        lessons.append(_best_lesson(ranking, turns, max_lies, deadline, start=start))
    return lessons


def checked_limits(k: int, max_lies: int | None) -> tuple[int, int]:
    k = whole_number("k", k)
    return k, k if max_lies is None else whole_number("max_lies", max_lies)


def checked_actions(concepts: ConceptClass, examples: Iterable[Example], name: str) -> Actions:
    try:
        pairs = [(instance, label) for instance, label in examples]
    except (TypeError, ValueError):
        raise InputError(f"{name} must be a sequence of (instance, label) pairs") from None
    return tuple(action_of(*concepts.example(*pair)) for pair in pairs)


def ranking_for(
    concepts: ConceptClass, target: Target, shown: Iterable[Example] = (), allowed: Allowed = None
) -> Ranking:
    check_class(concepts)
    return Ranking(concepts, target, checked_actions(concepts, shown, "shown"), allowed)


def _best_lesson(
    ranking: Ranking,
    k: int,
    max_lies: int,
    deadline: Deadline,
    progress: ProgressCallback | None = None,
    start: Actions = (),
    work: float = math.inf,
) -> Lesson:
    """Lower the cost of the lesson `start` until nothing beats it. Then prefer an honest lesson that is as good."""
    k = ranking.useful_turns(k)
    optimum = Optimum(ranking, k, max_lies, int(ranking.costs[0]), int(ranking.costs[-1]) + 1, work)
    optimum.offer(start)

    def lesson(optimal: bool) -> Lesson:
        assert optimum.best is not None
        kept, total = ranking.without_spares(optimum.best, optimum.cost), ranking.concepts.total_units
        lies = sum(map(ranking.is_lie, kept))
        return Lesson(tuple(map(example_of, kept)), optimum.cost / total, lies, optimal, optimum.floor / total)

    def settle(question: Optimum) -> bool:
        nonlocal work
        due = monotonic() + _SECONDS_A_REPORT
        with closing(within(deadline, question.steps())) as steps:
            for spent in steps:
                if (work := work - spent) < 0:
                    break
                if progress is not None and not question.settled() and monotonic() >= due:
                    progress(lesson(optimal=False))
                    due = monotonic() + _SECONDS_A_REPORT
        return question.settled()

    if not settle(optimum):
        greedy = GreedyChoices(ranking.concepts, ranking.target)
        allowed = unpack(ranking.allowed, 2 * ranking.concepts.n_instances)
        for lies in sorted({0, max_lies}):
            optimum.offer(greedy.lesson(ranking.shown, k, lies, allowed, deadline))
        return lesson(optimal=False)
    if not (best := lesson(optimal=True)).lies:
        return best
    honest = Optimum(ranking, k, 0, optimum.cost, optimum.cost + 1, work)
    if not settle(honest):
        return replace(best, optimal=False)
    optimum.best = honest.best or optimum.best
    return best if honest.best is None else lesson(optimal=True)
