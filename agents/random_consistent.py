import numpy as np

from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.compiled.bits import Bits, Word
from teachgym.compiled.jit import kernel
from teachgym.concepts.version_space import VersionSpace
from teachgym.models import Model, consistent
from teachgym.models.consistent import random_member


class RandomConsistent(VersionSpaceLearner):
    """Answers with a consistent concept drawn uniformly.

    It draws anew whenever the version space shrinks: the Gibbs algorithm of Haussler, Kearns and Schapire (1994).
    Teach scores the concept that it drew. `bayes` is the same learner, scored by its expected error.
    """

    def assume(self, version_space: VersionSpace) -> None:
        super().assume(version_space)
        seed = self.rng.bit_generator.random_raw() if self.seed is None else int(self.seed) % 2**64
        self._drawn = _draw(version_space.bits, np.uint64(seed))

    def guess(self) -> int:
        return self._drawn

    def build_model(self) -> Model:
        return consistent.drawn(self.concepts)


@kernel
def _draw(alive: Bits, seed: Word) -> int:
    return random_member(alive, seed)
