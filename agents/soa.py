from teachgym.agent import Learner
from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError, TimeLimitError, whole_number
from teachgym.measures.littlestone import LittlestoneOracle


class StandardOptimal(VersionSpaceLearner):
    """Predicts the label whose side has the larger Littlestone dimension.

    A mistake lowers the version space's dimension, so no learner has a better mistake bound (Littlestone, 1988). A
    tie predicts no. It refuses a dimension that takes more work than `budget`, of which 10^9 is about a second.
    """

    deterministic = True
    remembers = "version space"

    def __init__(self, concepts: ConceptClass, seed: int | None = None, budget: int = 5 * 10**9) -> None:
        self.budget = whole_number("budget", budget)
        self._oracle: Memory[LittlestoneOracle] = Memory()
        super().__init__(concepts, seed)

    def predict(self, instance: int) -> bool:
        yeses = self.version_space.count(instance, True)
        if yeses in (0, self.size):
            return yeses > 0
        no, yes = self.version_space.after(instance, False), self.version_space.after(instance, True)
        oracle = self._oracle.recall(self.concepts, None, lambda: LittlestoneOracle(self.concepts, budget=self.budget))
        try:
            # dimension(yes) > dimension(no), where only the smaller side's need be known.
            if 2 * yeses < self.size:
                return not oracle.at_least(no, oracle.dimension(yes))
            return oracle.at_least(yes, oracle.dimension(no) + 1)
        except TimeLimitError:
            raise InputError(
                f"soa cannot work out this class's Littlestone dimensions within its budget of {self.budget:,}: "
                "raise `budget`, or use halving"
            ) from None

    hypothesis = Learner.hypothesis
