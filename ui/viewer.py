"""The `human` and `rgb_array` render modes, which the environments load by name."""

import numpy as np
import pygame
from numpy.typing import NDArray

from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.commentary import live
from teachgym.ui.show.logic.slides import Slideshow
from teachgym.ui.show.paint.canvas import Canvas, pixels_of
from teachgym.ui.show.stage import SETTLED, draw_frame
from teachgym.ui.show.window import display_is_seen, open_window

SIZE = (960, 540)
_STEP_SECONDS = 0.5  # the environments' render_fps is 2


def _slideshow(scenario: Scenario, episode: Episode) -> Slideshow:
    slide = live(scenario, episode)
    return Slideshow(scenario.title, phrase(f"games.{episode.game}.name"), 1, lambda _: slide, scenario.view)


class ArrayRenderer:
    """The `rgb_array` render mode. It needs no display."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario, self._surface = scenario, pygame.Surface(SIZE, depth=32)

    def draw(self, episode: Episode) -> NDArray[np.uint8]:
        draw_frame(Canvas(self._surface), _slideshow(self.scenario, episode), 0)
        return pixels_of(self._surface)

    def close(self) -> None:
        pass


class WindowRenderer:
    """The `human` render mode. Once its window is closed by hand, the episode runs on unseen."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self._dismissed = False
        self.window: pygame.Window | None = None

    def draw(self, episode: Episode) -> None:
        if self._dismissed:
            return
        if self.window is None:
            self.window = open_window(SIZE)
            # Other libraries' environments shut all of pygame down when they close.
            pygame.register_quit(self.close)
        slides, clock = _slideshow(self.scenario, episode), pygame.Clock()
        age = 0.0 if display_is_seen() else SETTLED
        while self.window and not self._close_requested():
            draw_frame(Canvas(self.window.get_surface()), slides, 0, age)
            self.window.flip()
            if age >= SETTLED:
                break
            age += clock.tick(60) / 1000 * SETTLED / _STEP_SECONDS

    def _close_requested(self) -> bool:
        for event in pygame.event.get(pygame.WINDOWCLOSE):
            if event.window is self.window:
                self._dismissed = True
                self.close()
            elif event.window is not None:
                pygame.event.post(event)
        return self._dismissed

    def close(self) -> None:
        if self.window is not None:
            self.window.destroy()
            self.window = None
