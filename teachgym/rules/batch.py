"""Any number of Teach games on one class, advanced and observed in one compiled call."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.bits import Bits, store_32_labels, store_64_cells
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.jit import kernel, subroutine
from teachgym.rules.board import Board, board_of
from teachgym.rules.draws import draw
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
        self._state: tuple[Any, ...] = (*board_of(self.concepts), *self.terms, self.games, self.alive, self.shown)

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
        _advance(*self._state, commands, targets, *report)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_state"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()


def outside_space(action: Any, last: int) -> InputError:
    return InputError(f"action {action} is outside the action space: it must be a whole number from 0 to {last}")


@subroutine
def restarts(command: Any, over: Any) -> Any:
    return (command == RESTART) | (over & (command != WAIT))


@subroutine
def carry_out(board: Board, terms: Terms, state: Any, i: int, command: int, targets: Any, report: Report) -> None:
    """Advance game `i` of `state`, and write its column of the report."""
    game, alive, shown = state[0][i], state[1][i], state[2][i]
    charged = game.charged
    if restarts(command, game.over):
        game.stream, drawn = draw(game.stream, len(targets))
        begin(board, terms, game, alive, shown, targets[drawn])
        score(board, terms, game, alive)
        charged = 0
    elif command != WAIT:
        play(board, terms, game, alive, shown, np.uint32(command))
        score(board, terms, game, alive)
        game.charged = charge_due(terms.dense, game.over, game.cost)

    size, n = len(state[0]), len(board.by_example) >> 1
    shown_at, mask_at = size * n + _SPILL + i * 2 * n, size * 3 * n + 2 * _SPILL + i * (2 * n + 1)
    for word in range(len(shown)):
        legal = legal_examples(board, terms, game, alive, shown, word)
        store_32_labels(report.cells, i * n + 32 * word, board.by_concept[game.target, word])
        store_64_cells(report.cells, shown_at + 64 * word, shown[word])
        store_64_cells(report.cells, mask_at + 64 * word, legal)
    report.cells[np.uint64(mask_at + 2 * n)] = 1
    report.counts[0, i], report.counts[1, i], report.counts[2, i] = game.turns_left, game.lies_left, game.lies
    report.scores[0, i] = (charged - game.charged) / terms.total_units
    report.scores[1, i] = game.cost / terms.total_units
    report.flags[0, i], report.flags[1, i] = game.over, game.forfeit


@kernel
def _advance(*arguments: Any) -> None:
    """Everything arrives flat, because numba is slow to recognise a named tuple."""
    board, terms, state = Board(*arguments[:7]), Terms(*arguments[7:12]), arguments[12:15]
    commands, targets, report = arguments[15], arguments[16], Report(*arguments[17:])
    for i in range(len(commands)):
        carry_out(board, terms, state, i, commands[i], targets, report)
