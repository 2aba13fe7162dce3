"""Generated tasks: a new class and target for every episode."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.compiled.draws import draw_words
from teachgym.concepts import ConceptClass
from teachgym.concepts.splits import Split, check_split
from teachgym.concepts.weights import shares
from teachgym.errors import InputError, whole_number
from teachgym.rl.random_tables import random_tables
from teachgym.rules.generated_batch import Deal, TablesAndTargets, TaskGenerator, checked_deal, sample_class
from teachgym.scenario.setting import MAX_TURNS
from teachgym.seeds import derive_seed
from teachgym.solver import solve

MAX_ROWS = MAX_INSTANCES = 1024
_LIE_ATTEMPTS = 20_000


@dataclass(frozen=True)
class RandomTasks:
    """Tables of distinct rows whose cells are yes with probability `density`, each with a uniform target."""

    rows: int
    instances: int
    k: int
    split: Split = "train"
    density: float = 0.5

    def __post_init__(self) -> None:
        instances = whole_number("instances", self.instances, 2, MAX_INSTANCES)
        whole_number("rows", self.rows, 2, min(MAX_ROWS, 2 ** (instances - 1)))
        whole_number("k", self.k, 0, MAX_TURNS)
        check_split(self.split)
        if not isinstance(self.density, Real) or not 0 < self.density < 1:
            raise InputError(f"density must lie between 0 and 1, not {self.density!r}")

    def deal(self, seeds: Bits) -> TablesAndTargets:
        return self._draw(seeds, planted=0)

    def _draw(self, seeds: Bits, planted: int) -> TablesAndTargets:
        shape = int(self.rows), int(self.instances)
        if tasks := random_tables(seeds, *shape, float(self.density), self.split == "test", planted):
            return tasks
        raise InputError(f"{self} has too few different tables to draw from: add instances, or change the density")


@dataclass(frozen=True)
class PlantedTasks(RandomTasks):
    """Tasks in which k true examples, planted at random, rule out every row but the target.

    A cell differs from the target's with probability `density`. A row that the planted examples would not rule out is
    made to differ on one of them.
    """

    density: float = 0.1
    #: An honest lesson reaches this against the worst-case learner on every task, so regret needs no search.
    optimal_error: ClassVar[float] = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("k", self.k, 1, self.instances)

    def deal(self, seeds: Bits) -> TablesAndTargets:
        return self._draw(seeds, planted=int(self.k))


@dataclass(frozen=True)
class LieTasks:
    """Random tasks on which every optimal lesson holds a lie, as proven by the solver.

    Such tasks are rare, so there is a pool of `pool` of them, each searched for when it is first drawn. Every deal
    reorders its task's rows and columns, and swaps yes and no in random columns.
    """

    rows: int
    instances: int
    k: int
    split: Split = "train"
    pool: int = 1024
    _found: dict[int, TablesAndTargets] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        RandomTasks(self.rows, self.instances, self.k, self.split)
        whole_number("pool", self.pool, 1, 2**32)
        # With a turn for all instances but one, the truth is wrong on one at most, and so is no worse than a lie.
        whole_number("k", self.k, 1, self.instances - 2)

    def deal(self, seeds: Bits) -> TablesAndTargets:
        words = draw_words(np.array(seeds, np.uint64), 1 + self.rows + 2 * self.instances)
        picks, row_keys, column_keys, swaps = np.split(words, np.cumsum([1, self.rows, self.instances]), axis=1)
        tables, targets = map(np.array, zip(*map(self._task, (picks[:, 0] % self.pool).tolist()), strict=True))
        rows, columns = row_keys.argsort(), column_keys.argsort()
        reordered = tables[np.arange(len(tables))[:, None, None], rows[:, :, None], columns[:, None, :]]
        return reordered ^ (swaps[:, None, :] % 2 == 1), (rows == targets[:, None]).argmax(axis=1)

    def _task(self, index: int) -> TablesAndTargets:
        if index not in self._found:
            self._found[index] = self._search(index)
        return self._found[index]

    def _search(self, index: int) -> TablesAndTargets:
        candidates = RandomTasks(self.rows, self.instances, self.k, self.split)
        stream = np.array([derive_seed("lie", index)], np.uint64)
        hands = (zip(*candidates.deal(draw_words(stream, 32)[0]), strict=True) for _ in itertools.count())
        for table, target in itertools.islice(itertools.chain.from_iterable(hands), _LIE_ATTEMPTS):
            # The solver lies only where that is strictly better.
            if solve(ConceptClass(table), target, self.k).lies:
                return table.copy(), target
        raise InputError(f"{self} found no task that rewards a lie in {_LIE_ATTEMPTS:,} tries: try a smaller k")


@dataclass(frozen=True)
class MixedTasks:
    """Each task comes from one of `generators`, drawn by `weights`, and is padded to the largest shape."""

    generators: Sequence[TaskGenerator]
    weights: Sequence[float] | None = None

    def __post_init__(self) -> None:
        listed = isinstance(self.generators, Sequence) and self.generators
        if not listed or not all(isinstance(generator, TaskGenerator) for generator in self.generators):
            raise InputError(f"MixedTasks takes a list of generators such as RandomTasks, not {self.generators!r}")
        shares(self.weights, len(self.generators), "generator")
        object.__setattr__(self, "generators", tuple(self.generators))
        object.__setattr__(self, "weights", None if self.weights is None else tuple(self.weights))

    @property
    def k(self) -> int:
        return max(generator.k for generator in self.generators)

    @property
    def optimal_error(self) -> float | None:
        """Known only if all its generators have the same."""
        known = {getattr(generator, "optimal_error", None) for generator in self.generators}
        return known.pop() if len(known) == 1 else None

    def deal(self, seeds: Bits) -> Deal:
        picks, own_seeds = draw_words(np.array(seeds, np.uint64), 2).T
        sources = self._running_shares.searchsorted((picks >> 11) * 2.0**-53, side="right")
        tables = np.zeros((len(seeds), *np.max(self._shapes, axis=0)), bool)
        numbers = np.empty((4, len(seeds)), np.int64)
        for source, (generator, shape) in enumerate(zip(self.generators, self._shapes, strict=True)):
            if len(chosen := np.flatnonzero(sources == source)):
                own_tables, *own_numbers = checked_deal(generator, own_seeds[chosen], shape)
                tables[chosen, : shape[0], : shape[1]], numbers[:, chosen] = own_tables, own_numbers
        return Deal(tables, *numbers)

    @cached_property
    def _shapes(self) -> list[tuple[int, int]]:
        return [(sample.n_rows, sample.n_instances) for sample in map(sample_class, self.generators)]

    @cached_property
    def _running_shares(self) -> NDArray[np.float64]:
        running = shares(self.weights, len(self.generators), "generator").cumsum()
        return running / running[-1]  # type: ignore[no-any-return]
