"""Teach games that are each dealt a new class whenever they restart."""

from dataclasses import replace
from typing import Any, NamedTuple, Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NO_LABELS, NONE, ONE, Bits, first_bits, pack_examples, readable, transpose, unpack
from teachgym.compiled.draws import draw_word
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, frozen
from teachgym.errors import InputError
from teachgym.rules.batch import Batch, Report, Starts, restarts
from teachgym.rules.board import Shortcuts, Tables, no_shortcuts, tables_of
from teachgym.rules.teach import Terms
from teachgym.scenario import Scenario

Numbers = NDArray[np.int64]
TablesAndTargets = tuple[NDArray[np.bool_], NDArray[np.intp]]

_FEW_ROWS = 32  # up to here, moving bits one by one is faster than transposing a square of 64


class Deal(NamedTuple):
    """Some tasks. Where their sizes differ, each table is padded, and the last three say how much of it counts."""

    tables: NDArray[np.bool_]  # (tasks, rows, instances), each with distinct rows
    targets: NDArray[np.intp]  # (tasks,)
    rows: Any = None  # (tasks,)
    instances: Any = None  # (tasks,)
    k: Any = None  # (tasks,)


@runtime_checkable
class TaskGenerator(Protocol):
    """A source of unweighted classes, each with a target."""

    @property
    def k(self) -> int: ...

    def deal(self, seeds: Bits) -> TablesAndTargets | Deal:
        """A task for each seed."""


def sample_class(generator: TaskGenerator) -> ConceptClass:
    """One class of the generator, which stands for the shape of them all."""
    return ConceptClass(generator.deal(np.zeros(1, np.uint64))[0][0])


def checked_deal(generator: TaskGenerator, seeds: Bits, shape: tuple[int, int]) -> Deal:
    """The generator's deal, with every field filled in."""
    deal, count = Deal(*generator.deal(seeds)), len(seeds)
    tables = np.asarray(deal.tables)
    if tables.shape != (count, *shape) or tables.dtype != bool:
        raise InputError(f"the generator must deal bools of shape {count, *shape}, not {tables.dtype} {tables.shape}")

    def numbers(given: Any, what: str, least: int, most: Any) -> Numbers:
        if given is None:
            return np.full(count, most, np.int64)
        given = np.asarray(given)
        if given.shape != (count,) or given.dtype.kind not in "iu" or ((given < least) | (given > most)).any():
            raise InputError(f"the generator must deal {what} from {least} to {np.max(most)} with each table")
        return given.astype(np.int64)  # type: ignore[no-any-return]

    rows = numbers(deal.rows, "a number of rows", 1, shape[0])
    instances = numbers(deal.instances, "a number of instances", 1, shape[1])
    targets, k = numbers(np.asarray(deal.targets), "a target", 0, rows - 1), numbers(deal.k, "a k", 0, generator.k)
    return Deal(tables, targets, rows, instances, k)


class GeneratedBatch(Batch):
    """`scenario` has the shape and the k of the largest task."""

    def __init__(self, generator: TaskGenerator, scenario: Scenario, terms: Terms, size: int, logs: Any = ()) -> None:
        self.generator = generator
        *sample, subset_sums = tables_of(scenario.concepts)
        self._dealt = Tables._make((*(np.repeat(stack, size, axis=0) for stack in sample), subset_sums))
        super().__init__(scenario, terms, size, logs)

    def starts_with(self, target: Any) -> Starts:
        if target is not None:
            raise InputError("generated tasks bring their own target: leave it out of the options")
        labels = np.zeros(self.games.truth.shape[1], np.uint64)
        return Starts(np.zeros(self.size, np.int64), np.zeros((self.size, 1), np.uint32), labels)

    def scenario_of(self, game: int) -> Scenario:
        """Padding instances weigh nothing and may not be shown. Padding rows repeat the first, so add no concept."""
        n, k = self.concepts.n_instances, int(self.starts.k[game])
        cells = unpack(self.tables.by_concept[game], 2 * n)[:, 1::2]
        if self.tables.total_units[game] == n:
            return replace(self.scenario, concepts=ConceptClass(cells), k=k)
        real = self.tables.units[game] > 0
        return replace(self.scenario, concepts=ConceptClass(cells, real), k=k, allowed=tuple(real.repeat(2).tolist()))

    def snapshot(self) -> Self:
        still = super().snapshot()
        still.tables = Tables._make(frozen(np.copy(stack)) for stack in self.tables)
        still.starts = self.starts._replace(k=self.starts.k.copy())
        return still

    def advance(self, commands: Numbers, starts: Starts, report: Report) -> None:
        """As for any batch, but each game restarts with the task that it is dealt."""
        due, seeds = np.empty(self.size, np.int64), np.empty(self.size, np.uint64)
        if count := _draw_seeds(self.games.status, commands, due, seeds):
            self._deal(due[:count], seeds[:count])
        self._advance(commands, self.starts, report)

    def _boards(self) -> tuple[Tables, Shortcuts]:
        return Tables._make(map(readable, self._dealt)), no_shortcuts()  # type: ignore[arg-type]

    def _deal(self, due: Numbers, seeds: Bits) -> None:
        deal = checked_deal(self.generator, seeds, (self.concepts.n_rows, self.concepts.n_instances))
        _lay_out(frozen(deal.tables.ravel()), deal.rows, deal.instances, due, self._dealt, np.empty(64, np.uint64))
        self.starts.k[due], self.starts.targets[due, 0] = deal.k, deal.targets


@kernel
def _draw_seeds(statuses: Any, commands: Numbers, due: Numbers, seeds: Bits) -> int:
    """List the games that are about to restart, with a seed for the task of each, and say how many there are."""
    count = 0
    for i in range(len(commands)):
        if restarts(commands[i], statuses[i].over):
            statuses[i].stream, seeds[count] = draw_word(statuses[i].stream)
            due[count] = i
            count += 1
    return count


@subroutine
def _transpose_few(by_concept: Bits, by_example: Bits) -> None:
    for example in range(0, len(by_example), 2):
        noes = NONE
        for row in range(len(by_concept)):
            noes |= (by_concept[row, example >> 6] >> np.uint64(example & 63) & ONE) << np.uint64(row)
        by_example[example, 0], by_example[example + 1, 0] = noes, ~noes


@kernel
def _lay_out(cells: Any, rows: Numbers, instances: Numbers, due: Numbers, tables: Tables, scratch: Bits) -> None:
    """Pack each dealt table into its game's place. Whatever the padding held, every row now says no to it."""
    most_rows, most_instances = tables.by_concept.shape[1], tables.units.shape[1]
    for task, i in enumerate(due):
        table, columns = tables.by_concept[i], tables.by_example[i]
        pack_examples(cells[task * most_rows * most_instances :], most_instances, table)
        tables.total_units[i] = instances[task]
        for instance in range(most_instances):
            tables.units[i, instance] = instance < instances[task]
        for word in range(table.shape[1]):
            real = tables.allowed[i, word] = first_bits(2 * instances[task] - 64 * word)
            padding = first_bits(2 * most_instances - 64 * word) & ~real & NO_LABELS
            if padding:
                for row in range(rows[task]):
                    table[row, word] = table[row, word] & real | padding
            for row in range(rows[task], most_rows):
                table[row, word] = table[0, word]
        if most_rows <= _FEW_ROWS:
            _transpose_few(table, columns)
        else:
            transpose(table, columns, scratch)
        for block in range(columns.shape[1]):
            tables.everyone[i, block] = everyone = first_bits(rows[task] - 64 * block)
            for example in range(len(columns)):
                columns[example, block] &= everyone
