"""A deterministic learner as a machine over hashable states, for searches that try every order of examples.

A built-in learner's state is put in place directly, by what its class `remembers`:

- "version space": its answers fit its examples and depend on nothing but the version space, which
  `assume(version_space)` puts in place. It may add `most_mistakes()`, a bound on its mistakes from there on.
- "mistakes": a right prediction changes nothing, and `state` can be read and set.

Any other learner's states are reached by replay, in `replays.py`.
"""

from collections.abc import Hashable
from typing import Any

import numpy as np

from teachgym.agent import Chances, declared, example_of, hypothesis_of
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.registry import Seat


class LearnerStates:
    """`start` is the state before any example. Equal states answer alike from then on."""

    #: Whether its answers fit its examples, whatever their order and repeats.
    order_free = False
    #: Whether only an example that it would get wrong can change it.
    mistake_driven = False
    #: The most examples in a row that a search should follow.
    longest_lesson = 100_000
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
        raise NotImplementedError

    def answer(self, state: Any) -> Chances:
        raise NotImplementedError


def builtin_states(seat: Seat, concepts: ConceptClass) -> LearnerStates | None:
    """None for a learner that must be replayed."""
    kind = {"version space": VersionSpaces, "mistakes": _AfterMistakes}.get(declared(seat.agent, "remembers"))
    return kind(seat.begin_episode(concepts, 0), concepts) if kind and seat.builtin else None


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

    def answer(self, state: int) -> Chances:
        return hypothesis_of(self._in_state(state))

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

    def after(self, state: Hashable, action: int) -> Hashable:
        self.learner.state = state
        self.learner.learn(*example_of(action))
        after: Hashable = self.learner.state
        return after

    def answer(self, state: Hashable) -> Chances:
        self.learner.state = state
        return hypothesis_of(self.learner)
