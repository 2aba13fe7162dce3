from teachgym.agents.parts.consistent import VersionSpaceLearner
from teachgym.concepts import ConceptClass, Target
from teachgym.errors import InputError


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
        self._row = None if self.target is None else concepts.row(self.target)
        super().reset(concepts, seed)

    def guess(self) -> int:
        if self._row is None:
            raise InputError("worst-case answers with the concept farthest from the target: build it with target=")
        return self.version_space.worst(self._row)[0]
