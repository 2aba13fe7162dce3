"""Smallest teaching sets, and teaching dimensions. They ignore weights."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target, check_class
from teachgym.errors import TimeLimitError, whole_number
from teachgym.solver.covers import smallest_cover
from teachgym.solver.parallel import ParallelSearch
from teachgym.solver.ranking import Actions, Ranking
from teachgym.solver.search import SLICE, Search

# Our search keeps a cover that is this small. A larger one goes to the library after a little work, or after a lot if
# there are few instances, where linear bounds tend to be weak.
LARGEST_SEARCHED = 12
FEW_INSTANCES = 64
WORK_ON_MANY, WORK_ON_FEW = 2**23, 2**32

_QUANTITY = "the teaching dimension"


def teaching_set(concepts: ConceptClass, target: Target, time_limit: float | None = None) -> tuple[Example, ...]:
    """A smallest set of examples that leaves the target alone."""
    ranking = Ranking(unweighted(concepts), concepts.row(target))
    actions = _smallest(ranking, Deadline(time_limit), _trivial_bound(concepts))
    assert actions is not None
    return tuple(map(example_of, sorted(actions)))


def teaching_dimension(concepts: ConceptClass, target: Target | None = None, time_limit: float | None = None) -> int:
    """The size of the target's smallest teaching set; with no target, the largest such size."""
    if target is not None:
        return len(teaching_set(concepts, target, time_limit))
    return max(_sizes(concepts, Deadline(time_limit), None, only_largest=True))


def teaching_dimensions(
    concepts: ConceptClass, time_limit: float | None = None, cap: int | None = None
) -> NDArray[np.int64]:
    """Each row's teaching dimension. Any above `cap` is given as `cap + 1`, which is much quicker to prove."""
    found = list(_sizes(concepts, Deadline(time_limit), None if cap is None else whole_number("cap", cap)))
    sizes = np.empty(concepts.n_rows, np.int64)
    sizes[concepts.distinct] = found
    return sizes[concepts.first_row]


def unweighted(concepts: ConceptClass) -> ConceptClass:
    check_class(concepts)
    return concepts if concepts.uniform else ConceptClass(concepts.matrix)


def _trivial_bound(concepts: ConceptClass) -> int:
    """Every instance together, or one for each other row, always teaches."""
    return min(concepts.n_instances, concepts.n_rows - 1)


def _sizes(concepts: ConceptClass, deadline: Deadline, cap: int | None, only_largest: bool = False) -> Iterator[int]:
    """A size for each distinct concept. With `only_largest`, a size that sets no record is only an upper bound."""
    concepts = unweighted(concepts)
    largest, bound = 0, _trivial_bound(concepts)
    most = bound if cap is None else min(cap, bound)
    for target in concepts.distinct.tolist():
        try:
            if deadline.passed:
                raise TimeLimitError(_QUANTITY, largest, bound)
            actions = _smallest(Ranking(concepts, target), deadline, most, largest if only_largest else 0)
        except TimeLimitError as cut:
            raise TimeLimitError("the class's teaching dimension", max(largest, cut.lower), bound) from None
        size = most + 1 if actions is None else len(actions)
        largest = max(largest, size)
        yield size
        if only_largest and largest == bound:
            return


def _smallest(ranking: Ranking, deadline: Deadline, most: int, enough: int = 0) -> Actions | None:
    """A smallest teaching set, or None if that has more than `most` examples. One of `enough` or fewer will do."""
    best: Actions | None = None
    patience = WORK_ON_FEW if ranking.concepts.n_instances <= FEW_INSTANCES else WORK_ON_MANY
    search = ParallelSearch(ranking, most, 0, 0)
    while most <= LARGEST_SEARCHED or search.work < patience:
        found = search.run(SLICE if most <= LARGEST_SEARCHED else min(SLICE, patience - search.work))
        if found is not None:
            best, most = found, len(found) - 1
            if len(found) <= enough:
                return best
            search.shorten(most)
        elif search.exhausted:
            return best
        elif deadline.passed:
            raise _cut_short(ranking, best, 0)
    cover, lower = smallest_cover(ranking, deadline)
    if lower > most:
        return best
    if cover is not None and len(cover) == lower:
        return cover
    raise _cut_short(ranking, min(filter(None, (best, cover)), key=len, default=None), lower)


def _cut_short(ranking: Ranking, best: Actions | None, lower: int) -> TimeLimitError:
    upper = _trivial_bound(ranking.concepts) if best is None else len(best)
    while lower < min(upper, FEW_INSTANCES):
        search = Search(ranking, lower, 0, 0, use_symmetry=False)
        search.run(SLICE // 8)
        if not search.exhausted:
            break
        lower += 1
    return TimeLimitError(_QUANTITY, lower, upper)
