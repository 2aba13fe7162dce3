"""Any number of Teach games on one class, advanced and observed in one compiled call."""

from collections.abc import Container
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.binding import compiled_for, with_own_arrays
from teachgym.compiled.bits import NONE, Bits, store_32_labels, store_64_cells, unpack
from teachgym.compiled.draws import draw
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import FixedTarget
from teachgym.errors import InputError
from teachgym.rules.board import Shortcuts, Tables, board_at, class_index, shortcuts_of, tables_of
from teachgym.rules.teach import SEED_STEP, STATUS, GameState, Terms, begin, legal_examples, pay, play, score_worst_case
from teachgym.scenario import Scenario
from teachgym.scenario.setting import turns

# Commands that stand in an action's place.
RESTART, WAIT = -1, -2

_SPILL = 64  # cells are written a word at a time, so each plane of them ends in spare room
_MOST_LABELLINGS = 2**30  # after this many, their numbers are used again


class Starts(NamedTuple):
    """What a game restarts with. The first two have a row for each class of `Tables`."""

    k: NDArray[np.int64]  # (classes,)
    targets: NDArray[np.uint32]  # (classes, choices): one is drawn
    labels: Bits  # (example words,): the true examples of a target that is no row


class Report(NamedTuple):
    """Where `advance` writes what the games show. Each game has a column."""

    cells: NDArray[np.int8]  # flat: the target's labels, the examples shown and the action mask; see `planes`
    counts: NDArray[np.int64]  # (3, games): turns left, lies left, lies told
    scores: NDArray[np.float64]  # (2, games): reward, error
    flags: NDArray[np.bool_]  # (2, games): over, forfeit


class Batch:
    """`size` games. Their `history` and `guesses` take room for every turn, so only those in `logs` are kept."""

    def __init__(self, scenario: Scenario, terms: Terms, size: int, logs: Container[str] = ()) -> None:
        self.scenario, self.concepts, self.k = scenario, scenario.concepts, turns(scenario)
        self.terms, self.size = terms, size
        row_words, words = len(self.concepts.everyone), self.concepts.by_concept.shape[1]
        alive, shown, truth = (np.zeros((size, width), np.uint64) for width in (row_words, words, words))
        history = np.zeros((size, max(self.k, 1) if "history" in logs else 0), np.int32)
        guesses = np.zeros((size, max(self.k, 1) if "guesses" in logs else 0), bool)
        self.games = GameState(np.zeros(size, STATUS), alive, shown, truth, history, guesses)
        self._legal = np.zeros((size, words), np.uint64)  # the examples that do not forfeit
        n = self.concepts.n_instances
        offsets = (0, size * n + _SPILL, size * 3 * n + 2 * _SPILL)
        #: where the target, the examples shown and the mask lie in `Report.cells`
        self.planes = [slice(at, at + size * width) for at, width in zip(offsets, (n, 2 * n, 2 * n + 1), strict=True)]
        self._labellings = 0
        self.starts = self.starts_with(scenario.target)
        self._bind()

    def seed(self, games: slice, rng: np.random.Generator) -> None:
        status = self.games.status
        status["stream"][games], seeds = rng.bit_generator.random_raw((2, len(status[games])))
        status["seed"][games] = seeds - SEED_STEP  # each episode, the first too, begins by adding it

    def starts_with(self, target: FixedTarget | None) -> Starts:
        """None draws a concept for each episode."""
        labels = np.zeros(self.games.truth.shape[1], np.uint64)
        choices: Any = self.concepts.distinct if target is None else [target]
        if isinstance(target, tuple):
            labels[:] = self.concepts.true_examples(target)
            # Each gets a number of its own, under which the kernel remembers its rivals.
            choices = [self.concepts.n_rows + self._labellings % _MOST_LABELLINGS]
            self._labellings += 1
        return Starts(np.array([self.k], np.int64), np.array([choices], np.uint32), labels)

    def target(self, game: int) -> FixedTarget:
        row = int(self.games.status["target"][game])
        if row < self.concepts.n_rows:
            return row
        return tuple(unpack(self.games.truth[game], 2 * self.concepts.n_instances)[1::2].tolist())

    def last_lesson(self, game: int) -> list[int]:
        """The examples of the episode that has just ended, even if the game has restarted. It needs the history."""
        stop = 2 * self.concepts.n_instances
        return list(takewhile(lambda action: action != stop, map(int, self.games.history[game])))

    def scenario_of(self, game: int) -> Scenario:
        return self.scenario

    def snapshot(self) -> Self:
        """A copy to read from, which later moves do not change."""
        still = object.__new__(type(self))
        vars(still).update(self.__getstate__(), tables=self.tables, games=GameState._make(map(np.copy, self.games)))
        return still

    def new_report(self) -> Report:
        size = self.size
        cells = np.empty(self.planes[-1].stop + _SPILL, np.int8)
        return Report(cells, np.empty((3, size), np.int64), np.empty((2, size)), np.empty((2, size), np.bool_))

    def advance(self, commands: NDArray[np.int64], starts: Starts, report: Report) -> None:
        """Carry out a command in each game. A game that is over restarts unless it is told to wait.

        `commands` is a contiguous int64 array of actions, RESTART and WAIT: the kernel does not check.
        """
        self._advance(commands, starts, report)

    def _boards(self) -> tuple[Tables, Shortcuts]:
        return tables_of(self.concepts, self.scenario.allowed), shortcuts_of(self.concepts)

    def _bind(self) -> None:
        self.tables, shortcuts = self._boards()
        fixed = self.tables, shortcuts, self.terms, self.games, self._legal, np.empty(2 * self.size + 2, np.uint32)
        code = compiled_for(_advance, *fixed, np.empty(0, np.int64), self.starts, self.new_report())
        self._advance = partial(code, *fixed)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("tables", "_advance")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(with_own_arrays(state))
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
def _arrays_at(games: GameState, i: int) -> tuple[Any, Any, Any, Any, Any]:
    """All of one game but its status, which numba would copy if a function returned it."""
    return games.alive[i], games.shown[i], games.truth[i], games.history[i], games.guesses[i]


@subroutine
def _sort(games: GameState, commands: Any, order: Any) -> tuple[int, int]:
    """List the games that restart down from the middle of `order`, and those that play up from it. Return the ends."""
    first = end = len(commands) + 1
    for i, command in enumerate(commands):
        order[np.uint64(first - 1)] = order[np.uint64(end)] = i
        restarting = restarts(command, games.status[i].over)
        first, end = first - restarting, end + ((command != WAIT) & (not restarting))
    return first, end


@subroutine
def _settle(
    tables: Tables, shortcuts: Shortcuts, terms: Terms, games: GameState, words: int, moved: Any, legal: Bits
) -> None:
    """Score the games that have moved, and find their legal examples."""
    continuing = 0
    for i in moved:
        board, game = (
            board_at(tables, shortcuts, class_index(tables, i)),
            GameState(games.status[i], *_arrays_at(games, i)),
        )
        if terms.worst_case:
            score_worst_case(board, game)
        for word in range(words):
            legal[i, word] = NONE
        moved[np.uint64(continuing)] = i  # the games with turns left gather at the front, with no branch
        continuing += game.status.turns_left > 0
    for i in moved[:continuing]:
        board, game = (
            board_at(tables, shortcuts, class_index(tables, i)),
            GameState(games.status[i], *_arrays_at(games, i)),
        )
        for word in range(words):
            legal[i, word] = legal_examples(board, terms, game, word)


@subroutine
def _write_cells(games: GameState, legal: Bits, n: int, words: int, cells: NDArray[np.int8]) -> None:
    size = len(legal)
    for i in range(size):
        at = size * 3 * n + 2 * _SPILL + i * (2 * n + 1)
        for word in range(words):
            store_32_labels(cells, i * n + 32 * word, games.truth[i, word])
            store_64_cells(cells, size * n + _SPILL + i * 2 * n + 64 * word, games.shown[i, word])
            store_64_cells(cells, at + 64 * word, legal[i, word])
        cells[np.uint64(at + 2 * n)] = 1


@subroutine
def _write_numbers(tables: Tables, terms: Terms, games: GameState, report: Report) -> None:
    for i in range(len(games.status)):
        status = games.status[i]
        report.counts[0, i], report.counts[1, i], report.counts[2, i] = status.turns_left, status.lies_left, status.lies
        report.flags[0, i], report.flags[1, i] = status.over, status.forfeit
        if terms.worst_case:
            total_units = tables.total_units[class_index(tables, i)]
            report.scores[0, i], report.scores[1, i] = pay(terms.dense, status, total_units)


@kernel
def _advance(
    tables: Tables,
    shortcuts: Shortcuts,
    terms: Terms,
    games: GameState,
    legal: Bits,
    order: NDArray[np.uint32],
    commands: NDArray[np.int64],
    starts: Starts,
    report: Report,
) -> None:
    """Advance the games and fill the report.

    Each loop is short, so that its values stay in registers, and takes like games together, so that the processor
    predicts its branches.
    """
    (first, end), middle = _sort(games, commands, order), len(commands) + 1
    for i in order[first:middle]:
        at, game = class_index(tables, i), GameState(games.status[i], *_arrays_at(games, i))
        game.status.stream, drawn = draw(game.status.stream, starts.targets.shape[1])
        begin(board_at(tables, shortcuts, at), terms, game, starts.k[at], starts.targets[at, drawn], starts.labels)
    for i in order[middle:end]:
        board, game = (
            board_at(tables, shortcuts, class_index(tables, i)),
            GameState(games.status[i], *_arrays_at(games, i)),
        )
        play(board, terms, game, np.uint32(commands[i]))
    n, words = tables.units.shape[1], legal.shape[1]
    if words == 1:  # compiled apart, with its inner loops gone
        _settle(tables, shortcuts, terms, games, 1, order[first:end], legal)
        _write_cells(games, legal, n, 1, report.cells)
    else:
        _settle(tables, shortcuts, terms, games, words, order[first:end], legal)
        _write_cells(games, legal, n, words, report.cells)
    _write_numbers(tables, terms, games, report)
