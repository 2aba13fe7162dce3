"""Smallest teaching sets, and teaching dimensions. They ignore weights."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import example_of
from teachgym.compiled.bits import members
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Example, Target, check_class
from teachgym.concepts.allowed import Allowed
from teachgym.errors import InputError, TimeLimitError, whole_number
from teachgym.solver.covers import Cover
from teachgym.solver.greedy import completed, improved
from teachgym.solver.ranking import Ranking
from teachgym.solver.turns import finish, within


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
    deadline, cover = Deadline(time_limit), _greedy_cover(concepts, target, allowed)
    known = cover.most, cover.lower
    yield _shortest(cover)
    with closing(within(deadline, cover.steps())) as steps:
        for _ in steps:
            if known != (known := (cover.most, cover.lower)):
                yield _shortest(cover)


def teaching_set(
    concepts: ConceptClass, target: Target, time_limit: float | None = None, *, allowed: Allowed = None
) -> tuple[Example, ...]:
    """A smallest set of examples that leaves the target alone."""
    deadline, cover = Deadline(time_limit), _greedy_cover(concepts, target, allowed)
    finish(within(deadline, cover.steps()))
    if not (best := _shortest(cover)).proven:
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


def _greedy_cover(concepts: ConceptClass, target: Target, allowed: Allowed) -> Cover:
    ranking = _teachable(unweighted(concepts), target, allowed)
    cover = Cover(ranking, concepts.n_instances)
    greedy = improved(ranking, (), ranking.useful_turns(concepts.n_instances))
    # On a huge table the greedy search may give up early.
    cover.offer(completed(ranking, greedy) if ranking.cost_of(greedy) else greedy)
    cover.lower = min(1, cover.most + 1)
    return cover


def _shortest(cover: Cover) -> Shortest:
    assert cover.best is not None
    return Shortest(tuple(map(example_of, sorted(cover.best))), cover.lower)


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
        cover = Cover(_teachable(concepts, target, allowed), most, largest if only_largest else 0)
        finish(within(deadline, cover.steps()))
        if not cover.settled():
            raise TimeLimitError("the class's teaching dimension", max(largest, cover.lower), bound)
        size = cover.most + 1
        largest = max(largest, size)
        yield size
        if only_largest and largest == bound and allowed is None:
            return
