"""A surface that is drawn on in layout units, at the surface's own resolution."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pygame
from numpy.typing import NDArray

from teachgym.ui.show.paint import fonts, lettering, sprites
from teachgym.ui.show.paint.backdrop import backdrop
from teachgym.ui.show.paint.box import Box, Point
from teachgym.ui.show.paint.controls import Controls
from teachgym.ui.show.paint.theme import WHITE, Colour, Skin, flat

LEFT, CENTRE, RIGHT_EDGE = 0.0, 0.5, 1.0

_LEAST, _MOST = (1080, 720), (1440, 900)  # the room that a layout gets, whatever the window's shape


class Canvas:
    def __init__(self, surface: pygame.Surface, controls: Controls | None = None) -> None:
        fonts.start()
        self.surface, self.controls = surface, controls or Controls()
        self.scale = min(surface.width / _LEAST[0], surface.height / _LEAST[1])
        self.whole = Box(0, 0, surface.width / self.scale, surface.height / self.scale)
        self.area = self.whole.at_most(*_MOST).inset(24, 12)
        #: Every text drawn so far, with the pixels that it took.
        self.written: list[tuple[str, pygame.Rect]] = []

    def pixels(self, box: Box) -> pygame.Rect:
        scale = self.scale
        return pygame.Rect(
            round(box.x * scale), round(box.y * scale), max(round(box.w * scale), 1), max(round(box.h * scale), 1)
        )

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """Hide whatever is drawn outside the box."""
        rect, first = self.pixels(box), len(self.written)
        self.surface.set_clip(rect)
        yield
        self.surface.set_clip(None)
        self.written[first:] = [
            (text, place.clip(rect)) for text, place in self.written[first:] if place.colliderect(rect)
        ]

    def studio(self, brightness: float = 0.7) -> None:
        self.surface.blit(backdrop(self.surface.size, brightness))

    def stamp(self, sprite: pygame.Surface, place: Sequence[float], alpha: float = 1.0) -> None:
        """Copy a sprite to a place in pixels."""
        if alpha > 0:
            sprite.set_alpha(round(255 * min(alpha, 1)))
            self.surface.blit(sprite, place)

    def plate(self, box: Box, skin: Skin, radius: float | None = 10, alpha: float = 1.0) -> None:
        if alpha > 0:
            rect, pad = self.pixels(box), sprites.margin(skin, self.scale)
            sprite = sprites.plate(rect.w, rect.h, None if radius is None else radius * self.scale, skin, self.scale)
            self.stamp(sprite, (rect.x - pad, rect.y - pad), alpha)

    def lozenge(self, box: Box, skin: Skin, alpha: float = 1.0) -> None:
        self.plate(box, skin, None, alpha)

    def disc(self, centre: Point, size: float, skin: Skin, alpha: float = 1.0) -> None:
        self.plate(Box.around(centre, size), skin, size / 2, alpha)

    def dial(self, box: Box, thickness: float, share: float, colour: Colour) -> None:
        if share > 0:
            rect = self.pixels(box)
            self.stamp(sprites.dial(rect.w, thickness * self.scale, round(share * 240) / 240, colour), rect.topleft)

    def fill(self, box: Box, colour: Colour, alpha: float = 1.0) -> None:
        if alpha >= 1:
            self.surface.fill(colour, self.pixels(box))
        else:
            self.plate(box, flat(colour), 0, alpha)

    def band(self, centre: Point, inner: float, outer: float, start: float, end: float, colour: Colour) -> None:
        """Part of a ring, between two angles that run counter-clockwise from the right."""
        steps = max(round((end - start) * 12), 1)
        angles = [start + (end - start) * step / steps for step in range(steps + 1)]
        corners = [polar(centre, outer, a) for a in angles] + [polar(centre, inner, a) for a in reversed(angles)]
        self.polygon(corners, colour)

    def polygon(self, corners: Sequence[Point], colour: Colour) -> None:
        points = [(x * self.scale, y * self.scale) for x, y in corners]
        pygame.draw.aalines(self.surface, colour, True, points)
        pygame.draw.polygon(self.surface, colour, points)

    def text(
        self,
        text: str,
        box: Box,
        size: float = 18,
        colour: Colour = WHITE,
        face: fonts.Face = "plain",
        align: float = LEFT,
        alpha: float = 1.0,
        upright: bool = False,
        ending: str = "",
    ) -> float:
        """Fit text into a box, centred from top to bottom; `upright` text rises from its foot. Returns its width."""
        rect = self.pixels(box)
        if not text or alpha <= 0 or min(rect.size) < 5:
            return 0.0
        room = (rect.h, rect.w) if upright else rect.size
        sprite = lettering.block(text, face, round(size * self.scale), colour, *room, align, ending)
        if upright:
            sprite = pygame.transform.rotate(sprite, 90)
            place = sprite.get_rect(midbottom=rect.midbottom)
        else:
            place = sprite.get_rect(x=rect.x + round((rect.w - sprite.width) * align), centery=rect.centery)
        self.stamp(sprite, place.topleft, alpha)
        self.written.append((text, place))
        return place.w / self.scale


def pixels_of(surface: pygame.Surface) -> NDArray[np.uint8]:
    """(height, width, 3)"""
    return np.frombuffer(bytearray(pygame.image.tobytes(surface, "RGB")), np.uint8).reshape(surface.height, -1, 3)


def polar(centre: Point, radius: float, angle: float) -> Point:
    return centre[0] + radius * math.cos(angle), centre[1] - radius * math.sin(angle)
