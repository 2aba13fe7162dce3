"""Every lesson that a mixture of learners could hear, with what each learner would make of it.

The graph has a layer for each number of examples. Lessons that leave every learner in the same state share a node.
"""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import expected_error
from teachgym.compiled.bits import Bits
from teachgym.compiled.deadline import Deadline
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.concepts.equal_rows import first_equal_rows
from teachgym.errors import NotExactError
from teachgym.models import Context, Model, context_of, model_of
from teachgym.models.calls import chance, cost, learn, start
from teachgym.registry import Seat
from teachgym.solver.replays import Replays

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]

#: In units of about a nanosecond. Work is counted, not timed, so a graph is too large on every machine or on none.
BUDGET = 3 * 10**9
_MOST_WORDS = 2**25  # in any one array
_MOST_WORK_AT_ONCE = 10**8
_WORK_A_REPLAY = 50_000
#: The error of a move that may not be made: more than any that may.
BARRED = 2.0


class TooLargeError(Exception):
    """Ends a search against a mixture that would pass its budget or time limit. Callers get a TimeLimitError."""


class Answers(NamedTuple):
    errors: Floats  # (lessons, learners)
    chances: Floats  # (lessons, learners, instances), of a yes; no instances if they were not asked for
    states: Bits  # (lessons, words): equal only where all learners are in the same state; no words if not asked for


class MixedLearners:
    """A mixture's learners, on one class and target. Unless all have models, all are run by replaying lessons."""

    def __init__(self, seats: Sequence[Seat], concepts: ConceptClass, target: FixedTarget) -> None:
        self.concepts, self.truth, self._target = concepts, concepts.truth(target), target
        self.needs_version_space = any(getattr(seat.agent, "needs_version_space", True) for seat in seats)
        models = [model.mean or model for seat in seats if (model := model_of(seat.agent))]
        self._models: list[Model] = models if len(models) == len(seats) else []
        if not all(model.mean_is_exact for seat in seats if (model := model_of(seat.agent))):
            raise NotExactError("a classroom that is scored by its worst member has no exact mean if a member draws")
        self._replays = [] if self._models else [Replays(seat, concepts, self.truth) for seat in seats]
        self.count, self.state_words = len(seats), sum(model.size for model in self._models)
        self.ignore_order = bool(self._models) and all(m.remembers in ("counts", "version space") for m in models)
        scan = concepts.n_instances * (1 + len(concepts.everyone))
        #: The work of finding the answers to one lesson.
        self.price = 3 * (self.state_words + self.count * scan) if self._models else self.count * _WORK_A_REPLAY

    def answers(self, lessons: Numbers, deadline: Deadline, chances: bool = True, states: bool = False) -> Answers:
        """`lessons` is (lessons, length), of actions. Neighbours that begin alike share the work."""
        size, n = len(lessons), self.concepts.n_instances
        found = Answers(
            np.empty((size, self.count)),
            np.empty((size, self.count, n if chances else 0)),
            np.empty((size, self.state_words if states else 0), np.uint64),
        )
        step = max(_MOST_WORK_AT_ONCE // self.price, 1)
        for first in range(0, size, step):
            if deadline.passed:
                raise TooLargeError("the search ran out of time")
            part = Answers._make(array[first : first + step] for array in found)
            (self._run_models if self._models else self._replay)(lessons[first : first + step], part)
        return found

    def _run_models(self, lessons: Numbers, found: Answers) -> None:
        offset, context = 0, context_of(self.concepts, self._target)
        for place, model in enumerate(self._models):
            stack = np.empty((lessons.shape[1] + 1, model.size), np.uint64)
            _answer(model.address, lessons, stack, place, offset, *found, *context)
            offset += model.size

    def _replay(self, lessons: Numbers, found: Answers) -> None:
        for place, replays in enumerate(self._replays):
            reached: dict[tuple[int, ...], Hashable] = {(): replays.start}
            for row, lesson in enumerate(map(tuple, lessons.tolist())):
                for length in range(1, len(lesson) + 1):
                    if lesson[:length] not in reached:
                        reached[lesson[:length]] = replays.after(reached[lesson[: length - 1]], lesson[length - 1])
                answer = replays.answer(reached[lesson])
                found.errors[row, place] = expected_error(self.concepts, answer, self.truth)
                found.chances[row, place] = answer[: found.chances.shape[2]]


@kernel
def _answer(
    model: int,
    lessons: Numbers,
    stack: Bits,
    place: int,
    offset: int,
    errors: Any,
    chances: Any,
    states: Any,
    *context: Any,
) -> None:
    """`stack` holds the states along the latest lesson."""
    given, length = Context(*context), lessons.shape[1]
    start(model, given, stack[0])
    for row in range(len(lessons)):
        shared = 0
        while row and shared < length and lessons[row, shared] == lessons[row - 1, shared]:
            shared += 1
        for turn in range(shared, length):
            for word in range(stack.shape[1]):
                stack[turn + 1, word] = stack[turn, word]
            learn(model, given, stack[turn + 1], lessons[row, turn])
        errors[row, place] = cost(model, given, stack[length]) / given.total_units
        for instance in range(chances.shape[2]):
            yes = chance(model, given, stack[length], instance)
            chances[row, place, instance] = 0 if np.isnan(yes) else yes
        for word in range(stack.shape[1] if states.shape[1] else 0):
            states[row, offset + word] = stack[length, word]


class _Nodes(NamedTuple):
    """One layer while it is built."""

    lessons: Numbers  # one of those that lead to each node
    alive: Bits
    lies: Numbers  # the fewest that lead there


class LessonGraph:
    """What may follow `history`, within `turns` and `lies`. Each list has an entry for each layer.

    A move is an index into `examples`. One that may not be made leads to node -1, whose errors are all BARRED.
    """

    def __init__(
        self,
        learners: MixedLearners,
        history: Sequence[int],
        turns: int,
        lies: int,
        allowed: NDArray[Any],
        deadline: Deadline,
    ) -> None:
        self._learners, self._deadline, self._work = learners, deadline, 0
        self.history, self.turns, self.lies = tuple(history), turns, lies
        concepts = learners.concepts
        false = np.arange(len(allowed)) % 2 != learners.truth.repeat(2)
        self.examples = np.flatnonzero(allowed.astype(bool) & (~false | (lies > 0)))
        self.is_lie = false[self.examples].astype(np.int64)
        self.errors: list[Floats] = []  # (nodes + 1, learners)
        self.chances: list[Floats] = []  # (nodes, learners, instances)
        self.children: list[NDArray[np.int32]] = []  # (nodes, moves)
        alive = np.bitwise_and.reduce([concepts.everyone, *concepts.by_example[list(history)]])
        nodes = _Nodes(np.array([history], np.int64), alive[None], np.zeros(1, np.int64))
        for left in range(turns, -1, -1):
            self._charge(len(nodes.lessons), learners.count * (concepts.n_instances if left > 1 else 1))
            # A guess on the last turn comes too late to be of use.
            errors, chances, _ = learners.answers(nodes.lessons, deadline, chances=left > 1)
            self.errors.append(np.vstack([errors, np.full(learners.count, BARRED)]))
            self.chances.append(chances)
            if left:
                nodes = self._next_layer(nodes, last=left == 1)
        #: (lies left, nodes + 1, learners): each learner's least error, for a teacher who knows which it has
        self.informed = [self.errors[-1][None]]
        for depth in reversed(range(turns)):
            self.informed.insert(0, self._informed_at(depth, self.informed[0]))

    @property
    def size(self) -> int:
        """About how many numbers it holds."""
        return sum(array.size for array in self.informed + self.chances) + sum(array.size for array in self.children)

    def moves(self, depth: int, nodes: Any, lies: Any) -> NDArray[np.int32]:
        """(..., moves): where each move leads, for a teacher with `lies` left."""
        return np.where(self.is_lie <= np.asarray(lies)[..., None], self.children[depth][nodes], -1)

    def _informed_at(self, depth: int, below: Floats) -> Floats:
        best = np.repeat(self.errors[depth][None], min(self.lies, self.turns - depth) + 1, axis=0)
        for move, lie in enumerate(self.is_lie.tolist()):
            for lies in range(lie, len(best)):
                after = below[min(lies - lie, len(below) - 1), self.children[depth][:, move]]
                np.minimum(best[lies, :-1], after, out=best[lies, :-1])
        return best

    def _next_layer(self, nodes: _Nodes, last: bool) -> _Nodes:
        learners = self._learners
        width = nodes.lessons.shape[1] + nodes.alive.shape[1] + 4
        self._charge(len(nodes.lessons) * len(self.examples), width, price=10 * width)
        legal = nodes.lies[:, None] + self.is_lie <= self.lies
        alive = nodes.alive[:, None] & learners.concepts.by_example[self.examples]
        parents, moves = np.nonzero(legal & alive.any(axis=2) if learners.needs_version_space else legal)
        lessons, alive = np.column_stack([nodes.lessons[parents], self.examples[moves]]), alive[parents, moves]
        same = np.arange(len(lessons))
        if learners.ignore_order:
            same = first_equal_rows(np.sort(lessons, axis=1).view(np.uint64))
        elif learners.state_words and not last:
            self._charge(len(lessons), learners.state_words)
            states = learners.answers(lessons, self._deadline, chances=False, states=True).states
            same = first_equal_rows(np.hstack([states, alive]) if learners.needs_version_space else states)
        first = same == np.arange(len(same))
        children = np.full(legal.shape, -1, np.int32)
        children[parents, moves] = reached = (first.cumsum() - 1)[same]
        self.children.append(children)
        lies = np.full(first.sum(), self.lies)
        np.minimum.at(lies, reached, nodes.lies[parents] + self.is_lie[moves])
        return _Nodes(lessons[first], alive[first], lies)

    def _charge(self, count: int, words: int, price: int | None = None) -> None:
        """Account for `count` lessons, each of which takes `words` of memory."""
        self._work += _WORK_A_REPLAY + count * (self._learners.price if price is None else price)
        if self._work > BUDGET or count * words > _MOST_WORDS:
            raise TooLargeError("there are too many lessons")
