"""A deterministic learner as a machine over hashable states, for searches that try every order of examples.

Any learner's state is its pickle, so one that changes a variable of its class or module is refused.
A class may declare that less will do, which is far quicker:

- `remembers = "version space"`: its answers fit its examples and depend on nothing but the version space, which
  `assume(version_space)` puts in place. It may add `most_mistakes()`, a bound on its mistakes from there on.
- `remembers = "itself"`: whatever it changes outside itself, such as a cache, has no bearing on its answers.
- `remembers = "mistakes"`: a right prediction changes nothing, and `state` can be read and set.

A subclass may keep more than its parent, so the declaration is not inherited.
"""

import copy
import io
import pickle
import random
from collections.abc import Callable, Hashable
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of, hypothesis_of, prediction_of
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError
from teachgym.registry import AgentSpec, require_methods
from teachgym.registry.variables import Variables

Outcome = TypeVar("Outcome")

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
_BUILDS_COMPARED = 20


class LearnerStates:
    """`start` is the state before any example. Equal states answer alike from then on."""

    #: Whether its answers fit its examples, whatever their order and repeats.
    order_free = False
    #: Whether only an example that it would get wrong can change it.
    mistake_driven = False
    start: Hashable

    def __init__(self, learner: Any, concepts: ConceptClass) -> None:
        self.learner, self.concepts = learner, concepts
        self.needs_version_space = bool(getattr(learner, "needs_version_space", True))

    @property
    def work(self) -> int:
        """What a learner that searches for its own answers has spent, in units of about a nanosecond."""
        return 0

    def after(self, state: Any, action: int) -> Hashable:
        """The state once it has been shown an example."""
        learner = self._in_state(state)
        learner.learn(*example_of(action))
        return self._state_of(learner)

    def step(self, state: Any, action: int) -> tuple[bool, Hashable]:
        """A round of Predict: the prediction for the example's instance, and the state once the label has followed."""
        return prediction_of(self._in_state(state), action >> 1), self.after(state, action)

    def hypothesis(self, state: Any) -> NDArray[np.bool_]:
        return hypothesis_of(self._in_state(state))

    def _in_state(self, state: Any) -> Any:
        raise NotImplementedError

    def _state_of(self, learner: Any) -> Hashable:
        raise NotImplementedError


def learner_states(learner: Any, concepts: ConceptClass) -> LearnerStates:
    """The states of a learner, given by its specification or as an object, which is left as it is.

    One that does not declare `deterministic = True` runs each step twice, and is refused at any sign of chance.
    """
    live = hasattr(learner, "learn") and not isinstance(learner, type)
    spec = AgentSpec(type(learner)) if live else AgentSpec.of(learner)

    def fresh() -> Any:
        built: Any = copy.deepcopy(learner) if live else spec.build(concepts)
        require_methods(built, spec, "a learner", "reset", "learn")
        built.reset(concepts, None)
        return built

    first = fresh()
    remembers = vars(type(first)).get("remembers")
    if remembers == "version space":
        return VersionSpaces(first, concepts)
    if not getattr(first, "deterministic", False):
        return _WatchedPickles(first, concepts, str(spec), fresh)
    return _AfterMistakes(first, concepts) if remembers == "mistakes" else _Pickles(first, concepts, str(spec))


class VersionSpaces(LearnerStates):
    """A state is a version space, as an int with a bit for each row."""

    order_free = True

    def __init__(self, learner: Any, concepts: ConceptClass) -> None:
        super().__init__(learner, concepts)
        self.start: int = int.from_bytes(concepts.everyone.data, "little")
        self._columns: dict[int, int] = {}

    @property
    def work(self) -> int:
        return int(getattr(self.learner, "work", 0))

    def after(self, state: int, action: int) -> int:
        if action not in self._columns:
            self._columns[action] = int.from_bytes(self.concepts.by_example[action].data, "little")
        return state & self._columns[action]

    def most_mistakes(self, state: Any) -> int:
        """A bound from this state on. Any mistake removes a concept, and settles an instance that was in dispute."""
        if "most_mistakes" in vars(type(self.learner)):
            return int(self._in_state(state).most_mistakes())
        noes = (self.after(state, 2 * instance) for instance in range(self.concepts.n_instances))
        return int(min(state.bit_count() - 1, sum(left not in (0, state) for left in noes)))

    def _in_state(self, state: int) -> Any:
        version_space = VersionSpace(self.concepts)
        version_space.bits[:] = np.frombuffer(state.to_bytes(version_space.bits.nbytes, "little"), np.uint64)
        self.learner.assume(version_space)
        return self.learner


class _AfterMistakes(LearnerStates):
    mistake_driven = True

    def __init__(self, learner: Any, concepts: ConceptClass) -> None:
        super().__init__(learner, concepts)
        self.start = learner.state

    def _in_state(self, state: Hashable) -> Any:
        self.learner.state = state
        return self.learner

    def _state_of(self, learner: Any) -> Hashable:
        state: Hashable = learner.state
        return state


class _Pickles(LearnerStates):
    def __init__(self, learner: Any, concepts: ConceptClass, name: str) -> None:
        super().__init__(learner, concepts)
        self._name = name
        self._constants: dict[int, Any] = {}
        # An object and its copy can pickle differently, and every later state comes from a copy.
        self.start: bytes = self._pickled(self._loaded(self._pickled(learner, self._constant_id)), self._constant_id)
        self._shared = Variables({}) if vars(type(learner)).get("remembers") == "itself" else None
        self._steps = 0

    def step(self, state: bytes, action: int) -> tuple[bool, Hashable]:
        learner = self._in_state(state)
        prediction = prediction_of(learner, action >> 1)
        learner.learn(*example_of(action))
        return prediction, self._state_of(learner)

    def hypothesis(self, state: bytes) -> NDArray[np.bool_]:
        answer = super().hypothesis(state)
        self._refuse_shared_state()
        return answer

    def _in_state(self, state: bytes) -> Any:
        if self._shared is None:
            hypothesis_of(self._loaded(self.start))  # so that what it works out on first use does not count as a change
            self._shared = Variables({str(key): value for key, value in self._constants.items()}, by_name=True)
        return self._loaded(state)

    def _loaded(self, state: bytes) -> Any:
        return _Unpickler(state, self._constants).load()

    def _state_of(self, learner: Any) -> bytes:
        self._refuse_shared_state()
        return self._pickled(learner, self._constant_id)

    def _refuse_shared_state(self) -> None:
        """No pickle holds what a learner keeps in its class or module, so there all lines of play would mix."""
        assert self._shared is not None
        self._steps += 1
        for name in self._shared.changed(thorough=self._steps.bit_count() == 1):
            raise InputError(
                f"{self._name} changes {name}, which all its copies share: keep that in `self`, and set it up in "
                'reset(). If that is only a cache or a count, give the class `remembers = "itself"`'
            )

    def _pickled(self, learner: Any, constant_id: Callable[[Any], int | None]) -> bytes:
        file = io.BytesIO()
        try:
            _Pickler(file, constant_id).dump(learner)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise InputError(f"the states of {self._name} cannot be compared, as it does not pickle: {error}") from None
        return file.getvalue()

    def _constant_id(self, value: Any) -> int | None:
        """The class, its table and code stay outside the pickles, and all copies of the learner share them."""
        if isinstance(value, (ConceptClass, type, FunctionType, ModuleType)) or (
            isinstance(value, np.ndarray) and value is vars(self.concepts).get("matrix")
        ):
            self._constants[id(value)] = value
            return id(value)
        return None


class _WatchedPickles(_Pickles):
    def __init__(self, learner: Any, concepts: ConceptClass, name: str, fresh: Callable[[], Any]) -> None:
        super().__init__(learner, concepts, name)
        starts = {self._pickled(fresh(), lambda value: self._constant_id(value) and 0) for _ in range(_BUILDS_COMPARED)}
        if len(starts) > 1:
            raise self._random("it starts differently each time")

    def after(self, state: bytes, action: int) -> Hashable:
        return self._twice(super().after, state, action)

    def step(self, state: bytes, action: int) -> tuple[bool, Hashable]:
        return self._twice(super().step, state, action)

    def hypothesis(self, state: bytes) -> NDArray[np.bool_]:
        return np.frombuffer(self._twice(self._answer, state), bool)

    def _answer(self, state: bytes) -> bytes:
        learner = self._in_state(state)
        answer = hypothesis_of(learner).tobytes()
        self._state_of(learner)  # it may have made a generator just now
        return answer

    def _twice(self, move: Callable[..., Outcome], *arguments: Any) -> Outcome:
        outcome = move(*arguments)
        if outcome != move(*arguments):
            raise self._random("the same examples had two outcomes")
        return outcome

    def _constant_id(self, value: Any) -> int | None:
        if isinstance(value, GENERATORS):
            raise self._random("it holds a random generator")
        return super()._constant_id(value)

    def _random(self, sign: str) -> InputError:
        return InputError(f"{self._name} is random ({sign}), and an exact search needs a deterministic learner")


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, constant_id: Callable[[Any], int | None]) -> None:
        super().__init__(file)
        self._constant_id = constant_id

    def persistent_id(self, value: Any) -> int | None:
        return self._constant_id(value)


class _Unpickler(pickle.Unpickler):
    def __init__(self, state: bytes, constants: dict[int, Any]) -> None:
        super().__init__(io.BytesIO(state))
        self._constants = constants

    def persistent_load(self, identity: int) -> Any:
        return self._constants[identity]
