"""Writing tournament files and reading their results, for tests."""

import csv
import json
import shutil
import time
from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"


def write_tournament(folder, **fields):
    """A tournament file, with the misbehaving agents beside it as bad.py."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLES / "tournament_agents.py", folder / "bad.py")
    path = folder / "tournament.toml"
    path.write_text("".join(f"{name} = {_toml(value)}\n" for name, value in fields.items()), encoding="utf-8")
    return path


def _toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def episodes(out, **wanted):
    """The rows of episodes.csv that have the wanted values, timings aside."""
    with (out / "episodes.csv").open(encoding="utf-8", newline="") as file:
        rows = [{k: v for k, v in row.items() if not k.endswith("_seconds")} for row in csv.DictReader(file)]
    return [row for row in rows if wanted.items() <= row.items()]


def column(rows, name):
    return [row[name] for row in rows]


def wait_for(condition):
    end = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < end
        time.sleep(0.02)
    return result
