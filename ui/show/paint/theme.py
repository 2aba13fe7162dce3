"""The studio's colours and finishes, and how things move."""

from typing import NamedTuple

Colour = tuple[int, int, int]

STILL = 99.0  # an age, in seconds, at which every animation has ended

NIGHT: Colour = (4, 7, 30)
WHITE: Colour = (244, 247, 255)
ICE: Colour = (176, 198, 250)
DIM: Colour = (126, 146, 205)
LINE: Colour = (58, 84, 170)
BLUE: Colour = (84, 150, 255)
GOLD: Colour = (255, 204, 84)
GREEN: Colour = (84, 226, 164)
ORANGE: Colour = (255, 138, 76)
PINK: Colour = (255, 112, 190)


class Skin(NamedTuple):
    """A gradient from `top` to `bottom` inside an edge, and the colour of text upon it."""

    top: Colour
    bottom: Colour
    edge: Colour
    ink: Colour = WHITE
    edge_width: float = 1.5
    glow: float = 0.0
    opacity: float = 1.0


def flat(colour: Colour, opacity: float = 1.0) -> Skin:
    return Skin(colour, colour, colour, NIGHT, 0, opacity=opacity)


def outline(colour: Colour, width: float = 2) -> Skin:
    return Skin(colour, colour, colour, colour, width, opacity=0)


PANEL = Skin((12, 22, 76), (7, 13, 52), (46, 68, 148), edge_width=1)
PLAIN = Skin((24, 44, 136), (6, 12, 58), (132, 162, 240))
QUIET = Skin((19, 32, 100), (11, 19, 68), LINE, ICE, 1)
QUESTION = Skin((26, 46, 144), (5, 10, 52), GOLD, edge_width=2, glow=0.22)
LIT = Skin((52, 92, 220), (16, 32, 124), (255, 236, 170), edge_width=2.5, glow=0.45)
CHOSEN = Skin((255, 222, 120), (232, 150, 28), (255, 240, 190), NIGHT, glow=0.35)
CHOSEN_LIT = Skin((255, 240, 178), (255, 182, 56), WHITE, NIGHT, 3, 0.7)
RIGHT = Skin((22, 140, 104), (6, 66, 58), GREEN, glow=0.3)
WRONG = Skin((150, 62, 26), (78, 24, 18), ORANGE, glow=0.3)
LIE = Skin((142, 30, 112), (66, 10, 68), PINK, glow=0.4)
SPEECH = Skin((240, 244, 255), (240, 244, 255), WHITE, NIGHT, 0)
SPEECH_BUTTON = Skin((224, 232, 252), (208, 218, 246), (170, 186, 230), LINE, 1)
CARD = Skin((255, 252, 240), (240, 232, 208), (255, 255, 255), NIGHT, 1)
TARGET_ROW = Skin((86, 72, 52), (50, 42, 48), (190, 150, 66), edge_width=1)
PICKED_ROW = Skin((104, 46, 40), (60, 24, 38), ORANGE, glow=0.3)


def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


def ease(age: float, start: float = 0.0, length: float = 0.35) -> float:
    """From 0 at `start` to 1 after `length` seconds, slowing as it arrives."""
    return 1 - (1 - min(max((age - start) / length, 0.0), 1.0)) ** 3
