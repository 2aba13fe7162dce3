"""The Littlestone dimension: the most mistakes that an adversary can force from every learner."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from teachgym.compiled.bits import Bits
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, check_class
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, TimeLimitError, whole_number
from teachgym.measures.bounds import SLICE, Bounds, Decision, close_in, floor_log2
from teachgym.measures.mistake_trees import OPEN, YES, advance, empty_branch, empty_memo

_FIRST_SLOTS = 2**8
_MEMO_BYTES = 2**26


class LittlestoneOracle:
    """Littlestone dimensions of one class's version spaces, remembered from call to call in bounded memory.

    Each call may take `time_limit` seconds and `budget` units of work, about a nanosecond each. A budget, unlike the
    clock, ends the same calls on every machine, given the same calls since the oracle was built or told to `forget`.
    """

    def __init__(self, concepts: ConceptClass, time_limit: float | None = None, budget: int | None = None) -> None:
        check_class(concepts)
        self.concepts, self.time_limit = concepts, time_limit
        self.budget = None if budget is None else whole_number("budget", budget)
        self.forget()

    def forget(self) -> None:
        self._memo = empty_memo(1, self.concepts.n_instances)
        #: The work done since then, in the units of `budget`
        self.work = 0

    def dimension(self, version_space: VersionSpace) -> int:
        """-1 for an empty version space. Raises TimeLimitError, with proven bounds, past either limit."""
        check_limits, search = self._limits(), self.search(version_space)
        while not (bounds := next(search)).exact:
            check_limits(bounds)
        return bounds.lower

    def at_least(self, version_space: VersionSpace, depth: int) -> bool:
        """Whether `dimension(version_space) >= depth`, which is cheaper to know."""
        known = self._by_size(version_space)
        if not known.lower < depth <= known.upper:
            return depth <= known.lower
        check_limits = self._limits()
        decision, verdict = self._has_tree(version_space.bits, depth), None
        while verdict is None:
            check_limits(known)
            verdict = next(decision)
        return verdict

    def search(self, version_space: VersionSpace) -> Iterator[Bounds]:
        """Ever closer bounds on the dimension. The caller decides when to stop."""
        return close_in(self._by_size(version_space), partial(self._has_tree, version_space.bits), downwards=True)

    def _by_size(self, version_space: VersionSpace) -> Bounds:
        if version_space.concepts is not self.concepts and version_space.concepts.digest != self.concepts.digest:
            raise InputError("the version space belongs to another class than the oracle's")
        most = floor_log2(len(version_space))
        return Bounds(min(most, 1), most)

    def _limits(self) -> Callable[[Bounds], None]:
        """Starts one call's clock and budget. The result raises, with the bounds that it is given, past either."""
        deadline = Deadline(self.time_limit)
        last_work = math.inf if self.budget is None else self.work + self.budget

        def check(bounds: Bounds) -> None:
            if self.work >= last_work or deadline.passed:
                raise TimeLimitError("the Littlestone dimension", *bounds)

        return check

    def _has_tree(self, alive: Bits, depth: int) -> Decision:
        branch, resume_at = empty_branch(depth, *self._columns.shape), depth
        allowance = SLICE if self.budget is None else min(SLICE, self.budget + 1)
        while True:
            self._grow_memo()
            verdict, resume_at, work = advance(self._columns, self._memo, alive, depth, resume_at, allowance, *branch)
            self.work += work
            yield None if verdict == OPEN else verdict == YES

    def _grow_memo(self) -> None:
        """Keep the memo in step with the work done, so that a small question never pays for a large table."""
        wanted = _FIRST_SLOTS + self.work // 1000
        while len(self._memo) < wanted and 2 * self._memo.nbytes <= _MEMO_BYTES:
            # A slot is the low bits of a hash, so two copies end to end have every entry in its new place.
            self._memo = np.concatenate([self._memo, self._memo])

    @cached_property
    def _columns(self) -> Bits:
        return np.ascontiguousarray(self.concepts.by_example[1::2].T)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy starts with nothing remembered, so that what an oracle has seen is no part of a learner's state."""
        return type(self), (self.concepts, self.time_limit, self.budget)


def littlestone_dimension(concepts: ConceptClass, time_limit: float | None = None) -> int:
    """The depth of the deepest complete mistake tree, which is the best mistake bound that any learner has."""
    return LittlestoneOracle(concepts, time_limit).dimension(VersionSpace(concepts))
