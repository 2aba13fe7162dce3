"""The left side of Be the friend: the clock with what has been said, and the statements to choose from."""

import math
from collections.abc import Callable

from teachgym.concepts import Example
from teachgym.rules.episode import Move
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.friend_call import FriendCall
from teachgym.ui.show.logic.slides import CALL_SECONDS
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.controls import Action, Item
from teachgym.ui.show.paint.theme import DIM, GREEN, ICE, LINE, PINK, WHITE
from teachgym.ui.show.stage import draw_bubble
from teachgym.ui.show.views import marks

STATEMENTS = "statements"  # the name of the list
LABELS = (True, False)  # by column
URGENT = 8  # seconds

#: For each number of statements on show, how many go across and how many down.
_SLOTS = {1: (1, 1), 2: (1, 2), 3: (1, 3), 4: (2, 2), 5: (2, 3), 6: (2, 3)}


def phone(canvas: Canvas, box: Box, call: FriendCall, timed: bool) -> Box:
    """Returns the room below."""
    count = min(call.scenario.k or 0, max(_SLOTS))
    across, down = _SLOTS[max(count, 1)]
    top, below = box.cut_top(92 if down == 3 else 76, 6)
    face, slots = top.cut_left(76, 12)
    share, reading = (call.seconds / CALL_SECONDS, str(math.ceil(call.seconds))) if timed else (1, "∞")
    widgets.clock(canvas, face.at_most(76, 76), share, reading, timed and call.seconds < URGENT)
    moves = call.snapshot.moves[-count:]
    for slot, place in enumerate(slots.at_most(slots.w, 52 * down).cells(across, down, 4)[:count]):
        if slot < len(moves):
            draw_bubble(canvas, place, call.snapshot, moves[slot])
        else:
            canvas.plate(place, theme.outline(LINE, 1), 14)
            faint = theme.mix(LINE, DIM, 0.5)
            canvas.text(phrase("friend.slot", number=slot + 1), place.inset(6, 2), 14, faint, align=CENTRE)
    return below


def statements(canvas: Canvas, box: Box, call: FriendCall, action_for: Callable[[Example], Action | None]) -> None:
    """A row for each instance, with its true label, and a button for each thing that can be said of it."""
    scenario, truth, n = call.scenario, call.snapshot.truth, call.scenario.concepts.n_instances
    assert truth is not None
    longest = max(len(wording.subject(scenario, x)) for x in range(0, n, max(n // 16, 1)))
    long_counts = scenario.concepts.n_concepts >= 1000
    widest = 196 if long_counts else 244
    names = 112 if longest <= 8 and not scenario.quiz else 164 if longest <= 24 else widest
    # The buttons have words only if every one of them has room, and otherwise numbers alone.
    worded = names < widest and not long_counts
    heads, box = box.cut_top(20, 2)
    pitch = min(box.h / n, 52) if box.h / n >= 33 else box.h / (box.h // 36)
    heads = heads.cut_right(16 * (n * pitch > box.h + 1))[1]
    titles = "truth", *(f"say_{wording.verdict(scenario, label)}" for label in LABELS)
    for title, place in zip(titles, _split(heads, names), strict=True):
        canvas.text(phrase(f"friend.{title}"), place, 12, DIM, "heading", CENTRE * (title != "truth"))
    for instance, row in widgets.scrolling(canvas, STATEMENTS, box, n, pitch):
        name, *places = _split(row.inset(0, 3), names)
        mark, name = name.cut_left(20, 2)
        canvas.text(marks.sign(truth[instance]), mark, 17, GREEN if truth[instance] else DIM, "bold")
        letter = wording.letter(scenario, instance)
        canvas.text(f"{letter}{': ' * bool(letter)}{wording.subject(scenario, instance)}", name, 17)
        for label, place in zip(LABELS, places, strict=True):
            _statement(canvas, place, call, Move(instance, label), action_for((instance, label)), worded)


def _statement(canvas: Canvas, box: Box, call: FriendCall, move: Move, action: Action | None, worded: bool) -> None:
    item = Item(STATEMENTS, move.instance, LABELS.index(move.label))
    said, lie = move in call.snapshot.moves, call.snapshot.is_lie(move)
    if said:
        canvas.plate(box, theme.LIE if lie else theme.RIGHT, 9)
    else:
        widgets.pressable(canvas, item, box, action, skin=theme.QUIET if lie else theme.PLAIN, radius=9)
    if not action and canvas.controls.focus == item:
        canvas.plate(box, theme.outline(ICE), 9)
    alpha, inside = 1 if action or said else 0.45, box.inset(8, 3)
    if lie:
        place, inside = inside.cut_right(32, 2)
        widgets.tag(canvas, place.at_most(32, 17), phrase("stage.lie"), PINK, alpha)
    count = int(call.would_leave[move.instance, int(move.label)])
    if worded:
        outcome = phrase("friend.said") if said else phrase("friend.left", count=count)
    else:
        outcome = "" if said else f"{count:,}"
    canvas.text(f"{marks.sign(move.label)} {outcome}", inside.at_most(inside.w, 22), 16, WHITE, alpha=alpha)


def _split(row: Box, names: float) -> list[Box]:
    name, rest = row.cut_left(names, 6)
    return [name, *rest.columns(2, 6)]
