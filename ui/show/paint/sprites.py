"""Smooth shapes at any size. Each is computed from its pixels' distances to its edge, and kept."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from teachgym.ui.show.paint.theme import Colour, Skin

Field = NDArray[np.floating[Any]]

GLOW_REACH = 14


def surface_of(colours: Any, opacity: Field) -> pygame.Surface:
    """A surface from (height, width, 3) colours and (height, width) opacities."""
    pixels = np.empty((*opacity.shape, 4), np.uint8)
    pixels[..., 2::-1], pixels[..., 3] = colours, 255 * opacity + 0.5
    return pygame.image.frombytes(pixels.tobytes(), (opacity.shape[1], opacity.shape[0]), "BGRA")


def margin(skin: Skin, scale: float) -> int:
    """The pixels that a plate takes beyond its own size, on every side."""
    return math.ceil(GLOW_REACH * scale) if skin.glow else 0


@lru_cache(maxsize=512)
def plate(width: int, height: int, radius: float | None, skin: Skin, scale: float) -> pygame.Surface:
    """A rounded rectangle or, with no radius, a lozenge."""
    pad = margin(skin, scale)
    # Only the two ends are computed; one column between them is stretched to the full width.
    narrow = min(width, 2 * math.ceil((height * 0.7 if radius is None else radius) + 4 * scale) + 1)
    ends = _ends(narrow, height, radius, skin, scale)
    if narrow == width:
        return ends
    end, tall = pad + narrow // 2, height + 2 * pad
    whole = pygame.Surface((width + 2 * pad, tall), pygame.SRCALPHA)
    pygame.transform.scale(ends.subsurface(end, 0, 1, tall), whole.size, whole)
    for source, destination in ((0, 0), (end + 1, whole.width - end)):
        pygame.transform.scale(
            ends.subsurface(source, 0, end, tall), (end, tall), whole.subsurface(destination, 0, end, tall)
        )
    return whole


@lru_cache(maxsize=256)
def _ends(width: int, height: int, radius: float | None, skin: Skin, scale: float) -> pygame.Surface:
    pad = margin(skin, scale)
    x, y = _offsets(width + 2 * pad, height + 2 * pad)
    across, down = abs(x) - width / 2, abs(y) - height / 2
    outside = (
        _lozenge(across, down, height) if radius is None else _rounded(across, down, min(radius, width / 2, height / 2))
    )
    covered = _coverage(outside)
    inner = _coverage(outside + max(skin.edge_width * scale, 1)) if skin.edge_width else covered
    halo = skin.glow * np.clip(1 - outside / max(pad, 1), 0, 1) ** 2.5 * (1 - covered)
    filled = inner * skin.opacity
    opacity = filled + (covered - inner) + halo
    depth = np.clip(y / height + 0.5, 0, 1)[..., None] ** 0.8
    top, bottom, edge = np.array(skin[:3], np.float32)
    share = (filled / np.maximum(opacity, 1e-6))[..., None]
    return surface_of(edge + (top + (bottom - top) * depth - edge) * share, opacity)


@lru_cache(maxsize=64)
def dial(size: int, thickness: float, share: float, colour: Colour) -> pygame.Surface:
    """A ring with round ends that runs clockwise from the top, `share` of the way round."""
    x, y = _offsets(size, size)
    radius, end = (size - thickness) / 2 - 0.5, math.tau * share
    on_arc = np.arctan2(x, -y) % math.tau <= end
    tips = np.minimum(np.hypot(x, y + radius), np.hypot(x - radius * math.sin(end), y + radius * math.cos(end)))
    return surface_of(colour, _coverage(np.where(on_arc, abs(np.hypot(x, y) - radius), tips) - thickness / 2))


def _offsets(width: int, height: int) -> tuple[Field, Field]:
    """Each pixel's place, from the centre."""
    x, y = (np.arange(n, dtype=np.float32) - (n - 1) / 2 for n in (width, height))
    return x[None, :], y[:, None]


def _coverage(outside: Field) -> Field:
    return (0.5 - outside).clip(0, 1)


def _rounded(across: Field, down: Field, radius: float) -> Field:
    across, down = across + radius, down + radius
    outside: Field = np.hypot(across.clip(0), down.clip(0)) + np.minimum(np.maximum(across, down), 0) - radius
    return outside


def _lozenge(across: Field, down: Field, height: int) -> Field:
    slope = (across + 0.8 * (down + height / 2)) / math.hypot(1, 0.8)
    # A smooth maximum rounds the shoulders, and leaves the tips sharp.
    blend = 0.16 * height
    outside: Field = np.maximum(slope, down) + (blend - abs(slope - down)).clip(0) ** 2 / (4 * blend)
    return outside
