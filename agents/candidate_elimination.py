from teachgym.agents.parts.boundary import boundary
from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.concepts.version_space import VersionSpace


class CandidateElimination(VersionSpaceLearner):
    """Keeps the boundary sets S and G, and answers with the first of S.

    Every consistent concept includes a member of S and is included in a member of G (Mitchell, 1977).
    """

    deterministic = True
    remembers = "version space"

    @property
    def S(self) -> list[int]:
        """The rows of the most specific consistent concepts, ascending."""
        return boundary(self.version_space, general=False)

    @property
    def G(self) -> list[int]:
        """The rows of the most general consistent concepts, ascending."""
        return boundary(self.version_space, general=True)

    def assume(self, version_space: VersionSpace) -> None:
        super().assume(version_space)
        self._first_of_s = boundary(version_space, general=False, most=1)[0]

    def guess(self) -> int:
        return self._first_of_s
