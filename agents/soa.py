from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError, TimeLimitError, whole_number
from teachgym.measures.littlestone import LittlestoneOracle

_WORK_A_CALL = 30_000  # what Python spends on a question to the oracle


class StandardOptimal(VersionSpaceLearner):
    """Predicts the label whose side has the larger Littlestone dimension.

    A mistake lowers the version space's dimension, so no learner has a better mistake bound (Littlestone, 1988). A
    tie predicts no. It refuses a dimension that takes more work than `budget`, of which 10^9 is about a second.
    """

    deterministic = True
    remembers = "version space"

    def __init__(self, concepts: ConceptClass, seed: int | None = None, budget: int = 5 * 10**9) -> None:
        self.budget = whole_number("budget", budget)
        self._oracles: Memory[LittlestoneOracle] = Memory()
        self._calls = 0
        super().__init__(concepts, seed)

    def predict(self, instance: int) -> bool:
        yeses = self.version_space.count(instance, True)
        if yeses in (0, self.size):
            return yeses > 0
        no, yes = self.version_space.after(instance, False), self.version_space.after(instance, True)
        self._calls += 2
        try:
            # dimension(yes) > dimension(no), where only the smaller side's need be known.
            if 2 * yeses < self.size:
                return not self._oracle.at_least(no, self._oracle.dimension(yes))
            return self._oracle.at_least(yes, self._oracle.dimension(no) + 1)
        except TimeLimitError:
            self._give_up()

    def hypothesis(self) -> NDArray[np.bool_]:
        noes, yeses = self.version_space.counts().T
        answers: NDArray[np.bool_] = yeses > noes
        smaller = np.minimum(noes, yeses)
        self._calls += 1
        try:
            # One side has a dimension of at least the whole's less 1. A side of too few concepts for that loses,
            # and a single concept loses to any two.
            contested = np.flatnonzero(smaller >= max(2, 2 ** (self._oracle.dimension(self.version_space) - 1)))
        except TimeLimitError:
            self._give_up()
        answers[contested] = [self.predict(instance) for instance in contested.tolist()]
        return answers

    def most_mistakes(self) -> int:
        try:
            return self._oracle.dimension(self.version_space)
        except TimeLimitError:
            self._give_up()

    @property
    def work(self) -> int:
        """What its answers have cost, which a search against it counts."""
        return self._oracle.work + _WORK_A_CALL * self._calls

    @property
    def _oracle(self) -> LittlestoneOracle:
        return self._oracles.recall(self.concepts, None, lambda: LittlestoneOracle(self.concepts, budget=self.budget))

    def _give_up(self) -> NoReturn:
        raise InputError(
            f"soa cannot work out this class's Littlestone dimensions within its budget of {self.budget:,}: "
            "raise `budget`, or use halving"
        ) from None
