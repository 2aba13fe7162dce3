from typing import Any

from teachgym.agents.parts.boundary import boundary, next_extremes
from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.compiled.bits import ALL, NO_LABELS, Bits
from teachgym.compiled.jit import subroutine
from teachgym.concepts.version_space import VersionSpace
from teachgym.models import Context, Model
from teachgym.models.consistent import label_of_chosen, parts_of, version_space_model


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

    def build_model(self) -> Model:
        return version_space_model(self.concepts, _choose_first_of_s, label_of_chosen, spare=2)


@subroutine
def _choose_first_of_s(constants: Any, context: Context, state: Bits) -> None:
    (alive, spare), words = parts_of(context, state), len(context.everyone)
    candidates, scratch = spare[:words], spare[words:]
    for word in range(words):
        candidates[word] = alive[word]
    state[0] = ALL
    next_extremes(context.by_concept, context.by_example, NO_LABELS, candidates, scratch, state[:1])
    for word in range(words):
        candidates[word] = scratch[word] = ALL
