import numpy as np

from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.concepts.version_space import VersionSpace
from teachgym.models import Model, consistent


class RandomConsistent(VersionSpaceLearner):
    """Answers with a consistent concept drawn uniformly.

    It draws anew whenever the version space shrinks: the Gibbs algorithm of Haussler, Kearns and Schapire (1994).
    Teach scores the concept that it drew. `bayes` is the same learner, scored by its expected error.
    """

    def assume(self, version_space: VersionSpace) -> None:
        super().assume(version_space)
        seed = self.rng.bit_generator.random_raw() if self.seed is None else int(self.seed) % 2**64
        self._drawn = consistent.random_member(version_space.bits, np.uint64(seed))

    def guess(self) -> int:
        return self._drawn

    def build_model(self) -> Model:
        return consistent.drawn(self.concepts)
