"""A learner's exact mistake bound.

A position is the learner's state with the targets still possible. Every example that keeps a target is a move, repeats
and correctly predicted ones included, since a learner may change on those too. The bound is the most mistakes along
any walk from the start: infinite if a mistake lies on a cycle, and otherwise a longest path over Tarjan's components.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from teachgym.bits import Bits
from teachgym.concepts import ConceptClass, Target
from teachgym.deadline import Deadline
from teachgym.errors import InputError, TimeLimitError
from teachgym.measures.learner_states import LearnerStates
from teachgym.registry import AgentLike

MAX_POSITIONS = 2_000_000
MAX_ROUNDS = 100_000
_MAX_STATE_BYTES = 2**29

Position = tuple[int, int]  # a state, and a set of targets as the bits of an int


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
    deadline, states = Deadline(time_limit), LearnerStates(concepts, learner)
    if target is None:
        targets, saying_yes = _as_int(concepts.everyone), [_as_int(column) for column in concepts.by_example[1::2]]
    else:
        targets, saying_yes = 1, concepts.labels(concepts.row(target)).astype(int).tolist()

    def moves(state: int, targets: int) -> Iterator[tuple[bool, Position]]:
        harmless = []
        for instance, yes in enumerate(saying_yes):
            for label, left in ((False, targets & ~yes), (True, targets & yes)):
                if left:
                    prediction, after = states.step(state, instance, label)
                    if prediction != label:
                        yield True, (after, left)
                    elif after != state:  # otherwise the example only ties the adversary's hands
                        harmless.append((False, (after, left)))
        yield from harmless

    path = [_Visit((0, targets), moves(0, targets), False, 0, 0)]
    unfinished, finished, most = {(0, targets): 0}, dict[Position, int](), 0
    while True:
        visit = path[-1]
        mistake, position = next(visit.moves, (False, None))
        if position is None:
            if visit.earliest == unfinished[visit.position]:
                while visit.position in unfinished:
                    finished[unfinished.popitem()[0]] = visit.ahead
            path.pop()
            if not path:
                return visit.ahead
            left, visit, mistake, position = visit, path[-1], visit.by_mistake, visit.position
            visit.earliest, visit.ahead = min(visit.earliest, left.earliest), max(visit.ahead, left.ahead)
        if position in finished:
            visit.ahead = max(visit.ahead, mistake + finished[position])
        elif position in unfinished:
            if mistake:
                return math.inf
            visit.earliest = min(visit.earliest, unfinished[position])
        else:
            unfinished[position] = len(unfinished)
            path.append(_Visit(position, moves(*position), mistake, visit.before + mistake, unfinished[position]))
        most = max(most, visit.before + visit.ahead)
        if deadline.passed:
            raise TimeLimitError(f"the mistake bound of {states.name}", most, math.inf)
        if len(path) > MAX_ROUNDS or len(finished) > MAX_POSITIONS or states.bytes > _MAX_STATE_BYTES:
            raise InputError(
                f"{states.name} has too many states on this class to search them all; its mistake bound is at least "
                f"{most:,}. A learner that counts or logs its examples never repeats a state"
            )


def _as_int(members: Bits) -> int:
    return int.from_bytes(members.tobytes(), "little")
