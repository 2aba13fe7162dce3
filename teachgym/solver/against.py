"""The best lesson for one deterministic learner: a breadth-first search over its states, with equal ones merged."""

import heapq
import logging
import pickle
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE, action_of, example_of, expected_cost, offers
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target
from teachgym.errors import InputError, whole_number
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, Seat
from teachgym.seeds import own_global_generators
from teachgym.solver.learner_states import LearnerStates, VersionSpaces, builtin_states
from teachgym.solver.lessons import Lesson, solve
from teachgym.solver.replays import FalseDeclarationError, Replays

#: In units of about a nanosecond. Steps are counted, not timed, so a search is too large on every machine or on none.
BUDGET = 5 * 10**9

_BEAM = 4
_WORK_A_BYTE = 25  # what a state is charged for its memory, so that the default budget holds 200 MB

# The learner's state, and the version space if the rules need one that this state is not.
_Node = tuple[Hashable, int]


class _Path(NamedTuple):
    cost: float
    lies: int
    actions: tuple[int, ...]
    state: Hashable


class _CutShortError(Exception):
    pass


def solve_against(
    concepts: ConceptClass,
    target: Target,
    k: int,
    learner: AgentLike,
    max_lies: int | None = None,
    history: Iterable[Example] = (),
    time_limit: float | None = None,
    budget: int = BUDGET,
) -> Lesson:
    """At most `k` examples, in order, that leave `learner` the lowest error, with as few lies as that takes.

    `history` is what it has been shown so far, in order; `k` and `max_lies` count only the further examples. A random
    learner raises InputError. Past `time_limit`, or more work than `budget`, the lesson is not `optimal`.
    """
    spec = AgentSpec.of(learner)
    if spec == AgentSpec(WORST_CASE):
        return solve(concepts, target, k, max_lies, time_limit, shown=tuple(history))
    k = whole_number("k", k)
    max_lies = k if max_lies is None else whole_number("max_lies", max_lies)
    shown = [action_of(*concepts.example(*example)) for example in history]
    truth, limits = concepts.truth(target), (whole_number("budget", budget), Deadline(time_limit))
    seat = Seat(spec, concepts)
    seat.require("the learner in Teach", "learn", "hypothesis")

    def search(states: LearnerStates) -> Lesson:
        return _Search(states, truth, shown, *limits).lesson(k, max_lies)

    if states := builtin_states(seat, concepts):
        return search(states)
    with own_global_generators():
        try:
            return search(Replays(seat, concepts, truth))
        except FalseDeclarationError as error:
            lesson = search(Replays(seat, concepts, truth, merge=False))
            logging.getLogger("teachgym").warning("teachgym: %s. The search did not rely on that.", error)
            return lesson


class _Search:
    def __init__(
        self, states: LearnerStates, truth: NDArray[np.bool_], shown: list[int], budget: int, deadline: Deadline
    ) -> None:
        self._states, self._concepts = states, states.concepts
        self._work_left, self._deadline = budget, deadline
        self._truth, self._shown = truth, shown
        self._tolerance = TOLERANCE * self._concepts.total_units if offers(states.learner, "probabilities") else 0
        self._truths = 2 * np.arange(len(self._truth)) + self._truth
        self._spaces = states if isinstance(states, VersionSpaces) else VersionSpaces(None, self._concepts)
        self._costs: dict[Hashable, float] = {}
        self._root: _Node = states.start, self._spaces.start if states.needs_version_space else 0
        for action in shown:
            if not (children := list(self._children(self._root, [(action, 0)]))):
                raise InputError("no concept of the class is consistent with the examples shown so far")
            self._root = children[0][0]
        self._step_work, self._state_work = _prices(states)
        self.best = _Path(self._cost(self._root[0]), 0, (), self._root[0])

    def lesson(self, k: int, max_lies: int) -> Lesson:
        proven = True
        try:
            self._run(k, max_lies)
        except _CutShortError:
            proven = (self.best.cost, self.best.lies) == (0, 0)
        cost, lies, actions, state = self.best
        if isinstance(self._states, Replays):
            self._states.confirm([*self._shown, *actions], state)
        error = cost / self._concepts.total_units
        return Lesson(tuple(map(example_of, actions)), error, lies, proven, lower_bound=error if proven else 0.0)

    def _run(self, k: int, max_lies: int) -> None:
        if self._states.order_free:
            self._eliminate(k)
        if self.best.cost:
            self._explore(k, 0, _BEAM)
        if self.best.cost:
            self._explore(k, 0)
            self._explore(k, max_lies)
        else:
            # No error and no lie cannot be bettered, however large the class. A shorter lesson is worth a little work.
            self._work_left //= 50
            self._explore(len(self.best.actions) - 1, 0)

    def _eliminate(self, turns: int) -> None:
        """Try the lesson of true examples that each leave the fewest concepts."""
        node, actions = self._root, list[int]()
        while len(actions) < turns and self.best.cost:
            children = self._children(node, self._moves(node, may_lie=False))
            child, action, _ = min(children, key=lambda child: child[0][1].bit_count(), default=(node, 0, 0))
            if child == node:
                return
            node, actions = child, [*actions, action]
            self._charge(self._state_work)
            if (cost := self._cost(node[0])) < self.best.cost:
                self.best = _Path(cost, 0, tuple(actions), node[0])

    def _explore(self, turns: int, max_lies: int, beam: int | None = None) -> None:
        """Try every lesson or, with a `beam`, only what follows from that many of the best at each length."""
        fewest_lies, layer = {self._root: 0}, {self._root: _Path(self._cost(self._root[0]), 0, (), self._root[0])}
        lie_limit = self._lies_that_may_pay(max_lies)
        if max_lies and not lie_limit:
            return
        for _ in range(turns):
            parents, layer = layer, {}
            for parent, (_, told, actions, _) in parents.items():
                if told > lie_limit:
                    continue
                for node, action, lie in self._children(parent, self._moves(parent, told < lie_limit)):
                    lies = told + lie
                    # A state met before, no later and with no more lies, can do all that this one can.
                    if fewest_lies.get(node, lies + 1) <= lies:
                        continue
                    self._charge(self._state_work)
                    fewest_lies[node] = lies
                    path = layer[node] = _Path(self._cost(node[0]), lies, (*actions, action), node[0])
                    if self._is_better(path):
                        self.best = path
                        lie_limit = self._lies_that_may_pay(max_lies)
                        if not (path.cost or lies) or (max_lies and not lie_limit):
                            return
            if not layer:
                return
            if beam:
                layer = dict(heapq.nsmallest(beam, layer.items(), key=lambda item: item[1].cost))

    def _is_better(self, path: _Path) -> bool:
        if abs(path.cost - self.best.cost) > self._tolerance:
            return path.cost < self.best.cost
        return (path.lies, len(path.actions)) < (self.best.lies, len(self.best.actions))

    def _lies_that_may_pay(self, max_lies: int) -> int:
        """The most lies in a lesson that beats the best so far, by its error or by telling fewer."""
        for_less_error = max_lies if self.best.cost else 0
        if self._states.order_free:
            # Such a learner believes each lie, so its error is at least their instances' weight.
            for_less_error = int(np.sort(self._concepts.units).cumsum().searchsorted(self.best.cost))
        return min(max_lies, max(for_less_error, self.best.lies - 1))

    def _moves(self, node: _Node, may_lie: bool) -> list[tuple[int, int]]:
        """The actions worth trying, each with 1 if it is a lie. The truth comes first."""
        truths, lies = self._truths, self._truths ^ 1
        if self._states.mistake_driven:
            wrong = self._states.answer(node[0]) != self._truth
            truths, lies = truths[wrong], lies[~wrong]
        moves = [(action, 0) for action in truths.tolist()]
        moves += [(action, 1) for action in lies.tolist()] if may_lie else []
        self._charge(len(moves) * self._step_work)
        return moves

    def _children(self, node: _Node, moves: list[tuple[int, int]]) -> Iterator[tuple[_Node, int, int]]:
        """Where those moves lead that do not forfeit."""
        (state, alive), states = node, self._states
        for action, lie in moves:
            if not states.needs_version_space:
                yield (states.after(state, action), 0), action, lie
            elif left := self._spaces.after(alive, action):
                yield (left if states.order_free else states.after(state, action), left), action, lie

    def _cost(self, state: Any) -> float:
        if state not in self._costs:
            before = self._states.work
            self._costs[state] = expected_cost(self._concepts, self._states.answer(state), self._truth)
            self._work_left -= self._states.work - before
        return self._costs[state]

    def _charge(self, work: int) -> None:
        if self._deadline.passed or work > self._work_left:
            raise _CutShortError
        self._work_left -= work


def _prices(states: LearnerStates) -> tuple[int, int]:
    """The work of showing one example, and of scoring and storing one state."""
    concepts = states.concepts
    space = concepts.everyone.nbytes if states.needs_version_space else 0
    if states.order_free:
        return 500 + space, 10_000 + _WORK_A_BYTE * space + concepts.n_instances * (2 + space // 16)
    if states.mistake_driven:
        size = len(pickle.dumps(states.start, protocol=4))
        cells = concepts.n_instances if concepts.features is None else np.count_nonzero(concepts.features)
        return 6_000 + size, 8_000 + _WORK_A_BYTE * (size + space) + int(cells)
    return 30_000 + 1_000 * concepts.n_instances, 10_000 + _WORK_A_BYTE * (concepts.n_instances + space)
