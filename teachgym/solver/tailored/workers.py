"""One tree on all cores, with the same outcome on any number of them."""

from collections.abc import Sequence
from typing import Protocol

from teachgym.solver.tailored.problem import ScoredLesson, beats
from teachgym.solver.turns import on_threads

#: A tree is shared among a fixed number of walkers, which move in rounds of fixed work. Threads only carry them.
WALKERS = 16
#: The bytes that a tree's states may take. Only those in use are ever touched.
MEMORY = 2**28
#: Less work than this does not repay starting a thread.
WORK_WORTH_THREADS = 2**22


class Walker(Protocol):
    done: bool

    def walk(self, best: ScoredLesson, work: int) -> tuple[ScoredLesson, int]:
        """The best lesson after about this much more work, and the work done."""


def run_round(walkers: Sequence[Walker], best: ScoredLesson, work: int, tolerance: float) -> tuple[ScoredLesson, int]:
    """Share `work` among the walkers that are not done."""
    busy = [walker for walker in walkers if not walker.done]

    def walk(walker: Walker, start: ScoredLesson = best) -> tuple[ScoredLesson, int]:
        return walker.walk(start, work // len(busy) + 1)

    outcomes = list(map(walk, busy)) if work < WORK_WORTH_THREADS else on_threads(walk, busy)
    for found, _ in outcomes:
        best = found if beats(best.rank, tolerance, *found.rank) else best
    return best, sum(spent for _, spent in outcomes)
