from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation, Proof, Teacher, action_of, example_of, shown_examples
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass, Example, FixedTarget, as_label
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, NotExactError
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver import Lesson
from teachgym.solver.against import BUDGET, solve_against

Examples = tuple[Example, ...]


class _Turn(NamedTuple):
    target: FixedTarget
    history: Examples  # in order where that matters to the learner; otherwise sorted, and without repeats
    turns: int
    lies: int


class Optimal(Teacher):
    """Shows a proven best lesson, with lies only where they do better.

    By default that is best for the worst-case learner (Kobayashi and Shinohara, 2009). Given a `learner`, it is best
    for that one, order and repeats included. It refuses a learner that it cannot search, unless `fallback` lets it
    teach that one as if to the worst case. Past `time_limit` or `budget` it plays its best so far: see `proof`.
    """

    deterministic = True

    def __init__(
        self,
        concepts: ConceptClass,
        seed: int | None = None,
        learner: AgentLike = WORST_CASE,
        fallback: bool = False,
        time_limit: float | None = None,
        budget: int | None = BUDGET,
    ) -> None:
        self.learner, self.fallback, self.time_limit = AgentSpec.of(learner), as_label(fallback, "fallback"), time_limit
        self.budget = budget
        remembers = getattr(self.learner.factory(), "remembers", None)
        self._order_matters = not (self.learner.is_builtin and remembers == "version space")
        self._lessons: Memory[tuple[Examples, Proof]] = Memory(2**14)
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._turn: _Turn | None = None
        self._plan: Examples = ()
        #: What is known of the lesson that it is playing in this episode.
        self.proof = Proof.PROVEN

    def act(self, observation: Observation) -> int:
        if not observation["turns_left"]:
            return self.stop
        target, turns = self.target(observation), int(observation["turns_left"])
        turn = _Turn(target, self._history(observation, target), turns, self.lies_allowed(observation))
        legal = np.asarray(observation["action_mask"])[: self.stop]
        if turn == self._planned_turn():
            self._plan = self._plan[1:]
        elif turn != self._turn:
            key = turn, legal.tobytes()
            self._plan, self.proof = self._lessons.recall(self.concepts, key, lambda: self._solve(turn, legal != 0))
        self._turn = turn
        return action_of(*self._plan[0]) if self._plan else self.stop

    def lies_allowed(self, observation: Observation) -> int:
        return int(observation["lies_left"])

    def _solve(self, turn: _Turn, legal: NDArray[np.bool_]) -> tuple[Examples, Proof]:
        try:
            lesson = self._lesson(turn, legal, self.learner)
        except InputError as error:
            if not (self.learner.is_builtin or isinstance(error, NotExactError)):
                raise  # the learner's own fault
            if not self.fallback:
                raise NotExactError(
                    f"optimal cannot be exact against {self.learner}: {error}. "
                    f"optimal(learner='{WORST_CASE}') gives any learner the lesson that is best for the worst case"
                ) from None
            return self._lesson(turn, legal, AgentSpec(WORST_CASE)).examples, Proof.WORST_CASE_FALLBACK
        return lesson.examples, Proof.PROVEN if lesson.optimal else Proof.UNPROVEN

    def _lesson(self, turn: _Turn, legal: NDArray[np.bool_], learner: AgentSpec) -> Lesson:
        target, history, turns, lies = turn
        # Opposite Winnow, someone else's lies may have left no concept to be the worst.
        if learner == AgentSpec(WORST_CASE) and history and not len(VersionSpace(self.concepts, history)):
            return Lesson((), 1.0, 0, True, 1.0)
        return solve_against(
            self.concepts, target, turns, learner, lies, history, self.time_limit, self.budget, allowed=legal
        )

    def _planned_turn(self) -> _Turn | None:
        """Where its last move leads. The rest of a best lesson is still best from there."""
        if self._turn is None or not self._plan:
            return None
        (target, history, turns, lies), (instance, label) = self._turn, self._plan[0]
        history = (*history, self._plan[0]) if self._order_matters else tuple(sorted({*history, self._plan[0]}))
        lies -= label != self.concepts.label(target, instance)
        return _Turn(target, history, turns - 1, min(lies, turns - 1))

    def _history(self, observation: Observation, target: FixedTarget) -> Examples:
        shown = shown_examples(observation)
        if not self._order_matters or not shown:
            return tuple(shown)
        if "history" in observation:
            return tuple(example_of(action) for action in observation["history"] if 0 <= action < self.stop)
        if (last := self._turn) is not None and last.target == target:
            # Since it last looked, nothing was shown, or one new example, or else the repeat that it chose.
            turns_taken = last.turns - int(observation["turns_left"])
            latest = (tuple(set(shown) - set(last.history)) or self._plan[:1]) if turns_taken else ()
            if len(latest) == turns_taken <= 1 and set(shown) == {*last.history, *latest}:
                return last.history + latest
        raise InputError(
            f"{self.learner} depends on the order of the examples, and optimal did not see these being shown: "
            "let it act on every turn, or add the `history` view to the observation"
        )
