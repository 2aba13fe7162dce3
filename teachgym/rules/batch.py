"""Any number of Teach games on one class, advanced and observed in one compiled call."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, store_32_labels, store_64_cells
from teachgym.compiled.draws import draw
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.rules.board import Board, board_of
from teachgym.rules.teach import GAME, Terms, begin, charge_due, legal_examples, play, score

# Commands that stand in an action's place.
RESTART, WAIT = -1, -2

_SPILL = 64  # cells are written a word at a time, so each plane of them ends in spare room


class Report(NamedTuple):
    """Where `advance` writes what the games show. Each game has a column."""

    cells: NDArray[np.int8]  # flat: the target's labels, the examples shown and the action mask; see `planes`
    counts: NDArray[np.int64]  # (3, games): turns left, lies left, lies told
    scores: NDArray[np.float64]  # (2, games): reward, error
    flags: NDArray[np.bool_]  # (2, games): over, forfeit


class Batch:
    def __init__(self, concepts: ConceptClass, terms: Terms, size: int) -> None:
        self.concepts, self.terms, self.size = concepts, terms, size
        self.games = np.zeros(size, GAME)
        self.alive = np.zeros((size, len(concepts.everyone)), np.uint64)
        self.shown = np.zeros((size, concepts.by_concept.shape[1]), np.uint64)
        n = concepts.n_instances
        starts = (0, size * n + _SPILL, size * 3 * n + 2 * _SPILL)
        #: where the target, the examples shown and the mask lie in `Report.cells`
        self.planes = [slice(at, at + size * width) for at, width in zip(starts, (n, 2 * n, 2 * n + 1), strict=True)]
        self._bind()

    def _bind(self) -> None:
        board = board_of(self.concepts)
        boards = (board.by_concept[None], board.by_example[None], *board[2:])
        self._state: tuple[Any, ...] = (*boards, *self.terms, self.games, self.alive, self.shown)

    @property
    def tables(self) -> Bits:
        """(games, rows, words): each game's class by concept, or just one if they share it."""
        return self.concepts.by_concept[None]

    def new_report(self) -> Report:
        size = self.size
        cells = np.empty(self.planes[-1].stop + _SPILL, np.int8)
        return Report(cells, np.empty((3, size), np.int64), np.empty((2, size)), np.empty((2, size), np.bool_))

    def advance(self, commands: NDArray[np.int64], targets: NDArray[np.intp], report: Report) -> None:
        """Carry out a command in each game. A game that is over restarts, with one of `targets`, unless told to wait.

        Each command must be an action, RESTART or WAIT: the kernel does not check.
        """
        _advance(*self._state, commands, targets[None], *report)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_state"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()


def outside_space(action: Any, last: int) -> InputError:
    return InputError(f"action {action} is outside the action space: it must be a whole number from 0 to {last}")


@kernel
def all_actions(commands: NDArray[np.int64], stop: int) -> bool:
    outside = 0
    for i in range(len(commands)):
        outside += (commands[i] < 0) | (commands[i] > stop)
    return not outside


@subroutine
def restarts(command: Any, over: Any) -> Any:
    return (command == RESTART) | (over & (command != WAIT))


@subroutine
def _board(boards: Any, i: int) -> Board:
    """`boards` is a Board's fields, but with stacks of tables, after the step from one game's table to the next's."""
    return Board(boards[1][i * boards[0]], boards[2][i * boards[0]], *boards[3:])


@subroutine
def _move(boards: Any, terms: Terms, state: Any, commands: Any, targets: Any) -> None:
    games, alive, shown = state
    for i in range(len(games)):
        if restarts(commands[i], games[i].over):
            games[i].stream, drawn = draw(games[i].stream, targets.shape[1])
            begin(_board(boards, i), terms, games[i], alive[i], shown[i], targets[i * boards[0], drawn])
        elif commands[i] != WAIT:
            play(_board(boards, i), terms, games[i], alive[i], shown[i], np.uint32(commands[i]))


@subroutine
def _settle(boards: Any, terms: Terms, state: Any, commands: Any, report: Report) -> None:
    games, alive, _ = state
    for i in range(len(games)):
        game, charged = games[i], games[i].charged
        if commands[i] != WAIT:
            score(_board(boards, i), terms, game, alive[i])
            if game.moves or game.over:
                game.charged = charge_due(terms.dense, game.over, game.cost)
        report.scores[0, i] = (charged - game.charged) / terms.total_units
        report.scores[1, i] = game.cost / terms.total_units


@subroutine
def _write_counts(games: Any, report: Report) -> None:
    for i in range(len(games)):
        game = games[i]
        report.counts[0, i], report.counts[1, i], report.counts[2, i] = game.turns_left, game.lies_left, game.lies
        report.flags[0, i], report.flags[1, i] = game.over, game.forfeit


@subroutine
def _write_cells(boards: Any, terms: Terms, state: Any, words: int, cells: NDArray[np.int8]) -> None:
    games, alive, shown = state
    size, n = len(games), boards[2].shape[1] >> 1
    for i in range(size):
        for word in range(words):
            store_32_labels(cells, i * n + 32 * word, _board(boards, i).by_concept[games[i].target, word])
            store_64_cells(cells, size * n + _SPILL + i * 2 * n + 64 * word, shown[i, word])
    for i in range(size):
        at = size * 3 * n + 2 * _SPILL + i * (2 * n + 1)
        for word in range(words):
            legal = legal_examples(_board(boards, i), terms, games[i], alive[i], shown[i], word)
            store_64_cells(cells, at + 64 * word, legal)
        cells[np.uint64(at + 2 * n)] = 1


@subroutine
def carry_out(boards: Any, terms: Terms, state: Any, commands: Any, targets: Any, report: Report) -> None:
    """Advance the games and fill the report, in several short loops, whose values stay in registers."""
    _move(boards, terms, state, commands, targets)
    _settle(boards, terms, state, commands, report)
    _write_counts(state[0], report)
    words = state[2].shape[1]
    if words == 1:  # compiled apart, with its inner loops gone
        _write_cells(boards, terms, state, 1, report.cells)
    else:
        _write_cells(boards, terms, state, words, report.cells)


@kernel
def _advance(*arguments: Any) -> None:
    """Everything arrives flat, because numba is slow to recognise a named tuple."""
    terms, report = Terms(*arguments[9:15]), Report(*arguments[20:])
    carry_out((0,) + arguments[:9], terms, arguments[15:18], arguments[18], arguments[19], report)  # noqa: RUF005
