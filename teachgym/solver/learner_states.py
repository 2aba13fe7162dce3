"""A deterministic learner as a machine over hashable states, for searches that try every order of examples.

A built-in learner's state is put in place directly. Any other learner's is reached by replay, in `replays.py`.
"""

from typing import Any

import numpy as np

from teachgym.agent import Chances, declared, example_of, hypothesis_of
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.registry import Seat


class LearnerStates:
    """Of a built-in learner that `remembers` "mistakes", and whose `state` can be read and set.

    `start` is the state before any example. Equal states answer alike from then on.
    """

    #: Whether its answers fit its examples, whatever their order and repeats.
    order_free = False
    #: The most examples in a row that a search should follow.
    longest_lesson = 100_000

    def __init__(self, learner: Any, concepts: ConceptClass, start: Any, mistake_driven: bool = False) -> None:
        self.learner, self.concepts, self.start, self.mistake_driven = learner, concepts, start, mistake_driven
        self.needs_version_space = bool(getattr(learner, "needs_version_space", True))

    @property
    def work(self) -> int:
        """What a learner that searches for its own answers has spent, in units of about a nanosecond."""
        return int(getattr(self.learner, "work", 0))

    def after(self, state: Any, action: int) -> Any:
        """The state once it has been shown an example."""
        self._in_state(state).learn(*example_of(action))
        return self.learner.state

    def answer(self, state: Any) -> Chances:
        return hypothesis_of(self._in_state(state))

    def _in_state(self, state: Any) -> Any:
        self.learner.state = state
        return self.learner


def builtin_states(seat: Seat, concepts: ConceptClass) -> LearnerStates | None:
    """None for a learner that must be replayed."""
    if not seat.builtin or (remembers := declared(seat.agent, "remembers")) not in ("version space", "mistakes"):
        return None
    learner = seat.begin_episode(concepts, 0)
    if remembers == "version space":
        return VersionSpaces(learner, concepts)
    return LearnerStates(learner, concepts, learner.state, mistake_driven=True)


class VersionSpaces(LearnerStates):
    """Of one that `remembers` the "version space", and can `assume` any. A state is an int with a bit for each row."""

    order_free = True

    def __init__(self, learner: Any, concepts: ConceptClass) -> None:
        super().__init__(learner, concepts, int.from_bytes(concepts.everyone.data, "little"))
        self._columns: dict[int, int] = {}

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
