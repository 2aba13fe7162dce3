"""Text that always fits its place: it wraps, then shrinks, then is cut short."""

import bisect
import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import numpy as np
import pygame

from teachgym.messages import printable
from teachgym.ui.show.paint.sprites import surface_of
from teachgym.ui.show.paint.theme import Colour

Face = Literal["plain", "bold", "heading", "title"]

_FILES = {"plain": "DejaVuSans", "bold": "DejaVuSans-Bold", "heading": "DejaVuSans-Bold", "title": "DejaVuSerif-Bold"}
_MOST_CHARACTERS = 600
_LEADING = 1.3


def start() -> None:
    """Make fonts ready, also after another library has shut pygame down."""
    if not pygame.font.get_init():
        _font.cache_clear()
        pygame.font.init()


@cache
def _font(face: Face, size: int) -> pygame.font.Font:
    # matplotlib ships these on every platform. Finding its folder does not import it.
    matplotlib = find_spec("matplotlib")
    assert matplotlib
    assert matplotlib.origin
    pygame.register_quit(_font.cache_clear)
    return pygame.font.Font(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / f"{_FILES[face]}.ttf", max(size, 4))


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
        font, pitch = _font(face, trial), round(trial * _LEADING)
        most = 1 if face == "heading" else max((height - font.get_height()) // pitch + 1, 1)
        lines = _wrapped(text, font, width, most)
        if font.size(lines[-1])[0] <= width and " ".join(lines) == text:  # a word is broken only at the least size
            break
    if font.size(lines[-1])[0] > width:
        cut = f"…{ending}" if font.size(f"…{ending}")[0] < 0.7 * width else "…"
        lines[-1] = lines[-1][: _fitting(lines[-1], font, width - font.size(cut)[0])].rstrip(" …") + cut
    drawn = [font.render(line, True, colour) for line in lines]
    if len(drawn) == 1:
        return _gilded(drawn[0], colour) if face == "title" else drawn[0]
    whole = pygame.Surface(
        (max(line.width for line in drawn), pitch * (len(drawn) - 1) + drawn[0].height), pygame.SRCALPHA
    )
    whole.blits([(line, ((whole.width - line.width) * align, pitch * i)) for i, line in enumerate(drawn)])
    return whole


def _wrapped(text: str, font: pygame.font.Font, width: int, most: int) -> list[str]:
    """At most `most` lines. The last takes all that remains, and may be too long."""
    lines: list[str] = []
    while len(lines) < most - 1 and font.size(text)[0] > width:
        fitting = max(_fitting(text, font, width), 1)
        space = text.rfind(" ", 0, fitting + 1)
        lines.append(text[: space if space > 0 else fitting])
        text = text[len(lines[-1]) :].lstrip()
    return [*lines, text]


def _fitting(text: str, font: pygame.font.Font, width: int) -> int:
    """How many of the first characters fit."""
    return bisect.bisect(range(1, min(len(text), width // 2) + 1), width, key=lambda count: font.size(text[:count])[0])


def _gilded(letters: pygame.Surface, colour: Colour) -> pygame.Surface:
    depth = np.linspace(0, 1, letters.height)
    shades = ((255, 255, 240), colour, [0.62 * part for part in colour])
    sheen = np.stack([np.interp(depth, (0.2, 0.55, 0.95), parts) for parts in zip(*shades, strict=True)], axis=1)
    return surface_of(sheen[:, None], pygame.surfarray.array_alpha(letters).T / 255)
