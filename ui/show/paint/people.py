"""People from the shoulders up, drawn from ovals and strokes on a square of 100 by 100."""

from functools import lru_cache

import pygame
from PIL import Image, ImageDraw

from teachgym.ui.show.characters import Look, Mood
from teachgym.ui.show.paint.box import Box, Point
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.paint.theme import GOLD, WHITE, Colour, mix

_INK: Colour = (40, 26, 44)
_RED: Colour = (232, 56, 64)
_BLUE: Colour = (24, 140, 250)
_OVERSAMPLING = 3  # Pillow draws hard edges, which shrinking smooths

#: For each mood, the height of each brow's outer and inner end: the left brow, then the right.
_BROWS: dict[Mood, tuple[float, float, float, float]] = {
    "happy": (36, 34, 36, 34),
    "sad": (39, 35, 39, 35),
    "amazed": (34, 32, 34, 32),
    "sly": (37, 39, 33, 35),
    "wary": (37, 40, 33, 34),
}


def draw_person(canvas: Canvas, box: Box, look: Look, mood: Mood = "calm", alpha: float = 1.0) -> None:
    """As large as fits, standing on the bottom of the box."""
    size = min(box.w, box.h)
    rect = canvas.pixels(Box(box.centre[0] - size / 2, box.bottom - size, size, size))
    canvas.stamp(_sprite(look, mood, rect.w), rect.topleft, alpha)


def blinking(mood: Mood, age: float, seat: int = 0) -> Mood:
    """A calm person blinks now and then, each in their own time."""
    return "blinking" if mood == "calm" and (age + 1.7 * seat + 1) % (4.3 + seat % 3) < 0.13 else mood


class _Pen:
    def __init__(self, size: int) -> None:
        self.image = Image.new("RGBa", (size * _OVERSAMPLING,) * 2)
        self._draw, self._unit = ImageDraw.Draw(self.image), size * _OVERSAMPLING / 100

    def _around(self, x: float, y: float, w: float, h: float) -> list[float]:
        return [self._unit * edge for edge in (x - w / 2, y - h / 2, x + w / 2, y + h / 2)]

    def oval(self, colour: Colour, x: float, y: float, w: float, h: float = 0, part: Point = (0, 360)) -> None:
        """`part` keeps what lies between two angles, in degrees clockwise from the right."""
        self._draw.chord(self._around(x, y, w, h or w), *part, fill=colour)

    def arc(self, colour: Colour, x: float, y: float, w: float, h: float, part: Point = (0, 360)) -> None:
        self._draw.arc(self._around(x, y, w, h), *part, fill=colour, width=round(2 * self._unit))

    def slab(self, colour: Colour, x: float, y: float, w: float, h: float, radius: float) -> None:
        self._draw.rounded_rectangle(self._around(x, y, w, h), radius * self._unit, fill=colour)

    def shape(self, colour: Colour, *corners: Point) -> None:
        self._draw.polygon([(x * self._unit, y * self._unit) for x, y in corners], fill=colour)

    def stroke(self, colour: Colour, start: Point, end: Point, width: float = 2) -> None:
        self._draw.line([self._unit * part for part in (*start, *end)], colour, round(width * self._unit))
        for x, y in (start, end):
            self.oval(colour, x, y, width * 0.9)


@lru_cache(maxsize=256)
def _sprite(look: Look, mood: Mood, size: int) -> pygame.Surface:
    pen = _Pen(size)
    _hair_behind(pen, look)
    _body(pen, look)
    _hair_in_front(pen, look)
    _eyes(pen, look, mood)
    _mouth(pen, mood)
    _extras(pen, look)
    image = pen.image.reduce(_OVERSAMPLING).convert("RGBA")
    return pygame.image.frombytes(image.tobytes("raw", "BGRA"), image.size, "BGRA")


def _body(pen: _Pen, look: Look) -> None:
    shade = mix(look.skin, _INK, 0.16)
    pen.slab(look.shirt, 50, 108, 74, 64, 24)
    pen.oval(mix(look.shirt, WHITE, 0.45), 50, 77, 25, 17)
    pen.slab(shade, 50, 72, 16, 20, 8)
    for x in (25, 75):
        pen.oval(shade, x, 48, 9, 12)
    pen.oval(look.skin, 50, 45, 50, 54)
    for x in (34, 66):
        pen.oval(mix(look.skin, _RED, 0.2), x, 54, 9, 6)
    if "beard" in look.wears:
        pen.oval(look.hair_colour, 50, 52, 50, 54, (2, 178))
        pen.oval(look.skin, 50, 61, 21, 13)
    pen.oval(shade, 50, 51.5, 6, 5)


def _hair_behind(pen: _Pen, look: Look) -> None:
    if look.hair == "long":
        pen.slab(look.hair_colour, 50, 50, 62, 72, 28)
    elif look.hair == "bun":
        pen.oval(look.hair_colour, 50, 12, 22)
    elif look.hair == "curls":
        for x, y in ((24, 40), (27, 25), (40, 16), (60, 16), (73, 25), (76, 40), (50, 14)):
            pen.oval(look.hair_colour, x, y, 23)


def _hair_in_front(pen: _Pen, look: Look) -> None:
    colour = look.hair_colour
    if look.hair == "bald":
        return
    pen.oval(colour, 50, 42, 54, 54, (188, 292))
    pen.oval(colour, 50, 42, 54, 54, (250, 352))
    pen.oval(colour, 50, 22, 32, 13)
    if look.hair == "quiff":
        pen.oval(colour, 55, 17, 44, 22)
        pen.arc(mix(colour, _INK, 0.25), 57, 20, 32, 16, (200, 320))
    elif look.hair == "curls":
        for x in (37, 50, 63):
            pen.oval(colour, x, 23, 17)
    elif look.hair == "spiky":
        pen.shape(colour, (40, 18), (47, 9), (50, 15), (58, 9), (60, 19))


def _eyes(pen: _Pen, look: Look, mood: Mood) -> None:
    brows = _BROWS.get(mood, (37, 36, 37, 36))
    for side, (outer, inner) in ((-1, brows[:2]), (1, brows[2:])):
        x = 50 + 10.5 * side
        pen.stroke(mix(look.hair_colour, _INK, 0.6), (x + 4.5 * side, outer), (x - 4 * side, inner), 1.8)
        if mood == "happy":
            pen.arc(_INK, x, 46, 10, 9, (190, 350))
        elif mood == "blinking" or (mood == "sly" and side < 0):
            pen.arc(_INK, x, 43, 10, 7, (15, 165))
        else:
            size = 12 if mood == "amazed" else 9.5
            pen.oval(WHITE, x, 44.5, size, size, (-15, 195) if mood == "wary" else (0, 360))
            pen.oval(_INK, x - 1.8 * (mood == "wary"), 45 + (mood in ("wary", "sad")), 5.4)


def _mouth(pen: _Pen, mood: Mood) -> None:
    if mood in ("happy", "talking"):
        width = 20 if mood == "happy" else 14
        pen.oval(_INK, 50, 57.5, width, width, (0, 180))
        pen.oval((236, 110, 120), 50, 55 + width / 2, width / 2, width / 5)
    elif mood == "amazed":
        pen.oval(_INK, 50, 62, 9, 11)
    elif mood == "sad":
        pen.arc(_INK, 50, 65, 16, 11, (205, 335))
    elif mood == "wary":
        pen.stroke(_INK, (45, 62), (56, 60))
    else:
        pen.arc(_INK, 50 + 3 * (mood == "sly"), 57, 18, 13, (0, 120) if mood == "sly" else (25, 155))


def _extras(pen: _Pen, look: Look) -> None:
    for item in look.wears:
        match item:
            case "hat":
                pen.slab((126, 70, 200), 50, 15, 40, 28, 7)
                pen.slab(GOLD, 50, 22, 40, 5, 0)
                pen.slab((126, 70, 200), 50, 27, 70, 7, 3.4)
            case "glasses":
                for x in (39, 61):
                    pen.arc(_BLUE, x, 45, 22, 20)
                    pen.arc(_BLUE, x, 45, 19, 17)
            case "scarf":
                pen.slab(_RED, 50, 79, 44, 11, 5)
                pen.slab(_RED, 64, 89, 11, 21, 3)
                pen.slab(WHITE, 64, 93, 11, 3, 0)
            case "earrings":
                for x in (23, 77):
                    pen.oval(GOLD, x, 60, 11)
            case "medal":
                pen.shape(WHITE, (24, 81), (36, 81), (30, 92))
                pen.oval(GOLD, 30, 92, 14)
            case "red nose":
                pen.oval(_RED, 50, 52, 13)
            case "bow tie":
                pen.shape(GOLD, (37, 77), (63, 91), (63, 77), (37, 91))
                pen.oval(mix(GOLD, _INK, 0.2), 50, 84, 6)
            case "phone":
                pen.stroke(mix(look.shirt, _INK, 0.15), (86, 100), (82, 70), 13)
                pen.stroke(_RED, (79, 44), (74, 68), 7)
                pen.oval(_RED, 76, 44, 13, 15)
                pen.oval(_RED, 70, 69, 15, 12)
                pen.oval(look.skin, 81, 60, 13, 15)
            case "paper bag":
                pen.slab((214, 170, 112), 50, 42, 62, 68, 3)
                for x in (39, 61):
                    pen.oval(WHITE, x, 42, 11)
                    pen.oval(_INK, x, 42, 5.4)
                pen.arc(_INK, 50, 56, 20, 13, (25, 155))
