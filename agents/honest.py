from teachgym.agent import Observation
from teachgym.agents.optimal import Optimal
from teachgym.concepts import ConceptClass


class Honest(Optimal):
    """Shows the best lesson that has no lie, for the worst-case learner."""

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, time_limit: float | None = None) -> None:
        super().__init__(concepts, seed, time_limit=time_limit)

    def lies_allowed(self, observation: Observation) -> int:
        return 0
