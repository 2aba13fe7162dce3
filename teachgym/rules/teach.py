"""The transitions of Teach, for one game. `alive` is its version space and `shown` its set of examples."""

from typing import Any, NamedTuple

import numpy as np

from teachgym.compiled.bits import NONE, Bits, Word, bit, first_bits, has, opposites
from teachgym.compiled.jit import subroutine
from teachgym.concepts.version_space import narrow
from teachgym.rules.board import Board, all_rivals, supported, worst_cost

GAME = np.dtype(
    [
        ("target", np.uint32),
        ("turns_left", np.int32),
        ("lies_left", np.int32),
        ("lies", np.int32),
        ("moves", np.int32),  # how many examples were shown, repeats included
        ("last", np.int32),  # the latest of them
        ("cost", np.int64),  # the worst-case learner's error, in units
        ("charged", np.int64),  # how much of the cost the rewards so far add up to
        ("rivals_alive", np.uint64),
        ("stream", np.uint64),  # the state of the generator that draws targets
        ("over", np.bool_),
        ("forfeit", np.bool_),
    ],
    align=True,
)
Game = Any  # one GAME record


class Terms(NamedTuple):
    """What stays the same from game to game."""

    k: int
    max_lies: int
    total_units: int
    dense: bool
    needs_version_space: bool
    worst_case: bool  # whether the rules do the scoring, with no learner in the seat


@subroutine
def begin(board: Board, terms: Terms, game: Game, alive: Bits, shown: Bits, target: Any) -> None:
    for word in range(len(alive)):
        alive[word] = board.everyone[word]
    for word in range(len(shown)):
        shown[word] = NONE
    game.target = target
    game.turns_left, game.lies_left = terms.k, terms.max_lies
    game.lies = game.moves = game.charged = 0
    game.over = game.forfeit = False
    game.rivals_alive = all_rivals(board)


@subroutine
def play(board: Board, terms: Terms, game: Game, alive: Bits, shown: Bits, action: Any) -> None:
    """Show an example, or stop."""
    if action == len(board.by_example):
        game.turns_left = 0
    else:
        lie = not has(board.by_concept[game.target], action)
        shown[action >> 6] |= bit(action)
        if game.rivals_alive:
            game.rivals_alive &= board.rivals_by_example[game.target, action]
        consistent = narrow(alive, board.by_example[action])
        game.moves, game.last = game.moves + 1, action
        game.lies += lie
        game.lies_left -= lie
        game.forfeit = (game.turns_left == 0) | (game.lies_left < 0) | (terms.needs_version_space & (not consistent))
        game.turns_left = 0 if game.forfeit else game.turns_left - 1
    game.lies_left = max(min(game.lies_left, game.turns_left), 0)
    game.over = game.turns_left == 0


@subroutine
def score(board: Board, terms: Terms, game: Game, alive: Bits) -> None:
    if game.forfeit:
        game.cost = terms.total_units
    elif terms.worst_case:
        game.cost = worst_cost(board, alive, game.target, game.rivals_alive, game.moves == 0)


@subroutine
def charge_due(dense: bool, over: bool, cost: int) -> int:
    """What the rewards must add up to, negated and in units, after a move."""
    return cost if dense or over else 0


@subroutine
def legal_examples(board: Board, terms: Terms, game: Game, alive: Bits, shown: Bits, word: int) -> Word:
    """One word of the examples that do not forfeit. Stopping never does."""
    if game.turns_left == 0:
        return NONE
    legal = first_bits(len(board.by_example) - 64 * word) if game.lies_left else board.by_concept[game.target, word]
    if terms.needs_version_space:
        return supported(board, alive, word, legal & ~opposites(shown[word]))
    return legal
