"""The results database. A row holds a batch of episodes, and goes in whole or not at all."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter, ValidationError

from teachgym.errors import InputError
from teachgym.storage import check_version, replacing
from teachgym.tournament.layout import OPTIMUM, Layout, Pairing
from teachgym.tournament.outcomes import OUTCOME, BlockResult, Outcome, Outcomes, Remarks

# Version 2 adds breaches and unproven lessons. Version 1 is read as it is.
FORMAT_VERSION = 2
DATABASE = "results.sqlite"

_APPLICATION = int.from_bytes(b"tgym")
_SCHEMA = f"""
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE tournament (layout TEXT NOT NULL, ingredients TEXT NOT NULL);
    CREATE TABLE batches (
        scenario INTEGER, k INTEGER, teacher INTEGER, learner INTEGER, start INTEGER, stop INTEGER,
        forfeits INTEGER, unproven INTEGER, remarks TEXT, outcomes BLOB,
        UNIQUE (scenario, k, teacher, learner, stop)
    );
"""
_OF_PAIRING = "FROM batches WHERE scenario = ? AND k = ? AND teacher = ? AND learner = ?"
_LAYOUT, _REMARKS = TypeAdapter(Layout), TypeAdapter(Remarks)


class EpisodeCounts(NamedTuple):
    """With those of earlier runs."""

    done: int
    total: int
    forfeits: int


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._database = connection
        layout, ingredients = connection.execute("SELECT layout, ingredients FROM tournament").fetchone()
        self.layout: Layout = _LAYOUT.validate_json(layout)
        self.ingredients: dict[str, str] = json.loads(ingredients)
        query = "SELECT total(stop - start), total(forfeits) FROM batches WHERE teacher != ?"
        self.done, self._forfeits = map(int, connection.execute(query, (OPTIMUM,)).fetchone())

    def add(self, batch: BlockResult) -> None:
        forfeits, unproven = len(batch.remarks.reasons), not Outcome(*batch.outcomes[-1].item()).proven
        contents = _REMARKS.dump_json(batch.remarks).decode(), batch.outcomes.tobytes()
        row = (*batch.pairing, batch.start, batch.stop, forfeits, unproven, *contents)
        self._database.execute("INSERT INTO batches VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        if batch.pairing.teacher != OPTIMUM:
            self.done, self._forfeits = self.done + len(batch.outcomes), self._forfeits + forfeits

    def commit(self) -> EpisodeCounts:
        self._database.commit()
        return EpisodeCounts(self.done, self.layout.n_episodes, self._forfeits)

    def played(self, pairing: Pairing) -> dict[int, int]:
        return dict(self._database.execute(f"SELECT start, stop {_OF_PAIRING} ORDER BY stop", pairing))

    def length(self, pairing: Pairing) -> int:
        """How many episodes a pairing has. The optimum's end before the first target that is not proven."""
        if pairing.teacher != OPTIMUM:
            return self.layout.episodes
        (end,) = self._database.execute(f"SELECT min(stop) - 1 {_OF_PAIRING} AND unproven", pairing).fetchone()
        return self.layout.n_targets(pairing.scenario) if end is None else int(end)

    def batches(self, pairing: Pairing) -> Iterator[BlockResult]:
        query = f"SELECT start, outcomes, remarks {_OF_PAIRING} ORDER BY stop"
        for start, outcomes, remarks in self._database.execute(query, pairing):
            yield BlockResult(pairing, start, np.frombuffer(outcomes, OUTCOME), _REMARKS.validate_json(remarks))

    def outcomes(self, pairing: Pairing, start: int, stop: int) -> Outcomes:
        """Those from `start` to `stop`, or up to the first that is missing."""
        parts, reached = [], start
        query = f"SELECT start, stop, outcomes {_OF_PAIRING} AND stop > ? ORDER BY stop"
        for first, last, outcomes in self._database.execute(query, (*pairing, start)):
            if first > reached or reached >= stop:
                break
            parts.append(outcomes[(reached - first) * OUTCOME.itemsize : (stop - first) * OUTCOME.itemsize])
            reached = last
        return np.frombuffer(b"".join(parts), OUTCOME)


def create_store(folder: Path, layout: Layout, ingredients: dict[str, str]) -> None:
    with replacing(folder / DATABASE) as scratch, closing(sqlite3.connect(scratch)) as database:
        database.executescript(_SCHEMA)
        row = _LAYOUT.dump_json(layout).decode(), json.dumps(ingredients)
        database.execute("INSERT INTO tournament VALUES (?, ?)", row)
        database.commit()


@contextmanager
def open_store(folder: Path) -> Iterator[Store]:
    path = folder / DATABASE
    if not path.is_file():
        raise InputError(f"{folder} holds no tournament results: it has no {DATABASE}")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            ours = database.execute("PRAGMA application_id").fetchone()[0] == _APPLICATION
            found = database.execute("PRAGMA user_version").fetchone()[0] if ours else None
            check_version(path, "tournament database", found, FORMAT_VERSION)
            yield Store(database)
    except (sqlite3.Error, ValidationError) as error:
        raise InputError(f"cannot use the results in {path}: {error}") from None


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Keep a second run out of the folder. The system lifts SQLite's lock however this process ends."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / ".lock", timeout=0)
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except (OSError, sqlite3.Error) as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
            raise InputError(f"another tournament is running in {folder}") from None
        raise InputError(f"cannot write to {folder}: {getattr(error, 'strerror', error)}") from None
    with closing(lock):
        yield
