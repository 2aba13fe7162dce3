from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.agent import Chances, Learner, chances_of, hypothesis_of, prediction_of
from teachgym.concepts import ConceptClass
from teachgym.concepts.weights import shares
from teachgym.errors import InputError
from teachgym.models import Model, model_of
from teachgym.models.classroom import member_seed
from teachgym.models.mixture import MIXTURE, drawn_member, mixture_model
from teachgym.registry import AgentLike, AgentSpec, Seat


def Mixture(learners: Sequence[AgentLike], weights: ArrayLike | None = None) -> AgentSpec:
    """Learners of whom one is drawn for each episode, by `weights`. The teacher is not told which."""
    _shares(learners, weights)
    given = {} if weights is None else {"weights": np.asarray(weights).tolist()}
    return AgentSpec(MIXTURE, {"learners": list(learners), **given})


class MixtureLearner(Learner):
    """One of several learners, drawn unseen for each episode.

    Examples that no concept fits forfeit if they would against any of them, so that a forfeit gives nothing away.
    """

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        *,
        learners: Sequence[AgentLike],
        weights: ArrayLike | None = None,
    ) -> None:
        #: (learners,): the chance that each is drawn
        self.shares = _shares(learners, weights)
        self.seats = [Seat(learner, concepts, seed or 0) for learner in learners]
        for seat in self.seats:
            seat.require("a learner", "learn", "hypothesis")
        self.needs_version_space = any(getattr(seat.agent, "needs_version_space", True) for seat in self.seats)  # type: ignore[misc]
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        seed = int(self.rng.bit_generator.random_raw() if seed is None else seed)
        place = self.member_for(seed)
        self._drawn = self.seats[place].begin_episode(concepts, member_seed(seed, place))

    def member_for(self, seed: int) -> int:
        """Which of the learners an episode's seed draws."""
        return drawn_member(self.shares, np.uint64(seed % 2**64))

    def learn(self, instance: int, label: bool) -> None:
        self._drawn.learn(instance, label)

    def predict(self, instance: int) -> bool:
        return prediction_of(self._drawn, instance)

    def hypothesis(self) -> NDArray[np.bool_]:
        return hypothesis_of(self._drawn)

    def chances_against(self, truth: NDArray[np.bool_]) -> Chances:
        return chances_of(self._drawn, truth)

    def build_model(self) -> Model | None:
        models = [model for seat in self.seats if (model := model_of(seat.agent))]
        return mixture_model(models, self.shares) if len(models) == len(self.seats) else None

    def averaged(self, weights: NDArray[np.float64]) -> AgentSpec:
        """The learner whose error is the mean of these learners' errors, by `weights`. It draws none of them."""
        return AgentSpec(MeanLearner, {"learners": [seat.spec for seat in self.seats], "weights": weights.tolist()})


class MeanLearner(MixtureLearner):
    """What `MixtureLearner.averaged` builds."""

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._all = [seat.begin_episode(concepts, member_seed(seed or 0, i)) for i, seat in enumerate(self.seats)]

    def learn(self, instance: int, label: bool) -> None:
        for learner in self._all:
            learner.learn(instance, label)

    def chances_against(self, truth: NDArray[np.bool_]) -> Chances:
        return np.asarray(self.shares @ [chances_of(learner, truth) for learner in self._all])

    def build_model(self) -> Model | None:
        return model.mean if (model := super().build_model()) else None


def _shares(learners: Any, weights: ArrayLike | None) -> NDArray[np.float64]:
    if not isinstance(learners, list | tuple) or not learners:
        raise InputError(f"a mixture's learners must be a list of one or more, not {learners!r}")
    return shares(weights, len(learners), "learner")
