"""Who is on the stage, and how each of them looks."""

from typing import Literal, NamedTuple

from teachgym.ui.show.paint.theme import Colour

Mood = Literal["calm", "talking", "happy", "sad", "amazed", "sly", "wary", "blinking"]
Hair = Literal["short", "spiky", "long", "bun", "curls", "quiff", "bald"]
Item = Literal["hat", "glasses", "beard", "scarf", "earrings", "medal", "red nose", "bow tie", "phone", "paper bag"]

#: What can tell suspects apart, in the order of a level's columns.
DISGUISES: tuple[Item, ...] = ("hat", "glasses", "beard", "scarf", "earrings", "medal", "red nose")

_SKINS = ((246, 204, 170), (150, 98, 66), (226, 172, 126), (110, 72, 52), (252, 218, 192), (196, 138, 96))
_HAIR_COLOURS = ((132, 76, 44), (70, 52, 58), (238, 196, 96), (204, 204, 216), (200, 90, 48))
_SHIRTS = (
    (64, 170, 190),
    (150, 110, 220),
    (232, 120, 110),
    (96, 180, 120),
    (90, 130, 230),
    (222, 160, 70),
    (200, 100, 170),
)
_STYLES: tuple[Hair, ...] = ("long", "short", "curls", "bald", "bun", "short", "quiff", "long")


class Look(NamedTuple):
    skin: Colour
    hair: Hair
    hair_colour: Colour
    shirt: Colour
    wears: tuple[Item, ...] = ()


HOST = Look(_SKINS[5], "quiff", _HAIR_COLOURS[3], (190, 44, 84), ("bow tie",))
FRIEND = Look(_SKINS[1], "curls", _HAIR_COLOURS[1], (250, 190, 60), ("phone",))
CONTESTANT = Look(_SKINS[4], "spiky", _HAIR_COLOURS[4], (60, 190, 150))
DOUBTER = Look(_SKINS[2], "bun", _HAIR_COLOURS[1], (150, 110, 220), ("earrings",))
TWINS = (
    Look(_SKINS[0], "long", _HAIR_COLOURS[2], _SHIRTS[4]),
    Look(_SKINS[0], "long", _HAIR_COLOURS[2], _SHIRTS[2], ("hat",)),
)
MASKED_TWIN = TWINS[0]._replace(hair="bald", shirt=(130, 136, 160), wears=("paper bag",))


def spectator(seat: int) -> Look:
    """The lists have different lengths, so that neighbours differ in every way."""
    skin, colour, shirt = (colours[seat % len(colours)] for colours in (_SKINS, _HAIR_COLOURS, _SHIRTS))
    return Look(skin, _STYLES[seat % len(_STYLES)], colour, shirt, ("glasses",) if seat % 7 == 3 else ())


def suspect(seat: int, disguise: list[bool]) -> Look:
    """Someone who wears the chosen `DISGUISES`, and has no hair that could hide them."""
    wears = tuple(item for item, worn in zip(DISGUISES, disguise, strict=False) if worn)
    return spectator(seat)._replace(hair="short", shirt=_SHIRTS[4 * (seat % 2)], wears=wears)
