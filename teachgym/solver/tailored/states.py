"""The search against any compiled model.

It goes breadth first, and merges equal states, for as long as they fit in memory. The turns that are then left, and
always the last, it tries depth first on all cores. Where order does not matter it tries each lesson in one order only.
That loses nothing by the merging: the first lesson to reach a state begins with the first to reach the state before.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE
from teachgym.concepts.version_space import VersionSpace, costs_from
from teachgym.errors import InputError
from teachgym.models import Model, task_of
from teachgym.solver.tailored.question import Actions, LessonTree, Question, Tried
from teachgym.solver.tailored.state_walk import (
    LEVEL,
    MOVE,
    NODE,
    PARENT,
    STORED,
    Layer,
    Place,
    Rules,
    index_states,
    replay,
    walk,
)
from teachgym.solver.tailored.workers import MEMORY, WALKERS, run_round

_NO_SLOTS = np.empty(0, np.int32)
_WORK_A_CALL = 20_000


class ModelOpponent:
    little_work = 2**21
    out_of_time = False

    def __init__(self, question: Question, model: Model, needs_version_space: bool) -> None:
        concepts = question.concepts
        self.question, self.model, self.work = question, model, 0
        self.task = tuple(task_of(concepts, question.truth))
        self.tolerance = 0.0 if model.sure else TOLERANCE * concepts.total_units
        self.floor = _floor(question, model)
        self._space_words = len(concepts.everyone) * needs_version_space
        self._state_work = model.work or 40 + model.size + concepts.n_instances * (2 + model.size // 16)
        #: The state after the latest lesson that was asked about.
        self.state = np.empty(self._space_words + model.size, np.uint64)
        if self.cost(()) == np.inf:
            raise InputError("no concept of the class is consistent with the examples shown so far")
        self._moves = question.moves(False), question.moves(True)

    def cost(self, lesson: Actions) -> float:
        self.work += _WORK_A_CALL // 4 + self._state_work + len(lesson) * self.model.size
        actions = np.array(self.question.history + lesson, np.int64)
        return replay(self.model.address, self._space_words, self.task, actions, self.state)

    def best_next(self, lesson: Actions, may_lie: bool) -> tuple[int, float] | None:
        if self.cost(lesson) == np.inf:
            return None
        layer = Layer(self.state[None], np.zeros((1, 4), np.int64), _NO_SLOTS, 1, 1, 0, 1)
        walker, best = _Walker(self, self.rules(may_lie), layer, 0), Tried(np.inf, 0, ())
        while not walker.done:
            best, spent = walker.walk(best, 2**27)
            self.work += spent
        return (best.lesson[0], best.cost) if best.lesson else None

    def tree(self, max_lies: int) -> LessonTree:
        return _StateTree(self, max_lies)

    def rules(self, max_lies: int) -> Rules:
        remembers = self.model.remembers
        return Rules(
            self.model.address,
            self._space_words,
            self._moves[max_lies > 0],
            int(max_lies),
            honest_tried=False,
            any_order=remembers in ("counts", "version space"),
            only_mistakes=remembers == "mistakes",
            only_version_space=remembers == "version space" and self._space_words > 0,
            floor=self.floor,
            tolerance=self.tolerance,
            state_work=self._state_work,
        )


def _floor(question: Question, model: Model) -> float:
    concepts, truth = question.concepts, question.truth
    if model.members:
        floors = [_floor(question, member) for member in model.members]
        shares = getattr(model.constants, "shares", None)  # a mixture's
        return max(floors) if getattr(model.constants, "worst", False) else float(np.average(floors, weights=shares))
    if model.answers_with == "concept":
        return float(costs_from(concepts, truth).min())
    if model.answers_with == "vote":
        right = VersionSpace(concepts).counts()[np.arange(len(truth)), truth.astype(int)]
        return float(concepts.units @ (right == 0))
    return 0.0


class _Walker:
    def __init__(self, opponent: ModelOpponent, rules: Rules, layer: Layer, first: int) -> None:
        self.layer, self.done, self._moves = layer, False, rules.moves
        levels = layer.turns + 1
        self.place = Place(
            np.array([first - layer.stride, -1, layer.end]),
            np.empty((levels, PARENT), np.int64),
            np.empty((levels, layer.states.shape[1]), np.uint64),
            np.empty(3),
            np.empty(levels, np.int64),
        )
        self._arguments = tuple(rules), opponent.task, tuple(layer), tuple(self.place)

    def walk(self, best: Tried, work: int) -> tuple[Tried, int]:
        at, _, _, rank, found = self.place
        rank[:], found[0] = best.rank, -1
        spent = walk(*self._arguments, work) + _WORK_A_CALL
        self.done = at[LEVEL] < 0 and at[NODE] >= self.layer.end
        if (node := found[0]) < 0:
            return best, spent
        moves = found[1 : 1 + int(rank[2]) - self.layer.depth].tolist()
        while node:
            moves.insert(0, self.layer.nodes[node, MOVE])
            node = self.layer.nodes[node, PARENT]
        return Tried(rank.item(0), int(rank[1]), tuple(self._moves[moves].tolist())), spent


class _StateTree:
    exhausted: bool
    _walkers: list[_Walker]

    def __init__(self, opponent: ModelOpponent, max_lies: int) -> None:
        self._opponent, self._rules = opponent, opponent.rules(max_lies)._replace(honest_tried=max_lies > 0)
        self._k, self.complete = opponent.question.k, True
        if self._rules.only_version_space:
            self._k = min(self._k, len(opponent.question.truth))
        opponent.cost(())
        self._room = max(1, MEMORY // 2 // (opponent.state.nbytes + 48))
        self._states, self._nodes = opponent.state[None].copy(), np.zeros((1, 4), np.int64)
        self._begin_layer(0, 1, 0)

    def run(self, best: Tried, work: int) -> Tried:
        opponent = self._opponent
        until = opponent.work + work
        while opponent.work < until and not self.exhausted:
            best, spent = run_round(self._walkers, best, until - opponent.work, opponent.tolerance)
            opponent.work += spent
            layer, stored = self._walkers[0].layer, int(self._walkers[0].place.at[STORED])
            if not len(layer.slots):
                self.exhausted = all(walker.done for walker in self._walkers)
            elif self._walkers[0].done:
                self._begin_layer(layer.end, stored, layer.depth + 1)
            elif stored == len(layer.nodes):
                self._begin_last_turns(layer.end, layer.depth)
        return best

    def _begin_layer(self, first: int, end: int, depth: int) -> None:
        self._first, self.exhausted = first, first == end or depth == self._k
        room = min(self._room, end + (end - first) * len(self._rules.moves) + 1)
        if depth + 1 >= self._k or room <= end:
            return self._begin_last_turns(end, depth)
        self._states, self._nodes = _grown(self._states, end, room), _grown(self._nodes, end, room)
        layer = Layer(self._states, self._nodes, np.zeros(2 << room.bit_length(), np.int32), end, 1, depth, 1)
        index_states(tuple(layer))
        self._opponent.work += end * (20 + self._states.shape[1])
        self._walkers = [_Walker(self._opponent, self._rules, layer, first)]

    def _begin_last_turns(self, end: int, depth: int) -> None:
        turns = min(self._k - depth, max(8, self._room // WALKERS))
        self.complete = depth + turns == self._k or self.exhausted
        work = (end - self._first) * len(self._rules.moves) * self._rules.state_work
        count = min(WALKERS, end - self._first, max(2, self._room // (turns + 1))) if turns > 1 or work > 2**22 else 1
        layer = Layer(self._states, self._nodes, _NO_SLOTS, end, count, depth, turns)
        self._walkers = [_Walker(self._opponent, self._rules, layer, self._first + i) for i in range(count)]


def _grown(rows: NDArray[Any], used: int, room: int) -> NDArray[Any]:
    if room <= len(rows):
        return rows
    grown = np.empty_like(rows, shape=(room, rows.shape[1]))
    grown[:used] = rows[:used]
    return grown
