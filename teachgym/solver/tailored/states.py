"""The search against any compiled model.

It goes breadth first, and merges equal states, for as long as they fit in memory. The turns that are then left, and
always the last, it tries depth first on all cores. Where order does not matter it tries each lesson in one order only.
That loses nothing by the merging: the first lesson to reach a state begins with the first to reach the state before.
"""

import math
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE
from teachgym.compiled.deadline import Deadline
from teachgym.compiled.lanes import aligned
from teachgym.concepts.concept_class import frozen
from teachgym.concepts.version_space import VersionSpace, costs_from
from teachgym.errors import InputError
from teachgym.models import Model, context_of
from teachgym.models.classroom import Members
from teachgym.solver.ranking import Actions
from teachgym.solver.tailored.problem import LessonTree, Problem, ScoredLesson
from teachgym.solver.tailored.state_walk import (
    LEVEL,
    MOVE,
    NODE,
    PARENT,
    STORED,
    Layer,
    StateCursor,
    StateSettings,
    index_states,
    replay,
    walk,
)
from teachgym.solver.tailored.workers import MEMORY, WALKERS, WORK_WORTH_THREADS, run_round

_NO_SLOTS = np.empty(0, np.int32)
_CALL_OVERHEAD = 20_000


class ModelSimulator:
    little_work = 2**21
    out_of_time = False  # scoring one lesson is quick, and `best_next` watches the clock itself

    def __init__(self, problem: Problem, model: Model, needs_version_space: bool, deadline: Deadline) -> None:
        concepts, truth = problem.concepts, problem.truth
        self.problem, self.model, self.work = problem, model, 0
        self._deadline = deadline
        # Scoring stops once a lesson is sure to lose. That comes soonest if the instances that most concepts get wrong
        # are scored first.
        concepts_right = VersionSpace(concepts).counts()[np.arange(len(truth)), truth.astype(int)]
        hardest_first = np.argsort(np.where(concepts.units > 0, concepts_right, concepts.n_rows + 1), kind="stable")
        self.context = tuple(context_of(concepts, truth)._replace(order=frozen(hardest_first)))
        self.tolerance = 0.0 if model.sure else TOLERANCE * concepts.total_units
        self.floor = _floor(model, costs_from(concepts, truth).min(), concepts.units @ (concepts_right == 0))
        self._space_words = len(concepts.everyone) * needs_version_space
        self._state_work = model.work or 40 + model.size + concepts.n_instances * (2 + model.size // 16)
        #: The state after the latest lesson that was scored.
        self.state = np.empty(self._space_words + model.size, np.uint64)
        self._latest: Actions | None = None  # that lesson, unless it forfeits
        if self.cost(()) == np.inf:
            raise InputError("no concept of the class is consistent with the examples shown so far")
        self._moves = problem.moves(False), problem.moves(True)

    def cost(self, lesson: Actions) -> float:
        if self._latest is not None and lesson[: len(self._latest)] == self._latest:
            anew, actions = False, lesson[len(self._latest) :]
        else:
            anew, actions = True, self.problem.history + lesson
        self.work += _CALL_OVERHEAD // 4 + self._state_work + len(actions) * self.model.size
        shown = np.array(actions, np.int64)
        cost = replay(self.model.address, self._space_words, self.context, anew, shown, self.state)
        self._latest = lesson if cost < np.inf else None
        return cost

    def best_next(self, lesson: Actions, may_lie: bool) -> tuple[int, float] | None:
        if self.cost(lesson) == np.inf:
            return None
        settings, best = self.settings(may_lie), ScoredLesson(np.inf, 0, ())
        layer = Layer(self.state[None], np.zeros((1, 4), np.int64), _NO_SLOTS, end=1, stride=1, depth=0, turns=1)
        size = WORK_WORTH_THREADS // self._state_work + 1
        parts = [settings._replace(moves=settings.moves[at : at + size]) for at in range(0, len(settings.moves), size)]
        # Each round finishes its parts, so that a tie still goes to the first move.
        for first in range(0, len(parts), WALKERS):
            if self._deadline.grace_passed:
                break
            walkers = [_StateWalker(self, part, layer, 0) for part in parts[first : first + WALKERS]]
            best, spent = run_round(walkers, best, sys.maxsize // 2, self.tolerance)
            self.work += spent
        return (best.lesson[0], best.cost) if best.lesson else None

    def tree(self, max_lies: int) -> LessonTree:
        return _StateTree(self, max_lies)

    def settings(self, max_lies: int) -> StateSettings:
        remembers = self.model.remembers
        return StateSettings(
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


def _floor(model: Model, best_concept: float, best_vote: float) -> float:
    """No lesson costs less, given the least that any concept of the class, and any vote of its concepts, can cost."""
    if isinstance(members := model.constants, Members):
        floors = [_floor(member, best_concept, best_vote) for member in model.members]
        return max(floors) if members.worst else float(np.average(floors, weights=members.weights))
    return float({"concept": best_concept, "vote": best_vote, None: 0}[model.answers_with])


class _StateWalker:
    def __init__(self, simulator: ModelSimulator, settings: StateSettings, layer: Layer, first: int) -> None:
        self.layer, self.done, self._moves = layer, False, settings.moves
        levels, cache_lines = layer.turns + 1, math.ceil(layer.states.shape[1] / 8)
        self.cursor = StateCursor(
            at=np.array([first - layer.stride, -1, layer.end]),
            path=np.empty((levels, PARENT), np.int64),
            stack=aligned((levels, 8 * cache_lines)).view(np.uint64),
            best=np.empty(3),
            found=np.empty(levels, np.int64),
        )
        self._arguments = tuple(settings), simulator.context, tuple(layer), tuple(self.cursor)

    def walk(self, best: ScoredLesson, work: int) -> tuple[ScoredLesson, int]:
        at, _, _, rank, found = self.cursor
        rank[:], found[0] = best.rank, -1
        spent = walk(*self._arguments, work) + _CALL_OVERHEAD
        self.done = at[LEVEL] < 0 and at[NODE] >= self.layer.end
        if (node := found[0]) < 0:
            return best, spent
        moves = found[1 : 1 + int(rank[2]) - self.layer.depth].tolist()
        while node:
            moves.insert(0, self.layer.nodes[node, MOVE])
            node = self.layer.nodes[node, PARENT]
        return ScoredLesson(rank.item(0), int(rank[1]), tuple(self._moves[moves].tolist())), spent


class _StateTree:
    exhausted: bool
    _walkers: list[_StateWalker]

    def __init__(self, simulator: ModelSimulator, max_lies: int) -> None:
        self._simulator, self._settings = simulator, simulator.settings(max_lies)._replace(honest_tried=max_lies > 0)
        self._k, self.complete = simulator.problem.k, True
        if self._settings.only_version_space:  # a second example of an instance does nothing, or forfeits
            self._k = min(self._k, len(simulator.problem.truth))
        simulator.cost(())
        #: How many states may be stored. Half of the memory is left for the walkers' stacks.
        self._room = max(1, MEMORY // 2 // (simulator.state.nbytes + 48))
        self._states, self._nodes = simulator.state[None].copy(), np.zeros((1, 4), np.int64)
        self._begin_layer(0, 1, 0)

    def run(self, best: ScoredLesson, work: int) -> ScoredLesson:
        simulator = self._simulator
        until = simulator.work + work
        while simulator.work < until and not self.exhausted:
            best, spent = run_round(self._walkers, best, until - simulator.work, simulator.tolerance)
            simulator.work += spent
            layer, stored = self._walkers[0].layer, int(self._walkers[0].cursor.at[STORED])
            if not len(layer.slots):
                self.exhausted = all(walker.done for walker in self._walkers)
            elif self._walkers[0].done:
                self._begin_layer(layer.end, stored, layer.depth + 1)
            elif stored == len(layer.nodes):
                self._begin_last_turns(layer.end, layer.depth)
        return best

    def _begin_layer(self, first: int, end: int, depth: int) -> None:
        """Go breadth first from the stored states `first` up to `end`, which `depth` examples lead to."""
        self._first, self.exhausted = first, first == end or depth == self._k
        room = min(self._room, end + (end - first) * len(self._settings.moves) + 1)
        if depth + 1 >= self._k or room <= end:
            return self._begin_last_turns(end, depth)
        self._states, self._nodes = _grown(self._states, end, room), _grown(self._nodes, end, room)
        layer = Layer(self._states, self._nodes, np.zeros(2 << room.bit_length(), np.int32), end, 1, depth, 1)
        index_states(tuple(layer))
        self._simulator.work += end * (20 + self._states.shape[1])
        self._walkers = [_StateWalker(self._simulator, self._settings, layer, first)]

    def _begin_last_turns(self, end: int, depth: int) -> None:
        """Go depth first from the latest layer, storing nothing more."""
        turns = min(self._k - depth, max(8, self._room // WALKERS))
        self.complete = depth + turns == self._k or self.exhausted
        work = (end - self._first) * len(self._settings.moves) * self._settings.state_work
        stacks_that_fit = max(2, self._room // (turns + 1))
        count = min(WALKERS, end - self._first, stacks_that_fit) if turns > 1 or work > WORK_WORTH_THREADS else 1
        layer = Layer(self._states, self._nodes, _NO_SLOTS, end, count, depth, turns)
        self._walkers = [_StateWalker(self._simulator, self._settings, layer, self._first + i) for i in range(count)]


def _grown(rows: NDArray[Any], used: int, room: int) -> NDArray[Any]:
    if room <= len(rows):
        return rows
    grown = np.empty_like(rows, shape=(room, rows.shape[1]))
    grown[:used] = rows[:used]
    return grown
