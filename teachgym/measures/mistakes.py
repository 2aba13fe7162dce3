"""A learner's exact mistake bound.

A position is the learner's state with the targets still possible. Every example that keeps a target is a move, repeats
and correctly predicted ones included, since a learner may change on those too. The bound is the most mistakes along
any walk from the start: infinite if a mistake lies on a cycle, and otherwise a longest path over Tarjan's components.

A learner that keeps only a version space has no cycles, and a limit on its mistakes from any position. Its search
leaves out every position that cannot beat the best walk so far.
"""

import math
import sys
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Target, check_class
from teachgym.errors import InputError, TimeLimitError
from teachgym.registry import WORST_CASE, AgentLike
from teachgym.solver.learner_states import VersionSpaces, learner_states

MAX_ROUNDS = 100_000
MAX_BYTES = 2**30

Position = tuple[Hashable, int]  # a state, and a set of targets as the bits of an int


class _Game:
    def __init__(self, concepts: ConceptClass, learner: AgentLike | Any, target: Target | None) -> None:
        check_class(concepts)
        if learner == WORST_CASE:
            raise InputError(f"{WORST_CASE} knows the target, so it plays Teach only")
        self.states = learner_states(learner, concepts)
        if target is None:
            targets = int.from_bytes(concepts.everyone.data, "little")
            self.agreeing = [int.from_bytes(column.data, "little") for column in concepts.by_example]
        else:
            labels = concepts.labels(concepts.row(target)).tolist()
            targets, self.agreeing = 1, [int(label == shown) for label in labels for shown in (False, True)]
        self.start: Position = self.states.start, targets

    def moves(self, position: Position) -> Iterator[tuple[bool, Position]]:
        """Whether each is a mistake, and where it leads. Mistakes come first, which finds an endless run sooner."""
        state, targets = position
        predictions = self.states.hypothesis(state).tobytes()
        for mistake in (True,) if self.states.mistake_driven else (True, False):
            for instance, prediction in enumerate(predictions):
                action = 2 * instance + (prediction ^ mistake)
                if left := targets & self.agreeing[action]:
                    after = self.states.after(state, action)
                    if mistake or after != state:  # any other example only ties the adversary's hands
                        yield mistake, (after, left)


@dataclass(slots=True)
class _Visit:
    position: Position
    moves: Iterator[tuple[bool, Position]]
    by_mistake: bool  # how it was reached
    before: int  # mistakes from the start to here
    earliest: int  # the lowest place among the unfinished positions that it can return to
    ahead: int = 0  # the most mistakes found from here on


def mistake_bound(
    concepts: ConceptClass, learner: AgentLike | Any, target: Target | None = None, time_limit: float | None = None
) -> int | float:
    """The most mistakes that a deterministic learner makes on any sequence of examples of `target`, or of any target.

    It is `math.inf` if some sequence makes the learner err for ever. `learner` is what `make_agent` takes, or a
    learner itself, which is left untouched. A random learner raises InputError.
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
        mistake, position = next(moves, (False, None)) if at_most > most else (False, None)
        if position is None:
            path.pop()
        elif reached.get(position[0], -1) < (made := before + mistake):
            memory += 0 if position[0] in reached else _size(position[0]) + 50
            reached[position[0]], most = made, max(most, made)
            path.append((made, min(at_most, made + states.most_mistakes(position[0])), game.moves(position)))
            if deadline.passed and most < ceiling:
                raise TimeLimitError("the mistake bound", most, ceiling)
            if memory > MAX_BYTES:
                raise InputError(f"there are too many version spaces to search: the bound is from {most} to {ceiling}")
    return most


def _by_components(game: _Game, deadline: Deadline) -> int | float:
    path = [_Visit(game.start, game.moves(game.start), False, 0, 0)]
    unfinished, finished = {game.start: 0}, dict[Position, int]()
    most = memory = 0
    while True:
        visit = path[-1]
        mistake, position = next(visit.moves, (False, None))
        if position is None:
            if visit.earliest == unfinished[visit.position]:
                while visit.position in unfinished:
                    finished[unfinished.popitem()[0]] = visit.ahead
            child = path.pop()
            if not path:
                return child.ahead
            visit, mistake, position = path[-1], child.by_mistake, child.position
            visit.earliest, visit.ahead = min(visit.earliest, child.earliest), max(visit.ahead, child.ahead)
        if position in finished:
            visit.ahead = max(visit.ahead, mistake + finished[position])
        elif position in unfinished:
            if mistake:
                return math.inf
            visit.earliest = min(visit.earliest, unfinished[position])
        else:
            unfinished[position] = place = len(unfinished)
            path.append(_Visit(position, game.moves(position), mistake, visit.before + mistake, place))
            memory, most = memory + _size(position) + 50, max(most, path[-1].before)
            if deadline.passed:
                raise TimeLimitError("the mistake bound", most, math.inf)
            if len(path) > MAX_ROUNDS or memory > MAX_BYTES:
                raise InputError(
                    f"the learner has too many states here to search them all, and makes at least {most:,} mistakes. "
                    "One that counts its examples, or whose weights never settle, has endless states"
                )


def _size(value: object) -> int:
    return sys.getsizeof(value) + (sum(map(_size, value)) if isinstance(value, tuple) else 0)
