"""A table row's cells as one sprite, so that a wide table costs one copy a row."""

from functools import lru_cache

import pygame

from teachgym.ui.show.paint import lettering, sprites
from teachgym.ui.show.paint.theme import BLUE, DIM, LINE, NIGHT, ORANGE, Skin, flat
from teachgym.ui.show.views.marks import sign

_YES = Skin((150, 196, 255), BLUE, BLUE, edge_width=0)
_WRONG_YES = Skin((255, 178, 120), ORANGE, ORANGE, edge_width=0)


@lru_cache(maxsize=256)
def strip(codes: bytes, pitch: float, height: int, scale: float) -> pygame.Surface:
    """A code is 1 for yes, plus 2 where the cell differs from the target. Sizes are in pixels."""
    tiles = [_tile(bool(code & 1), bool(code & 2), int(pitch), height, scale) for code in range(4)]
    surface = pygame.Surface((round(pitch * len(codes)) + 1, height), pygame.SRCALPHA)
    surface.fblits([(tiles[code], (round(column * pitch), 0)) for column, code in enumerate(codes)])
    return surface


@lru_cache(maxsize=64)
def _tile(yes: bool, differs: bool, width: int, height: int, scale: float) -> pygame.Surface:
    tile = pygame.Surface((max(width, 1), height), pygame.SRCALPHA)
    size = round(min(width * 0.76, height * 0.72, 26 * scale))
    if size < 12 * scale:
        # Too small for a sign: a yes is a tall bar and a no a dot. A line beneath marks a difference.
        bar = pygame.Rect(0, 0, max(width - 1 - (width > 6), 1), round(height * (0.56 if yes else 0.12)))
        bar.center = tile.get_rect().center
        tile.fill(ORANGE if differs else BLUE if yes else LINE, bar)
        if differs:
            tile.fill(ORANGE, (bar.x, round(height * 0.85), bar.w, max(round(scale), 1)))
        return tile
    parts = [sprites.plate(size, size, size / 2, _WRONG_YES if differs else _YES, scale)] if yes else []
    if differs:
        frame = min(round(size * 1.28), width, height)
        parts.insert(0, sprites.plate(frame, frame, 4 * scale, flat(ORANGE, 0.16)._replace(edge_width=1), scale))
    ink = NIGHT if yes else ORANGE if differs else DIM
    parts.append(lettering.block(sign(yes), "bold", round(size * 0.76), ink, width, height, 0.5))
    for part in parts:
        part.set_alpha(255)
        tile.blit(part, ((width - part.width) // 2, (height - part.height) // 2))
    return tile
