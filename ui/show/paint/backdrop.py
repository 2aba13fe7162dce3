"""The studio: a dark hall, beams of light and a round stage."""

import math
from functools import lru_cache

import numpy as np
import pygame

from teachgym.ui.show.paint.sprites import Field, surface_of
from teachgym.ui.show.paint.theme import NIGHT

_ROWS = 270  # light is soft, so it is computed small and enlarged
_BEAMS = ((-0.95, 0.62), (-0.6, 0.42), (-0.25, 0.16), (0.25, -0.16), (0.6, -0.42), (0.95, -0.62))  # place, slant


@lru_cache(maxsize=4)
def backdrop(size: tuple[int, int], brightness: float) -> pygame.Surface:
    light = _light(min(max(round(_ROWS * size[0] / size[1]), 2), 4 * _ROWS))
    small = surface_of((NIGHT + brightness * light).clip(0, 255), np.ones(light.shape[:2]))
    whole = pygame.Surface(size, depth=32)
    whole.blit(pygame.transform.smoothscale(small, size))
    return whole


@lru_cache(maxsize=1)
def _light(columns: int) -> Field:
    """(rows, columns, 3): what the lamps add to the dark. It is kept, because each screen has its own brightness."""
    x = np.linspace(-1, 1, columns, dtype=np.float32)[None, :]
    y = np.linspace(0, 1, _ROWS, dtype=np.float32)[:, None]
    blue = 0.75 * np.exp(-(x**2) / 0.6 - (y - 0.42) ** 2 / 0.16) + _beams(x, y)
    floor = np.hypot(x / 1.05, (y - 1.0) / 0.24)
    blue += 0.55 * np.exp(-(floor**2) * 1.4)
    rings = sum(np.exp(-(((floor - radius) / 0.016) ** 2)) for radius in (0.55, 0.8, 1.05)) * np.exp(-(x**2) * 1.6)
    light: Field = blue[..., None] * (15, 36, 128) + rings[..., None] * (34, 40, 52)
    return light


def _beams(x: Field, y: Field) -> Field:
    light = np.zeros_like(x + y)
    for place, slant in _BEAMS:
        # numpy is many times slower at the powers of a negative number.
        off_axis = abs(np.arctan2(x - place, y + 0.08) - math.atan(slant))
        light += 0.42 * np.exp(-((off_axis / 0.085) ** 4)) * np.exp(-2.4 * y)
    return light
