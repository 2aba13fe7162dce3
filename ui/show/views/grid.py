"""Instances on a grid, shaded by the vote, with the target and the answer outlined."""

import math

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass
from teachgym.ui.show.language import phrase
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.theme import DIM, WHITE, Colour, flat
from teachgym.ui.show.views import marks
from teachgym.ui.show.views.marks import Frame

MOST_INSTANCES = 1024


def draw(canvas: Canvas, box: Box, frame: Frame) -> None:
    columns, rows = _coordinates(frame.snapshot.concepts)
    width, height = int(columns.max()) + 1, int(rows.max()) + 1
    box = marks.key(canvas, box, frame, (phrase("views.solid"), phrase("views.dashed")))
    cell = min((box.w - 24) / width, (box.h - 24) / height, 84)
    board = box.at_most(cell * width, cell * height).moved(10, 10)
    for instance, share in enumerate(marks.votes(frame).tolist()):
        x, y = board.x + columns[instance] * cell, board.y + rows[instance] * cell
        frame.places[instance] = Box(x, y, cell, cell)
        canvas.plate(Box(x + 1, y + 1, max(cell - 2, 1), max(cell - 2, 1)), flat(marks.vote_colour(share)), cell / 10)
    # The axes' numbers are the names only of a rectangle's squares. Any other square carries its own.
    names = frame.snapshot.concepts.instance_names
    if cell >= 22 and names[-1] != f"({columns[-1]},{rows[-1]})":
        for instance in frame.places.keys() - frame.snapshot.shown.keys():
            canvas.text(names[instance], frame.places[instance].inset(3), min(cell * 0.36, 16), WHITE, align=CENTRE)
    elif cell >= 22:
        for column in range(width):
            canvas.text(str(column), Box(board.x + column * cell, board.y - 22, cell, 18), 13, DIM, align=CENTRE)
        for row in range(height):
            canvas.text(str(row), Box(board.x - 26, board.y + row * cell, 22, cell), 13, DIM, align=CENTRE)
    for lane in marks.lanes(frame):
        inside = np.zeros((width, height), bool)
        inside[columns, rows] = lane.labels
        _outline(canvas, board, cell, inside, lane.colour, dashed=not lane.is_target)
    marks.examples(canvas, frame, min(max(cell * 0.5, 13), 30))


def _coordinates(concepts: ConceptClass) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Each instance's column and row: from its two features where those make a grid, and else in reading order."""
    n, features = concepts.n_instances, concepts.features
    if features is not None and features.shape[1] == 2:
        columns, rows = (np.unique(axis, return_inverse=True)[1] for axis in features.T)
        if len(np.unique(columns * n + rows)) == n:
            return columns, rows
    rows, columns = np.divmod(np.arange(n), math.ceil(math.sqrt(n)))
    return columns, rows


def _outline(canvas: Canvas, board: Box, cell: float, inside: NDArray[np.bool_], colour: Colour, dashed: bool) -> None:
    """The edges between inside and outside. Dashes lie on top of a solid line, so both show where they meet."""
    thick = min(cell / 8, 5) * (0.7 if dashed else 1)
    pieces = [(0.1, 0.3), (0.6, 0.3)] if dashed else [(-thick / cell / 2, 1 + thick / cell)]
    for axis in (0, 1):
        for column, row in np.argwhere(np.diff(inside, axis=axis, prepend=False, append=False)).tolist():
            x, y = board.x + column * cell, board.y + row * cell
            for start, length in pieces:
                along = Box(x + start * cell, y - thick / 2, length * cell, thick)
                down = Box(x - thick / 2, y + start * cell, thick, length * cell)
                canvas.fill(along if axis else down, colour)
