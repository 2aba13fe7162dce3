"""A learner's exact mistake bound.

A node is the learner's state with the targets still possible. Every example that keeps a target is a move, repeats
and correctly predicted ones included, since a learner may change on those too. The bound is the most mistakes along
any walk from the start: infinite if a mistake lies on a cycle, and otherwise a longest path over Tarjan's components.

A learner that keeps only a version space has no cycles, and a limit on its mistakes from any node. Its search
leaves out every node that cannot beat the best walk so far.
"""

import copy
import math
import sys
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from teachgym.agent import is_builtin
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Target, check_class
from teachgym.errors import InputError, TimeLimitError
from teachgym.registry import WORST_CASE, AgentLike, Seat
from teachgym.solver.learner_states import LearnerStates, VersionSpaces, builtin_states
from teachgym.solver.replays import Replays

MAX_BYTES = 2**30

Node = tuple[Hashable, int]  # a state, and a set of targets as the bits of an int


def _states_of(learner: AgentLike | Any, concepts: ConceptClass) -> LearnerStates:
    if hasattr(learner, "learn") and not isinstance(learner, type):
        seat = Seat.holding(copy.deepcopy(learner) if is_builtin(learner) else learner, concepts)
    else:
        seat = Seat(learner, concepts)
    seat.require("a learner", "learn", "predict")
    if states := builtin_states(seat, concepts):
        return states
    replays = Replays(seat, concepts, truth=None)
    replays.confirm((), replays.start)
    if replays.remembers is None:
        raise InputError(
            f"a mistake bound covers endless sequences, so {seat.spec} must not be random and must say which ones "
            'leave it alike: if its attributes hold all that it keeps, give its class `remembers = "itself"`'
        )
    return replays


class _Game:
    def __init__(self, concepts: ConceptClass, learner: AgentLike | Any, target: Target | None) -> None:
        check_class(concepts)
        if learner == WORST_CASE:
            raise InputError(f"{WORST_CASE} knows the target, so it plays Teach only")
        self.states = _states_of(learner, concepts)
        if target is None:
            targets = int.from_bytes(concepts.everyone.data, "little")
            self.agreeing = [int.from_bytes(column.data, "little") for column in concepts.by_example]
        else:
            labels = concepts.labels(concepts.row(target)).tolist()
            targets, self.agreeing = 1, [int(label == shown) for label in labels for shown in (False, True)]
        self.start: Node = self.states.start, targets

    def moves(self, node: Node) -> Iterator[tuple[bool, Node]]:
        """Whether each is a mistake, and where it leads. Mistakes come first, which finds an endless run sooner."""
        state, targets = node
        predictions = self.states.answer(state).tobytes()
        for mistake in (True,) if self.states.mistake_driven else (True, False):
            for instance, prediction in enumerate(predictions):
                action = 2 * instance + (prediction ^ mistake)
                if left := targets & self.agreeing[action]:
                    after = self.states.after(state, action)
                    if mistake or after != state:  # any other example only ties the adversary's hands
                        yield mistake, (after, left)


@dataclass(slots=True)
class _Visit:
    node: Node
    moves: Iterator[tuple[bool, Node]]
    by_mistake: bool  # how it was reached
    before: int  # mistakes from the start to here
    earliest: int  # the lowest place among the unfinished nodes that it can return to
    ahead: int = 0  # the most mistakes found from here on


def mistake_bound(
    concepts: ConceptClass, learner: AgentLike | Any, target: Target | None = None, time_limit: float | None = None
) -> int | float:
    """The most mistakes that a deterministic learner makes on any sequence of examples of `target`, or of any target.

    It is `math.inf` if some sequence makes the learner err for ever. `learner` is what `make_agent` takes, or a
    learner itself: a user's own is reset and played, never copied. A random learner raises InputError.
    """
    deadline, game = Deadline(time_limit), _Game(concepts, learner, target)
    if isinstance(game.states, VersionSpaces):
        return _by_branch_and_bound(game, game.states, deadline)
    return _by_components(game, deadline)


def _by_branch_and_bound(game: _Game, states: VersionSpaces, deadline: Deadline) -> int:
    ceiling = states.most_mistakes(states.start)
    path, reached = [(0, ceiling, game.moves(game.start))], dict[Hashable, int]()
    most = memory = 0
    while path:
        before, at_most, moves = path[-1]
        mistake, node = next(moves, (False, None)) if at_most > most else (False, None)
        if node is None:
            path.pop()
        elif reached.get(node[0], -1) < (made := before + mistake):
            memory += 0 if node[0] in reached else _size(node[0]) + 50
            reached[node[0]], most = made, max(most, made)
            path.append((made, min(at_most, made + states.most_mistakes(node[0])), game.moves(node)))
            if deadline.passed and most < ceiling:
                raise TimeLimitError("the mistake bound", most, ceiling)
            if memory > MAX_BYTES:
                raise InputError(f"there are too many version spaces to search: the bound is from {most} to {ceiling}")
    return most


def _by_components(game: _Game, deadline: Deadline) -> int | float:
    path = [_Visit(game.start, game.moves(game.start), False, 0, 0)]
    unfinished, finished = {game.start: 0}, dict[Node, int]()
    most = memory = 0
    while True:
        visit = path[-1]
        mistake, node = next(visit.moves, (False, None))
        if node is None:
            if visit.earliest == unfinished[visit.node]:
                while visit.node in unfinished:
                    finished[unfinished.popitem()[0]] = visit.ahead
            child = path.pop()
            if not path:
                return child.ahead
            visit, mistake, node = path[-1], child.by_mistake, child.node
            visit.earliest, visit.ahead = min(visit.earliest, child.earliest), max(visit.ahead, child.ahead)
        if node in finished:
            visit.ahead = max(visit.ahead, mistake + finished[node])
        elif node in unfinished:
            if mistake:
                return math.inf
            visit.earliest = min(visit.earliest, unfinished[node])
        else:
            unfinished[node] = place = len(unfinished)
            path.append(_Visit(node, game.moves(node), mistake, visit.before + mistake, place))
            memory, most = memory + _size(node) + 50, max(most, path[-1].before)
            if deadline.passed:
                raise TimeLimitError("the mistake bound", most, math.inf)
            if len(path) > game.states.longest_lesson or memory > MAX_BYTES:
                raise InputError(
                    f"the learner has too many states here to search them all, and makes at least {most:,} mistakes. "
                    "One that counts its examples, or whose weights never settle, has endless states"
                )


def _size(value: object) -> int:
    return sys.getsizeof(value) + (sum(map(_size, value)) if isinstance(value, tuple) else 0)
