"""The course of a search against one learner: first the honest lessons and then the rest, with guesses in between."""

import math
from collections.abc import Iterator

from teachgym.compiled.deadline import Deadline
from teachgym.solver.lessons import Lesson, ProgressCallback
from teachgym.solver.tailored.guesses import greedy_lesson, lessons_by_weight, variations
from teachgym.solver.tailored.problem import LessonTree, ScoredLesson, Simulator, beats

_LONGEST_ROUND = 2**27  # so that Ctrl-C and the clock are heard
_MOST_GUESSING = 2**32
_TOO_MANY_LESSONS = 10**12  # to hope for a proof


class TailoredSearch:
    def __init__(
        self, simulator: Simulator, budget: float, deadline: Deadline, progress: ProgressCallback | None
    ) -> None:
        self._simulator = simulator
        self._deadline, self._progress = deadline, progress
        self._best = greedy_lesson(simulator, 0)
        self._budget = budget + simulator.work  # the other teachers' lessons are not charged to it
        truths = len(simulator.problem.moves(may_lie=False))
        lessons = math.comb(truths, min(simulator.problem.k, truths // 2, 64))
        #: The local search gets one part in this many of the work.
        self._work_a_guess = 2 if lessons > _TOO_MANY_LESSONS else 8
        self._variations: Iterator[ScoredLesson] | None = None
        self._guessing = 0

    def lesson(self) -> Lesson:
        problem = self._simulator.problem
        proven = self._prove(0) and (not problem.max_lies or self._is_perfect(0) or self._prove(problem.max_lies))
        if not proven:
            self._guess()
            proven = self._is_perfect(0)
        scored = self._best._replace(cost=self._simulator.cost(self._best.lesson))
        return problem.lesson(scored, proven, self._simulator.floor)

    def _prove(self, max_lies: int) -> bool:
        """Whether it has shown that no lesson with up to `max_lies` does better, or as well with fewer lies."""
        # Lies are tried only once every honest lesson has been, so then no lesson can win a tie with less than one.
        simulator, fewest_lies = self._simulator, min(max_lies, 1)
        tree, work = simulator.tree(max_lies), simulator.little_work
        while not self._is_perfect(fewest_lies):
            if tree.exhausted:
                return tree.complete
            if not self._run(tree, work):
                return False
            if not tree.exhausted:
                self._guess()
                work = min(2 * work, _LONGEST_ROUND)
                if self._progress:
                    self._progress(simulator.problem.lesson(self._best, floor=simulator.floor))
        self._shorten(tree)
        return True

    def _shorten(self, tree: LessonTree) -> None:
        """The lesson cannot be bettered. A shorter one is worth a little work, and spare examples are left out."""
        simulator = self._simulator
        self._run(tree, simulator.little_work)
        lesson = () if tree.exhausted else self._best.lesson
        for place in reversed(range(len(lesson))):
            if simulator.out_of_time or self._deadline.grace_passed:
                return
            shorter = lesson[:place] + lesson[place + 1 :]
            self._offer(ScoredLesson(simulator.cost(shorter), simulator.problem.lies_in(shorter), shorter))
            lesson = self._best.lesson

    def _run(self, tree: LessonTree, work: int) -> bool:
        left = self._budget - self._simulator.work
        if may_run := left > 0 and not self._deadline.passed and not tree.exhausted:
            self._best = tree.run(self._best, int(min(work, left)))
        return may_run

    def _is_perfect(self, fewest_lies: int) -> bool:
        return self._best.cost <= self._simulator.floor + self._simulator.tolerance and self._best.lies <= fewest_lies

    def _guess(self) -> None:
        """Try the other teachers' lessons, whatever the budget, and give the local search its share of the work."""
        simulator = self._simulator
        if self._variations is None and not self._is_perfect(0):
            before = simulator.work
            for scored in lessons_by_weight(simulator):
                self._offer(scored)
            if simulator.problem.max_lies and not self._is_perfect(0):
                self._offer(greedy_lesson(simulator, simulator.problem.max_lies))
            self._budget += simulator.work - before
            self._variations = variations(simulator, self._best)
        while self._variations and self._guessing < min(simulator.work // self._work_a_guess, _MOST_GUESSING):
            before = simulator.work
            if before >= self._budget or self._deadline.passed or self._is_perfect(0):
                return
            cost = self._best.cost
            self._offer(next(self._variations))
            self._guessing += simulator.work - before
            if self._best.cost < cost:
                self._guessing //= 2  # it earns a larger share

    def _offer(self, scored: ScoredLesson) -> None:
        if beats(self._best.rank, self._simulator.tolerance, *scored.rank):
            self._best = scored
