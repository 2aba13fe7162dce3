"""Plays the show as a person would: through pygame's event queue, and by reading what is drawn."""

import itertools

import pygame

from teachgym.ui.show.launch import open_app


class Player:
    def __init__(self, own=None, size=(810, 540), seed=0):
        self.app = open_app(own, seed=seed)
        pygame.event.clear()
        self.resize(size)

    @property
    def screen(self):
        return self.app.screen

    @property
    def text(self):
        return "\n".join(text for text, _ in self.app.canvas.written)

    def post(self, kind, wait=True, **fields):
        pygame.event.post(pygame.Event(kind, **fields))
        self.pass_time(0.01, wait)

    def pass_time(self, seconds, wait=True):
        self.app.tick(seconds)
        while wait and self.app.waiting and self.app.screens:
            self.app.waiting.job.future.exception(timeout=600)
            self.app.tick(0.01)

    def settle(self):
        self.pass_time(1.3)

    def resize(self, size):
        self.app.window.size = size
        self.pass_time(0)

    def press(self, *names, wait=True):
        for name in names:
            typed = name if len(name) == 1 else ""
            self.post(pygame.KEYDOWN, wait, key=pygame.key.key_code(name), mod=0, unicode=typed, scancode=0)

    def place_of(self, control):
        return self.app.canvas.pixels(self.screen.controls.drawn[control].box).center

    def hover(self, control):
        self.post(pygame.MOUSEMOTION, pos=self.place_of(control), buttons=(0, 0, 0))

    def click(self, *controls):
        for control in controls:
            self.post(pygame.MOUSEBUTTONDOWN, pos=self.place_of(control), button=1)

    def drop(self, path):
        self.post(pygame.DROPFILE, file=str(path))

    def collisions(self):
        """Texts that run into each other or off the window. A line of text has a little air above and below."""
        written = [
            (text, rect.inflate(-2, -rect.h * 0.2 if rect.w > rect.h else 0)) for text, rect in self.app.canvas.written
        ]
        window = self.app.canvas.surface.get_rect()
        clashes = [(a[0], b[0]) for a, b in itertools.combinations(written, 2) if a[1].colliderect(b[1])]
        return clashes + [text for text, rect in written if not window.contains(rect)]
