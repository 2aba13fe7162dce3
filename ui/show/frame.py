"""One episode's state as a picture."""

import pygame

from teachgym.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.text import episode_lines


def open_window() -> pygame.Window:
    pygame.display.init()
    return pygame.Window("teachgym", (960, 540))


def draw(surface: pygame.Surface, scenario: Scenario, episode: Episode) -> None:
    pygame.font.init()
    surface.fill((6, 10, 40))
    text = "\n".join(episode_lines(scenario, episode))
    surface.blit(pygame.font.Font(None, 28).render(text, True, (255, 255, 255)), (24, 24))


def picture(scenario: Scenario, episode: Episode) -> bytes:
    surface = pygame.Surface((960, 540))
    draw(surface, scenario, episode)
    return pygame.image.tobytes(surface, "RGB")
