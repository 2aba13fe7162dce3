from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Chances, Learner, chances_of, declared, expected_error, hypothesis_of, prediction_of
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.models import Model, model_of
from teachgym.models.classroom import classroom_model, member_seed
from teachgym.registry import AgentLike, AgentSpec, Seat

Score = Literal["worst", "mean"]


def Classroom(learners: Sequence[AgentLike], score: str = "worst") -> AgentSpec:
    """Learners who all hear one lesson. Teach scores the worst of their errors or, with "mean", the mean."""
    _checked(learners, score)
    return AgentSpec("classroom", {"learners": list(learners), "score": score})


class ClassroomLearner(Learner):
    """Several learners who hear one lesson, scored by the worst.

    With `score="mean"`, Teach scores the mean of their errors. Asked for a label, it gives the majority's.
    """

    deterministic = False

    def __init__(
        self, concepts: ConceptClass, seed: int | None = None, *, learners: Sequence[AgentLike], score: Score = "worst"
    ) -> None:
        self._seats, self.score = [Seat(spec, concepts, seed or 0) for spec in _checked(learners, score)], score
        for seat in self._seats:
            seat.require("a learner", "learn", "hypothesis")
        super().__init__(concepts, seed)
        self.deterministic = all(declared(member, "deterministic") for member in self.members)
        self.needs_version_space = any(getattr(member, "needs_version_space", True) for member in self.members)  # type: ignore[misc]

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        drawn = int(self.rng.integers(2**63) if seed is None else seed)
        self.members = [seat.begin_episode(concepts, member_seed(drawn, i)) for i, seat in enumerate(self._seats)]

    def learn(self, instance: int, label: bool) -> None:
        for member in self.members:
            member.learn(instance, label)

    def predict(self, instance: int) -> bool:
        return 2 * sum(prediction_of(member, instance) for member in self.members) > len(self.members)

    def hypothesis(self) -> NDArray[np.bool_]:
        return np.asarray(np.mean([hypothesis_of(member) for member in self.members], axis=0) > 0.5)

    def chances_against(self, truth: NDArray[np.bool_]) -> Chances:
        chances = [chances_of(member, truth) for member in self.members]
        if self.score == "mean":
            return np.asarray(np.mean(chances, axis=0))
        return max(chances, key=lambda own: expected_error(self.concepts, own, truth))

    def build_model(self) -> Model | None:
        models = [model for member in self.members if (model := model_of(member))]
        return classroom_model(models, self.score == "worst") if len(models) == len(self.members) else None


def _checked(learners: Any, score: Any) -> list[AgentSpec]:
    if not isinstance(learners, list | tuple) or not learners:
        raise InputError(f"a classroom's learners must be a list of one or more, not {learners!r}")
    if score not in ("worst", "mean"):
        raise InputError(f'score must be "worst" or "mean", not {score!r}')
    return [AgentSpec.of(learner) for learner in learners]
