"""What an agent is. The base classes are a convenience: any object with the same methods will do."""

from collections.abc import Mapping
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass, Example, FixedTarget, as_label, as_labels
from teachgym.errors import InputError

Observation = Mapping[str, Any]
#: (instances,): the chance that a learner answers yes. Bools where it is sure of every answer.
Chances = NDArray[Any]

#: Errors that are not whole units count as equal if they are this close.
TOLERANCE = 1e-9

#: The methods that runners call.
MOVES = ("reset", "act", "learn", "predict", "hypothesis", "probabilities", "query", "pose", "answer")


class Proof(IntEnum):
    """What the `optimal` teacher knows of the lesson that it played."""

    PROVEN = 0
    WORST_CASE_FALLBACK = 1  # it could not search its learner, and taught as if to the worst case
    UNPROVEN = 2  # its search was cut short
    IN_EXPECTATION = 3  # it is proven best in the mean, but the learner is scored by a draw


def _skips_override(kind: type, method: str) -> bool:
    """Whether a class inherits `method` from above a class that wrote its own `predict` or `hypothesis`."""
    for ancestor in kind.__mro__:
        if not vars(ancestor).keys().isdisjoint((method, "predict", "hypothesis")):
            return method not in vars(ancestor)
    return False


class Agent:
    """Built as `Class(concepts, seed=..., **parameters)`. With a `reset` of its own, it lasts for many episodes."""

    #: Declares that its play is the same for every seed. Read it with `declared`: a subclass must say so again.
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

    def target(self, observation: Observation) -> FixedTarget:
        """The first row with the observed target's labels or, if no row has them, the labels as a tuple."""
        return self.concepts.resolve(observation["target"])


class Learner(Agent):
    """Sits opposite the teacher in Teach, and plays Query and Predict."""

    #: Whether examples that no concept fits are beyond it, so that a teacher who shows them forfeits.
    needs_version_space: ClassVar[bool] = True

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        # A built-in works its hypothesis out in one pass, which would leave out a subclass's own `predict`.
        if _skips_override(cls, "hypothesis") and cls.hypothesis.__module__.startswith("teachgym."):
            cls.hypothesis = Learner.hypothesis  # type: ignore[method-assign]

    def predict(self, instance: int) -> bool:
        raise self._unwritten("predict")

    def learn(self, instance: int, label: bool) -> None:
        raise self._unwritten("learn")

    def hypothesis(self) -> NDArray[np.bool_]:
        """`predict` on every instance. It may lie outside the class, and changes no state."""
        return predictions_of(self, self.concepts)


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


def predictions_of(learner: Any, concepts: ConceptClass) -> NDArray[np.bool_]:
    return np.array([prediction_of(learner, instance) for instance in range(concepts.n_instances)])


def hypothesis_of(learner: Any) -> NDArray[np.bool_]:
    if not offers(learner, "hypothesis") and hasattr(learner, "concepts"):
        return predictions_of(learner, learner.concepts)
    return as_labels(learner.hypothesis(), "each label from hypothesis()")


def chances_of(learner: Any, truth: NDArray[np.bool_]) -> Chances:
    """What Teach scores. Only a classroom needs `truth`, to find its worst member."""
    if offers(learner, "chances_against"):
        return np.asarray(learner.chances_against(truth))
    sure = not offers(learner, "probabilities")
    chances = hypothesis_of(learner) if sure else np.array(learner.probabilities(), np.float64)
    if chances.shape != truth.shape:
        raise InputError(f"expected an answer for each of {len(truth)} instances, not shape {chances.shape}")
    if not sure and not ((chances >= -TOLERANCE) & (chances <= 1 + TOLERANCE)).all():
        raise InputError("each number from probabilities() must be from 0 to 1")
    return chances


def expected_cost(concepts: ConceptClass, chances: Chances, truth: NDArray[np.bool_]) -> float:
    """The expected error in the class's units. It is a whole number where the learner is sure."""
    wrong = chances != truth if chances.dtype == bool else np.abs(chances.clip(0, 1) - truth)
    return float(concepts.units @ wrong)


def expected_error(concepts: ConceptClass, chances: Chances, truth: NDArray[np.bool_]) -> float:
    return expected_cost(concepts, chances, truth) / concepts.total_units


def offers(learner: Any, method: str) -> bool:
    """Whether it has a method that answers for all instances at once, which skips no subclass's answers."""
    return hasattr(learner, method) and not _skips_override(type(learner), method)


def declared(agent: Any, name: str) -> Any:
    """What the agent's own class says about it, or None. A subclass may behave otherwise, so it inherits no claim."""
    return getattr(agent, name) if name in vars(type(agent)) else None


def is_builtin(agent: Any) -> bool:
    """Whether the agent's class is one of teachgym's, and not a user's subclass of one."""
    return type(agent).__module__.startswith("teachgym.")


def action_of(instance: int, label: bool) -> int:
    return 2 * int(instance) + int(label)


def example_of(action: int) -> Example:
    return int(action) >> 1, bool(action & 1)


def shown_examples(observation: Observation) -> list[Example]:
    """The examples so far, in the order of their instances."""
    return [example_of(action) for action in np.flatnonzero(observation["shown"]).tolist()]
