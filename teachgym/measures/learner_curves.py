"""The least error against k for one learner, under a time limit. Whenever it stops, what it holds is proven."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Target, check_class
from teachgym.concepts.allowed import Allowed
from teachgym.errors import whole_number
from teachgym.registry import AgentLike, AgentSpec
from teachgym.solver.against import solve_against

DEFAULT_LAST_K = 5
HONEST, WITH_LIES = range(2)

_FIRST_BUDGET, _GROWTH = 10**7, 8
_MOST_CELLS = 2**24


class LearnerCurves:
    """Iterate over `run`, for as long as you care to, and then read `bounds`. With no target it takes every concept."""

    def __init__(
        self,
        concepts: ConceptClass,
        learner: AgentLike,
        target: Target | None = None,
        k: int | None = None,
        max_lies: int | None = None,
        allowed: Allowed = None,
    ) -> None:
        check_class(concepts)
        self.concepts, self.learner, self.max_lies, self.allowed = concepts, AgentSpec.of(learner), max_lies, allowed
        self.target = None if target is None else concepts.resolve(target)
        self._targets = concepts.distinct.tolist() if self.target is None else [self.target]
        most = max(DEFAULT_LAST_K, _MOST_CELLS // len(self._targets))
        self.last_k = DEFAULT_LAST_K if k is None else whole_number("k", k, 0, most)
        # (honest or with lies, k, the target's place in `_targets`)
        shape = 2, self.last_k + 1, len(self._targets)
        self._lower, self._upper = np.zeros(shape), np.ones(shape)

    def run(self, time_limit: float | None = None) -> Iterator[str]:
        """Search until all is proven or time is up, in rounds of ever larger budgets. Yields what it is working on."""
        deadline, budget = Deadline(time_limit), _FIRST_BUDGET
        ks, others = range(self.last_k + 1), range(1, len(self._targets))
        # Lies come first, because a best lesson that has none is the best honest one too.
        sides = (WITH_LIES,) if self.max_lies == 0 else (WITH_LIES, HONEST)
        while not self.proven:
            # One target first, so that a search cut short has a lower bound at every k.
            cases = itertools.chain(itertools.product(ks, [0], sides), itertools.product(ks, others, sides))
            for k, place, side in cases:
                if deadline.passed:
                    return
                if self._upper[side, k, place] > self._lower[side, k, place] + TOLERANCE:
                    yield f"The error {'with lies' if side == WITH_LIES else 'without lies'}, k = {k}"
                    self._search(side, k, place, deadline, budget)
            budget *= _GROWTH

    def _search(self, side: int, k: int, place: int, deadline: Deadline, budget: int) -> None:
        target, lies = self._targets[place], self.max_lies if side == WITH_LIES else 0
        lesson = solve_against(
            self.concepts, target, k, self.learner, lies, (), deadline.remaining, budget, allowed=self.allowed
        )
        # A lesson serves for more turns too, and with lies allowed. A lower bound holds for fewer, and with none.
        served = self._upper[WITH_LIES if lesson.lies else HONEST :, k:, place]
        np.minimum(served, lesson.error, out=served)
        bounded = self._lower[: side + 1, : k + 1, place]
        np.maximum(bounded, lesson.lower_bound, out=bounded)

    @property
    def proven(self) -> bool:
        return bool((self._upper <= self._lower + TOLERANCE).all())

    @property
    def bounds(self) -> NDArray[np.float64]:
        """(k + 1, honest or with lies, lower or upper), for the worst target at each k. They are equal if proven."""
        lower, upper = self._lower.max(axis=2).T, self._upper.max(axis=2).T
        return np.stack([np.where(upper <= lower + TOLERANCE, upper, lower), upper], axis=2)

    @property
    def lying_targets(self) -> NDArray[np.int64]:
        """(k + 1, lower or upper): for how many of the targets a lie pays."""
        surely = self._upper[WITH_LIES] < self._lower[HONEST] - TOLERANCE
        possibly = (self._lower[WITH_LIES] < self._upper[HONEST] - TOLERANCE) & (self.max_lies != 0)
        possibly[0] = False  # with no example there is no lie
        return np.stack([surely.sum(axis=1), possibly.sum(axis=1)], axis=1)
