"""The course of a search against one learner: first the honest lessons and then the rest, with guesses in between."""

from collections.abc import Iterator

from teachgym.compiled.deadline import Deadline
from teachgym.solver.lessons import Lesson, Progress
from teachgym.solver.tailored.guesses import best_beginning, greedy_lesson, sampler_lesson, strict_lesson, variations
from teachgym.solver.tailored.question import LessonTree, Opponent, Tried, beats

_LONGEST_ROUND = 2**27  # so that Ctrl-C and the clock are heard
_MOST_GUESSING = 2**32
_WORK_A_GUESS = 8  # the local search gets one part in this many of the work


class TailoredSearch:
    def __init__(self, opponent: Opponent, budget: float, deadline: Deadline, progress: Progress | None) -> None:
        self._opponent = opponent
        self._budget, self._deadline, self._progress = budget, deadline, progress
        self._best = greedy_lesson(opponent, 0)
        self._variations: Iterator[Tried] | None = None
        self._guessing = 0

    def lesson(self) -> Lesson:
        question = self._opponent.question
        proven = self._prove(0) and (not question.max_lies or self._is_perfect(0) or self._prove(question.max_lies))
        if not proven:
            self._guess()
            proven = self._is_perfect(0)
        scored = self._best._replace(cost=self._opponent.cost(self._best.lesson))
        return question.lesson(scored, proven, self._opponent.floor)

    def _prove(self, max_lies: int) -> bool:
        """Whether it has shown that no lesson with up to `max_lies` does better, or as well with fewer lies."""
        opponent, fewest_lies = self._opponent, min(max_lies, 1)
        tree, work = opponent.tree(max_lies), opponent.little_work
        while not self._is_perfect(fewest_lies):
            if tree.exhausted:
                return tree.complete
            if not self._run(tree, work):
                return False
            if not tree.exhausted:
                self._guess()
                work = min(2 * work, _LONGEST_ROUND)
                if self._progress:
                    self._progress(opponent.question.lesson(self._best, floor=opponent.floor))
        self._shorten(tree)
        return True

    def _shorten(self, tree: LessonTree) -> None:
        """The lesson cannot be bettered. A shorter one is worth a little work, and spare examples are left out."""
        opponent = self._opponent
        self._run(tree, opponent.little_work)
        lesson = () if tree.exhausted else self._best.lesson
        for place in reversed(range(len(lesson))):
            if opponent.out_of_time:
                return
            shorter = lesson[:place] + lesson[place + 1 :]
            self._offer(Tried(opponent.cost(shorter), opponent.question.lies_in(shorter), shorter))
            lesson = self._best.lesson

    def _run(self, tree: LessonTree, work: int) -> bool:
        left = self._budget - self._opponent.work
        if may_run := left > 0 and not self._deadline.passed and not tree.exhausted:
            self._best = tree.run(self._best, int(min(work, left)))
        return may_run

    def _is_perfect(self, fewest_lies: int) -> bool:
        return self._best.cost <= self._opponent.floor + self._opponent.tolerance and self._best.lies <= fewest_lies

    def _guess(self) -> None:
        """Try the other teachers' lessons, whatever the budget, and give the local search its share of the work."""
        opponent = self._opponent
        if self._variations is None and not self._is_perfect(0):
            for teacher in (strict_lesson, sampler_lesson):
                self._offer(best_beginning(opponent, teacher(opponent.question, opponent.model)))
            if opponent.question.max_lies and not self._is_perfect(0):
                self._offer(greedy_lesson(opponent, opponent.question.max_lies))
            self._variations = variations(opponent, self._best)
        while self._variations and self._guessing < min(opponent.work // _WORK_A_GUESS, _MOST_GUESSING):
            before = opponent.work
            if before >= self._budget or self._deadline.passed or self._is_perfect(0):
                return
            cost = self._best.cost
            self._offer(next(self._variations))
            self._guessing += opponent.work - before
            if self._best.cost < cost:
                self._guessing //= 2  # it earns a larger share

    def _offer(self, tried: Tried) -> None:
        if beats(self._best.rank, self._opponent.tolerance, *tried.rank):
            self._best = tried
