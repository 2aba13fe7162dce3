"""What a teacher observes: the default keys, and the views that it may ask for besides."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, unpack
from teachgym.concepts import ConceptClass
from teachgym.envs.features import FEATURES, action_features
from teachgym.errors import InputError
from teachgym.messages import suggestion
from teachgym.rules.batch import Batch

VIEWS = ("features", "history", "table", "version_space")

Views = str | Iterable[str]


def view_names(views: Views) -> tuple[str, ...]:
    names = list(views) if isinstance(views, Iterable) and not isinstance(views, str) else [views]
    for name in names:
        if name not in VIEWS:
            raise InputError(f"unknown view {name!r}: {suggestion(str(name), VIEWS)}")
    return tuple(name for name in VIEWS if name in names)


def observation_bytes(concepts: ConceptClass, k: int, views: tuple[str, ...]) -> int:
    rows, n = concepts.n_rows, concepts.n_instances
    sizes = {"features": 4 * len(FEATURES) * (2 * n + 1), "history": 8 * k, "table": rows * n, "version_space": rows}
    return 5 * n + 17 + sum(sizes[name] for name in views)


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
    if "history" in views:
        keys["history"] = spaces.MultiDiscrete(np.full(max(k, 1), 2 * n + 1))
    if "table" in views:
        keys["table"] = spaces.MultiBinary((rows, n))
    if "version_space" in views:
        keys["version_space"] = spaces.MultiBinary(rows)
    return spaces.Dict(keys)


class Positions(NamedTuple):
    """Some games, as much as the views show of them. Each array has a row for each game."""

    concepts: ConceptClass  # the shape and the weights
    tables: Bits  # as `Batch.tables`
    targets: NDArray[Any]
    alive: Bits
    shown: Bits
    history: NDArray[np.int64]  # the examples in order, then the stop action as filling

    def view(self, name: str) -> NDArray[Any]:
        if name == "features":
            return action_features(self.concepts, self.tables, self.alive, self.shown, self.targets)
        if name == "history":
            return self.history.copy()
        if name == "version_space":
            return unpack(self.alive, self.concepts.n_rows).view(np.int8)
        if len(self.tables) == len(self.alive):
            return unpack(self.tables, 2 * self.concepts.n_instances)[..., 1::2].astype(np.int8)
        return np.repeat(self.concepts.matrix.view(np.int8)[None], len(self.alive), axis=0)


class Viewer:
    """Draws the views of a batch. It must look after every move, to keep the history."""

    def __init__(self, batch: Batch, names: tuple[str, ...]) -> None:
        self._batch, self.names = batch, names
        self._history = np.empty((batch.size, max(batch.terms.k, 1) if "history" in names else 0), np.int64)

    def look(self) -> dict[str, NDArray[Any]]:
        batch, games = self._batch, self._batch.games
        if self._history.size:
            moved = games["moves"] > 0
            self._history[~moved] = 2 * batch.concepts.n_instances
            self._history[moved, games["moves"][moved] - 1] = games["last"][moved]
        positions = Positions(batch.concepts, batch.tables, games["target"], batch.alive, batch.shown, self._history)
        return {name: positions.view(name) for name in self.names}
