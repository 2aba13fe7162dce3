"""Loading tables as concept classes, against pandas, and the reader's own parser, merely parsing the same files."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from timing import Row, race, show

import teachgym as tg


def frames() -> Iterator[tuple[str, pd.DataFrame]]:
    generator = np.random.default_rng(0)
    cells = generator.random((100_000, 100)) < 0.5
    names = [f"h{row}" for row in range(len(cells))]
    for yes, no in (("1", "0"), ("yes", "no"), ("x", "")):
        yield f"100,000 x 100, {yes} and {no or 'blank'}", pd.DataFrame(np.where(cells, yes, no), names)
    yield "8,000 x 120, 1 and 0", pd.DataFrame(cells.ravel()[:960_000].reshape(8000, 120).astype(int), names[:8000])
    yield "200 x 50,000, 1 and 0", pd.DataFrame(cells.reshape(200, -1).astype(int), names[:200])
    yield "100,000 x 20 categories", pd.DataFrame(generator.choice(["red", "green", "blue"], (100_000, 20)), names)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for case, frame in frames():
            frame.add_prefix("x").to_csv(path)
            peers = {"pandas.read_csv": partial(pd.read_csv, path)}
            if case in ("100,000 x 100, 1 and 0", "100,000 x 20 categories"):
                for kind in (str, object):
                    peers[f"numpy.loadtxt, as {kind.__name__}"] = partial(np.loadtxt, path, kind, delimiter=",")
            for peer, parse in peers.items():
                yield race(f"CSV, {case}", partial(tg.load_class, path), peer, parse, rounds=3)


if __name__ == "__main__":
    show(measure())
