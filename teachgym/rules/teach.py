"""The transitions of Teach, for one game."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, Word, bit, has, opposites
from teachgym.compiled.draws import draw_share, scramble
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import narrow
from teachgym.rules.board import Board, all_rivals, supported, worst_cost

SEED_STEP = np.uint64(0xD1342543DE82EF95)  # from one episode's seed to the next: odd, with well-mixed bits
STATUS = np.dtype(
    [
        ("target", np.uint32),  # its row or, for labels that are no row, a number past the last row
        ("turns_left", np.int32),
        ("lies_left", np.int32),
        ("lies", np.int32),
        ("moves", np.int32),  # how many examples were shown, repeats included
        ("over", np.bool_),
        ("forfeit", np.bool_),
        ("cost", np.float64),  # the learner's error, in units
        ("charged", np.float64),  # how much of the cost the rewards so far add up to
        ("rivals_alive", np.uint64),
        ("stream", np.uint64),  # the state of the generator that draws targets
        ("seed", np.uint64),  # the learner's, for this episode
    ],
    align=True,
)


class GameState(NamedTuple):
    """The state of one game or, with a row for each in every array, of a batch."""

    status: Any  # STATUS
    alive: Bits  # (row words,): the version space
    shown: Bits  # (example words,)
    truth: Bits  # (example words,): the examples that are no lies
    # These two have a place for each turn, of which `status.moves` are filled, or none if nothing reads them.
    history: NDArray[np.int32]  # the examples in order and, once the game is over, a stop if there is room
    guesses: NDArray[np.bool_]  # what the learner said of each instance before it heard the label


class Terms(NamedTuple):
    """What stays the same from game to game."""

    max_lies: int
    dense: bool
    needs_version_space: bool
    worst_case: bool  # whether the rules do the scoring, with no learner in the seat


@subroutine
def begin(board: Board, terms: Terms, game: GameState, k: int, target: Any, labels: Bits) -> None:
    """Start an episode. `labels` are the target's true examples if it is no row."""
    status = game.status
    for word in range(len(game.alive)):
        game.alive[word] = board.everyone[word]
    for word in range(len(game.shown)):
        game.shown[word] = NONE
        game.truth[word] = board.by_concept[target, word] if target < len(board.by_concept) else labels[word]
    status.target, status.seed = target, status.seed + SEED_STEP
    status.turns_left, status.lies_left = k, min(terms.max_lies, k)
    status.lies = status.moves = status.charged = 0
    status.over = status.forfeit = False
    status.rivals_alive = all_rivals(board, target)


@subroutine
def play(board: Board, terms: Terms, game: GameState, action: Any) -> None:
    """Show an example, or stop."""
    status = game.status
    if action == len(board.by_example):
        status.turns_left = 0
    else:
        lie = not has(game.truth, action)
        game.shown[action >> 6] |= bit(action)
        if status.rivals_alive:
            status.rivals_alive &= board.shortcuts.rivals_by_example[status.target, action]
        emptied = terms.needs_version_space & (not narrow(game.alive, board.by_example[action]))
        if len(game.history):
            game.history[np.uint32(status.moves)] = action
        status.moves += 1
        status.lies += lie
        status.lies_left -= lie
        status.forfeit = (status.turns_left == 0) | (status.lies_left < 0) | emptied | (not has(board.allowed, action))
        status.turns_left = 0 if status.forfeit else status.turns_left - 1
    status.lies_left = max(min(status.lies_left, status.turns_left), 0)
    status.over = status.turns_left == 0
    if status.moves < len(game.history) and status.over:
        game.history[np.uint32(status.moves)] = len(board.by_example)


@subroutine
def score_worst_case(board: Board, game: GameState) -> None:
    status = game.status
    if status.forfeit:
        status.cost = board.total_units
    else:
        status.cost = worst_cost(board, game.alive, game.truth, status.target, status.rivals_alive, status.moves == 0)


@subroutine
def pay(dense: bool, status: Any, total_units: int) -> tuple[float, float]:
    """The reward and the error, once `status.cost` is up to date."""
    charged, error = status.charged, status.cost / total_units
    status.charged = status.cost if status.over | (dense & (status.moves > 0)) else charged
    if dense:
        return (charged - status.charged) / total_units, error
    return 0.0 - error * (status.charged != charged), error  # the same, without a second division


@kernel
def draw_guess(seed: Word, move: Any, chance: float) -> bool:
    """A learner's guess on one move, given its chance of a yes. One with no answer, NaN, says no."""
    return bool(draw_share(scramble(seed + np.uint64(move)))[1] < chance)


@subroutine
def legal_examples(board: Board, terms: Terms, game: GameState, word: int) -> Word:
    """One word of the examples that do not forfeit, in a game with turns left. Stopping never does."""
    legal = board.allowed[word] if game.status.lies_left else board.allowed[word] & game.truth[word]
    if not terms.needs_version_space:
        return legal
    if game.status.moves == 0 and len(board.shortcuts.any_row):
        return legal & board.shortcuts.any_row[word]
    return supported(board, game.alive, word, legal & ~opposites(game.shown[word]))
