"""Good lessons with no proof: greedy ones, STRICT's, and a local search."""

import random
from collections.abc import Iterator

import numpy as np

from teachgym.solver.ranking import Actions
from teachgym.solver.tailored.factors import sums_after
from teachgym.solver.tailored.problem import Problem, ScoredLesson, Simulator, beats
from teachgym.solver.tailored.weights import Posterior, SamplingSimulator

_WORK_A_VARIATION = 20_000
_PATIENCE = 1_000  # a greedy lesson ends after this many examples in a row that bring it no lower


def greedy_lesson(simulator: Simulator, max_lies: int, start: Actions = ()) -> ScoredLesson:
    """Add the example that leaves the least cost, again and again, and stop where the cost was least."""
    problem, lesson, lies = simulator.problem, start, simulator.problem.lies_in(start)
    best = ScoredLesson(simulator.cost(start), lies, start)
    while (
        len(lesson) < min(problem.k, len(best.lesson) + _PATIENCE) and best.cost > simulator.floor + simulator.tolerance
    ):
        if (chosen := simulator.best_next(lesson, lies < max_lies)) is None:
            break
        lesson, lies = (*lesson, chosen[0]), lies + problem.lies_in(chosen[:1])
        if chosen[1] < best.cost - simulator.tolerance:
            best = ScoredLesson(chosen[1], lies, lesson)
    return best


def strict_lesson(problem: Problem, posterior: Posterior) -> Actions:
    """The true examples that each most lower the sum of weight times error (Singla et al., 2014)."""
    moves = problem.moves(may_lie=False)
    lesson: Actions = ()
    while len(moves) and len(lesson) < min(problem.k, _PATIENCE):
        weights = posterior.after(lesson)
        terms = weights * posterior.costs
        left = sums_after(posterior.factors, terms)[moves]
        if not posterior.factors.q:
            left[sums_after(posterior.factors, weights)[moves] == 0] = np.inf  # it would leave no concept
        if not left.min() < terms.sum() * (1 - 1e-12):
            break
        lesson = (*lesson, int(moves[(left <= left.min() * (1 + 1e-12)).argmax()]))
    return lesson


def _sampler_lesson(problem: Problem, posterior: Posterior) -> Actions:
    """The greedy honest lesson for one who samples by the learner's weights. That error has no plateaus."""
    moves = problem.moves(may_lie=False)
    lesson: Actions = ()
    while len(lesson) < min(problem.k, _PATIENCE) and (chosen := posterior.best_next(lesson, moves)):
        lesson = (*lesson, chosen[0])
    return lesson


def lessons_by_weight(simulator: Simulator) -> list[ScoredLesson]:
    """Lessons that are planned from the concepts' weights alone, which is quick whatever the learner."""
    problem = simulator.problem
    if isinstance(simulator, SamplingSimulator):  # the sampler's lesson is its greedy one
        lessons = [strict_lesson(problem, simulator.posterior)]
    else:
        posterior = Posterior(problem, simulator.model)
        lessons = [strict_lesson(problem, posterior), _sampler_lesson(problem, posterior)]
    return [_best_beginning(simulator, lesson) for lesson in lessons]


def _best_beginning(simulator: Simulator, lesson: Actions) -> ScoredLesson:
    """The part of a true lesson, from its start, that leaves the least cost."""
    best = ScoredLesson(simulator.cost(()), 0, ())
    for length in range(1, len(lesson) + 1):
        if not simulator.out_of_time and (cost := simulator.cost(lesson[:length])) < best.cost - simulator.tolerance:
            best = ScoredLesson(cost, 0, lesson[:length])
    return best


def variations(simulator: Simulator, start: ScoredLesson) -> Iterator[ScoredLesson]:
    """An endless local search: leave some examples out, perhaps put one in at random, and fill the turns greedily."""
    problem, rng, present = simulator.problem, random.Random(0), start
    truths = problem.moves(may_lie=False).tolist()
    while True:
        simulator.work += _WORK_A_VARIATION
        kept = list(present.lesson)
        for _ in range(min(len(kept), rng.choice((1, 1, 2, 3)))):
            kept.pop(rng.randrange(len(kept)))
        if truths and len(kept) < problem.k and rng.random() < 0.5:
            kept.insert(rng.randint(0, len(kept)), rng.choice(truths))
        scored = greedy_lesson(simulator, rng.choice((0, problem.max_lies)), tuple(kept))
        if not beats(scored.rank, simulator.tolerance, *present.rank):
            present = scored
        yield present
