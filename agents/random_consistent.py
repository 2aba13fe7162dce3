from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.concepts.version_space import VersionSpace


class RandomConsistent(VersionSpaceLearner):
    """Answers with a consistent concept drawn uniformly.

    It draws anew whenever the version space shrinks: the Gibbs algorithm of Haussler, Kearns and Schapire (1994).
    """

    def assume(self, version_space: VersionSpace) -> None:
        super().assume(version_space)
        self._drawn = int(version_space.rows()[self.rng.integers(self.size)])

    def guess(self) -> int:
        return self._drawn
