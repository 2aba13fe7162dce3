import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation, Proof, shown_examples
from teachgym.agents.parts.memory import Memory
from teachgym.agents.parts.planner import Plan, Planner, Turn
from teachgym.compiled.bits import NONE, Bits, has, members, pack
from teachgym.compiled.deadline import Deadline, checked_time_limit
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.concepts.version_space import VersionSpace, costs_from
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver import Lesson
from teachgym.solver.tailored.guesses import greedy_lesson
from teachgym.solver.tailored.problem import Problem, Simulator
from teachgym.solver.tailored.simulators import with_simulator


class Greedy(Planner):
    """Shows what leaves its learner the lowest error after this move.

    Ties go to the truth, and then to the first instance. It stops where the error is lowest. Against the worst case, or
    a `learner` that it cannot search, ties first go to the example that leaves the fewest concepts at that error, and
    it stops when the error is 0 or no legal example rules anything out.
    """

    deterministic = True

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        learner: AgentLike = WORST_CASE,
        time_limit: float | None = None,
    ) -> None:
        self.time_limit = checked_time_limit(time_limit)
        self._ranking: Memory[tuple[NDArray[np.int64], NDArray[np.intp]]] = Memory()
        super().__init__(concepts, seed, learner, fallback=True)
        self._plans_ahead = self.learner != AgentSpec(WORST_CASE)

    def act(self, observation: Observation) -> int:
        if self._plans_ahead:
            action = super().act(observation)
            if self._proof is not Proof.WORST_CASE_FALLBACK:
                return action
        return self._against_worst_case(observation)

    def plan(self, turn: Turn, legal: NDArray[np.bool_], learner: AgentSpec) -> Plan:
        if learner == AgentSpec(WORST_CASE):
            return (), Proof.WORST_CASE_FALLBACK
        problem = Problem.of(self.concepts, turn.target, turn.turns, turn.lies, turn.history, legal)

        def teach(simulator: Simulator) -> Lesson:
            return problem.lesson(greedy_lesson(simulator, problem.max_lies))

        return with_simulator(learner, problem, Deadline(self.time_limit), teach).examples, Proof.UNPROVEN

    def _against_worst_case(self, observation: Observation) -> int:
        concepts, target = self.concepts, self.target(observation)
        version_space = VersionSpace(concepts, shown_examples(observation))
        left = version_space.counts().ravel()
        useful = (left > 0) & (left < left[0] + left[1]) & (observation["action_mask"][: self.stop] != 0)
        if not useful.any():
            return self.stop
        costs, worst_first = self._ranking.recall(concepts, target, lambda: _ranked(concepts, target))
        best = pack(useful)
        now, after = _keep_best(concepts.by_concept, costs, worst_first, version_space.bits, best, best.copy())
        if not now:
            return self.stop
        version_space.bits &= pack(costs == after)
        actions = members(best)
        lies = np.asarray(observation["target"])[actions >> 1] != actions & 1
        return int(actions[(2 * version_space.counts().ravel()[actions] + lies).argmin()])


def _ranked(concepts: ConceptClass, target: FixedTarget) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    costs = costs_from(concepts, target)
    # numpy sorts narrow integers by radix.
    return costs, np.argsort((costs.max() - costs).astype(np.min_scalar_type(concepts.total_units)), kind="stable")


@kernel
def _keep_best(
    by_concept: Bits, costs: NDArray[np.int64], worst_first: NDArray[np.intp], alive: Bits, best: Bits, unmet: Bits
) -> tuple[int, int]:
    """Narrow `best` to the examples that leave the lowest worst cost. Return the worst cost before and after one.

    Going down the ranking, `unmet` holds the examples that rule out every concept so far. Each example spares some
    concept, so it runs empty, and the examples that lasted until that cost are the best.
    """
    now = after = -1
    for row in worst_first:
        if not has(alive, row):
            continue
        if costs[row] != after:
            now, after = max(now, costs[row]), costs[row]
            for word in range(len(best)):
                best[word] = unmet[word]
        remaining = NONE
        for word in range(len(best)):
            unmet[word] &= ~by_concept[row, word]
            remaining |= unmet[word]
        if not remaining:
            break
    return now, after
