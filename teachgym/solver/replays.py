"""The states of a user's learner, each reached by showing its examples to a learner that has just begun an episode.

Two lessons count as the same state only if the learner's own class declares what it `remembers`:

- "examples": which examples it was shown, but not their order or repeats;
- "version space": only which concepts fit them;
- "mistakes": whatever its attribute `state` holds, which must pickle;
- "itself": whatever its attributes hold, which must pickle.

Every replay has another seed, and some are made twice. So a learner that draws at random, or keeps something from one
episode to the next, shows itself by giving two answers to one lesson.
"""

import pickle
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE, Chances, chances_of, declared, example_of, prediction_of, predictions_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import NotExactError
from teachgym.registry import Seat
from teachgym.registry.fingerprint import fingerprint
from teachgym.seeds import derive_seed
from teachgym.solver.learner_states import LearnerStates

MEMORIES = ("examples", "version space", "mistakes", "itself")
_VISITS_A_CHECK = 8
_CONFIRMATIONS = 12


class FalseDeclarationError(NotExactError):
    """What a learner declares that it `remembers` makes no sense, or a replay has contradicted it."""


class _Answered(NamedTuple):
    lesson: tuple[int, ...]
    answer: Chances


class Replays(LearnerStates):
    """With the target's `truth` it plays Teach. Without, it plays Predict, and so predicts before each label."""

    longest_lesson = 1_000  # a step takes time in proportion to the lesson

    def __init__(self, seat: Seat, concepts: ConceptClass, truth: NDArray[np.bool_] | None, merge: bool = True) -> None:
        super().__init__(seat.agent, concepts, start=None)
        self._seat, self._truth, self._replays = seat, truth, 0
        self.remembers = declared(seat.agent, "remembers") if merge else None
        if self.remembers is not None and self.remembers not in MEMORIES:
            raise FalseDeclarationError(f"{seat.spec}: remembers must be one of {MEMORIES}, not {self.remembers!r}")
        self._visits: dict[Hashable, _Answered] = {}
        self._in_order: list[_Answered] = []
        self.start = self._visit(())

    @property
    def work(self) -> int:
        return self._replays * int(getattr(self.learner, "work_an_answer", 0))

    def after(self, state: Hashable, action: int) -> Hashable:
        return self._visit((*self._visits[state].lesson, action))

    def answer(self, state: Hashable) -> Chances:
        return self._visits[state].answer

    def confirm(self, lesson: Sequence[int], state: Hashable, deadline: Deadline | None = None) -> None:
        """Play a lesson again on a new learner, and more often if there is time. Each must answer as `state` does."""
        self._seat.begin_run(self.concepts, derive_seed("confirm", self._replays))
        self._visit(tuple(lesson))
        for _ in range(_CONFIRMATIONS):
            self._check(_Answered(tuple(lesson), self.answer(state)))
            if deadline and deadline.passed:
                break

    def _visit(self, lesson: tuple[int, ...]) -> Hashable:
        if self.remembers is None and lesson in self._visits:
            return lesson
        state, answer = self._replay(lesson)
        if (first := self._visits.get(state)) is None:
            self._visits[state] = visit = _Answered(lesson, answer)
            self._in_order.append(visit)
            if len(self._in_order) < _VISITS_A_CHECK or len(self._in_order) % _VISITS_A_CHECK == 0:
                self._check(self._in_order[len(self._in_order) // 2])
        elif not _alike(answer, first.answer):
            raise FalseDeclarationError(
                f"{self._seat.spec} declares remembers = {self.remembers!r}, but answers differently after the "
                f"examples {[*map(example_of, first.lesson)]} and {[*map(example_of, lesson)]}"
            )
        return state

    def _check(self, visit: _Answered) -> None:
        if not _alike(self._replay(visit.lesson)[1], visit.answer):
            raise NotExactError(
                f"{self._seat.spec} is random, or keeps something from one episode to the next: "
                "the same examples left it with two different answers"
            )

    def _replay(self, lesson: tuple[int, ...]) -> tuple[Hashable, Chances]:
        self._replays += 1
        learner = self._seat.begin_episode(self.concepts, derive_seed("replay", self._replays))
        outcome: tuple[Hashable, Chances] = self._seat.guard.call(self._teach, learner, lesson)
        return outcome

    def _teach(self, learner: Any, lesson: tuple[int, ...]) -> tuple[Hashable, Chances]:
        for instance, label in map(example_of, lesson):
            if self._truth is None:
                prediction_of(learner, instance)
            learner.learn(instance, label)
        state = self._state_of(learner, lesson)
        if self._truth is None:
            return state, predictions_of(learner, self.concepts)
        return state, chances_of(learner, self._truth)

    def _state_of(self, learner: Any, lesson: tuple[int, ...]) -> Hashable:
        if self.remembers is None:
            return lesson
        if self.remembers == "examples":
            return frozenset(lesson)
        if self.remembers == "version space":
            return VersionSpace(self.concepts, map(example_of, lesson)).bits.tobytes()
        try:
            return fingerprint(learner.state if self.remembers == "mistakes" else {**vars(learner), "seed": None})[0]
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise FalseDeclarationError(
                f"{self._seat.spec} declares remembers = {self.remembers!r}, but has no state that pickles: {error}"
            ) from None


def _alike(answer: Chances, other: Chances) -> bool:
    return answer.tobytes() == other.tobytes() or bool(np.allclose(answer, other, rtol=0, atol=TOLERANCE))
