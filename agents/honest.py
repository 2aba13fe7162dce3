import numpy as np

from teachgym.agent import Observation
from teachgym.agents.optimal import Optimal
from teachgym.concepts import ConceptClass
from teachgym.registry import WORST_CASE, AgentLike
from teachgym.solver.against import BUDGET


class Honest(Optimal):
    """Shows the best lesson that has no lie.

    It teaches a `learner` that it cannot search as if to the worst case.
    """

    deterministic = True

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        learner: AgentLike = WORST_CASE,
        time_limit: float | None = None,
        budget: int | None = BUDGET,
    ) -> None:
        super().__init__(concepts, seed, learner, True, time_limit, budget)

    def act(self, observation: Observation) -> int:
        """Play as if the rules allowed no lie."""
        legal, instances = np.array(observation["action_mask"]), np.arange(self.concepts.n_instances)
        legal[2 * instances + (np.asarray(observation["target"]) == 0)] = 0
        return super().act({**observation, "action_mask": legal, "lies_left": 0})
