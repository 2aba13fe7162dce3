"""Generated tasks: a new class and target for every episode.

Which split a class belongs to is decided by a fingerprint of the distances between its rows. Reordering rows or
columns, or swapping yes and no in a column, keeps those distances. So no test class is a training class in disguise.
"""

import itertools
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, Word, bit, popcount, unpack
from teachgym.compiled.draws import draw, draw_share, draw_words, scramble
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError, whole_number
from teachgym.rules.generated_batch import Hand
from teachgym.scenario.setting import MAX_TURNS
from teachgym.seeds import derive_seed
from teachgym.solver import solve

Split = Literal["train", "test"]

MAX_ROWS, MAX_INSTANCES = 1024, 64
_TEST_SHARE = np.uint64(4)  # one fingerprint in this many is a test class's
_ATTEMPTS = 1000
_LIE_ATTEMPTS = 20_000


def check_split(split: str) -> None:
    if split not in get_args(Split):
        raise InputError(f"split must be 'train' or 'test', not {split!r}")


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

    def deal(self, seeds: Bits) -> Hand:
        tables, targets = np.empty((len(seeds), self.rows), np.uint64), np.empty(len(seeds), np.intp)
        streams = np.array(seeds, np.uint64)
        if not _deal(streams, int(self.instances), float(self.density), self.split == "test", tables, targets):
            raise InputError(f"{self} has too few different tables to draw from: add instances, or change the density")
        return unpack(tables[..., None], self.instances), targets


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
    _found: dict[int, Hand] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        RandomTasks(self.rows, self.instances, self.k, self.split)
        whole_number("pool", self.pool, 1, 2**32)
        # With a turn for all instances but one, the truth is wrong on one at most, and so is no worse than a lie.
        whole_number("k", self.k, 1, self.instances - 2)

    def deal(self, seeds: Bits) -> Hand:
        words = draw_words(np.array(seeds, np.uint64), 1 + self.rows + 2 * self.instances)
        picks, row_keys, column_keys, swaps = np.split(words, np.cumsum([1, self.rows, self.instances]), axis=1)
        tables, targets = map(np.array, zip(*map(self._task, (picks[:, 0] % self.pool).tolist()), strict=True))
        rows, columns = row_keys.argsort(), column_keys.argsort()
        reordered = tables[np.arange(len(tables))[:, None, None], rows[:, :, None], columns[:, None, :]]
        return reordered ^ (swaps[:, None, :] % 2 == 1), (rows == targets[:, None]).argmax(axis=1)

    def _task(self, index: int) -> Hand:
        if index not in self._found:
            self._found[index] = self._search(index)
        return self._found[index]

    def _search(self, index: int) -> Hand:
        candidates = RandomTasks(self.rows, self.instances, self.k, self.split)
        stream = np.array([derive_seed("lie", index)], np.uint64)
        hands = (zip(*candidates.deal(draw_words(stream, 32)[0]), strict=True) for _ in itertools.count())
        for table, target in itertools.islice(itertools.chain.from_iterable(hands), _LIE_ATTEMPTS):
            # The solver lies only where that is strictly better.
            if solve(ConceptClass(table), target, self.k).lies:
                return table.copy(), target
        raise InputError(f"{self} found no task that rewards a lie in {_LIE_ATTEMPTS:,} tries: try a smaller k")


@subroutine
def _draw_rows(stream: Word, instances: int, density: float, table: Bits) -> tuple[Word, bool]:
    """Fill a table, a word a row. Give up if new rows keep repeating old ones."""
    filled = repeats = 0
    while filled < len(table) and repeats < _ATTEMPTS:
        row = NONE
        for instance in range(instances):
            stream, share = draw_share(stream)
            row |= bit(instance) if share < density else NONE
        repeated = False
        for earlier in range(filled):
            repeated |= table[earlier] == row
        table[filled] = row
        filled, repeats = (filled, repeats + 1) if repeated else (filled + 1, 0)
    return stream, filled == len(table)


@subroutine
def _fingerprint(table: Bits) -> Word:
    """A hash of each row's distances to the others. Sums do not depend on the order."""
    whole = NONE
    for row in table:
        own = NONE
        for other in table:
            own += scramble(np.uint64(popcount(row ^ other)))
        whole += scramble(own)
    return scramble(whole)


@kernel
def _deal(streams: Bits, instances: int, density: float, test: bool, tables: Bits, targets: NDArray[np.intp]) -> bool:
    for i in range(len(streams)):
        stream = streams[i]
        for _ in range(_ATTEMPTS):
            stream, filled = _draw_rows(stream, instances, density, tables[i])
            if not filled:
                return False
            if (_fingerprint(tables[i]) % _TEST_SHARE == 0) == test:
                break
        else:
            return False
        stream, targets[i] = draw(stream, tables.shape[1])
    return True
