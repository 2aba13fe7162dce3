"""The search against a learner with no compiled model: breadth first in plain Python, with equal states merged."""

from collections.abc import Hashable, Iterator

from teachgym.agent import TOLERANCE, expected_cost
from teachgym.compiled.deadline import Deadline
from teachgym.errors import InputError
from teachgym.solver.learner_states import LearnerStates, VersionSpaces
from teachgym.solver.ranking import Actions
from teachgym.solver.tailored.problem import LessonTree, Problem, ScoredLesson, beats

_WORK_A_BYTE = 25  # what a state is charged for its memory, so that the default budget holds 200 MB

# The learner's state, and the version space if the rules need one.
Node = tuple[Hashable, int]


class PlainSimulator:
    little_work = 10**8
    floor = 0.0
    model = None

    def __init__(self, problem: Problem, states: LearnerStates, deadline: Deadline) -> None:
        concepts, self.problem, self.states, self._deadline = problem.concepts, problem, states, deadline
        self._spaces = states if isinstance(states, VersionSpaces) else VersionSpaces(None, concepts)
        self._costs: dict[Hashable, float] = {}
        self._moves = problem.moves(False).tolist(), problem.moves(True).tolist()
        self._step_work, self._state_work = _prices(states)
        self.work = 0
        root: Node | None = states.start, self._spaces.start if states.needs_version_space else 0
        for action in problem.history:
            root = root and self.child(root, action)
        if root is None:
            raise InputError("no concept of the class is consistent with the examples shown so far")
        self._nodes: dict[Actions, Node | None] = {(): root}
        self.tolerance = 0.0 if states.answer(root[0]).dtype == bool else TOLERANCE * concepts.total_units

    @property
    def out_of_time(self) -> bool:
        return self._deadline.passed

    def node(self, lesson: Actions) -> Node | None:
        """Where a lesson leads, unless it forfeits."""
        known = next(length for length in range(len(lesson), -1, -1) if lesson[:length] in self._nodes)
        node = self._nodes[lesson[:known]]
        for length in range(known, len(lesson)):
            node = self._nodes[lesson[: length + 1]] = node and self.child(node, lesson[length])
        return node

    def state_after(self, lesson: Actions) -> Hashable:
        return (node := self.node(lesson)) and node[0]

    def child(self, node: Node, action: int) -> Node | None:
        (state, alive), states, before = node, self.states, self.states.work
        if states.needs_version_space and not (alive := self._spaces.after(alive, action)):
            return None
        state = alive if states.order_free else states.after(state, action)
        self.work += self._step_work + states.work - before
        return state, alive

    def children(self, node: Node, may_lie: bool) -> Iterator[tuple[int, Node]]:
        """The moves that change something and do not forfeit, and where they lead, until the time is up."""
        for action in self._moves[may_lie]:
            if self.out_of_time:
                return
            if (child := self.child(node, action)) and child != node:
                yield action, child

    def cost_at(self, node: Node) -> float:
        if (state := node[0]) not in self._costs:
            before = self.states.work
            self._costs[state] = expected_cost(self.problem.concepts, self.states.answer(state), self.problem.truth)
            self.work += self._state_work + self.states.work - before
        return self._costs[state]

    def cost(self, lesson: Actions) -> float:
        node = self.node(lesson)
        return float("inf") if node is None else self.cost_at(node)

    def best_next(self, lesson: Actions, may_lie: bool) -> tuple[int, float] | None:
        node, best = self.node(lesson), None
        for action, child in self.children(node, may_lie) if node else ():
            if best is None or self.cost_at(child) < best[1] - self.tolerance:
                best = action, self.cost_at(child)
        return best

    def tree(self, max_lies: int) -> LessonTree:
        return _PlainTree(self, max_lies)


class _PlainTree:
    def __init__(self, simulator: PlainSimulator, max_lies: int) -> None:
        self._simulator = simulator
        self._lessons = self._explore(max_lies)
        self.exhausted, self.complete = False, True

    def run(self, best: ScoredLesson, work: int) -> ScoredLesson:
        simulator, self._best = self._simulator, best
        until = simulator.work + work
        for scored in self._lessons:
            if beats(self._best.rank, simulator.tolerance, *scored.rank):
                self._best = scored
            if simulator.work >= until or simulator.out_of_time:
                return self._best
        self.exhausted = True
        return self._best

    def _explore(self, max_lies: int) -> Iterator[ScoredLesson]:
        simulator, problem = self._simulator, self._simulator.problem
        root = simulator.node(())
        assert root is not None
        fewest_lies, layer = {root: 0}, {root: ScoredLesson(simulator.cost_at(root), 0, ())}
        for length in range(1, min(problem.k, simulator.states.longest_lesson) + 1):
            parents, layer = layer, {}
            for parent, (_, told, lesson) in parents.items():
                if not self._may_pay(told, length):
                    continue
                for action, node in simulator.children(parent, told < max_lies and self._may_pay(told + 1, length)):
                    lies = told + problem.lies_in((action,))
                    # A state met before, no later and with no more lies, can do all that this one can.
                    if fewest_lies.get(node, lies + 1) > lies:
                        fewest_lies[node] = lies
                        layer[node] = ScoredLesson(simulator.cost_at(node), lies, (*lesson, action))
                        yield layer[node]
                yield self._best  # so that a run can end here, even if nothing was new
            if not layer:
                return
        self.complete = problem.k <= simulator.states.longest_lesson

    def _may_pay(self, lies: int, length: int) -> bool:
        """One whose answers fit its examples believes each lie, and so gets that many instances wrong."""
        simulator = self._simulator
        floor = lies * int(simulator.problem.concepts.units.min()) if simulator.states.order_free else 0
        return bool(beats(self._best.rank, simulator.tolerance, floor, lies, length))


def _prices(states: LearnerStates) -> tuple[int, int]:
    """The work of showing one example, and of scoring and storing one state."""
    concepts = states.concepts
    space = concepts.everyone.nbytes if states.needs_version_space else 0
    if states.order_free:
        return 1_000 + space, 10_000 + _WORK_A_BYTE * space + concepts.n_instances * (2 + space // 16)
    return 30_000 + 1_000 * concepts.n_instances, 10_000 + _WORK_A_BYTE * (concepts.n_instances + space)
