"""Every measure of a class under one time limit. Whenever it stops, what it holds is proven."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass, Target, check_class
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import TimeLimitError, whole_number
from teachgym.measures.bounds import Bounds, floor_log2
from teachgym.measures.curves import CurveSearch
from teachgym.measures.lies import LieCensus
from teachgym.measures.littlestone import LittlestoneOracle
from teachgym.measures.recursive import recursive_search
from teachgym.measures.vc import vc_search
from teachgym.solver import teaching_dimension, teaching_dimensions

#: The curves end at the teaching dimension or here, unless a larger k is asked for.
DEFAULT_LAST_K = 20
DIMENSIONS = {
    "teaching": "Teaching dimension",
    "recursive": "Recursive teaching dimension",
    "vc": "VC dimension",
    "littlestone": "Littlestone dimension",
}

_SHORTEST_TURN = 0.5

#: Works until a deadline, and yields what it is doing.
Measure = Callable[[Deadline], Iterator[str]]


class Curves(NamedTuple):
    """Bounds on the optimal teaching error for k = 0, 1, ..., in units of weight."""

    honest: list[Bounds]
    with_lies: list[Bounds]


class Analysis:
    """Iterate over `run`, for as long as you care to, and then read the results."""

    def __init__(
        self, concepts: ConceptClass, target: Target | None = None, k: int | None = None, max_lies: int | None = None
    ) -> None:
        check_class(concepts)
        self.concepts, self.max_lies = concepts, max_lies
        self.target = None if target is None else concepts.row(target)
        #: (rows,), once every one is proven
        self.teaching_dimensions: NDArray[np.int64] | None = None
        self._asked_k = DEFAULT_LAST_K if k is None else whole_number("k", k)
        least, most = min(concepts.n_concepts - 1, 1), floor_log2(concepts.n_concepts)
        self._proven = dict.fromkeys(DIMENSIONS, Bounds(least, most))
        self._proven["teaching"] = Bounds(least, min(concepts.n_instances, concepts.n_concepts - 1))
        self._plan_curves()

    def run(self, time_limit: float | None = None) -> Iterator[str]:
        """Measure until all is proven or time is up. Yields what it is working on, usually many times a second."""
        Deadline(time_limit)  # a bad limit is refused before any work
        yield "Starting"
        teaching_dimensions(ConceptClass(np.eye(3)))  # a first run compiles, which should not use up the time
        deadline = Deadline(time_limit)
        everyone = VersionSpace(self.concepts)
        littlestone = partial(self._narrow_dimension, "littlestone", LittlestoneOracle(self.concepts).search(everyone))
        vc = partial(self._narrow_dimension, "vc", vc_search(self.concepts))
        recursive = partial(self._narrow_dimension, "recursive", recursive_search(self.concepts))
        for quick in littlestone, vc:  # these often settle at once
            yield from quick(Deadline(min(deadline.remaining, _SHORTEST_TURN)))
        # The teaching dimensions say where the curves end, and spare the other measures much work.
        yield from self._teach_every_target(Deadline(deadline.remaining / 3))
        self._plan_curves()
        measures: list[Measure] = [littlestone, vc, recursive, *self._curve_measures()]
        measures += [self._teach_hardest_target, self._teach_every_target]
        while measures and not deadline.passed:
            # Equal turns, with one to spare, so that the time that easy measures leave goes round the hard ones again.
            for measure in list(measures):
                share = deadline.remaining / (len(measures) + (len(measures) > 1))
                turn = Deadline(min(deadline.remaining, max(share, _SHORTEST_TURN)))
                yield from measure(turn)
                if not turn.passed:
                    measures.remove(measure)

    @property
    def dimensions(self) -> dict[str, Bounds]:
        """By the keys of `DIMENSIONS`. The recursive one is at most the teaching one, and VC at most Littlestone."""
        bounds = dict(self._proven)
        for smaller, larger in (("recursive", "teaching"), ("vc", "littlestone")):
            bounds[smaller], bounds[larger] = _ordered(bounds[smaller], bounds[larger])
        return bounds

    def curves(self, target: int | None = None) -> Curves:
        """For the worst target at each k, or for `self.target`."""
        honest, with_lies = (search.bounds() for search in self._curves[target])
        for k in range(self._enough_for(target), len(honest)):
            honest[k] = Bounds(0, 0)
        pairs = [_ordered(lying, truthful) for lying, truthful in zip(with_lies, honest, strict=True)]
        return Curves([truthful for _, truthful in pairs], [lying for lying, _ in pairs])

    @property
    def proven(self) -> bool:
        """Whether no result is a range."""
        results = [*self.dimensions.values(), *map(self.lies.count, self.lies.paying)]
        results += [bounds for target in self._curves for curve in self.curves(target) for bounds in curve]
        return self.teaching_dimensions is not None and all(bounds.exact for bounds in results)

    def _enough_for(self, target: int | None) -> int:
        if target is None or self.teaching_dimensions is None:
            return self._proven["teaching"].upper
        return int(self.teaching_dimensions[target])

    def _plan_curves(self) -> None:
        last_k = min(self._asked_k, self._enough_for(None))  # past the teaching dimension every error is 0
        curves: dict[int | None, tuple[CurveSearch, CurveSearch]] = {}
        for target in dict.fromkeys([self.target, None]):
            honest = CurveSearch(self.concepts, target, last_k, 0)
            curves[target] = honest, CurveSearch(self.concepts, target, last_k, self.max_lies, honest)
        lies = LieCensus(self.concepts, range(last_k + 1), self.max_lies, self.teaching_dimensions)
        # All at once, so that Ctrl-C cannot leave them out of step.
        self.last_k, self._curves, self.lies = last_k, curves, lies

    def _curve_measures(self) -> Iterator[Measure]:
        for target, (honest, with_lies) in self._curves.items():
            whose = "The class's" if target is None else "The target's"
            yield partial(self._run_search, f"{whose} honest error", honest)
            yield partial(self._run_search, f"{whose} error with lies", with_lies)
        yield partial(self._run_search, "Targets for which a lie pays", self.lies)

    def _run_search(self, name: str, search: CurveSearch | LieCensus, deadline: Deadline) -> Iterator[str]:
        yield from (f"{name}, k = {k}" for k in search.run(deadline))
        # Where no weight is 0, the teaching dimension is the first k with no error.
        for k, (lower, upper) in enumerate(self._curves[None][0].bounds()):
            if lower:
                self._record("teaching", lower=k + 1)
            if not upper and self.concepts.units.all():
                self._record("teaching", upper=k)

    def _teach_every_target(self, deadline: Deadline) -> Iterator[str]:
        if self.teaching_dimensions is None:
            yield "Every target's teaching dimension"
            try:
                sizes = teaching_dimensions(self.concepts, deadline.remaining)
                self._record("teaching", sizes.max(), sizes.max())
                self.teaching_dimensions = sizes
            except TimeLimitError as cut:
                self._record("teaching", cut.lower, cut.upper)

    def _teach_hardest_target(self, deadline: Deadline) -> Iterator[str]:
        if not self._proven["teaching"].exact:
            yield DIMENSIONS["teaching"]
            try:
                size = teaching_dimension(self.concepts, time_limit=deadline.remaining)
                self._record("teaching", size, size)
            except TimeLimitError as cut:
                self._record("teaching", cut.lower, cut.upper)

    def _narrow_dimension(self, name: str, search: Iterator[Bounds], deadline: Deadline) -> Iterator[str]:
        while not (bounds := self.dimensions[name]).exact and not deadline.passed:
            yield f"{DIMENSIONS[name]}: {bounds}"
            self._record(name, *next(search))

    def _record(self, name: str, lower: float = 0, upper: float = math.inf) -> None:
        known = self._proven[name]
        self._proven[name] = Bounds(int(max(known.lower, lower)), int(min(known.upper, upper)))


def _ordered(smaller: Bounds, larger: Bounds) -> tuple[Bounds, Bounds]:
    """Narrow the bounds on two numbers, the first of which is at most the second."""
    return (
        Bounds(smaller.lower, min(smaller.upper, larger.upper)),
        Bounds(max(smaller.lower, larger.lower), larger.upper),
    )
