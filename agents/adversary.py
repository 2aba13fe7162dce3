import numpy as np

from teachgym.agent import Adversary
from teachgym.agents.parts.consistent import smaller_sides
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import TimeLimitError, whole_number
from teachgym.measures.littlestone import LittlestoneOracle


class LittlestoneAdversary(Adversary):
    """In Predict, forces as many mistakes as the Littlestone dimension.

    It poses an instance with a deep enough mistake tree on both sides, and contradicts the prediction (Littlestone,
    1988). If the class's dimension takes more work than `budget`, of which 10^9 is about a second, it poses the most
    even split and keeps the larger side. The budget counts steps, so the choice is the same on every machine.
    """

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, budget: int = 2 * 10**9) -> None:
        self.budget = whole_number("budget", budget)
        self._solved: Memory[tuple[LittlestoneOracle, int | None]] = Memory()
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self.version_space = VersionSpace(concepts)
        #: `dimension` is the class's Littlestone dimension, or None if that is past the budget.
        self._oracle, self.dimension = self._solved.recall(concepts, None, self._solve)
        self._owed, self._probe = self.dimension or 0, 0

    def pose(self) -> int:
        smaller = smaller_sides(self.version_space)
        if self._owed > 1:
            for instance in np.argsort(-smaller, kind="stable").tolist():
                sides = (self.version_space.after(instance, label) for label in (False, True))
                if all(self._oracle.at_least(side, self._owed - 1) for side in sorted(sides, key=len)):
                    return int(instance)
        # With one concept left, only a learner from outside the class can still err. Go round looking for where.
        return int(smaller.argmax()) if smaller.any() else self._probe

    def answer(self, instance: int, prediction: bool) -> bool:
        agreeing = self.version_space.count(instance, prediction)
        contradicting = self.version_space.count(instance, not prediction)
        contradicts = contradicting >= (agreeing if self.dimension is None else 1)
        label = bool(prediction) != contradicts
        self.version_space = self.version_space.after(instance, label)
        self._owed -= contradicts
        if not contradicting:
            self._probe = (instance + 1) % self.concepts.n_instances
        return label

    def _solve(self) -> tuple[LittlestoneOracle, int | None]:
        oracle = LittlestoneOracle(self.concepts, budget=self.budget)
        try:
            dimension = oracle.dimension(VersionSpace(self.concepts))
        except TimeLimitError:
            return oracle, None
        oracle.budget = None  # a tree is known to exist, and play must find it
        return oracle, dimension
