import numpy as np
from numpy.typing import NDArray

from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.models import Model, consistent


class Halving(VersionSpaceLearner):
    """Predicts the majority vote of the consistent concepts.

    A mistake removes at least half of them, so it makes at most log2 of the class size (Barzdin and Freivald, 1972;
    Littlestone, 1988). A tied vote predicts no.
    """

    deterministic = True
    remembers = "version space"

    def predict(self, instance: int) -> bool:
        return bool(consistent.outvote(self.version_space.count(instance, True), self.size))

    def hypothesis(self) -> NDArray[np.bool_]:
        return np.asarray(consistent.outvote(self.version_space.counts()[:, 1], self.size))

    def build_model(self) -> Model:
        return consistent.majority(self.concepts)

    def most_mistakes(self) -> int:
        return self.size.bit_length() - 1  # log2, rounded down
