"""A concept class as the Teach kernels read it, with look-up tables that spare them most scans.

A target's rivals are the concepts farthest from it, worst first. While one is alive, the first such is the worst case.
"""

import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ALL, NONE, ONE, Bits, Word, bit, has, lowest, pack, popcount
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass, frozen
from teachgym.concepts.allowed import Allowed, allowed_examples
from teachgym.concepts.version_space import Units, cost_of, units_of, worst_member

# The look-up tables take about 25 bytes a cell and time quadratic in the rows, so larger classes do without.
_MOST_ROWS, _MOST_CELLS = 2048, 2**18
_RIVALS = 63
_MOST_SHORTLISTS = 2**17  # 32 MB, of which only the pages in use are ever touched

Costs = NDArray[np.int64]
Rows = NDArray[np.uint32]


class Tables(NamedTuple):
    """The class of each game, or a single one that all games share."""

    by_concept: Bits  # (classes, rows, example words)
    by_example: Bits  # (classes, examples, row words)
    everyone: Bits  # (classes, row words)
    allowed: Bits  # (classes, example words)
    units: Costs  # (classes, instances)
    total_units: Costs  # (classes,)
    subset_sums: Units  # empty for generated classes, which have no weights


class Shortcuts(NamedTuple):
    # For a small class, else empty:
    rival_costs: Costs  # (rows, rivals)
    rivals_by_example: Bits  # (rows, examples): which of the target's rivals agree with the example
    unions: Bits  # (example words, row bytes * 256): the examples of any of the rows in one byte of a version space
    any_row: Bits  # (example words,): the examples of any row at all
    # For the targets that those leave out. Kernels write to these, so each batch has its own.
    shortlists: Rows  # (slots, rivals + 1): the rivals of a target that has come up, and then that target + 1
    scratch: Costs


class Board(NamedTuple):
    """One game's entry of `Tables`."""

    by_concept: Bits
    by_example: Bits
    everyone: Bits
    allowed: Bits
    total_units: int
    subset_sums: Units
    shortcuts: Shortcuts


_look_up_tables: weakref.WeakKeyDictionary[ConceptClass, tuple[Costs, Bits, Bits, Bits]] = weakref.WeakKeyDictionary()


def tables_of(concepts: ConceptClass, allowed: Allowed = None) -> Tables:
    examples = frozen(pack(allowed_examples(concepts, allowed)))
    sets = concepts.by_concept[None], concepts.by_example[None], concepts.everyone[None], examples[None]
    return Tables(*sets, concepts.units[None], frozen(np.array([concepts.total_units])), units_of(concepts))


def shortcuts_of(concepts: ConceptClass) -> Shortcuts:
    if concepts.n_rows > _MOST_ROWS or concepts.n_rows * concepts.n_instances > _MOST_CELLS:
        return no_shortcuts(slots=min(concepts.n_rows, _MOST_SHORTLISTS))
    if concepts not in _look_up_tables:
        any_row = frozen(np.bitwise_or.reduce(concepts.by_concept))
        _look_up_tables[concepts] = (*_rival_tables(concepts), _unions(concepts), any_row)
    return Shortcuts(*_look_up_tables[concepts], *_shortlists(slots=1))


def no_shortcuts(slots: int = 0) -> Shortcuts:
    nothing = frozen(np.empty((0, 0), np.uint64))
    return Shortcuts(nothing.view(np.int64), nothing, nothing, nothing.ravel(), *_shortlists(slots))


def _shortlists(slots: int) -> tuple[Rows, Costs]:
    return np.zeros((slots, _RIVALS + 1), np.uint32), np.empty(_RIVALS, np.int64)


def _rival_tables(concepts: ConceptClass) -> tuple[Costs, Bits]:
    rivals, costs = np.empty((concepts.n_rows, _RIVALS), np.uint32), np.empty((concepts.n_rows, _RIVALS), np.int64)
    by_concept, units = concepts.by_concept, units_of(concepts)
    for target in range(concepts.n_rows):
        _rank(by_concept, units, concepts.everyone, by_concept[target].copy(), target, rivals[target], costs[target])
    yes = pack(concepts.matrix[rivals].transpose(0, 2, 1))
    return frozen(costs), frozen(np.concatenate([~yes, yes], axis=2).reshape(concepts.n_rows, -1))


def _unions(concepts: ConceptClass) -> Bits:
    words = concepts.by_concept.shape[1]
    eights = np.pad(concepts.by_concept, ((0, -concepts.n_rows % 64), (0, 0))).T.reshape(words, -1, 8)
    unions = np.zeros((*eights.shape[:2], 256), np.uint64)
    for i in range(8):
        unions[..., 2**i : 2 ** (i + 1)] = unions[..., : 2**i] | eights[..., i : i + 1]
    return frozen(unions.reshape(words, -1))


@subroutine
def class_index(tables: Tables, game: int) -> Any:
    """Where a game's class lies in `tables`."""
    return np.uint64(game if len(tables.total_units) > 1 else 0)


@subroutine
def board_at(tables: Tables, shortcuts: Shortcuts, at: Any) -> Board:
    sets = tables.by_concept[at], tables.by_example[at], tables.everyone[at], tables.allowed[at]
    return Board(*sets, tables.total_units[at], tables.subset_sums, shortcuts)


@kernel
def _rank(by_concept: Bits, units: Units, everyone: Bits, truth: Bits, filler: int, rivals: Rows, costs: Costs) -> None:
    """Find a target's rivals. Where the class has too few, the row `filler` takes the places left."""
    for place in range(_RIVALS):
        rivals[place], costs[place] = filler, 0
    if by_concept.shape[1] <= 2 and not len(units):  # compiled apart, with its inner loop gone
        _insert_costliest(by_concept, units, everyone, truth, rivals, costs)
    else:
        _insert_costliest(by_concept, units, everyone, truth, rivals, costs)


@subroutine
def _insert_costliest(by_concept: Bits, units: Units, everyone: Bits, truth: Bits, rivals: Rows, costs: Costs) -> None:
    least = 0
    for row in range(len(by_concept)):
        cost = cost_of(by_concept, units, np.uint32(row), truth)
        if cost > least and has(everyone, row):
            place = _RIVALS - 1
            while place and costs[place - 1] < cost:
                rivals[place], costs[place] = rivals[place - 1], costs[place - 1]
                place -= 1
            rivals[place], costs[place] = row, cost
            least = costs[_RIVALS - 1]


@subroutine
def all_rivals(board: Board, target: Any) -> Word:
    """A bit for each of the target's rivals, if the look-up tables have them."""
    return ALL >> np.uint64(64 - _RIVALS) if target < len(board.shortcuts.rival_costs) else NONE


@subroutine
def worst_cost(board: Board, alive: Bits, truth: Bits, target: Any, rivals_alive: Word, beginning: bool) -> int:
    """The highest cost in a version space."""
    shortcuts = board.shortcuts
    if rivals_alive:
        return shortcuts.rival_costs[target, np.uint32(lowest(rivals_alive))]  # type: ignore[no-any-return]
    if target < len(shortcuts.rival_costs) or not len(shortcuts.shortlists):
        return worst_member(board.by_concept, board.subset_sums, alive, truth)[1]
    shortlist = shortcuts.shortlists[target % len(shortcuts.shortlists)]
    table = board.by_concept, board.subset_sums, board.everyone
    return _worst_by_shortlist(*table, shortlist, shortcuts.scratch, alive, truth, np.int64(target), beginning)


@kernel
def _worst_by_shortlist(
    by_concept: Bits,
    units: Units,
    everyone: Bits,
    shortlist: Rows,
    scratch: Costs,
    alive: Bits,
    truth: Bits,
    target: Any,
    beginning: bool,
) -> int:
    # A beginning has to scan every row anyway. Later on, two games that share a slot must not keep refilling it.
    if (beginning or not shortlist[_RIVALS]) and shortlist[_RIVALS] != target + 1:
        _rank(by_concept, units, everyone, truth, min(target, len(by_concept) - 1), shortlist, scratch)
        shortlist[_RIVALS] = target + 1
    for place in range(_RIVALS if shortlist[_RIVALS] == target + 1 else 0):
        if has(alive, shortlist[place]):
            return cost_of(by_concept, units, shortlist[place], truth)
    return worst_member(by_concept, units, alive, truth)[1]


@subroutine
def supported(board: Board, alive: Bits, word: int, wanted: Word) -> Word:
    """Those of the `wanted` examples, in one word, that some concept of the version space agrees with."""
    unions = board.shortcuts.unions
    if not len(unions):
        return _search_support(board.by_concept, board.by_example, alive, word, wanted)
    found = NONE
    for block in range(len(alive)):
        for byte in range(8):
            rows = (alive[block] >> np.uint64(8 * byte)) & np.uint64(255)
            found |= unions[word, np.uint64(2048 * block + 256 * byte) + rows]
        if not wanted & ~found:
            break
    return found & wanted


@kernel
def _search_support(by_concept: Bits, by_example: Bits, alive: Bits, word: int, wanted: Word) -> Word:
    """Go through the members, until it is cheaper to look for each example that is still missing in its column."""
    missing, visited = wanted, 0
    for block in range(len(alive)):
        rest = alive[block]
        if not rest:
            continue
        if visited > 16 and 4 * visited > block * popcount(missing):
            return wanted & ~_unsupported(by_example, alive, block, word, missing)
        while rest and missing:
            missing &= ~by_concept[np.uint32(64 * block + lowest(rest)), word]
            rest &= rest - ONE
            visited += 1
        if not missing:
            break
    return wanted & ~missing


@subroutine
def _unsupported(by_example: Bits, alive: Bits, start: int, word: int, examples: Word) -> Word:
    """Those of a word's examples that no member from block `start` on agrees with."""
    unsupported = NONE
    while examples:
        column, shared = by_example[np.uint32(64 * word + lowest(examples))], NONE
        for first in range(start, len(alive), 128):
            for block in range(first, min(first + 128, len(alive))):
                shared |= alive[np.uint64(block)] & column[np.uint64(block)]
            if shared:
                break
        unsupported |= NONE if shared else bit(lowest(examples))
        examples &= examples - ONE
    return unsupported
