"""The weights of `policy_network`, and the file that holds them."""

import os
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.agent import Observation
from teachgym.errors import InputError, whole_number
from teachgym.rl.policy_inputs import policy_inputs
from teachgym.rl.policy_network import logits_and_values, new_weights, size_of, weight_shapes
from teachgym.storage import check_version, check_writable, replacing

SUFFIX = ".npz"
#: It stands for the inputs and the network too: a change to either needs a new version.
FORMAT_VERSION = 1
MAX_WIDTH, MAX_HEADS, MAX_ROUNDS = 512, 64, 16
_MAX_NOTED_CELLS = 2**20
_MAX_BYTES = 2**27  # more than the largest network and its notes take


class TablePolicy:
    """A teacher's policy for any table size and any k. It plays without torch.

    If the weights have `notes`, `table` is the one that they are about. On any other they are left out.
    """

    def __init__(self, weights: Mapping[str, Any], table: ArrayLike | None = None) -> None:
        self.table = None if table is None else np.array(table, bool, ndmin=2)
        self.weights = {name: np.array(values, np.float32) for name, values in weights.items()}
        shapes = {name: values.shape for name, values in self.weights.items()}
        if shapes != weight_shapes(*size_of(self.weights)) | _note_shapes(self.table):
            raise InputError("the weights do not have the names and shapes of a TablePolicy's")
        if not all(np.isfinite(values).all() for values in self.weights.values()):
            raise InputError("some weights are not finite")

    @classmethod
    def untrained(cls, seed: int = 0, width: int = 32, heads: int = 8, rounds: int = 3, table: Any = None) -> Self:
        """With a `table`, it has blank notes about that one."""
        size = (
            whole_number("width", width, 2, MAX_WIDTH),
            whole_number("heads", heads, 1, MAX_HEADS),
            whole_number("rounds", rounds, 1, MAX_ROUNDS),
        )
        notes = {name: np.zeros(shape) for name, shape in _note_shapes(table).items()}
        return cls(new_weights(whole_number("seed", seed), *size) | notes, table)

    def actions(self, observations: Observation) -> NDArray[np.intp]:
        """The likeliest legal action in each game of a vector environment that has the views `POLICY_VIEWS`."""
        inputs, weights, tables = policy_inputs(observations), dict(self.weights), observations["table"]
        if self.table is not None and not (tables.shape[1:] == self.table.shape and (tables == self.table).all()):
            del weights["notes"]
        logits, _ = logits_and_values(weights, inputs)
        return logits.argmax(axis=1)  # type: ignore[no-any-return]

    def save(self, path: str | os.PathLike[str]) -> None:
        check_policy_path(path)
        arrays: dict[str, Any] = {"format_version": FORMAT_VERSION, **self.weights}
        if self.table is not None:
            arrays["table"] = self.table
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The file holds arrays of numbers only, so loading it runs no code."""
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                    raise ValueError("it is larger than any policy")
            with np.load(path, allow_pickle=False) as saved:
                arrays = {name: np.asarray(values) for name, values in saved.items()}
        except (OSError, ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
            raise InputError(f"cannot load {path} as a policy: {getattr(error, 'strerror', None) or error}") from None
        check_version(Path(path), "policy", arrays.pop("format_version", np.array(None)).tolist(), FORMAT_VERSION)
        try:
            table = arrays.pop("table", None)
            return cls(arrays, table)
        except ValueError as error:
            raise InputError(f"cannot load {path} as a policy: {error}") from None


def _note_shapes(table: Any) -> dict[str, tuple[int, int]]:
    """A logit for each row as the target, and for labels that are no row, with each action."""
    if table is None:
        return {}
    if table.size > _MAX_NOTED_CELLS:
        raise InputError(f"notes are for tables of up to {_MAX_NOTED_CELLS:,} cells, and this one has {table.size:,}")
    return {"notes": (len(table) + 1, 2 * table.shape[1] + 1)}


def is_policy_file(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def check_policy_path(path: str | os.PathLike[str]) -> None:
    """Fail now, rather than after training."""
    if not is_policy_file(path):
        raise InputError(f"the name of a policy's file must end in {SUFFIX}, and {path} does not")
    check_writable(path)
