"""The pieces that screens are made of."""

import math
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from teachgym.ui.show.language import has_phrase, phrase
from teachgym.ui.show.paint import theme
from teachgym.ui.show.paint.box import Box, Point
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.controls import Action, Scroll
from teachgym.ui.show.paint.theme import BLUE, DIM, GOLD, ICE, LINE, NIGHT, PINK, STILL, WHITE, Colour, Skin, ease, flat

_KEY_CAPS = {"left": "←", "right": "→", "backspace": "⌫"}
_DISABLED = 0.38
_MUTE_WIDTH = 62


class Button(NamedTuple):
    label: str
    action: Action | None
    key: str = ""
    primary: bool = False


def pressable(
    canvas: Canvas, name: Hashable, box: Box, action: Action | None, *keys: str, skin: Skin, radius: float | None = None
) -> None:
    """The plate of a control, which lights up under the pointer or the focus."""
    canvas.plate(box, skin, radius, 1 if action else _DISABLED)
    lit = theme.CHOSEN_LIT if skin.ink == NIGHT else theme.LIT
    canvas.plate(box, lit, radius, canvas.controls.add(name, box, action, *keys))


def tile(
    canvas: Canvas,
    name: Hashable,
    box: Box,
    label: str,
    action: Action | None,
    *keys: str,
    skin: Skin,
    size: float = 20,
    radius: float = 8,
) -> None:
    """A small button, which shows its label and no key."""
    pressable(canvas, name, box, action, *keys, skin=skin, radius=radius)
    canvas.text(label, box.inset(2), size, skin.ink, "bold", CENTRE, 1 if action else _DISABLED)


def button(canvas: Canvas, box: Box, spec: Button) -> None:
    skin = theme.CHOSEN if spec.primary and spec.action else theme.PLAIN
    pressable(canvas, spec.label, box, spec.action, spec.key, "return" if spec.primary else spec.key, skin=skin)
    inside, alpha = box.inset(box.h * 0.42, 6), 1 if spec.action else _DISABLED
    if spec.key:
        named = f"keys.{spec.key}"
        cap = phrase(named) if has_phrase(named) else _KEY_CAPS.get(spec.key, spec.key.upper())
        place, inside = inside.cut_right(14 + 6.5 * len(cap), 4)
        ink = NIGHT if skin == theme.CHOSEN else DIM
        canvas.plate(place.at_most(place.w, 20), theme.outline(ink, 1), 5, 0.7 * alpha)
        canvas.text(cap, place, 12, ink, align=CENTRE, alpha=alpha)
    canvas.text(spec.label, inside, 16, skin.ink, "bold", CENTRE, alpha)


def button_row(canvas: Canvas, box: Box, buttons: Sequence[Button]) -> None:
    """Buttons side by side in the middle of `box`, each as wide as its label needs."""
    widths = [max(112 + 9.5 * len(spec.label), 160) for spec in buttons]
    squeeze = min((box.w - 8 * (len(buttons) - 1)) / sum(widths), 1)
    rest = box.at_most(squeeze * sum(widths) + 8 * (len(buttons) - 1), 40)
    for spec, width in zip(buttons, widths, strict=True):
        place, rest = rest.cut_left(width * squeeze, 8)
        button(canvas, place, spec)


def header(canvas: Canvas, title: str, detail: str = "", leave: Action | None = None, taken: float = 0) -> Box:
    """The top of a screen. Returns the room below it. `taken` is the width of any `header_room`."""
    bar, rest = canvas.area.cut_top(40, 10)
    if leave:
        place, bar = bar.cut_right(_MUTE_WIDTH, 8)[1].cut_right(136, 16)
        button(canvas, place.inset(0, 3), Button(phrase("buttons.back"), leave, "escape"))
    bar = bar.cut_right(taken)[1]
    width = canvas.text(title, bar.cut_left(bar.w * (0.55 if detail else 1))[0].inset(0, 3), 26, GOLD, "title")
    canvas.text(detail, bar.cut_left(width, 20)[1].moved(0, 3).inset(0, 9), 16, ICE)
    return rest


def mute_button(canvas: Canvas, muted: bool, switch: Action) -> None:
    """A loudspeaker, in the top right corner of every screen."""
    box = canvas.area.cut_top(40)[0].cut_right(_MUTE_WIDTH)[0].inset(0, 3)
    pressable(canvas, "mute", box, switch, "m", skin=theme.QUIET, radius=12)
    x, y = box.x + 10, box.centre[1]
    outline = ((0, -3), (4, -3), (10, -8), (10, 8), (4, 3), (0, 3))
    canvas.polygon([(x + across, y + down) for across, down in outline], ICE)
    if muted:
        canvas.text("✗", Box(x + 12, y - 9, 14, 18), 14, theme.ORANGE, "bold")
    for radius in () if muted else (6, 11):
        canvas.band((x + 9, y), radius, radius + 1, -0.7, 0.7, ICE)
    canvas.text("M", box.cut_right(22)[0], 12, DIM)


def header_room(canvas: Canvas, width: float) -> Box:
    """A place in the header, beside its buttons."""
    return canvas.area.cut_top(40)[0].cut_right(_MUTE_WIDTH + 160)[1].cut_right(width)[0]


def panel(canvas: Canvas, box: Box, heading: str = "", colour: Colour = DIM) -> Box:
    """Returns the room inside."""
    canvas.plate(box, theme.PANEL, 14)
    inside = box.inset(16, 12)
    if heading:
        top, inside = inside.cut_top(20, 6)
        canvas.text(heading, top, 13, colour, "heading")
    return inside


def rail(canvas: Canvas, box: Box, colour: Colour = LINE) -> None:
    """The line across the studio on which lozenges hang."""
    canvas.fill(Box(0, box.centre[1] - 1, canvas.whole.w, 2), colour)


def banner(canvas: Canvas, box: Box) -> None:
    """The gold-edged lozenge on its rail."""
    rail(canvas, box, theme.mix(LINE, GOLD, 0.55))
    canvas.lozenge(box, theme.QUESTION)


def question(canvas: Canvas, box: Box, text: str, size: float = 23, alpha: float = 1.0) -> None:
    banner(canvas, box)
    if len(text) * size * 0.55 > box.w:
        size = min(size, box.h * 0.38)  # small enough to wrap
    canvas.text(text, box.inset(box.h * 0.7, 4), size, face="bold", align=CENTRE, alpha=alpha)


def answer_width(characters: int) -> float:
    """About what an answer's lozenge needs for its text to fit on one line."""
    return 100 + 7.6 * characters


def answer_text(
    canvas: Canvas, box: Box, letter: str, text: str, skin: Skin, mark: str = "", alpha: float = 1.0
) -> None:
    inside, size = box.inset(box.h * 0.5, 3), min(box.h * 0.44, 21)
    if letter:
        place, inside = inside.cut_left(size * (0.5 + 0.8 * len(letter)), 2)
        canvas.text(letter, place, size, NIGHT if skin.ink == NIGHT else GOLD, "bold", alpha=alpha)
    if mark:
        place, inside = inside.cut_right(size * (0.5 + 0.5 * len(mark)), 2)
        canvas.text(mark, place, size if len(mark) == 1 else size * 0.72, skin.ink, "bold", 1, alpha)
    if len(text) * size * 0.45 > inside.w:
        size = min(size, box.h * 0.38)  # small enough to wrap
    canvas.text(text, inside, size, skin.ink, alpha=alpha)


def tag(canvas: Canvas, box: Box, text: str, colour: Colour, alpha: float = 1.0, size: float = 13) -> None:
    canvas.plate(box, flat(colour), box.h / 2, alpha)
    canvas.text(text, box.inset(4, 1), min(box.h * 0.62, size), NIGHT, "bold", CENTRE, alpha)


def caption(canvas: Canvas, box: Box, headline: str, text: str, age: float = 1.0, colour: Colour = GOLD) -> None:
    """A headline, and beside it the sentence that explains it."""
    canvas.plate(box, theme.PANEL, 14)
    head, body = box.inset(20, 6).cut_left(min(230, box.w * 0.22), 32)
    canvas.fill(Box(body.x - 17, body.y + 8, 2, body.h - 16), colour)
    canvas.text(headline, head, 21, colour, "bold", alpha=ease(age, 0, 0.2))
    canvas.text(text, body, 20, alpha=ease(age, 0, 0.2))


def speech(canvas: Canvas, box: Box, mouth: Point, skin: Skin = theme.SPEECH) -> None:
    """A speech bubble, whose tail points from its left side or its bottom towards `mouth`."""
    x, y = mouth
    on_the_left, below = [(box.x + 3, y - 22), (box.x + 3, y + 2)], [(x - 8, box.bottom - 3), (x + 10, box.bottom - 3)]
    root = on_the_left if x < box.x else below
    canvas.plate(box, skin, min(box.h / 2, 18))
    canvas.polygon([*root, mouth], skin.bottom)


def clock(canvas: Canvas, box: Box, share: float, reading: str, urgent: bool = False) -> None:
    colour = theme.ORANGE if urgent else GOLD
    canvas.disc(box.centre, box.w, theme.QUIET)
    canvas.dial(box.inset(5), box.w * 0.085, 1, (32, 48, 120))
    canvas.dial(box.inset(5), box.w * 0.085, share, colour)
    canvas.text(reading, box.inset(box.w * 0.2, box.w * 0.26), box.w * 0.36, colour, "bold", CENTRE)


def stars(canvas: Canvas, box: Box, earned: int, age: float = STILL) -> None:
    for i, place in enumerate(box.at_most(3 * box.h, box.h).columns(3)):
        grown = ease(age, 0.15 + 0.22 * i) if i < earned else 0
        if grown:
            canvas.text("★", place, box.h * 0.9 * (0.3 + 0.7 * grown), GOLD, align=CENTRE, alpha=grown)
        else:
            canvas.text("☆", place, box.h * 0.9, LINE, align=CENTRE)


def confetti(canvas: Canvas, age: float) -> None:
    for piece in range(110):
        fall = (piece**2 * 0.173 + age * (0.10 + 0.02 * (piece % 6))) % 1
        x = (piece * 0.618 % 1) * canvas.whole.w + 22 * math.sin(age * 2 + piece)
        flutter = 2 + round(7 * abs(math.sin(age * 4 + piece)))
        colour = (GOLD, GOLD, WHITE, BLUE, PINK)[piece % 5]
        canvas.plate(Box.around((x, fall * canvas.whole.h), 9, flutter), flat(colour), 2, 0.85)


def _scrollbar(canvas: Canvas, box: Box, scroll: Scroll) -> None:
    if scroll.total > scroll.visible:
        track = box.cut_right(6)[0]
        length = max(track.h * scroll.visible / scroll.total, 24)
        top = track.y + (track.h - length) * scroll.first / (scroll.total - scroll.visible)
        canvas.plate(track, flat(LINE, 0.35), 3)
        canvas.plate(Box(track.x, top, track.w, length), flat(ICE), 3)


def scrolling(
    canvas: Canvas, name: str, box: Box, count: int, pitch: float, start_at: int = 0
) -> Iterator[tuple[int, Box]]:
    """The visible rows of a list, each with its place."""
    scroll = canvas.controls.scroll(name, box, count, max(int(box.h / pitch + 0.01), 1), start_at)
    _scrollbar(canvas, box, scroll)
    width = box.w - 16 * (count > scroll.visible)
    for row in range(scroll.first, min(scroll.first + scroll.visible, count)):
        yield row, Box(box.x, box.y + (row - scroll.first) * pitch, width, pitch)
