"""Families of shapes over points, which are numbered from 0 and have their coordinates as features."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass, check_size
from teachgym.concepts.blocks import blocks
from teachgym.concepts.names import Names
from teachgym.errors import whole_number
from teachgym.families.counting import Cells, check_features, combination


def thresholds(n: int) -> ConceptClass:
    """`x>=t` on the points 0 to n - 1. Row `t` has threshold `t`, so row `n` is empty."""
    n = whole_number("n", n, 1)
    check_size(n + 1, n, "the class of thresholds")
    points = np.arange(n + 1, dtype=np.int32)
    return ConceptClass(points[:n] >= points[:, None], names=Names(n + 1, "x>={}".format), features=points[:n, None])


def intervals(n: int) -> ConceptClass:
    """`empty`, then every run of the points 0 to n - 1, such as `2..5` with both ends included."""
    n = whole_number("n", n, 1)
    check_size(_runs(n) + 1, n, "the class of intervals")
    names = Names(_runs(n) + 1, partial(_interval_name, n))
    return ConceptClass(_intervals(n), names=names, features=np.arange(n)[:, None])


def _runs(n: int) -> int:
    return n * (n + 1) // 2


def _intervals(n: int) -> Cells:
    table = np.zeros((_runs(n) + 1, n), bool)
    for first in range(n):
        start = len(table) - _runs(n - first)
        table[start : start + n - first, first:] = np.tri(n - first, dtype=bool)
    return table


def _interval_name(n: int, row: int) -> str:
    if not row:
        return "empty"
    first, after = combination(n + 1, 2, row - 1)
    return f"{first}..{after - 1}"


def rectangles(width: int, height: int) -> ConceptClass:
    """`empty`, then every rectangle on a grid, such as `1..2 x 0..3` (columns, then rows).

    Instance `row * width + column` is named `(column,row)`, and has those as its features.
    """
    width, height = whole_number("width", width, 1), whole_number("height", height, 1)
    rows = _runs(width) * _runs(height) + 1
    check_size(rows, width * height, "the class of rectangles")
    table = np.zeros((rows, width * height), bool)
    across = np.tile(_intervals(width)[1:], height)
    down = np.repeat(_intervals(height)[1:], width, axis=1)
    np.logical_and(across[:, None], down, out=table[1:].reshape(len(across), len(down), -1))
    return ConceptClass(
        table,
        names=Names(rows, partial(_rectangle_name, width, height)),
        instance_names=[f"({column},{row})" for row in range(height) for column in range(width)],
        features=np.indices((height, width)).reshape(2, -1)[::-1].T,
    )


def _rectangle_name(width: int, height: int, row: int) -> str:
    across, down = divmod(row - 1, _runs(height))
    return f"{_interval_name(width, across + 1)} x {_interval_name(height, down + 1)}" if row else "empty"


def arcs(n: int) -> ConceptClass:
    """What a line can cut from `n` points spaced evenly on a circle: `empty`, the arcs, shortest first, and `all`.

    The arc `6..1` runs counter-clockwise from point 6, through 0, to point 1.
    """
    n = whole_number("n", n, 1)
    rows = n * (n - 1) + 2
    check_size(rows, n, "the class of arcs")
    points = np.arange(n, dtype=np.int16)
    table = np.zeros((rows, n), bool)
    np.less((points - points[:, None]) % n, points[1:, None, None], out=table[1:-1].reshape(n - 1, n, n))
    table[-1] = True
    angles = 2 * np.pi * np.arange(n) / n
    features = _portable(np.column_stack([np.cos(angles), np.sin(angles)]))
    return ConceptClass(table, names=Names(rows, partial(_arc_name, n)), features=features)


def _arc_name(n: int, row: int) -> str:
    if not row:
        return "empty"
    extra, first = divmod(row - 1, n)
    return "all" if extra == n - 1 else f"{first}..{(first + extra) % n}"


def separators(dimensions: int, points: int, hypotheses: int, seed: int = 0) -> ConceptClass:
    """Half-spaces through the origin. The points and the half-spaces' normals are uniform on the unit sphere."""
    dimensions = whole_number("dimensions", dimensions, 1)
    points, hypotheses = whole_number("points", points, 1), whole_number("hypotheses", hypotheses, 1)
    check_size(hypotheses, points, "the class of separators")
    check_features(points, dimensions, "the class of separators")
    generator = np.random.default_rng(whole_number("seed", seed))
    features = generator.standard_normal((points, dimensions))
    features = _portable(features / np.linalg.norm(features, axis=1, keepdims=True))
    table = np.empty((hypotheses, points), bool)
    for block in blocks(hypotheses, max(points, dimensions)):
        normals = generator.standard_normal((block.stop - block.start, dimensions))
        np.greater(normals @ features.T, 0, out=table[block])
    names, instance_names = Names(hypotheses, "w{}".format), Names(points, "x{}".format)
    return ConceptClass(table, names=names, instance_names=instance_names, features=features)


def _portable(coordinates: NDArray[np.float64]) -> NDArray[np.float64]:
    """Without the last bits and signed zeros, which differ between machines and would change the class's digest."""
    return coordinates.round(9) + 0.0
