"""The best lesson for one deterministic learner: a breadth-first search over its states, with equal ones merged."""

import contextlib
import heapq
import pickle
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from teachgym.agent import action_of, example_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target
from teachgym.errors import InputError, whole_number
from teachgym.registry import WORST_CASE, AgentLike, AgentSpec, require_methods
from teachgym.solver.learner_states import LearnerStates, VersionSpaces, learner_states
from teachgym.solver.lessons import Lesson, solve

#: In units of about a nanosecond. Steps are counted, not timed, so a search is too large on every machine or on none.
BUDGET = 5 * 10**9

_BEAM = 4
_WORK_A_BYTE = 25  # what a state is charged for its memory, so that the default budget holds 200 MB

# The learner's state, and the version space if the rules need one that this state is not.
_Node = tuple[Hashable, int]


class _Path(NamedTuple):
    cost: int
    lies: int
    actions: tuple[int, ...]


class _TooLargeError(Exception):
    pass


class _OutOfTimeError(Exception):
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
    learner, or a search of more work than `budget`, raises InputError. Past `time_limit` the lesson is not `optimal`.
    """
    spec = AgentSpec.of(learner)
    if spec == AgentSpec(WORST_CASE):
        return solve(concepts, target, k, max_lies, time_limit, shown=tuple(history))
    k = whole_number("k", k)
    max_lies = k if max_lies is None else whole_number("max_lies", max_lies)
    shown = [action_of(*concepts.example(*example)) for example in history]
    states = learner_states(spec, concepts)
    require_methods(states.learner, spec, "the learner in Teach", "hypothesis")
    search = _Search(states, concepts.row(target), shown, whole_number("budget", budget), Deadline(time_limit))
    proven = True
    try:
        search.run(k, max_lies)
    except _OutOfTimeError:
        proven = (search.best.cost, search.best.lies) == (0, 0)
    except _TooLargeError:
        raise InputError(
            f"{k:,} turns against {spec} on {concepts.n_instances:,} instances make too large a search; "
            "lower k or max_lies"
        ) from None
    cost, lies, actions = search.best
    error = cost / concepts.total_units
    return Lesson(
        examples=tuple(map(example_of, actions)),
        error=error,
        lies=lies,
        optimal=proven,
        lower_bound=error if proven else 0.0,
    )


class _Search:
    def __init__(self, states: LearnerStates, target: int, shown: list[int], budget: int, deadline: Deadline) -> None:
        self._states, self._concepts = states, states.concepts
        self._work_left, self._deadline = budget, deadline
        self._truth = self._concepts.labels(target)
        self._truths = 2 * np.arange(len(self._truth)) + self._truth
        self._spaces = states if isinstance(states, VersionSpaces) else VersionSpaces(None, self._concepts)
        self._costs: dict[Hashable, int] = {}
        self._root: _Node = states.start, self._spaces.start if states.needs_version_space else 0
        for action in shown:
            if not (children := list(self._children(self._root, [(action, 0)]))):
                raise InputError("no concept of the class is consistent with the examples shown so far")
            self._root = children[0][0]
        self._step_work, self._state_work = _prices(states)
        self.best = _Path(self._cost(self._root[0]), 0, ())

    def run(self, k: int, max_lies: int) -> None:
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
            with contextlib.suppress(_TooLargeError):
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
                self.best = _Path(cost, 0, tuple(actions))

    def _explore(self, turns: int, max_lies: int, beam: int | None = None) -> None:
        """Try every lesson or, with a `beam`, only what follows from that many of the best at each length."""
        fewest_lies, layer = {self._root: 0}, {self._root: _Path(self._cost(self._root[0]), 0, ())}
        lie_limit = self._lies_that_may_pay(max_lies)
        if max_lies and not lie_limit:
            return
        for _ in range(turns):
            self._require(len(layer) * self._step_work * (1 if self._states.mistake_driven else len(self._truth)))
            parents, layer = layer, {}
            for parent, (_, told, actions) in parents.items():
                if told > lie_limit:
                    continue
                for node, action, lie in self._children(parent, self._moves(parent, told < lie_limit)):
                    lies = told + lie
                    # A state met before, no later and with no more lies, can do all that this one can.
                    if fewest_lies.get(node, lies + 1) <= lies:
                        continue
                    self._charge(self._state_work)
                    fewest_lies[node] = lies
                    path = layer[node] = _Path(self._cost(node[0]), lies, (*actions, action))
                    if (path.cost, lies, len(path.actions)) < (*self.best[:2], len(self.best.actions)):
                        self.best = path
                        lie_limit = self._lies_that_may_pay(max_lies)
                        if not (path.cost or lies) or (max_lies and not lie_limit):
                            return
            if not layer:
                return
            if beam:
                layer = dict(heapq.nsmallest(beam, layer.items(), key=lambda item: item[1].cost))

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
            wrong = self._states.hypothesis(node[0]) != self._truth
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

    def _cost(self, state: Any) -> int:
        if state not in self._costs:
            before = self._states.work
            self._costs[state] = int(self._concepts.units @ (self._states.hypothesis(state) != self._truth))
            self._work_left -= self._states.work - before
        return self._costs[state]

    def _charge(self, work: int) -> None:
        self._require(work)
        self._work_left -= work

    def _require(self, work: int) -> None:
        if self._deadline.passed:
            raise _OutOfTimeError
        if work > self._work_left:
            raise _TooLargeError


def _prices(states: LearnerStates) -> tuple[int, int]:
    """The work of showing one example, and of scoring and storing one state."""
    concepts = states.concepts
    space = concepts.everyone.nbytes if states.needs_version_space else 0
    if states.order_free:
        return 500 + space, 10_000 + _WORK_A_BYTE * space + concepts.n_instances * (2 + space // 16)
    size = len(pickle.dumps(states.start, protocol=4))
    if states.mistake_driven:
        cells = concepts.n_instances if concepts.features is None else np.count_nonzero(concepts.features)
        return 6_000 + size, 8_000 + _WORK_A_BYTE * (size + space) + int(cells)
    return 60_000 + size, 30_000 + _WORK_A_BYTE * (size + space) + 1_000 * concepts.n_instances
