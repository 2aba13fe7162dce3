from typing import NamedTuple

from teachgym.agent import Observation, Teacher, action_of, example_of, shown_examples
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass, Example
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, NotExactError
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec
from teachgym.solver import solve
from teachgym.solver.against import solve_against
from teachgym.solver.learner_states import learner_states

Examples = tuple[Example, ...]


class Position(NamedTuple):
    target: int
    history: Examples  # in order where that matters to the learner; otherwise sorted, and without repeats
    turns: int
    lies: int


class Optimal(Teacher):
    """Shows a proven best lesson, with lies only where they do better.

    By default that is best for the worst-case learner (Kobayashi and Shinohara, 2009). Given a deterministic
    `learner`, it is best for that one, order and repeats included.
    """

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, learner: AgentLike = WORST_CASE) -> None:
        self.learner = AgentSpec.of(learner)
        self._worst_case = self.learner == AgentSpec(WORST_CASE)
        try:
            self._order_matters = not self._worst_case and not learner_states(self.learner, concepts).order_free
        except InputError as error:
            raise _refusal(self.learner, error) from None
        self._lessons: Memory[Examples] = Memory(2**14)
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self._position: Position | None = None
        self._plan: Examples = ()

    def act(self, observation: Observation) -> int:
        if not observation["turns_left"]:
            return self.stop
        target, turns = self.target(observation), int(observation["turns_left"])
        position = Position(target, self._history(observation, target), turns, self.lies_allowed(observation))
        if position == self._planned_position():
            self._plan = self._plan[1:]
        elif position != self._position:
            self._plan = self._lessons.recall(self.concepts, position, lambda: self._solve(position))
        self._position = position
        return action_of(*self._plan[0]) if self._plan else self.stop

    def lies_allowed(self, observation: Observation) -> int:
        return int(observation["lies_left"])

    def _solve(self, position: Position) -> Examples:
        target, history, turns, lies = position
        if self._worst_case:
            # Opposite Winnow, someone else's lies may have left no concept to be the worst.
            if history and not len(VersionSpace(self.concepts, history)):
                return ()
            return solve(self.concepts, target, turns, lies, shown=history).examples
        try:
            return solve_against(self.concepts, target, turns, self.learner, lies, history).examples
        except InputError as error:
            raise _refusal(self.learner, error) from None

    def _planned_position(self) -> Position | None:
        """Where its last move leads. The rest of a best lesson is still best from there."""
        if self._position is None or not self._plan:
            return None
        (target, history, turns, lies), (instance, label) = self._position, self._plan[0]
        history = (*history, self._plan[0]) if self._order_matters else tuple(sorted({*history, self._plan[0]}))
        lies -= label != self.concepts.label(target, instance)
        return Position(target, history, turns - 1, min(lies, turns - 1))

    def _history(self, observation: Observation, target: int) -> Examples:
        shown = shown_examples(observation)
        if not self._order_matters or not shown:
            return tuple(shown)
        if "history" in observation:
            return tuple(example_of(action) for action in observation["history"] if 0 <= action < self.stop)
        if (last := self._position) is not None and last.target == target:
            # Since it last looked, nothing was shown, or one new example, or else the repeat that it chose.
            turns_taken = last.turns - int(observation["turns_left"])
            latest = (tuple(set(shown) - set(last.history)) or self._plan[:1]) if turns_taken else ()
            if len(latest) == turns_taken <= 1 and set(shown) == {*last.history, *latest}:
                return last.history + latest
        raise InputError(
            f"{self.learner} depends on the order of the examples, and optimal did not see these being shown: "
            "let it act on every turn, or add the `history` view to the observation"
        )


def _refusal(learner: AgentSpec, error: InputError) -> NotExactError:
    return NotExactError(
        f"optimal cannot be exact against {learner}: {error}. "
        f"optimal(learner='{WORST_CASE}') gives any learner the lesson that is best for the worst case"
    )
