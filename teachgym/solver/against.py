"""The best lesson for one learner."""

import math
from collections.abc import Iterable

from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target
from teachgym.concepts.allowed import Allowed
from teachgym.errors import whole_number
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver.lessons import Lesson, ProgressCallback, solve
from teachgym.solver.tailored.problem import Problem, Simulator
from teachgym.solver.tailored.search import TailoredSearch
from teachgym.solver.tailored.simulators import with_simulator
from teachgym.solver.tailored.states import ModelSimulator

#: Steps are counted, not timed, so a search gives the same lesson on every machine.
BUDGET = 5 * 10**9
# A step is about a nanosecond. Those against a model count for more, so that the default lasts about a second.
_MODEL_STEP = 4


def solve_against(
    concepts: ConceptClass,
    target: Target,
    k: int,
    learner: AgentLike,
    max_lies: int | None = None,
    history: Iterable[Example] = (),
    time_limit: float | None = None,
    budget: int | None = BUDGET,
    progress: ProgressCallback | None = None,
    *,
    allowed: Allowed = None,
) -> Lesson:
    """At most `k` examples, in order, that leave `learner` the least expected error, with as few lies as that takes.

    `history` is what it has been shown so far, in order; `k` and `max_lies` count only the further examples. Past
    `time_limit`, or more work than `budget`, it returns its best lesson, which is not `optimal`. During a long search
    `progress` is given that lesson several times a second, and may raise to stop it. A user's learner that answers at
    random, and offers no `probabilities()`, raises InputError.
    """
    spec, work = AgentSpec.of(learner), math.inf if budget is None else whole_number("budget", budget)
    if spec == AgentSpec(WORST_CASE):
        return solve(concepts, target, k, max_lies, time_limit, history, progress, allowed=allowed, budget=budget)
    problem, deadline = Problem.of(concepts, target, k, max_lies, history, allowed), Deadline(time_limit)

    def search(simulator: Simulator) -> Lesson:
        step = _MODEL_STEP if isinstance(simulator, ModelSimulator) else 1
        return TailoredSearch(simulator, work / step, deadline, progress).lesson()

    return with_simulator(spec, problem, deadline, search)
