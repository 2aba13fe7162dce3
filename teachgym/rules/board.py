"""A concept class as the Teach kernels read it, with look-up tables that spare small classes every scan."""

import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.bits import ALL, NONE, ONE, Bits, Word, lowest, pack
from teachgym.concepts import ConceptClass, frozen
from teachgym.jit import subroutine
from teachgym.rules.version_space import Units, costs_from, distance, units_of, worst_member

# The tables take about 25 bytes a cell and time quadratic in the rows, so larger classes do without.
_MOST_ROWS, _MOST_CELLS = 2048, 2**18
_RIVALS = 64


class Board(NamedTuple):
    by_concept: Bits  # (rows, example words)
    by_example: Bits  # (examples, row words)
    everyone: Bits  # (row words,)
    units: Units
    # The look-up tables. They are empty for a large class.
    rivals: NDArray[np.uint16]  # (rows, 64): each target's worst concepts, worst first
    rivals_by_example: Bits  # (rows, examples): which of those rivals agree with the example
    unions: Bits  # (example words, row bytes * 256): the examples of any of the rows in one byte of a version space


_boards: weakref.WeakKeyDictionary[ConceptClass, Board] = weakref.WeakKeyDictionary()


def board_of(concepts: ConceptClass) -> Board:
    if concepts not in _boards:
        small = concepts.n_rows <= _MOST_ROWS and concepts.n_rows * concepts.n_instances <= _MOST_CELLS
        tables = (*_rival_tables(concepts), _unions(concepts)) if small else no_tables()
        _boards[concepts] = Board(
            concepts.by_concept, concepts.by_example, concepts.everyone, units_of(concepts), *map(frozen, tables)
        )
    return _boards[concepts]


def no_tables() -> tuple[NDArray[Any], ...]:
    return np.empty((0, 0), np.uint16), np.empty((0, 0), np.uint64), np.empty((0, 0), np.uint64)


def _rival_tables(concepts: ConceptClass) -> tuple[NDArray[Any], ...]:
    rivals = np.empty((concepts.n_rows, _RIVALS), np.uint16)
    for target in range(concepts.n_rows):
        worst_first = np.argsort(-costs_from(concepts, target)[concepts.distinct], kind="stable")
        rivals[target] = concepts.distinct[worst_first.take(np.arange(_RIVALS), mode="clip")]
    yes = pack(concepts.matrix[rivals].transpose(0, 2, 1))
    return rivals, np.concatenate([~yes, yes], axis=2).reshape(concepts.n_rows, -1)


def _unions(concepts: ConceptClass) -> Bits:
    words = concepts.by_concept.shape[1]
    eights = np.pad(concepts.by_concept, ((0, -concepts.n_rows % 64), (0, 0))).T.reshape(words, -1, 8)
    unions = np.zeros((*eights.shape[:2], 256), np.uint64)
    for i in range(8):
        unions[..., 2**i : 2 ** (i + 1)] = unions[..., : 2**i] | eights[..., i : i + 1]
    return unions.reshape(words, -1)


@subroutine
def all_rivals(board: Board) -> Word:
    return ALL if len(board.rivals) else NONE


@subroutine
def worst_cost(board: Board, alive: Bits, target: Any, rivals_alive: Word) -> int:
    """The highest cost in a version space. The first surviving rival has it, if there is one."""
    if rivals_alive:
        return distance(board.by_concept, board.units, board.rivals[target, np.uint32(lowest(rivals_alive))], target)
    return worst_member(board.by_concept, board.units, alive, target)[1]


@subroutine
def supported(board: Board, alive: Bits, word: int, wanted: Word) -> Word:
    """Those of the `wanted` examples, in one word, that some concept of the version space agrees with."""
    found = NONE
    for block in range(len(alive)):
        rest = alive[block]
        if len(board.unions):
            for byte in range(8):
                rows = (rest >> np.uint64(8 * byte)) & np.uint64(255)
                found |= board.unions[word, np.uint64(2048 * block + 256 * byte) + rows]
        else:
            while rest:
                found |= board.by_concept[np.uint32(64 * block + lowest(rest)), word]
                rest &= rest - ONE
        if not wanted & ~found:
            break
    return found & wanted
