"""Learners that keep a version space."""

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import ActiveLearner, Learner
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, share
from teachgym.measures.edges import has_edges
from teachgym.models import Model, consistent


class VersionSpaceLearner(Learner):
    """Keeps the concepts that fit its examples, and answers with the one that `guess` picks."""

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self.assume(VersionSpace(concepts))

    def assume(self, version_space: VersionSpace) -> None:
        """Go on as if the examples so far had left `version_space`."""
        self.version_space = version_space
        #: How many concepts are consistent.
        self.size = len(version_space)

    def learn(self, instance: int, label: bool) -> None:
        if count_agreeing(self.version_space, instance, label) < self.size:
            self.assume(self.version_space.after(instance, label))

    def guess(self) -> int:
        """The row that it answers with: by default, the first that is consistent."""
        return consistent.member(self.version_space.bits, 0)

    def predict(self, instance: int) -> bool:
        instance, _ = self.concepts.example(instance, False)
        return self.concepts.label(self.guess(), instance)

    def hypothesis(self) -> NDArray[np.bool_]:
        return self.concepts.labels(self.guess())


class Questioner(VersionSpaceLearner, ActiveLearner):
    """Asks until no two consistent concepts are more than `epsilon` apart or, for None, until one is left."""

    def __init__(self, concepts: ConceptClass, seed: int | None = None, epsilon: float | None = None) -> None:
        self.epsilon = None if epsilon is None else share("epsilon", epsilon)
        super().__init__(concepts, seed)

    def assume(self, version_space: VersionSpace) -> None:
        super().assume(version_space)
        self._in_doubt: bool | None = None

    def build_model(self) -> Model:
        return consistent.first(self.concepts)

    def query(self) -> int | None:
        if self._in_doubt is None:
            self._in_doubt = self.size > 1 and (self.epsilon is None or has_edges(self.version_space, self.epsilon))
        return self.choose() if self._in_doubt else None

    def choose(self) -> int:
        """The next question, given that there is one."""
        raise NotImplementedError

    def draw_among(self, wanted: NDArray[np.bool_]) -> int:
        """The first wanted instance that a stream drawn by weight would bring."""
        running = np.cumsum(self.concepts.units * wanted)
        return int(running.searchsorted(self.rng.integers(running[-1]), side="right"))


def count_agreeing(version_space: VersionSpace, instance: int, label: bool) -> int:
    """How many members agree with an example, which must be some."""
    if agreeing := version_space.count(instance, label):
        return agreeing
    raise InputError(
        f"no concept of the class fits the examples once instance {version_space.concepts.instance_names[instance]!r} "
        f"is labelled {bool(label)}; winnow, perceptron and bayes with noise can learn from such labels"
    )


def smaller_sides(version_space: VersionSpace) -> NDArray[np.int64]:
    """(instances,): how many members give the less common label."""
    counts = version_space.counts()
    return np.minimum(counts[:, 0], counts[:, 1])
