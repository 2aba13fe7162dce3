import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation, Proof, shown_examples
from teachgym.agents.parts.memory import Memory
from teachgym.agents.parts.planner import Plan, Planner, Turn
from teachgym.compiled.deadline import Deadline, checked_time_limit
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver import Lesson
from teachgym.solver.greedy_teacher import GreedyChoices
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
        self._choices: Memory[GreedyChoices] = Memory()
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
        choices = self._choices.recall(concepts, target, lambda: GreedyChoices(concepts, target))
        version_space = VersionSpace(concepts, shown_examples(observation))
        action = choices.example(version_space, observation["action_mask"][: self.stop])
        return self.stop if action is None else action
