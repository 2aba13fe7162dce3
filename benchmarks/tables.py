"""Loading tables as concept classes, against pandas and NumPy merely parsing the same files."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import Row, race, show

import teachgym as tg


def frames() -> Iterator[tuple[str, pd.DataFrame]]:
    generator = np.random.default_rng(0)
    cells = generator.random((100_000, 100)) < 0.5
    names = [f"hypothesis {row}" for row in range(len(cells))]
    yield "100,000 x 100, 1 and 0", pd.DataFrame(cells.astype(int), names)
    for yes, no in (("yes", "no"), ("x", "")):
        yield f"100,000 x 100, {yes} and {no or 'blank'}", pd.DataFrame(np.where(cells, yes, no), names)
    yield "10,000 x 1,000, 1 and 0", pd.DataFrame(cells.reshape(10_000, -1).astype(int), names[:10_000])
    yield "200 x 50,000, 1 and 0", pd.DataFrame(cells.reshape(200, -1).astype(int), names[:200])
    yield "100,000 x 20 categories", pd.DataFrame(generator.choice(["red", "green", "blue"], (100_000, 20)), names)


def peers(path: Path, frame: pd.DataFrame) -> dict[str, Callable[[], object]]:
    """The calls that each library's users would make, where NumPy's leave out the names, and the reader's own."""
    kind = float if pd.api.types.is_integer_dtype(frame.dtypes.iloc[0]) else str
    columns = range(1, frame.shape[1] + 1)
    return {
        "pandas.read_csv": partial(pd.read_csv, path),
        "numpy.loadtxt": partial(np.loadtxt, path, kind, delimiter=",", skiprows=1, usecols=columns),
        "loadtxt, as 8 bytes": partial(np.loadtxt, path, "S8", delimiter=",", quotechar='"', comments=None),
    }


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for case, frame in frames():
            frame.add_prefix("x").to_csv(path)
            for peer, parse in peers(path, frame).items():
                yield race(f"CSV, {case}", partial(tg.load_class, path), peer, parse, rounds=3)


if __name__ == "__main__":
    show(measure())
