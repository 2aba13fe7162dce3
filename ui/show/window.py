"""Windows. Each has its own surface, so closing one leaves the others as they were."""

import os

import pygame

from teachgym.errors import InputError

_UNSEEN_DRIVERS = ("dummy", "offscreen")


def display_is_seen() -> bool:
    return pygame.display.get_driver() not in _UNSEEN_DRIVERS


def require_display() -> None:
    """SDL falls back to drawing nowhere, which is fine only for someone who asked for that."""
    try:
        pygame.display.init()
        if display_is_seen() or os.environ.get("SDL_VIDEODRIVER") in _UNSEEN_DRIVERS:
            return
    except pygame.error:
        pass
    raise InputError(
        "there is no display to open a window on. `teachgym replay white-lie --save white-lie.gif` needs none"
    )


def open_window(size: tuple[int, int]) -> pygame.Window:
    pygame.display.init()
    room = pygame.display.get_desktop_sizes()[0]
    shrink = min(room[0] / size[0], room[1] / size[1], 1)
    window = pygame.Window(
        "teachgym", (round(size[0] * shrink), round(size[1] * shrink)), resizable=True, allow_high_dpi=True
    )
    window.minimum_size = (480, 320)
    return window
