"""What an agent is. The base classes are a convenience: any object with the same methods will do."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass, Example, as_label, as_labels
from teachgym.errors import InputError

Observation = Mapping[str, Any]

#: The methods that runners call.
MOVES = ("reset", "act", "learn", "predict", "hypothesis", "query", "pose", "answer")


class Agent:
    """Built as `Class(concepts, seed=..., **parameters)`. Runners call `reset` before each episode."""

    #: Whether its play is the same for every seed.
    deterministic: bool = False

    def __init__(self, concepts: ConceptClass, seed: int | None = None) -> None:
        self.reset(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        """Forget the last episode. The class may have changed."""
        self.concepts, self.seed = concepts, seed
        vars(self).pop("rng", None)

    @cached_property
    def rng(self) -> np.random.Generator:
        """This episode's random numbers."""
        return np.random.default_rng(self.seed)

    def _unwritten(self, method: str) -> InputError:
        return InputError(f"{type(self).__name__} has no {method}() method")


class Teacher(Agent):
    """Plays Teach."""

    def act(self, observation: Observation) -> int:
        """`2 * x + y` to show instance `x` with label `y`, or `self.stop`."""
        raise self._unwritten("act")

    @property
    def stop(self) -> int:
        return 2 * self.concepts.n_instances

    def target(self, observation: Observation) -> int:
        """The first row with the observed target's labels."""
        return self.concepts.find(observation["target"])


class Learner(Agent):
    """Sits opposite the teacher in Teach, and plays Query and Predict."""

    #: Whether examples that no concept fits are beyond it, so that a teacher who shows them forfeits.
    needs_version_space: ClassVar[bool] = True

    def predict(self, instance: int) -> bool:
        raise self._unwritten("predict")

    def learn(self, instance: int, label: bool) -> None:
        raise self._unwritten("learn")

    def hypothesis(self) -> NDArray[np.bool_]:
        """`predict` on every instance. It may lie outside the class, and changes no state."""
        return np.array([prediction_of(self, instance) for instance in range(self.concepts.n_instances)])


class ActiveLearner(Learner):
    """A learner that picks its own questions in Query."""

    def query(self) -> int | None:
        """The instance whose label it wants, or None when it is done."""
        raise self._unwritten("query")


class Adversary(Agent):
    """Picks instances and labels in Predict. It must keep some concept consistent."""

    def pose(self) -> int:
        """The next instance."""
        raise self._unwritten("pose")

    def answer(self, instance: int, prediction: bool) -> bool:
        """The instance's label, chosen after the prediction."""
        raise self._unwritten("answer")


def prediction_of(learner: Any, instance: int) -> bool:
    return as_label(learner.predict(instance), "what predict() returns")


def hypothesis_of(learner: Any) -> NDArray[np.bool_]:
    return as_labels(learner.hypothesis(), "each label from hypothesis()")


def action_of(instance: int, label: bool) -> int:
    return 2 * int(instance) + int(label)


def example_of(action: int) -> Example:
    return int(action) >> 1, bool(action & 1)


def shown_examples(observation: Observation) -> list[Example]:
    """The examples so far, in the order of their instances."""
    return [example_of(action) for action in np.flatnonzero(observation["shown"]).tolist()]
