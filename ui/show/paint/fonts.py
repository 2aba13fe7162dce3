"""Our own typefaces, with a font of the system's for each character that they lack."""

import itertools
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import pygame
import pygame.freetype

from teachgym.ui.show.paint.theme import Colour

Face = Literal["plain", "bold", "heading", "title"]

_FILES = {"plain": "DejaVuSans", "bold": "DejaVuSans-Bold", "heading": "DejaVuSans-Bold", "title": "DejaVuSerif-Bold"}

#: The system's fonts that have been of use. They are tried first, so that a script keeps to one font.
_borrowed: list[str] = []


class Typeface:
    def __init__(self, face: Face, size: int) -> None:
        self._face, self._size = face, max(size, 4)
        self._own = _font(_own_file(face), self._size)
        self.height = self._own.get_height()

    def width(self, text: str) -> int:
        return sum(font.size(run)[0] for font, run in self._runs(text))

    def render(self, text: str, colour: Colour) -> pygame.Surface:
        runs = self._runs(text)
        if runs == [(self._own, text)]:
            return self._own.render(text, True, colour)
        line, x = pygame.Surface((self.width(text), self.height), pygame.SRCALPHA), 0
        for font, run in runs:
            line.blit(font.render(run, True, colour), (x, self._own.get_ascent() - font.get_ascent()))
            x += font.size(run)[0]
        return line

    def _runs(self, text: str) -> list[tuple[pygame.font.Font, str]]:
        if text.isascii():
            return [(self._own, text)]
        runs = itertools.groupby(text, lambda character: file_for(character, self._face))
        return [(_font(file, self._size), "".join(run)) for file, run in runs]


def start() -> None:
    """Make fonts ready, also after another library has shut pygame down."""
    if not pygame.font.get_init():
        _font.cache_clear()
        pygame.font.init()


@cache
def file_for(character: str, face: Face) -> str:
    """The font file that draws a character. If no font has it, ours draws a box."""
    for file in (_own_file(face), _own_file("plain"), *_borrowed):
        if _has(file, character):
            return file
    for file in _system_files():
        if _has(file, character):
            _borrowed.append(file)
            return file
    return _own_file(face)


def _has(file: str, character: str) -> bool:
    pygame.freetype.init()
    with suppress(OSError, pygame.error):  # a file that is no font
        font = pygame.freetype.Font(file, 12, ucs4=True)
        return font.scalable and font.get_metrics(character)[0] is not None
    return False


@cache
def _system_files() -> list[str]:
    names = sorted(pygame.font.get_fonts(), key=lambda name: ("sans" not in name, "mono" in name, name))
    return list(filter(None, map(pygame.font.match_font, names)))


@cache
def _own_file(face: Face) -> str:
    # matplotlib ships these on every platform. Finding its folder does not import it.
    matplotlib = find_spec("matplotlib")
    assert matplotlib
    assert matplotlib.origin
    return str(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf" / f"{_FILES[face]}.ttf")


@cache
def _font(file: str, size: int) -> pygame.font.Font:
    pygame.register_quit(_font.cache_clear)
    return pygame.font.Font(file, size)
