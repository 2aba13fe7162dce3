"""A deterministic learner as an automaton: numbered states, and what each predicts and becomes on an example."""

import copy
import io
import pickle
import random
from types import FunctionType
from typing import Any

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.measures.littlestone import LittlestoneOracle
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, require_methods

_GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_NEVER_STATE = (ConceptClass, LittlestoneOracle, type, FunctionType)
_BUILDS_COMPARED = 20


class LearnerStates:
    """Any learner's states, told apart by their pickles. State 0 is the learner before its first example.

    A learner that does not declare `deterministic = True` runs each step twice, and is refused at any sign of chance.
    """

    def __init__(self, concepts: ConceptClass, learner: AgentLike | Any) -> None:
        self._pickles: list[bytes] = []
        self._numbers: dict[bytes, int] = {}
        self._shared: dict[int, Any] = {}
        self._steps: dict[tuple[int, int, bool], tuple[bool, int]] = {}
        self._idle: tuple[int, Any] = (-1, None)
        #: What the states take up
        self.bytes = 0
        self.name = type(learner).__name__ if _is_live(learner) else str(AgentSpec.of(learner))
        first = _fresh(concepts, learner)
        self._trusted = bool(getattr(first, "deterministic", False))
        self._number(self._revive(self._pickle(first)))
        if not self._trusted:
            # Unseeded builds differ if the learner draws anything as it starts.
            starts = {self._pickle(_fresh(concepts, learner), by_name=True) for _ in range(_BUILDS_COMPARED)}
            if len(starts) > 1:
                raise self._random("it starts differently each time")

    def step(self, state: int, instance: int, label: bool) -> tuple[bool, int]:
        """The prediction for an instance, and the state once the label has followed."""
        key = state, instance, label
        if key not in self._steps:
            self._steps[key] = self._play(*key)
            if not self._trusted and self._steps[key] != self._play(*key):
                raise self._random("the same example had two outcomes")
        return self._steps[key]

    def _play(self, state: int, instance: int, label: bool) -> tuple[bool, int]:
        # Most examples change nothing, and then the same object serves for the next.
        learner = self._idle[1] if self._idle[0] == state else self._revive(self._pickles[state])
        prediction = bool(learner.predict(instance))
        learner.learn(instance, label)
        self._idle = self._number(learner), learner
        return prediction, self._idle[0]

    def _number(self, learner: Any) -> int:
        pickled = self._pickle(learner)
        if pickled not in self._numbers:
            self._numbers[pickled] = len(self._pickles)
            self._pickles.append(pickled)
            self.bytes += len(pickled)
        return self._numbers[pickled]

    def _pickle(self, learner: Any, by_name: bool = False) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, self, by_name).dump(learner)
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"the states of {self.name} cannot be compared, as it does not pickle: {error}") from None
        return file.getvalue()

    def _revive(self, pickled: bytes) -> Any:
        return _Unpickler(pickled, self._shared).load()

    def _random(self, sign: str) -> InputError:
        return InputError(f"{self.name} is random ({sign}), and only a deterministic learner has an exact worst case")


class _Pickler(pickle.Pickler):
    """Leaves out the class, code and caches, which all copies of the learner share."""

    def __init__(self, file: io.BytesIO, states: LearnerStates, by_name: bool) -> None:
        super().__init__(file, protocol=4)
        self.states, self.by_name = states, by_name

    def persistent_id(self, value: Any) -> int | None:
        if isinstance(value, _NEVER_STATE):
            self.states._shared[id(value)] = value
            return 0 if self.by_name else id(value)
        if not self.states._trusted and isinstance(value, _GENERATORS):
            raise self.states._random("it holds a random generator and does not declare `deterministic = True`")
        return None


class _Unpickler(pickle.Unpickler):
    def __init__(self, pickled: bytes, shared: dict[int, Any]) -> None:
        super().__init__(io.BytesIO(pickled))
        self.shared = shared

    def persistent_load(self, key: int) -> Any:
        return self.shared[key]


def _is_live(learner: Any) -> bool:
    return hasattr(learner, "learn") and not isinstance(learner, type)


def _fresh(concepts: ConceptClass, learner: Any) -> Any:
    if _is_live(learner):
        spec, built = AgentSpec(type(learner)), copy.deepcopy(learner)
    else:
        spec = AgentSpec.of(learner)
        if spec.source == WORST_CASE:
            raise InputError(f"{WORST_CASE} knows the target, so it plays Teach only")
        built = spec.build(concepts)
    require_methods(built, spec, "a learner", "reset", "predict", "learn")
    built.reset(concepts, None)
    return built
