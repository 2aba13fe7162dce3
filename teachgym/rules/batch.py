"""Any number of Teach games on one class, advanced and observed in one compiled call."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.bits import store_32_labels, store_64_cells
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.jit import kernel, subroutine
from teachgym.rules.board import Board, board_of
from teachgym.rules.draws import draw
from teachgym.rules.teach import GAME, Terms, begin, charge_due, legal_examples, play, score

# Commands that stand in an action's place.
RESTART, WAIT = -1, -2

MAX_BYTES = 2**32
_SPILL = 64  # cells are written a word at a time, so each plane of them ends in spare room


class Report(NamedTuple):
    """What `advance` returns. Each game has a column, and the arrays are new every time."""

    cells: NDArray[np.int8]  # flat: the target's labels, the examples shown and the action mask; see `planes`
    counts: NDArray[np.int64]  # (3, games): turns left, lies left, lies told
    scores: NDArray[np.float64]  # (2, games): reward, error
    flags: NDArray[np.bool_]  # (2, games): over, forfeit


class Batch:
    def __init__(self, concepts: ConceptClass, terms: Terms, size: int) -> None:
        # Five cells of observation an instance, and Gymnasium keeps four bounds for each.
        needed = size * (concepts.everyone.nbytes + 25 * concepts.n_instances + GAME.itemsize)
        if needed > MAX_BYTES:
            raise InputError(f"{size:,} environments on this class need {needed / 2**30:,.1f} GiB; the limit is 4 GiB")
        self.concepts, self.terms, self.size = concepts, terms, size
        self.games = np.zeros(size, GAME)
        self.alive = np.zeros((size, len(concepts.everyone)), np.uint64)
        self.shown = np.zeros((size, concepts.by_concept.shape[1]), np.uint64)
        self._bind()

    def _bind(self) -> None:
        self._state = (*board_of(self.concepts), *self.terms, self.games, self.alive, self.shown)
        n, size = self.concepts.n_instances, self.size
        starts = (0, size * n + _SPILL, size * 3 * n + 2 * _SPILL)
        #: where the target, the examples shown and the mask lie in `Report.cells`
        self.planes = [slice(at, at + size * width) for at, width in zip(starts, (n, 2 * n, 2 * n + 1), strict=True)]
        self._cells = self.planes[-1].stop + _SPILL

    def advance(self, commands: NDArray[np.int64], targets: NDArray[np.intp], least: int = WAIT) -> Report:
        """Carry out a command in each game. A game that is over restarts, with one of `targets`, unless told to wait.

        Nothing changes if a command is below `least` or past the last action.
        """
        size = self.size
        cells = np.empty(self._cells, np.int8)
        counts, scores, flags = np.empty((3, size), np.int64), np.empty((2, size)), np.empty((2, size), np.bool_)
        if not _advance(*self._state, commands, least, targets, cells, counts, scores, flags):
            stop = 2 * self.concepts.n_instances
            raise outside_space(commands[(commands < least) | (commands > stop)][0], stop)
        return Report(cells, counts, scores, flags)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_state"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()


def outside_space(action: Any, last: int) -> InputError:
    return InputError(f"action {action} is outside the action space: it must be a whole number from 0 to {last}")


@subroutine
def _run(board: Board, terms: Terms, state: Any, commands: Any, targets: Any, report: Report) -> None:
    games, alives, showns = state
    size, n = len(games), len(board.by_example) >> 1
    shown_at, mask_at = size * n + _SPILL, size * 3 * n + 2 * _SPILL
    for i in range(size):
        game, alive, shown, command = games[i], alives[i], showns[i], commands[i]
        charged = game.charged
        if command != WAIT:
            restart = (command == RESTART) | game.over
            if restart:
                game.stream, drawn = draw(game.stream, len(targets))
                begin(board, terms, game, alive, shown, targets[drawn])
            else:
                play(board, terms, game, alive, shown, np.uint32(command))
            score(board, terms, game, alive)
            if restart:
                charged = 0
            else:
                game.charged = charge_due(terms.dense, game.over, game.cost)

        for word in range(len(shown)):
            store_32_labels(report.cells, i * n + 32 * word, board.by_concept[game.target, word])
            store_64_cells(report.cells, shown_at + i * 2 * n + 64 * word, shown[word])
            legal = legal_examples(board, terms, game, alive, shown, word)
            store_64_cells(report.cells, mask_at + i * (2 * n + 1) + 64 * word, legal)
        report.cells[np.uint64(mask_at + i * (2 * n + 1) + 2 * n)] = 1
        report.counts[0, i], report.counts[1, i], report.counts[2, i] = game.turns_left, game.lies_left, game.lies
        report.scores[0, i] = (charged - game.charged) / terms.total_units
        report.scores[1, i] = game.cost / terms.total_units
        report.flags[0, i], report.flags[1, i] = game.over, game.forfeit


@kernel
def _advance(*arguments: Any) -> bool:
    """Everything arrives flat, because numba is slow to recognise a named tuple."""
    board, terms, state = Board(*arguments[:7]), Terms(*arguments[7:12]), arguments[12:15]
    commands, least, targets = arguments[15:18]
    valid = True
    for i in range(len(commands)):
        valid &= (least <= commands[i]) & (commands[i] <= len(board.by_example))
    if valid:
        _run(board, terms, state, commands, targets, Report(*arguments[18:]))
    return valid
