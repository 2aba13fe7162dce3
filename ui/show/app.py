"""The window's loop: a stack of screens, the job that one of them waits for, and notices."""

import math
from collections.abc import Callable
from concurrent import futures
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pygame

from teachgym.errors import InputError, TimeLimitError
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.job import Job, Value, is_compiling
from teachgym.ui.show.logic.progress import Progress
from teachgym.ui.show.logic.questions import Question
from teachgym.ui.show.logic.sandbox_draft import Draft
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.canvas import CENTRE, Canvas, polar
from teachgym.ui.show.paint.controls import Controls
from teachgym.ui.show.paint.keys import key_name
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.sound import Cue, Speaker
from teachgym.ui.show.window import open_window

_DISSOLVE = 0.18  # seconds from one screen to the next
_GRACE = 0.3  # a wait shorter than this is not announced
_AT_ONCE = 0.008  # work this short is waited for, so that the next click is not lost to it
_BETWEEN_KERNELS = 1.5  # a pause in compiling that is shorter than this is not its end
_REPEATING = (pygame.K_UP, pygame.K_DOWN, pygame.K_LEFT, pygame.K_RIGHT, pygame.K_PAGEUP, pygame.K_PAGEDOWN)


class Screen:
    def __init__(self, app: "App") -> None:
        self.app, self.controls = app, Controls()
        #: Seconds since it last changed, for animations.
        self.age = 0.0

    def update(self, elapsed: float) -> None:
        self.age += elapsed

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def leave(self) -> None:
        """Called when it is taken off the stack."""


class _Wait(NamedTuple):
    words: str
    job: Job[Any]
    then: Callable[[Any], object]
    controls: Controls


class App:
    def __init__(self, size: tuple[int, int] = (1280, 720), seed: int | None = None) -> None:
        self.window, self.seed, self.progress = open_window(size), seed, Progress()
        #: Draws a target for each call on a scenario that names none.
        self.rng = np.random.default_rng(seed)
        #: The user's own scenarios, the latest first.
        self.own: list[Scenario] = []
        #: The user's own questions, which replace the contestant's.
        self.questions: list[Question] = []
        #: The sandbox as it was left.
        self.draft = Draft()
        self.screens: list[Screen] = []
        self.on_drop: Callable[[Path], object] = lambda _: None
        self.notice = ""
        self.waiting: _Wait | None = None
        self._waited = self._notice_left = self._dissolving = self._compiling_left = 0.0
        self._abandoned: list[Job[Any]] = []
        self._last_screen: pygame.Surface | None = None
        self._fullscreen = False
        self._held, self._until_repeat = 0, 0.0
        self._speaker = Speaker()
        self.canvas = Canvas(self.window.get_surface())

    @property
    def screen(self) -> Screen:
        return self.screens[-1]

    @property
    def compiling(self) -> bool:
        return self._compiling_left > 0

    def push(self, screen: Screen) -> None:
        self._dissolve()
        self.screens.append(screen)

    def pop(self) -> None:
        self._dissolve()
        self.screens.pop().leave()

    def replace(self, screen: Screen) -> None:
        self.screens.pop().leave()
        self.push(screen)

    def play(self, *cues: Cue) -> None:
        if not self.progress.kept.muted:
            for cue in cues:
                self._speaker.play(cue)

    def notify(self, text: str) -> None:
        self.notice, self._notice_left = text, 5 + len(text) / 20

    def wait_for(self, words: str, work: Callable[[], Value], then: Callable[[Value], object]) -> None:
        """Do `work` beside the window and pass its result on. Bad input becomes a notice."""
        self.cancel()
        self.waiting, self._waited = _Wait(words, Job(work), then, Controls()), 0.0
        futures.wait([self.waiting.job.future], _AT_ONCE)

    def open_after(
        self, words: str, work: Callable[[], Value], screen_for: Callable[[Value], Screen], replacing: bool = False
    ) -> None:
        """Wait for `work`, and then open the screen for its result, on top of this one or in its place."""
        enter = self.replace if replacing else self.push
        self.wait_for(words, work, lambda value: enter(screen_for(value)))

    def cancel(self) -> None:
        if self.waiting:
            self.abandon(self.waiting.job)
        self.waiting = None

    def abandon(self, job: Job[Any]) -> None:
        self._abandoned.append(job)

    def run(self) -> None:
        clock = pygame.Clock()
        try:
            while self.screens:
                # The compiler shares the interpreter with the drawing, so fewer frames shorten the first wait.
                elapsed = clock.tick(15 if self.compiling else 60) / 1000
                # A stall, such as a window being dragged, must not eat the player's seconds.
                self.tick(min(elapsed, 0.25))
        finally:
            self.close()

    def tick(self, elapsed: float) -> None:
        for event in pygame.event.get():
            if self.screens and self._handle(event) and self.screens:
                self._collect(0)
                self.draw(0)  # so that the next event meets the controls that this one led to
        self._repeat_held_key(elapsed)
        for job in self._abandoned:
            job.interrupt()
        self._abandoned = [job for job in self._abandoned if job.thread.is_alive()]
        self._compiling_left = _BETWEEN_KERNELS if is_compiling() else self._compiling_left - elapsed
        self._collect(elapsed)
        if self.progress.notice:
            self.notify(self.progress.notice)
            self.progress.notice = ""
        if self.screens:
            if not self.waiting:
                self.screen.update(elapsed)
            self.draw(elapsed)
            self.window.flip()

    def draw(self, elapsed: float) -> None:
        self.screen.controls.begin_frame(elapsed)
        self.canvas = canvas = Canvas(self.window.get_surface(), self.screen.controls)
        self.screen.draw(canvas)
        widgets.mute_button(canvas, self.progress.kept.muted, self.progress.switch_sound)
        self._dissolving -= elapsed
        if self._dissolving > 0 and self._last_screen and self._last_screen.size == canvas.surface.size:
            canvas.stamp(self._last_screen, (0, 0), self._dissolving / _DISSOLVE)
        if self.waiting:
            self.waiting.controls.begin_frame(elapsed)
            self._draw_wait(Canvas(canvas.surface, self.waiting.controls), self.waiting.words)
        self._notice_left -= elapsed
        if self._notice_left <= 0:
            self.notice = ""
        if self.notice:
            box = canvas.area.cut_top(84)[0]
            canvas.plate(box, theme.WRONG, 14)
            canvas.text(self.notice, box.inset(20, 4), 18, align=CENTRE)

    def close(self) -> None:
        self.cancel()
        self._leave_every_screen()
        for job in self._abandoned:
            if job.interrupt():
                job.thread.join(2)
        self._speaker.close()
        self.window.destroy()

    def _leave_every_screen(self) -> None:
        while self.screens:
            self.screens.pop().leave()

    def _handle(self, event: pygame.Event) -> bool:
        """Says whether the screen may have changed."""
        if getattr(event, "window", None) not in (None, self.window):
            return False
        controls = self.waiting.controls if self.waiting else self.screen.controls
        if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            self._leave_every_screen()
        elif event.type == pygame.MOUSEMOTION:
            controls.point(self._place(event), dragging=bool(event.buttons[0]))
            return self.waiting is not None
        elif event.type == pygame.MOUSEWHEEL:
            controls.wheel(-3 * event.y)
        elif event.type == pygame.DROPFILE:
            self.on_drop(Path(event.file))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self.notice = ""
            if controls.click(self._place(event)):
                self.play("press")
            return True
        elif event.type == pygame.KEYDOWN and event.key == pygame.K_F11:
            self.switch_fullscreen()
        elif event.type == pygame.KEYDOWN:
            self.notice = ""
            self._held, self._until_repeat = event.key, 0.4
            if controls.press(key_name(event), bool(event.mod & pygame.KMOD_SHIFT)):
                self.play("press")
            return True
        return False

    def _repeat_held_key(self, elapsed: float) -> None:
        """Only keys that move repeat, so that a long press on Enter cannot answer the next question too."""
        if self._held in _REPEATING and self.screens and not self.waiting and pygame.key.get_pressed()[self._held]:
            self._until_repeat -= elapsed
            if self._until_repeat <= 0:
                self._until_repeat = 0.06
                self.screen.controls.press(pygame.key.name(self._held))

    def switch_fullscreen(self) -> None:
        self._fullscreen = not self._fullscreen
        if self._fullscreen:
            self.window.set_fullscreen(desktop=True)
        else:
            self.window.set_windowed()

    def _place(self, event: pygame.Event) -> tuple[float, float]:
        # On a dense display the pointer moves in the window's points, not in its pixels.
        units = self.canvas.whole.w / self.window.size[0]
        return event.pos[0] * units, event.pos[1] * units

    def _collect(self, elapsed: float) -> None:
        """Pass on the result that is being waited for, if it is ready."""
        self._waited += elapsed
        if (wait := self.waiting) and wait.job.future.done() and self.screens:
            self.waiting = None
            try:
                wait.then(wait.job.future.result())
            except (InputError, TimeLimitError) as error:
                self.notify(str(error))

    def _dissolve(self) -> None:
        if self.screens:
            self._last_screen, self._dissolving = self.window.get_surface().copy(), _DISSOLVE

    def _draw_wait(self, canvas: Canvas, words: str) -> None:
        if self._waited < _GRACE:
            canvas.controls.shortcut(self.cancel, "escape")
            return
        canvas.fill(canvas.whole, theme.NIGHT, 0.75 * theme.ease(self._waited, _GRACE))
        box = canvas.area.at_most(560, 250)
        spinner, rest = widgets.panel(canvas, box).cut_top(90)
        for dot in range(10):
            glow = (dot / 10 - self._waited) % 1
            canvas.disc(polar(spinner.centre, 26, -dot * math.tau / 10), 10, theme.flat(theme.GOLD), 0.15 + 0.85 * glow)
        buttons, rest = rest.cut_bottom(44, 6)
        canvas.text(words, rest.rows(2)[0], 22, face="bold", align=CENTRE)
        if self.compiling or self._waited > 3:
            why = phrase("waiting.compiling" if self.compiling else "waiting.slow")
            canvas.text(why, rest.rows(2)[1], 16, theme.ICE, align=CENTRE)
        widgets.button_row(canvas, buttons, [Button(phrase("buttons.cancel"), self.cancel, "escape")])
