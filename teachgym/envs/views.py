"""What a teacher observes: the default keys, and the views that it may ask for besides."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, readable, store_32_labels, unpack
from teachgym.compiled.jit import kernel
from teachgym.concepts import ConceptClass
from teachgym.envs.features import FEATURES, action_features
from teachgym.errors import InputError
from teachgym.messages import suggestion
from teachgym.rules.board import Tables
from teachgym.rules.teach import GameState

VIEWS = ("features", "guesses", "history", "table", "version_space")
NO_GUESS = 2  # in the `guesses` view, beside 0 for no and 1 for yes

Views = str | Iterable[str]


def view_names(views: Views) -> tuple[str, ...]:
    names = list(views) if isinstance(views, Iterable) and not isinstance(views, str) else [views]
    for name in names:
        if name not in VIEWS:
            raise InputError(f"unknown view {name!r}: {suggestion(str(name), VIEWS)}")
    return tuple(name for name in VIEWS if name in names)


def observation_bytes(concepts: ConceptClass, k: int, views: tuple[str, ...]) -> int:
    rows, n = concepts.n_rows, concepts.n_instances
    sizes = {"features": 4 * len(FEATURES) * (2 * n + 1), "table": rows * n, "version_space": rows}
    return 5 * n + 17 + sum(sizes.get(name, 8 * k) for name in views)


def observation_space(concepts: ConceptClass, k: int, views: tuple[str, ...] = ()) -> spaces.Dict:
    rows, n = concepts.n_rows, concepts.n_instances
    keys: dict[str, spaces.Space[Any]] = {
        "target": spaces.MultiBinary(n),
        "shown": spaces.MultiBinary(2 * n),
        "turns_left": spaces.Discrete(k + 1),
        "lies_left": spaces.Discrete(k + 1),
        "action_mask": spaces.MultiBinary(2 * n + 1),
    }
    if "features" in views:
        keys["features"] = spaces.Box(0, 1, (2 * n + 1, len(FEATURES)), np.float32)
    if "guesses" in views:
        keys["guesses"] = spaces.MultiDiscrete(np.full(max(k, 1), NO_GUESS + 1))
    if "history" in views:
        keys["history"] = spaces.MultiDiscrete(np.full(max(k, 1), 2 * n + 1))
    if "table" in views:
        keys["table"] = spaces.MultiBinary((rows, n))
    if "version_space" in views:
        keys["version_space"] = spaces.MultiBinary(rows)
    return spaces.Dict(keys)


def view_of(name: str, tables: Tables, games: GameState) -> NDArray[Any]:
    """One view of some games, with a row for each."""
    rows, examples = tables.by_concept.shape[1], tables.by_example.shape[1]
    if name == "features":
        return action_features(tables, games.alive, games.shown, games.truth)
    if name == "history":
        return _filled_up(games.history, games.status["moves"], examples)
    if name == "guesses":
        return _filled_up(games.guesses, games.status["moves"] - games.status["forfeit"], NO_GUESS)
    if name == "version_space":
        return unpack(games.alive, rows).view(np.int8)
    cells = _table_cells(tables.by_concept, examples // 2)
    return cells if len(cells) == len(games.alive) else cells.repeat(len(games.alive), axis=0)


def _table_cells(by_concept: Bits, instances: int) -> NDArray[np.int8]:
    """(classes, rows, instances)"""
    classes, rows, words = by_concept.shape
    cells = np.empty(classes * rows * instances + 32, np.int8)  # they are written 32 at a time
    _write_labels(readable(by_concept.reshape(-1, words)), instances, cells)
    return cells[:-32].reshape(classes, rows, instances)


@kernel
def _write_labels(rows: Bits, instances: int, cells: NDArray[np.int8]) -> None:
    for row in range(len(rows)):
        for word in range(rows.shape[1]):
            store_32_labels(cells, row * instances + 32 * word, rows[row, word])


def _filled_up(logs: NDArray[Any], lengths: NDArray[Any], filling: int) -> NDArray[np.int64]:
    return np.where(np.arange(logs.shape[1]) < lengths[:, None], logs, np.int64(filling))
