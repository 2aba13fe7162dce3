"""Good lessons with no proof: greedy ones, STRICT's, and a local search."""

import random
from collections.abc import Iterator

import numpy as np

from teachgym.models import Model
from teachgym.solver.tailored.factors import sums_after
from teachgym.solver.tailored.question import Actions, Opponent, Question, Tried, beats
from teachgym.solver.tailored.weights import Posterior

_WORK_A_VARIATION = 20_000
_PATIENCE = 1_000  # a greedy lesson ends after this many examples in a row that bring it no lower


def greedy_lesson(opponent: Opponent, max_lies: int, start: Actions = ()) -> Tried:
    """Add the example that leaves the least cost, again and again, and stop where the cost was least."""
    question, lesson, lies = opponent.question, start, opponent.question.lies_in(start)
    best = Tried(opponent.cost(start), lies, start)
    while (
        len(lesson) < min(question.k, len(best.lesson) + _PATIENCE) and best.cost > opponent.floor + opponent.tolerance
    ):
        if (chosen := opponent.best_next(lesson, lies < max_lies)) is None:
            break
        lesson, lies = (*lesson, chosen[0]), lies + question.lies_in(chosen[:1])
        if chosen[1] < best.cost - opponent.tolerance:
            best = Tried(chosen[1], lies, lesson)
    return best


def strict_lesson(question: Question, model: Model | None) -> Actions:
    """The true examples that each most lower the sum of weight times error (Singla et al., 2014)."""
    posterior, moves = Posterior(question, model), question.moves(may_lie=False)
    lesson: Actions = ()
    while len(moves) and len(lesson) < min(question.k, _PATIENCE):
        weights = posterior.after(lesson)
        terms = weights * posterior.costs
        left = sums_after(posterior.factors, terms)[moves]
        if not posterior.factors.q:
            left[sums_after(posterior.factors, weights)[moves] == 0] = np.inf  # it would leave no concept
        if not left.min() < terms.sum() * (1 - 1e-12):
            break
        lesson = (*lesson, int(moves[(left <= left.min() * (1 + 1e-12)).argmax()]))
    return lesson


def sampler_lesson(question: Question, model: Model | None) -> Actions:
    """The greedy honest lesson for one who samples by the learner's weights. That error has no plateaus."""
    posterior, moves = Posterior(question, model), question.moves(may_lie=False)
    lesson: Actions = ()
    while len(lesson) < min(question.k, _PATIENCE) and (chosen := posterior.best_next(lesson, moves)):
        lesson = (*lesson, chosen[0])
    return lesson


def best_beginning(opponent: Opponent, lesson: Actions) -> Tried:
    """The part of a true lesson, from its start, that leaves the least cost."""
    best = Tried(opponent.cost(()), 0, ())
    for length in range(1, len(lesson) + 1):
        if not opponent.out_of_time and (cost := opponent.cost(lesson[:length])) < best.cost - opponent.tolerance:
            best = Tried(cost, 0, lesson[:length])
    return best


def variations(opponent: Opponent, start: Tried) -> Iterator[Tried]:
    """An endless local search: leave some examples out, perhaps put one in at random, and fill the turns greedily."""
    question, rng, present = opponent.question, random.Random(0), start
    truths = question.moves(may_lie=False).tolist()
    while True:
        opponent.work += _WORK_A_VARIATION
        kept = list(present.lesson)
        for _ in range(min(len(kept), rng.choice((1, 1, 2, 3)))):
            kept.pop(rng.randrange(len(kept)))
        if truths and len(kept) < question.k and rng.random() < 0.5:
            kept.insert(rng.randint(0, len(kept)), rng.choice(truths))
        tried = greedy_lesson(opponent, rng.choice((0, question.max_lies)), tuple(kept))
        if not beats(tried.rank, opponent.tolerance, *present.rank):
            present = tried
        yield present
