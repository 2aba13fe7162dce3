"""What a search against one learner is asked, how it ranks lessons, and what it needs of that learner."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.jit import subroutine
from teachgym.concepts import ConceptClass, Example, Target, check_class
from teachgym.concepts.allowed import Allowed, allowed_examples
from teachgym.models import Model
from teachgym.solver.lessons import Lesson, checked_actions, checked_limits
from teachgym.solver.ranking import Actions


class Problem(NamedTuple):
    concepts: ConceptClass
    truth: NDArray[np.bool_]
    history: Actions
    k: int
    max_lies: int
    allowed: NDArray[np.bool_]  # (examples,)

    @staticmethod
    def of(
        concepts: ConceptClass,
        target: Target,
        k: int,
        max_lies: int | None,
        history: Iterable[Example],
        allowed: Allowed,
    ) -> "Problem":
        check_class(concepts)
        k, max_lies = checked_limits(k, max_lies)
        shown = checked_actions(concepts, history, "history")
        k = min(k, 2**31)  # more than any search reaches, and few enough for a kernel's integers
        return Problem(
            concepts, concepts.truth(target), shown, k, min(k, max_lies), allowed_examples(concepts, allowed)
        )

    def lesson(self, scored: "ScoredLesson", optimal: bool = False, floor: float = 0.0) -> Lesson:
        error, bound = scored.cost / self.concepts.total_units, min(scored.cost, floor) / self.concepts.total_units
        return Lesson(tuple(map(example_of, scored.lesson)), error, scored.lies, optimal, error if optimal else bound)

    def moves(self, may_lie: bool) -> NDArray[np.int64]:
        """The allowed examples: the true ones in the order of their instances, and then the lies."""
        truths = 2 * np.arange(len(self.truth)) + self.truth
        moves: NDArray[np.int64] = np.concatenate([truths, truths ^ 1]) if may_lie else truths
        return moves[self.allowed[moves]]

    def lies_in(self, lesson: Actions) -> int:
        return sum(self.truth.item(action >> 1) != action & 1 for action in lesson)


class ScoredLesson(NamedTuple):
    """A lesson, and what it achieves."""

    cost: float  # the learner's expected error, in units
    lies: int
    lesson: Actions

    @property
    def rank(self) -> tuple[float, int, int]:
        return self.cost, self.lies, len(self.lesson)


@subroutine
def beats(best: Any, tolerance: float, cost: float, lies: Any, length: Any) -> Any:
    """Whether a lesson is better than the one whose rank is `best`: by its cost, or else by fewer lies, or shorter."""
    if cost < best[0] - tolerance:
        return True
    return cost <= best[0] + tolerance and (lies < best[1] or (lies == best[1] and length < best[2]))


class LessonTree(Protocol):
    """All lessons with some number of lies at most, and a place among them."""

    #: Whether it has been through all that it holds.
    exhausted: bool
    #: Whether it holds them all. The longest may not fit in memory.
    complete: bool

    def run(self, best: ScoredLesson, work: int) -> ScoredLesson:
        """Go on for about this much work, and return the best lesson so far."""


class Simulator(Protocol):
    """A learner, after the problem's history."""

    problem: Problem
    #: How close two costs must be to count as equal.
    tolerance: float
    #: No lesson costs less.
    floor: float
    #: What it and its trees have spent, in units of about a nanosecond. Steps are counted, not timed.
    work: int
    #: The work that is worth spending on a guess: that the search is small, or that a perfect lesson can be shorter.
    little_work: int

    @property
    def model(self) -> Model | None: ...

    @property
    def out_of_time(self) -> bool:
        """Whether even guesses must give way to the clock, as they must where a user's code may take any time."""

    def cost(self, lesson: Actions) -> float:
        """Infinite for a lesson that forfeits."""

    def best_next(self, lesson: Actions, may_lie: bool) -> tuple[int, float] | None:
        """The first of the `moves` that leave the least cost, and that cost. It may leave out those that do nothing."""

    def tree(self, max_lies: int) -> LessonTree:
        """One with lies is asked for only after the one with none."""
