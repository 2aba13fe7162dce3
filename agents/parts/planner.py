"""Teachers that work out a whole lesson for their learner, and then play it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation, Proof, Teacher, action_of, example_of, shown_examples
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass, Example, FixedTarget
from teachgym.errors import InputError, NotExactError
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec

Examples = tuple[Example, ...]
Plan = tuple[Examples, Proof]


class Turn(NamedTuple):
    target: FixedTarget
    history: Examples  # in order where that matters to the learner; otherwise sorted, and without repeats
    turns: int
    lies: int


class Planner(Teacher):
    """Plans for `learner`. With `fallback`, it plans for the worst case if it cannot search or follow that learner."""

    def __init__(self, concepts: ConceptClass, seed: int | None, learner: AgentLike, fallback: bool) -> None:
        self.learner, self.fallback = AgentSpec.of(learner), fallback
        remembers = getattr(self.learner.factory(), "remembers", None)
        self._order_matters = not (self.learner.is_builtin and remembers == "version space")
        self._plans: Memory[Plan] = Memory(2**14)
        super().__init__(concepts, seed)

    def plan(self, turn: Turn, legal: NDArray[np.bool_], learner: AgentSpec) -> Plan:
        raise NotImplementedError

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._turn: Turn | None = None
        self._plan: Examples = ()
        self._proof, self._lost_track = Proof.PROVEN, False

    def act(self, observation: Observation) -> int:
        # With k = 0 it still plans, to learn what is proven of showing nothing.
        if not observation["turns_left"] and np.any(observation["shown"]):
            return self.stop
        target, turns = self.target(observation), int(observation["turns_left"])
        turn = Turn(target, self._history(observation, target), turns, int(observation["lies_left"]))
        legal = np.asarray(observation["action_mask"])[: self.stop]
        if turn == self._planned_turn():
            self._turn, self._plan = turn, self._plan[1:]
        # A plan for another learner than the one in the seat may come to a move that would forfeit.
        if turn != self._turn or (self._plan and not legal[action_of(*self._plan[0])]):
            key = turn, legal.tobytes(), self._lost_track
            self._plan, self._proof = self._plans.recall(self.concepts, key, lambda: self._new_plan(turn, legal != 0))
        self._turn = turn
        return action_of(*self._plan[0]) if self._plan else self.stop

    def _new_plan(self, turn: Turn, legal: NDArray[np.bool_]) -> Plan:
        try:
            if not self._lost_track:
                return self.plan(turn, legal, self.learner)
        except InputError as error:
            if not (self.learner.is_builtin or isinstance(error, NotExactError)):
                raise  # the learner's own fault
            if not self.fallback:
                raise NotExactError(
                    f"optimal cannot be exact against {self.learner}: {error}. "
                    f"optimal(learner='{WORST_CASE}') gives any learner the lesson that is best for the worst case"
                ) from None
        return self.plan(turn, legal, AgentSpec(WORST_CASE))[0], Proof.WORST_CASE_FALLBACK

    def _planned_turn(self) -> Turn | None:
        """Where its last move leads. The rest of the plan still holds from there."""
        if self._turn is None or not self._plan:
            return None
        (target, history, turns, lies), (instance, label) = self._turn, self._plan[0]
        history = (*history, self._plan[0]) if self._order_matters else tuple(sorted({*history, self._plan[0]}))
        lies -= label != self.concepts.label(target, instance)
        return Turn(target, history, turns - 1, min(lies, turns - 1))

    def _history(self, observation: Observation, target: FixedTarget) -> Examples:
        shown = shown_examples(observation)
        self._lost_track &= bool(shown)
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
        if not self.fallback:
            raise InputError(
                f"{self.learner} depends on the order of the examples, and optimal did not see these being shown: "
                "let it act on every turn, or add the `history` view to the observation"
            )
        self._lost_track = True
        return tuple(shown)
