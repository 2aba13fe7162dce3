import numpy as np
from numpy.typing import NDArray

from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.compiled.bits import Bits
from teachgym.compiled.jit import subroutine
from teachgym.concepts import ConceptClass, Target
from teachgym.concepts.version_space import Units, units_of, worst_member
from teachgym.errors import InputError
from teachgym.models import Context, Model
from teachgym.models.consistent import label_of_chosen, parts_of, version_space_model


class WorstCase(VersionSpaceLearner):
    """Answers with the consistent concept farthest from the target.

    It is the learner of Kobayashi and Shinohara (2009). In Teach's seat the rules play it themselves; anywhere else
    it must be told the `target`.
    """

    deterministic = True
    remembers = "version space"

    def __init__(self, concepts: ConceptClass, seed: int | None = None, target: Target | None = None) -> None:
        self.target = target
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        self._truth = None if self.target is None else concepts.truth(self.target)
        super().reset(concepts, seed)

    def guess(self) -> int:
        if self._truth is None:
            raise InputError("worst-case answers with the concept farthest from the target: build it with target=")
        return self.version_space.worst(self._truth)[0]

    def chances_against(self, truth: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Its answer in Teach, where it may be one of a classroom, and so not have been told the target."""
        return self.concepts.labels(self.version_space.worst(truth)[0]) if self.target is None else self.hypothesis()

    def build_model(self) -> Model:
        told = self.concepts.by_concept[0, :0] if self.target is None else self.concepts.true_examples(self.target)
        constants, any_table = (units_of(self.concepts), told), self.target is None
        return version_space_model(
            self.concepts, _choose_worst, label_of_chosen, constants=constants, any_table=any_table
        )


@subroutine
def _choose_worst(constants: tuple[Units, Bits], context: Context, state: Bits) -> None:
    units, told = constants
    state[0] = worst_member(
        context.by_concept, units, parts_of(context, state)[0], told if len(told) else context.truth
    )[0]
