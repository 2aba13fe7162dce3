from teachgym.agents.policy import Policy
from teachgym.concepts import ConceptClass
from teachgym.scenario import BUILTIN

WEIGHTS = BUILTIN / "suite" / "learned.npz"


class Learned(Policy):
    """Plays a small network, trained on random tables, with no search.

    It was trained against the worst-case learner. `benchmarks/baselines.py learned` trains it again.
    """

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().__init__(concepts, seed, path=WEIGHTS)
