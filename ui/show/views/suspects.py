"""Faces in disguise, for the levels that are told as a description of somebody."""

import math

from teachgym.ui.show.characters import suspect
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.paint import theme
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.people import draw_person
from teachgym.ui.show.paint.theme import GOLD, GREEN, ICE, LINE, ORANGE, flat
from teachgym.ui.show.views import marks
from teachgym.ui.show.views.marks import Frame

_GONE = 0.16  # the opacity of someone who is ruled out


def draw_portraits(canvas: Canvas, box: Box, frame: Frame) -> None:
    """A face for each concept, which wears the instances that it says yes to."""
    snapshot, concepts = frame.snapshot, frame.snapshot.concepts
    for row, place in enumerate(_places(box, concepts.n_rows)):
        alive = frame.standing(row)
        is_target, picked = row == snapshot.target_row, frame.picked * (row == snapshot.pick)
        canvas.plate(place, theme.TARGET_ROW if is_target else flat(LINE, 0.3), 8, max(alive, 0.3, is_target))
        canvas.plate(place, theme.PICKED_ROW, 8, picked * (not is_target))
        note, face = place.inset(2).cut_bottom(16)
        alpha = max(_GONE + (1 - _GONE) * alive, 0.55 * is_target)
        draw_person(canvas, face, suspect(row, concepts.labels(row).tolist()), "calm" if alive else "blinking", alpha)
        differences = round((snapshot.row_error(row) or 0) * concepts.n_instances)
        colour = GOLD if is_target else ORANGE if picked else ICE
        words = phrase("views.differences", name=wording.row_name(snapshot.scenario, row), count=differences)
        canvas.text(words, note, 13, colour, "bold", CENTRE, alpha)


def draw_line_up(canvas: Canvas, box: Box, frame: Frame) -> None:
    """A face for each instance, which wears its features. Those that the worst concept accepts are framed."""
    snapshot, concepts = frame.snapshot, frame.snapshot.concepts
    assert concepts.features is not None
    assert snapshot.pick is not None
    words, box = box.cut_bottom(22, 6)
    accused = concepts.labels(snapshot.pick)
    for instance, place in enumerate(_places(box, concepts.n_instances)):
        canvas.plate(place, flat(LINE, 0.3), 8)
        canvas.plate(place, theme.PICKED_ROW, 8, frame.picked * accused[instance])
        name, face = place.inset(2).cut_bottom(16)
        look = suspect(instance, concepts.features[instance].astype(bool).tolist())
        draw_person(canvas, face, look, "sad" if accused[instance] else "calm")
        canvas.text(wording.subject(snapshot.scenario, instance), name, 14, ICE, align=CENTRE)
        frame.places[instance] = place
        if move := snapshot.shown.get(instance):
            marks.example(canvas, (place.right - 12, place.y + 12), 18, move, snapshot.is_lie(move))
    rule = wording.row_name(snapshot.scenario, snapshot.pick)
    verdict = phrase("views.accused", rule=rule) if accused.any() else phrase("views.nobody_accused")
    canvas.text(verdict, words, 16, ORANGE if accused.any() else GREEN, align=CENTRE)


def _places(box: Box, count: int) -> list[Box]:
    """The grid that gives the largest faces."""
    across = max(range(1, count + 1), key=lambda n: min(box.w / n, box.h / math.ceil(count / n) - 16))
    return box.cells(across, math.ceil(count / across), 5)[:count]
