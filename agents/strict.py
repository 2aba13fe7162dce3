import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Proof, example_of
from teachgym.agents.parts.planner import Plan, Planner, Turn
from teachgym.concepts import ConceptClass
from teachgym.registry import AgentLike, AgentSpec
from teachgym.solver.tailored.guesses import strict_lesson
from teachgym.solver.tailored.problem import Problem
from teachgym.solver.tailored.simulators import model_for
from teachgym.solver.tailored.weights import Posterior


class Strict(Planner):
    """Shows the truth that most lowers the sum of weight times error.

    This is STRICT (Singla et al., 2014). The weights are those of `learner` if that is `bayes`, and are not normalised.
    It takes any other learner to weigh the consistent concepts alike. It stops when no example lowers the sum.
    """

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, learner: AgentLike = "bayes") -> None:
        super().__init__(concepts, seed, learner, fallback=True)

    def plan(self, turn: Turn, legal: NDArray[np.bool_], learner: AgentSpec) -> Plan:
        problem = Problem.of(self.concepts, turn.target, turn.turns, 0, turn.history, legal)
        # Where it has lost track, it lacks only the repeats, so the learner's own weights are still its best guess.
        lesson = strict_lesson(problem, Posterior(problem, model_for(self.learner, self.concepts)))
        return tuple(map(example_of, lesson)), Proof.UNPROVEN
