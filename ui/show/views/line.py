"""Instances along a number line, under the stretches that each concept covers."""

import math

import numpy as np
from numpy.typing import NDArray

from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.snapshot import Labels
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.theme import BLUE, DIM, ICE, LINE, Colour, flat, mix
from teachgym.ui.show.views import marks
from teachgym.ui.show.views.marks import EMPTY, Frame

_MOST_BARS, _MOST_RUNS = 36, 64


def draw(canvas: Canvas, box: Box, frame: Frame) -> None:
    snapshot = frame.snapshot
    concepts, n = snapshot.concepts, snapshot.concepts.n_instances
    order = np.arange(n) if concepts.features is None else concepts.features[:, 0].argsort(kind="stable")
    titles, field = box.cut_left(104, 14)
    step = field.w / n
    axis, field = field.cut_bottom(80, 0)
    axis = axis.cut_top(10)[1]
    shown = np.flatnonzero(np.isin(order, list(snapshot.shown))).tolist()
    for rank in shown[:200]:
        canvas.fill(Box(field.x + (rank + 0.5) * step, field.y, 1, field.h + 30), LINE)
    for lane in marks.lanes(frame):
        place, field = field.cut_top(30, 8)
        canvas.text(lane.title, Box(titles.x, place.y, titles.w, place.h), 16, lane.colour, "bold", RIGHT_EDGE)
        canvas.plate(place.inset(0, 4), flat(EMPTY), 6)
        _stretches(canvas, place.inset(0, 4), lane.labels[order], lane.colour)
    left = _spread(snapshot.left.rows(), _MOST_BARS)
    sample = sorted(left + _spread(np.flatnonzero(snapshot.struck), _MOST_BARS - len(left)))
    title = phrase("stage.possible" if len(left) == len(snapshot.left) else "views.some_possible")
    canvas.text(title, Box(titles.x, field.centre[1] - 32, titles.w, 64), 16, BLUE, "bold", RIGHT_EDGE)
    pitch = min((field.h - 8) / max(len(sample), 1), 34)
    top = field.centre[1] - pitch * (len(sample) - 0.38) / 2
    for index, row in enumerate(sample):
        place = Box(field.x, top + index * pitch, field.w, max(pitch * 0.62, 1))
        alive = frame.standing(row)
        canvas.fill(place.at_most(place.w, 1), mix((12, 20, 70), LINE, 0.7 * alive))
        _stretches(canvas, place, concepts.labels(row)[order], mix(EMPTY, BLUE, round(alive * 8) / 8))
    canvas.fill(Box(axis.x, axis.y + 25, axis.w, 2), ICE)
    every = math.ceil(30 / step)
    for rank in range(0, n, every):
        place = Box.around((axis.x + (rank + 0.5) * step, axis.y + 58), step * every - 2, 18)
        canvas.text(concepts.instance_names[order[rank]], place, 14, DIM, align=CENTRE)
    for rank in range(n) if step >= 6 else shown:
        frame.places[int(order[rank])] = place = Box(axis.x + rank * step, axis.y, step, 52)
        canvas.disc(place.centre, min(step * 0.6, 9), flat(ICE))
    marks.examples(canvas, frame, min(max(step * 0.85, 16), 28))


def _spread(rows: NDArray[np.intp], most: int) -> list[int]:
    """Up to `most` of the rows, evenly spaced."""
    spaced: list[int] = rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)].tolist()
    return spaced


def _stretches(canvas: Canvas, box: Box, labels: Labels, colour: Colour) -> None:
    step, stretches = box.w / len(labels), marks.runs(labels)
    for start, end in stretches[:: math.ceil(len(stretches) / (8 * _MOST_RUNS)) or 1]:
        place = Box(box.x + start * step, box.y, (end - start) * step, box.h)
        if box.h > 12 and len(stretches) <= _MOST_RUNS:
            canvas.plate(place, flat(colour), 6)
        else:
            canvas.fill(place, colour)
