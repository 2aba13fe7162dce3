"""Smallest teaching sets, and teaching dimensions. They ignore weights."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import action_of, example_of
from teachgym.compiled.bits import members
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target, check_class
from teachgym.concepts.allowed import Allowed
from teachgym.errors import InputError, TimeLimitError, whole_number
from teachgym.solver.covers import smallest_cover
from teachgym.solver.lessons import solve_ranked
from teachgym.solver.parallel import ParallelSearch
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.search import SLICE, Search

# Our search keeps a cover that is this small. A larger one goes to the library after a little work, or after a lot if
# there are few instances, where linear bounds tend to be weak.
LARGEST_SEARCHED = 12
FEW_INSTANCES = 64
WORK_ON_MANY, WORK_ON_FEW = 2**23, 2**32


class Shortest(NamedTuple):
    """What is known of a target's smallest teaching set."""

    examples: tuple[Example, ...]  # the smallest found
    lower: int  # none is smaller than this

    @property
    def proven(self) -> bool:
        return self.lower == len(self.examples)


def narrow_teaching_set(
    concepts: ConceptClass, target: Target, time_limit: float | None = None, *, allowed: Allowed = None
) -> Iterator[Shortest]:
    """Ever closer bounds on the smallest teaching set, until they meet or the time is up. The first comes at once."""
    deadline, ranking = Deadline(time_limit), _teachable(unweighted(concepts), target, allowed)
    for actions, lower in _narrow(ranking, deadline, concepts.n_instances):
        yield Shortest(tuple(map(example_of, sorted(actions))), lower)


def teaching_set(
    concepts: ConceptClass, target: Target, time_limit: float | None = None, *, allowed: Allowed = None
) -> tuple[Example, ...]:
    """A smallest set of examples that leaves the target alone."""
    *_, best = narrow_teaching_set(concepts, target, time_limit, allowed=allowed)
    if not best.proven:
        raise TimeLimitError("the teaching dimension", best.lower, len(best.examples))
    return best.examples


def teaching_dimension(
    concepts: ConceptClass, target: Target | None = None, time_limit: float | None = None, *, allowed: Allowed = None
) -> int:
    """The size of the target's smallest teaching set; with no target, the largest such size."""
    if target is not None:
        return len(teaching_set(concepts, target, time_limit, allowed=allowed))
    return max(_sizes(concepts, Deadline(time_limit), None, allowed, only_largest=True))


def teaching_dimensions(
    concepts: ConceptClass, time_limit: float | None = None, cap: int | None = None, *, allowed: Allowed = None
) -> NDArray[np.int64]:
    """Each row's teaching dimension. Any above `cap` is given as `cap + 1`, which is much quicker to prove."""
    found = list(_sizes(concepts, Deadline(time_limit), None if cap is None else whole_number("cap", cap), allowed))
    sizes = np.empty(concepts.n_rows, np.int64)
    sizes[concepts.distinct] = found
    return sizes[concepts.first_row]


def unweighted(concepts: ConceptClass) -> ConceptClass:
    check_class(concepts)
    return concepts if concepts.uniform else ConceptClass(concepts.matrix)


def _teachable(concepts: ConceptClass, target: Target, allowed: Allowed) -> Ranking:
    """The ranking for a target that has a teaching set. Any other is refused."""
    ranking = Ranking(concepts, target, allowed=allowed)
    if ranking.costs[0]:
        raise InputError("the target has no teaching set or teaching dimension: no concept of the class has its labels")
    if allowed is not None:
        for rival in ranking.survivors(members(ranking.truth & ranking.allowed).tolist(), 1, ranking.count_within(0)):
            name, other = (concepts.names[row] for row in ranking.rows[[0, rival]])
            raise InputError(f"{name!r} has no teaching set: no allowed example tells it from {other!r}")
    return ranking


def _sizes(
    concepts: ConceptClass, deadline: Deadline, cap: int | None, allowed: Allowed, only_largest: bool = False
) -> Iterator[int]:
    """A size for each distinct concept. With `only_largest`, a size that sets no record is only an upper bound."""
    concepts = unweighted(concepts)
    # Every instance together, or one for each other row, always teaches.
    largest, bound = 0, min(concepts.n_instances, concepts.n_rows - 1)
    most = bound if cap is None else min(cap, bound)
    for target in concepts.distinct.tolist():
        if deadline.passed:
            raise TimeLimitError("the class's teaching dimension", largest, bound)
        for actions, lower in _narrow(_teachable(concepts, target, allowed), deadline, most):
            size = min(len(actions), most + 1)
            if size <= (max(lower, largest) if only_largest else lower):
                break
        else:
            raise TimeLimitError("the class's teaching dimension", max(largest, lower), bound)
        largest = max(largest, size)
        yield size
        if only_largest and largest == bound and allowed is None:
            return


def _narrow(ranking: Ranking, deadline: Deadline, most: int) -> Iterator[tuple[Actions, int]]:
    """The smallest teaching set so far and a lower bound, until that reaches the set's size or passes `most`."""
    best = tuple(action_of(*example) for example in solve_ranked(ranking, ranking.concepts.n_instances, 0).examples)
    yield best, (lower := min(len(best), 1))
    most = min(most, len(best) - 1)
    patience = WORK_ON_FEW if ranking.concepts.n_instances <= FEW_INSTANCES else WORK_ON_MANY
    search = ParallelSearch(ranking, max(most, 0), 0, 0)
    while lower <= most and not deadline.passed:
        if most > LARGEST_SEARCHED and search.work >= patience:
            cover, bound = smallest_cover(ranking, deadline)
            best, lower = min(best, cover or best, key=len), max(lower, bound)
            yield best, lower
            break
        if (found := search.run(SLICE if most <= LARGEST_SEARCHED else min(SLICE, patience - search.work))) is not None:
            best, most = found, len(found) - 1
            search.shorten(most)
        elif search.exhausted:
            lower = most + 1
        yield best, lower
    while lower < min(most + 1, len(best), FEW_INSTANCES):
        probe = Search(ranking, lower, 0, 0, use_symmetry=False)
        probe.run(SLICE // 8)
        if not probe.exhausted:
            break
        yield best, (lower := lower + 1)
