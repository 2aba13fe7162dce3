"""The class as a table: a row for each concept with its error, fading when it is ruled out."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.snapshot import Labels, Snapshot
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.controls import Scroll
from teachgym.ui.show.paint.theme import BLUE, DIM, GOLD, GREEN, ICE, LINE, ORANGE, PINK, WHITE, flat
from teachgym.ui.show.views import cells, marks
from teachgym.ui.show.views.marks import Frame
from teachgym.ui.text import error_text

_LEAST_ROW, _MOST_ROW, _LEAST_CELL = 25.0, 58.0, 3.0
_GONE = 0.33  # the opacity of a row that is ruled out


#: A concept's row, or labels that need not be any concept's.
_Row = int | Literal["target", "learner"]


class _Columns(NamedTuple):
    """Widths, and the instances that are on show."""

    name: float
    cell: float
    instances: range
    header: float
    pan: Scroll

    def split(self, row: Box) -> tuple[Box, Box, Box]:
        name, rest = row.inset(8, 0).cut_left(self.name, 4)
        return name, *rest.cut_left(self.cell * len(self.instances), 10)


def draw(canvas: Canvas, box: Box, frame: Frame) -> None:
    snapshot = frame.snapshot
    concepts = snapshot.concepts
    footer, box = box.cut_bottom(18, 4)
    extra: list[_Row] = ["target"] if snapshot.truth is not None and snapshot.target_row is None else []
    if snapshot.answer is not None and snapshot.pick is None:
        extra.append("learner")
    for blocks in (box.columns(1), box.columns(2, 14)):
        columns = _columns(canvas, blocks[0], frame)
        per_block = math.ceil((concepts.n_concepts + len(extra)) / len(blocks))
        pitch = min((box.h - columns.header) / per_block, _MOST_ROW)
        if pitch >= _LEAST_ROW and (len(blocks) == 1 or columns.cell >= 22):
            # A table that fits keeps its order, so that the eye can follow a row.
            rows = [*extra, *concepts.distinct.tolist()]
            for index, block in enumerate(blocks):
                _block(canvas, block, frame, columns, rows[index * per_block : (index + 1) * per_block], pitch)
            break
    else:
        columns = _scrolling(canvas, box, frame, extra)
    if len(columns.instances) < concepts.n_instances:
        footer = _column_pager(canvas, footer, columns, concepts.n_instances)
    signs = columns.cell >= 16
    entries = [
        ("✓" if signs else "▮", BLUE, phrase("views.says_yes")),
        ("✗" if signs else "·", DIM, phrase("views.says_no")),
    ]
    if snapshot.truth is not None:
        entries += [("□" if signs else "▁", ORANGE, phrase("views.differs")), ("★", GOLD, phrase("views.truth"))]
    marks.legend(canvas, footer.inset(8, 0), entries)


def _columns(canvas: Canvas, box: Box, frame: Frame) -> _Columns:
    concepts = frame.snapshot.concepts
    sample = concepts.distinct[:: max(concepts.n_concepts // 16, 1)].tolist()
    longest = max(len(wording.row_name(frame.snapshot.scenario, row)) for row in sample)
    name = min(max(34 + 12 * longest, 84), box.w * (0.4 if concepts.n_instances <= 6 else 0.27))
    # Long names take their room from the error's bar.
    errors = max(min(box.w * 0.3, box.w * 0.57 - name, 230), 76) if concepts.n_instances <= 8 else 76
    room = box.w - name - 30 - errors
    count = min(concepts.n_instances, int(room / _LEAST_CELL))
    # Each move starts with its own instance on show.
    moves = frame.snapshot.moves
    last = min(moves[-1].instance + count // 2, concepts.n_instances - 1) if moves else 0
    pan = canvas.controls.pan((count, moves[-1:]), concepts.n_instances, count, last)
    first = pan.first
    cell = min(room / count, 92)
    label = max(len(concepts.instance_names[x]) for x in range(first, first + count)) if cell >= 13 else 0
    upright = label * 9.5 > cell
    header = min(14 + 7.5 * label, box.h * 0.24) if upright else 28
    return _Columns(name, cell, range(first, first + count), header, pan)


def _column_pager(canvas: Canvas, box: Box, columns: _Columns, total: int) -> Box:
    """At the right of the box. Returns the room that is left."""
    shown, pan = columns.instances, columns.pan
    for label, key, step in (("▸", "]", 1), ("◂", "[", -1)):
        place, box = box.cut_right(30, 4)
        action = partial(pan.move, step * (len(shown) // 2))
        widgets.pressable(canvas, label, place, action, key, skin=theme.QUIET, radius=5)
        canvas.text(label, place, 14, align=CENTRE)
    words = phrase("views.columns", first=shown[0] + 1, last=shown[-1] + 1, total=total)
    return box.cut_right(canvas.text(words, box, 13, DIM, align=RIGHT_EDGE), 8)[1]


def _scrolling(canvas: Canvas, box: Box, frame: Frame, extra: list[_Row]) -> _Columns:
    """The target and the learner's answer stay at the top; the rest scroll, ranked."""
    snapshot, narrowed = frame.snapshot, box.cut_right(16)[1]
    columns, ranked = _columns(canvas, narrowed, frame), snapshot.rivals
    pinned = extra if snapshot.target_row is None else [snapshot.target_row, *extra]
    _header(canvas, narrowed, frame, columns)
    rest = box.cut_top(columns.header)[1]
    for row in pinned:
        place, rest = rest.cut_top(_LEAST_ROW, 2)
        _row(canvas, place.cut_right(16)[1], frame, columns, row)
    for index, place in widgets.scrolling(canvas, "table", rest, len(ranked), _LEAST_ROW):
        _row(canvas, place._replace(w=narrowed.w), frame, columns, int(ranked[index]))
    return columns


def _block(canvas: Canvas, box: Box, frame: Frame, columns: _Columns, rows: Sequence[_Row], pitch: float) -> None:
    _header(canvas, box._replace(h=columns.header + pitch * len(rows)), frame, columns)
    for index, row in enumerate(rows):
        _row(canvas, Box(box.x, box.y + columns.header + index * pitch, box.w, pitch), frame, columns, row)


def _header(canvas: Canvas, box: Box, frame: Frame, columns: _Columns) -> None:
    snapshot = frame.snapshot
    _, grid, errors = columns.split(box)
    for column, instance in enumerate(columns.instances):
        move = snapshot.shown.get(instance)
        if move is None and columns.cell < 13:
            continue
        whole = Box(grid.x + column * columns.cell, box.y, columns.cell, box.h)
        colour = DIM if move is None else PINK if snapshot.is_lie(move) else GREEN if move.label else WHITE
        if move:
            spoken = frame.spoken if move is snapshot.moves[-1] else 1
            canvas.plate(whole.at_most(52, whole.h), flat(colour), min(columns.cell / 3, 8), 0.16 * spoken)
        top = whole.cut_top(columns.header - 3)[0]
        name = translated(snapshot.concepts.instance_names[instance])
        if columns.cell < 13:
            canvas.fill(top.inset(0.5, 0).cut_bottom(14)[0], colour)
        elif columns.header > 28:
            canvas.text(name, top, 13, colour, align=CENTRE, upright=True)
        else:
            canvas.text(name, top.inset(min(columns.cell / 20, 3), 0), 17, colour, "bold", CENTRE)
    if snapshot.target is not None:
        place = errors.cut_top(columns.header)[0].cut_bottom(26)[0].cut_left(66)[0]
        canvas.text(phrase("views.error"), place, 12, DIM, "heading", RIGHT_EDGE)


def _row(canvas: Canvas, box: Box, frame: Frame, columns: _Columns, row: _Row) -> None:
    snapshot = frame.snapshot
    is_target = row in ("target", snapshot.target_row)
    alive = 1.0 if isinstance(row, str) else frame.standing(row)
    alpha = _GONE + (1 - _GONE) * alive
    picked = 1.0 if row == "learner" else frame.picked * (row == snapshot.pick)
    plate = box.inset(0, 1.5)
    name_alpha = max(alpha, 0.6 * is_target)  # the target stands out even when a lie has ruled it out
    canvas.plate(plate, theme.TARGET_ROW if is_target else flat(LINE, 0.2), 7, name_alpha)
    if row == "learner" or snapshot.error:
        canvas.plate(plate, theme.PICKED_ROW, 7, picked)
    name, grid, errors = columns.split(box)
    size = min(box.h * 0.58, 19)
    title, labels, error = _contents(snapshot, row)
    colour = GOLD if is_target else WHITE
    canvas.text("★ " * is_target + title, name.at_most(name.w, 26), size, colour, "bold", alpha=name_alpha)
    if row == "learner" and snapshot.by_chance:
        _chances(canvas, grid, snapshot, columns)
    else:
        rect, codes = canvas.pixels(grid), _codes(labels, snapshot.truth, columns.instances)
        canvas.stamp(cells.strip(codes, columns.cell * canvas.scale, rect.h, canvas.scale), rect.topleft, alpha)
    if error is not None:
        as_worst = picked if row != "learner" and error > 0 else 0
        _error(canvas, errors, error_text(snapshot.concepts, error), error, size, alpha, as_worst)
    if alive < 1:
        canvas.fill(Box(name.x, box.centre[1], (grid.right - name.x) * (1 - alive), 1), theme.mix(LINE, ICE, 0.25))


def _contents(snapshot: Snapshot, row: _Row) -> tuple[str, Labels, float | None]:
    """A row's name, labels and error."""
    if isinstance(row, str):
        labels = snapshot.truth if row == "target" else snapshot.answer
        assert labels is not None
        return phrase(f"views.{row}"), labels, 0 if row == "target" else snapshot.error
    # Of equal rows, the target goes by the name that it was chosen by.
    named = snapshot.target if row == snapshot.target_row and isinstance(snapshot.target, int) else row
    return wording.row_name(snapshot.scenario, named), snapshot.concepts.labels(row), snapshot.row_error(row)


def _chances(canvas: Canvas, box: Box, snapshot: Snapshot, columns: _Columns) -> None:
    """How likely the learner is to say yes: a percentage or, where there is no room, a bar."""
    assert snapshot.chances is not None
    for instance, cell in zip(columns.instances, box.columns(len(columns.instances)), strict=True):
        chance = snapshot.chances[instance]
        if cell.w >= 40:
            canvas.text(f"{chance:.0%}", cell.at_most(cell.w, 22), 16, align=CENTRE)
        else:
            canvas.fill(cell.inset(cell.w / 6, 4).cut_bottom((cell.h - 8) * chance)[0], BLUE)


def _codes(labels: Labels, truth: Labels | None, instances: range) -> bytes:
    codes = labels.astype(np.uint8) if truth is None else (labels + 2 * (labels != truth)).astype(np.uint8)
    return codes[instances.start : instances.stop].tobytes()


def _error(canvas: Canvas, box: Box, text: str, error: float, size: float, alpha: float, picked: float) -> None:
    number, rest = box.cut_left(66, 10)
    canvas.text(text, number, size, ORANGE if picked > 0.5 else ICE, "bold", RIGHT_EDGE, alpha)
    if rest.w > 120:
        place, rest = rest.cut_right(66, 8)
        widgets.tag(canvas, place.at_most(66, 19), phrase("views.worst"), ORANGE, picked)
    if rest.w > 30:
        track = rest.at_most(rest.w, 8)
        canvas.plate(track, flat(LINE, 0.4), 4, alpha)
        if error:
            canvas.plate(track._replace(w=max(track.w * error, 8)), flat(ORANGE), 4, alpha)
