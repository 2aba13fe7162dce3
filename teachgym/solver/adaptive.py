"""The best adaptive teacher of a hidden learner: one of a mixture, who guesses each instance before its label.

The teacher's belief is the chance of each learner, given the guesses so far. The search takes the best move and the
mean over the two guesses, in turn. No teacher does better than one who knows the learner, so that one's error is a
lower bound, which orders the moves and ends the search among them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE, example_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.errors import InputError, TimeLimitError
from teachgym.registry import AgentSpec
from teachgym.solver.against import solve_against
from teachgym.solver.lesson_graph import Floats, LessonGraph, MixedLearners, TooLargeError
from teachgym.solver.lessons import Lesson

MOST_BELIEFS = 100_000  # for one search; each takes some tens of microseconds
_MOST_KEPT = 2**24  # numbers in the graphs that are kept for later episodes
_MOST_TARGETS = 2**12
_MOST_REGRETS = 2**14
_ROUNDING = 1e-13


class Situation(NamedTuple):
    """All that the teacher knows."""

    target: FixedTarget
    turns: int
    lies: int
    legal: NDArray[Any]  # (2 * instances,): the examples that do not forfeit now
    history: tuple[int, ...]  # as actions
    guesses: tuple[bool, ...] | None  # None for a teacher who never sees them


class _BeliefTree:
    """The least expected errors over one graph. A belief need not sum to 1, and errors scale with it."""

    def __init__(self, graph: LessonGraph, sees_guesses: bool) -> None:
        self.graph, self.sees_guesses = graph, sees_guesses
        self._known: dict[tuple[Any, ...], float] = {}
        self._deadline: Deadline | None = None

    def solve(self, belief: Floats, deadline: Deadline) -> None:
        """Search from the start, within the limits. Later questions are smaller, and have none."""
        self._deadline = deadline
        for lies in {0, self.graph.lies}:
            self.least(0, 0, lies, belief)
        self._deadline = None

    def least(self, depth: int, node: int, lies: int, belief: Floats) -> float:
        graph, turns = self.graph, self.graph.turns - depth
        lies = min(lies, turns)
        stopping, floor = float(belief @ graph.errors[depth][node]), float(belief @ graph.informed[depth][lies, node])
        if stopping <= floor + _ROUNDING or np.count_nonzero(belief) == 1:
            return floor
        total = float(belief.sum())
        key = depth, node, lies, (belief / total).tobytes()
        if key not in self._known:
            if self._deadline and (len(self._known) >= MOST_BELIEFS or self._deadline.passed):
                raise TooLargeError("there are too many ways for the guesses to go")
            self._known[key] = self._search(depth, node, lies, belief / total, stopping / total)
        return total * self._known[key]

    def after(self, depth: int, node: int, lies: int, belief: Floats, move: int) -> float:
        graph = self.graph
        child, lies = int(graph.children[depth][node, move]), lies - int(graph.is_lie[move])
        parts = self.split(depth, node, belief, np.array([move]))[0]
        return sum(self.least(depth + 1, child, lies, part) for part in parts if part.any())

    def floors(self, depth: int, node: int, lies: int, belief: Floats) -> Floats:
        """(moves,): a lower bound on `after`. It is above 1 for a move that may not be made."""
        below = self.graph.informed[depth + 1]
        left = (lies - self.graph.is_lie).clip(0, len(below) - 1)
        return below[left, self.graph.moves(depth, node, lies)] @ belief  # type: ignore[no-any-return]

    def _search(self, depth: int, node: int, lies: int, belief: Floats, best: float) -> float:
        graph, floors = self.graph, self.floors(depth, node, lies, belief)
        if graph.turns - depth == 1:
            return float(floors.min(initial=best))
        moves = np.flatnonzero(floors < best - _ROUNDING)
        if graph.turns - depth == 2:
            # (moves, last moves and stopping, learners) by (moves, learners, guesses)
            children = graph.children[depth][node, moves]
            last = graph.errors[-1][graph.moves(depth + 1, children, lies - graph.is_lie[moves])]
            endings = np.concatenate([last, graph.errors[-2][children, None]], axis=1)
            errors = endings @ self.split(depth, node, belief, moves).mT
            return float(errors.min(axis=1).sum(axis=1).min(initial=best))
        for move in moves[floors[moves].argsort(kind="stable")].tolist():
            if floors[move] >= best - _ROUNDING:
                break
            best = min(best, self.after(depth, node, lies, belief, move))
        return best

    def split(self, depth: int, node: int, belief: Floats, moves: NDArray[Any]) -> Floats:
        """(moves, guesses, learners): the part of the belief that goes with each guess."""
        chances = self.graph.chances[depth]
        if not (self.sees_guesses and chances.size):
            return np.broadcast_to(belief, (len(moves), 1, len(belief)))
        yes = chances[node][:, self.graph.examples[moves] >> 1].T
        return np.stack([1 - yes, yes], axis=1) * belief  # type: ignore[no-any-return]


@dataclass(frozen=True, eq=False)
class Position:
    """A situation's place in a search. Its errors are expected ones, given the guesses so far."""

    tree: _BeliefTree
    depth: int
    node: int
    lies: int
    belief: Floats
    _regrets: dict[Any, float] = field(default_factory=dict, init=False)

    def least_error(self, honest: bool = False) -> float:
        return self.tree.least(self.depth, self.node, 0 if honest else self.lies, self.belief)

    def error_after(self, action: int | None) -> float:
        """The least error after an example, or after stopping for None. A forfeit has 1."""
        graph = self.tree.graph
        if action is None:
            return float(self.belief @ graph.errors[self.depth][self.node])
        if action not in self.legal_actions():
            return 1.0
        return self.tree.after(self.depth, self.node, self.lies, self.belief, int(graph.examples.searchsorted(action)))

    def regret(self, lesson: tuple[int, ...], guesses: tuple[bool, ...]) -> float:
        """The expected error that the moves of a finished episode gave away. It stopped if it had turns to spare.

        Its mean over episodes is the teacher's expected error less the least, and it is never negative.
        """
        if (lesson, guesses) not in self._regrets:
            if len(self._regrets) >= _MOST_REGRETS:
                self._regrets.clear()
            self._regrets[lesson, guesses] = self._given_away(lesson, guesses)
        return self._regrets[lesson, guesses]

    def _given_away(self, lesson: tuple[int, ...], guesses: tuple[bool, ...]) -> float:
        position, total = self, 0.0
        for action, guess in zip_longest((*lesson, None), guesses):
            lost = position.error_after(action) - position.least_error()
            total += lost if lost > TOLERANCE else 0.0
            if action not in position.legal_actions():
                break
            position = position._next(action, bool(guess))
        return total

    def _next(self, action: int, guess: bool) -> "Position":
        graph = self.tree.graph
        move = graph.examples.searchsorted([action])
        parts = self.tree.split(self.depth, self.node, self.belief, move)[0]
        belief, child = parts[-1 if guess else 0], graph.children[self.depth][self.node, move].item()
        return Position(self.tree, self.depth + 1, child, self.lies - graph.is_lie[move].item(), belief / belief.sum())

    def legal_actions(self) -> list[int]:
        graph = self.tree.graph
        if self.depth == graph.turns:
            return []
        return graph.examples[graph.moves(self.depth, self.node, self.lies) >= 0].tolist()  # type: ignore[no-any-return]

    def best_action(self) -> int | None:
        """An example that keeps the least error, or None to stop. Ties go to stopping, and then to honesty."""
        graph, good = self.tree.graph, self.least_error() + TOLERANCE
        if self.error_after(None) <= good:
            return None
        place = self.depth, self.node, 0 if self.least_error(honest=True) <= good else self.lies, self.belief
        floors = self.tree.floors(*place)
        hopeful = (move for move in np.lexsort((floors, graph.is_lie)).tolist() if floors[move] <= good)
        return int(graph.examples[next(move for move in hopeful if self.tree.after(*place, move) <= good)])


@dataclass
class _Known:
    """What has been worked out for one target."""

    learners: MixedLearners
    #: By the turns, the lies, the legal examples, and whether guesses are seen. A string says why there is no tree.
    from_start: dict[tuple[Any, ...], _BeliefTree | str] = field(default_factory=dict)


class AdaptiveSearch:
    """Searches against one mixture on one class. What it finds from an episode's start is kept for later ones."""

    def __init__(self, concepts: ConceptClass, mixture: AgentSpec) -> None:
        self.concepts, self._mixture = concepts, mixture.build(concepts, 0)
        self._seats, self._prior = self._mixture.seats, self._mixture.shares
        self._known: dict[FixedTarget, _Known] = {}
        self._numbers_kept = 0
        #: The latest search, under its target. It may have begun in mid-episode.
        self._latest: dict[FixedTarget, _BeliefTree] = {}

    def belief(self, situation: Situation) -> Floats:
        """(learners,): the chance of each, given the guesses."""
        belief, learners = self._prior, self._known_of(situation.target).learners
        for turn, guess in enumerate(situation.guesses or ()):
            chances = learners.answers(np.array([situation.history[:turn]], np.int64), Deadline()).chances
            yes = chances[0, :, situation.history[turn] >> 1]
            belief = belief * (yes if guess else 1 - yes)
            if not belief.any():
                raise InputError("no learner of the mixture could have made these guesses")
            belief /= belief.sum()
        return belief  # type: ignore[no-any-return]

    def position(self, situation: Situation, time_limit: float | None = None) -> Position:
        """Raises TimeLimitError where the search would pass its budget or `time_limit`."""
        belief, target = self.belief(situation), situation.target
        from_start = self._known_of(target).from_start
        if situation.history:
            for tree in (*from_start.values(), self._latest.get(target)):
                if isinstance(tree, _BeliefTree) and (position := _place_in(tree, situation, belief)):
                    return position
            tree = self._search(situation, belief, Deadline(time_limit))
        else:
            key = situation.turns, situation.lies, situation.legal.astype(bool).tobytes(), situation.guesses is None
            if (tree := from_start.get(key)) is None:
                tree = from_start[key] = self._search(situation, belief, Deadline(time_limit))
                self._numbers_kept += 0 if isinstance(tree, str) else tree.graph.size
        if isinstance(tree, str):
            advice = f"{tree}: lower k or max_lies, or use informed_value"
            raise TimeLimitError(f"the least error against this mixture ({advice})", 0, 1)
        self._latest = {target: tree}
        return Position(tree, 0, 0, situation.lies, belief)

    def informed_errors(self, situation: Situation, time_limit: float | None = None) -> tuple[float, float]:
        """Proven bounds on the mean of each learner's own least error. They differ if a search was cut short."""
        lower = upper = 0.0
        for seat, share in zip(self._seats, self.belief(situation).tolist(), strict=True):
            if share:
                lesson = self._lesson(seat.spec, situation, time_limit)
                lower, upper = lower + share * lesson.lower_bound, upper + share * lesson.error
        return lower, upper

    def blind_lesson(self, situation: Situation, time_limit: float | None = None) -> Lesson:
        """A lesson for the present belief, planned as if no more guesses were to come."""
        return self._lesson(self._mixture.averaged(self.belief(situation)), situation, time_limit)

    def _lesson(self, learner: AgentSpec, situation: Situation, time_limit: float | None) -> Lesson:
        target, turns, lies, legal, history, _ = situation
        shown = map(example_of, history)
        return solve_against(self.concepts, target, turns, learner, lies, shown, time_limit, allowed=legal)

    def _search(self, situation: Situation, belief: Floats, deadline: Deadline) -> _BeliefTree | str:
        target, turns, lies, legal, history, guesses = situation
        try:
            graph = LessonGraph(self._known_of(target).learners, history, turns, lies, legal, deadline)
            tree = _BeliefTree(graph, guesses is not None)
            tree.solve(belief, deadline)
        except TooLargeError as error:
            return str(error)
        return tree

    def _known_of(self, target: FixedTarget) -> _Known:
        if self._numbers_kept > _MOST_KEPT or len(self._known) > _MOST_TARGETS:
            self._known, self._numbers_kept = {}, 0
        if target not in self._known:
            self._known[target] = _Known(MixedLearners(self._seats, self.concepts, target))
        return self._known[target]


def _place_in(tree: _BeliefTree, situation: Situation, belief: Floats) -> Position | None:
    """Where a situation lies in an earlier search, if it does."""
    graph, node, told = tree.graph, 0, 0
    since: Sequence[int] = situation.history[len(graph.history) :]
    begins_alike = situation.history[: len(graph.history)] == graph.history
    if not begins_alike or graph.turns != situation.turns + len(since):
        return None
    for depth, action in enumerate(since):
        move = int(graph.examples.searchsorted(action))
        if action not in graph.examples[move : move + 1] or (node := int(graph.children[depth][node, move])) < 0:
            return None
        told += int(graph.is_lie[move])
    if tree.sees_guesses != (situation.guesses is not None) or situation.lies > graph.lies - told:
        return None
    position = Position(tree, len(since), node, situation.lies, belief)
    return position if position.legal_actions() == np.flatnonzero(situation.legal).tolist() else None
