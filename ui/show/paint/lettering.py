"""Text that always fits its place: it wraps, then shrinks, then is cut short."""

import bisect
import unicodedata
from functools import lru_cache

import numpy as np
import pygame

from teachgym.messages import printable
from teachgym.ui.show.paint.fonts import Face, Typeface
from teachgym.ui.show.paint.sprites import surface_of
from teachgym.ui.show.paint.theme import Colour

_MOST_CHARACTERS = 600
_LEADING = 1.3


@lru_cache(maxsize=2048)
def block(
    text: str, face: Face, size: int, colour: Colour, width: int, height: int, align: float, ending: str = ""
) -> pygame.Surface:
    """`text` within `width` by `height` pixels. `align` is 0 for left, 0.5 for centred and 1 for right.

    A text that is cut short keeps its `ending`, if that leaves room for some of the rest.
    """
    text = printable(unicodedata.normalize("NFC", " ".join(text[:_MOST_CHARACTERS].split())))
    if face == "heading":
        text = "\u200a".join(text.upper())
    size = min(size, round(height / 1.1))
    for trial in range(size, round(size * 0.78) - 1, -max(size // 16, 1)):
        font, pitch = Typeface(face, trial), round(trial * _LEADING)
        most = 1 if face == "heading" else max((height - font.height) // pitch + 1, 1)
        lines, broken = _wrapped(text, font, width, most)
        if font.width(lines[-1]) <= width and not broken:  # a word is broken only at the least size
            break
    if font.width(lines[-1]) > width:
        cut = f"…{ending}" if font.width(f"…{ending}") < 0.7 * width else "…"
        lines[-1] = lines[-1][: _fitting(lines[-1], font, width - font.width(cut))].rstrip(" …") + cut
    drawn = [font.render(line, colour) for line in lines]
    if len(drawn) == 1:
        return _gilded(drawn[0], colour) if face == "title" else drawn[0]
    whole = pygame.Surface(
        (max(line.width for line in drawn), pitch * (len(drawn) - 1) + drawn[0].height), pygame.SRCALPHA
    )
    whole.blits([(line, ((whole.width - line.width) * align, pitch * i)) for i, line in enumerate(drawn)])
    return whole


def _wrapped(text: str, font: Typeface, width: int, most: int) -> tuple[list[str], bool]:
    """At most `most` lines, and whether a word was broken. The last takes all that remains, and may be too long."""
    lines: list[str] = []
    broken = False
    while len(lines) < most - 1 and font.width(text) > width:
        fitting = max(_fitting(text, font, width), 1)
        end = next((place for place in range(fitting, 0, -1) if _may_start_line(text[place : place + 1])), 0)
        broken |= not end
        lines.append(text[: end or fitting].rstrip())
        text = text[end or fitting :].lstrip()
    return [*lines, text], broken


def _may_start_line(character: str) -> bool:
    """Chinese and Japanese have no spaces, and wrap before any letter."""
    return character == " " or (character.isalpha() and unicodedata.east_asian_width(character) == "W")


def _fitting(text: str, font: Typeface, width: int) -> int:
    """How many of the first characters fit."""
    return bisect.bisect(range(1, min(len(text), width // 2) + 1), width, key=lambda count: font.width(text[:count]))


def _gilded(letters: pygame.Surface, colour: Colour) -> pygame.Surface:
    depth = np.linspace(0, 1, letters.height)
    shades = ((255, 255, 240), colour, [0.62 * part for part in colour])
    sheen = np.stack([np.interp(depth, (0.2, 0.55, 0.95), parts) for parts in zip(*shades, strict=True)], axis=1)
    return surface_of(sheen[:, None], pygame.surfarray.array_alpha(letters).T / 255)
