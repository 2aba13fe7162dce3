import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation, Proof
from teachgym.agents.adaptive import Adaptive
from teachgym.agents.parts.memory import Memory
from teachgym.agents.parts.planner import Plan, Planner, Turn
from teachgym.compiled.deadline import checked_time_limit
from teachgym.concepts import ConceptClass, as_label
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import NotExactError, whole_number
from teachgym.models.mixture import MIXTURE
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver.against import BUDGET, solve_against
from teachgym.solver.tailored.simulators import mean_model


class Optimal(Planner):
    """Shows a proven best lesson, with lies only where they do better.

    By default that is best for the worst-case learner (Kobayashi and Shinohara, 2009). Given a `learner`, it is best
    for that one, order and repeats included. It refuses a learner that it cannot search, unless `fallback` lets it
    teach that one as if to the worst case. Past `time_limit` or `budget` it plays its best so far: see `proof`.
    Against a mixture it plays as `adaptive` does.
    """

    deterministic = True

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        learner: AgentLike = WORST_CASE,
        fallback: bool = False,
        time_limit: float | None = None,
        budget: int | None = BUDGET,
    ) -> None:
        self.time_limit = checked_time_limit(time_limit)
        self.budget = None if budget is None else whole_number("budget", budget)
        self._by_a_draw: Memory[bool] = Memory()
        hidden = AgentSpec.of(learner).source == MIXTURE
        self._adaptive = Adaptive(concepts, seed, learner, time_limit) if hidden else None
        super().__init__(concepts, seed, learner, as_label(fallback, "fallback"))

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._adapts = self._adaptive is not None
        if self._adaptive:
            self._adaptive.reset(concepts, seed)

    def act(self, observation: Observation) -> int:
        if not (self._adaptive and self._adapts):
            return super().act(observation)
        try:
            action = self._adaptive.act(observation)
        except NotExactError:
            self._adapts = False  # the planner finds the same fault, and falls back or says what to do
            return super().act(observation)
        self._proof = Proof.IN_EXPECTATION if self._adaptive.proof is Proof.PROVEN else self._adaptive.proof
        return action

    @property
    def proof(self) -> Proof:
        """What is known of the lesson that it is playing in this episode."""
        return self._proof

    def plan(self, turn: Turn, legal: NDArray[np.bool_], learner: AgentSpec) -> Plan:
        (target, history, turns, lies), concepts = turn, self.concepts
        # Opposite Winnow, someone else's lies may have left no concept to be the worst.
        if learner == AgentSpec(WORST_CASE) and history and not len(VersionSpace(concepts, history)):
            return (), Proof.PROVEN
        lesson = solve_against(
            concepts, target, turns, learner, lies, history, self.time_limit, self.budget, allowed=legal
        )
        if not lesson.optimal:
            return lesson.examples, Proof.UNPROVEN
        by_a_draw = self._by_a_draw.recall(concepts, None, self._scored_by_a_draw)
        return lesson.examples, Proof.IN_EXPECTATION if by_a_draw else Proof.PROVEN

    def _scored_by_a_draw(self) -> bool:
        """Whether an episode can end below the least expected error, by luck."""
        return self.learner != AgentSpec(WORST_CASE) and mean_model(self.learner, self.concepts) is not None
