"""A slideshow with its controls: step, back, pause and autoplay."""

from collections.abc import Sequence
from functools import partial

from teachgym.play.records import Record
from teachgym.scenario import Scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.commentary import commentate
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.logic.slides import Slideshow
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.paint.theme import GOLD, LINE, flat
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.stage import cues_for, draw_slide
from teachgym.ui.show.views import next_view, views_for

_MOST_MARKS = 60
_BRISK = 1.4  # seconds a move, in an episode too long to read every caption of


class Playback(Screen):
    def __init__(self, app: App, slides: Slideshow, sequel: Button | None = None, start: int = 0) -> None:
        super().__init__(app)
        self.slides, self._sequel = slides, sequel
        self.view, self.playing = slides.view, True
        self.show(start)

    def show(self, index: int) -> None:
        self.index, self.slide, self.age = index, self.slides.slide(index), 0.0
        if self.slides.call:
            self._stay = self.slide.seconds + 1.5
        else:
            self._stay = self.slide.seconds if self.slides.length < 12 else _BRISK
        self._played = 0.0
        self.playing &= not self.at_end
        self.controls.rewind("table")
        if self.slide.moving:
            self.app.play(*cues_for(self.slide.snapshot))

    @property
    def at_end(self) -> bool:
        return self.index == self.slides.length - 1

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        self._played += elapsed * self.playing
        if self._played >= self._stay:
            self.show(self.index + 1)

    def draw(self, canvas: Canvas) -> None:
        canvas.studio()
        footer, rest = widgets.header(canvas, self.slides.title, self.slides.detail, self.app.pop).cut_bottom(40, 4)
        timeline, rest = rest.cut_bottom(14, 2)
        draw_slide(canvas, rest, self.slide, self.age, self.view, self.slides.call)
        self._timeline(canvas, timeline.inset(14, 0))
        toggle = "pause" if self.playing else "replay" if self.at_end else "play"
        buttons = [
            Button(phrase("playback.previous"), partial(self._step, self.index - 1) if self.index else None, "left"),
            Button(phrase(f"playback.{toggle}"), self._play_or_pause, "space"),
            Button(phrase("playback.step"), None if self.at_end else partial(self._step, self.index + 1), "right"),
        ]
        if len(views_for(self.slide.snapshot, self.slides.view)) > 1:
            buttons.append(Button(phrase("buttons.view"), self._next_view, "v"))
        if self._sequel:
            buttons.append(self._sequel._replace(primary=self.at_end))
        widgets.button_row(canvas, footer, buttons)
        # At either end the arrow does nothing, or it would move the focus under a lecturer's hand.
        canvas.controls.shortcut(lambda: None, "left", "right")
        if not canvas.controls.overflowing:  # a presenter's remote sends these
            canvas.controls.shortcut(partial(self._step, max(self.index - 1, 0)), "page up")
            canvas.controls.shortcut(self._onward, "page down")

    def _timeline(self, canvas: Canvas, box: Box) -> None:
        """A mark for each slide or, in a long slideshow, for each run of them. The digits 0 to 9 jump along it too."""
        length = self.slides.length
        count = min(length, _MOST_MARKS)
        for mark, place in enumerate(box.columns(count, 4)):
            first, end = mark * length // count, (mark + 1) * length // count
            jump = partial(self._step, first if end < length else length - 1)
            lit = canvas.controls.add(("slide", mark), place, jump, focusable=False)
            bar = place.at_most(place.w, 4)
            canvas.plate(bar, flat(theme.WHITE if lit else LINE), 2)
            done = (self.index + (self._played / self._stay if self.playing else 1) - first) / (end - first)
            if done > 0:
                canvas.fill(bar._replace(w=bar.w * min(done, 1)), GOLD)
        for digit in range(10):
            canvas.controls.shortcut(partial(self._step, round((length - 1) * digit / 9)), str(digit))

    def _onward(self) -> None:
        if not self.at_end:
            self._step(self.index + 1)
        elif self._sequel and self._sequel.action:
            self._sequel.action()

    def _step(self, index: int) -> None:
        self.playing = False
        self.show(index)

    def _play_or_pause(self) -> None:
        self.playing = not self.playing
        if self.playing and self.at_end:
            self.show(0)

    def _next_view(self) -> None:
        self.view = next_view(views_for(self.slide.snapshot, self.slides.view), self.view)


def start_scene(app: App, scenarios: Sequence[Scenario], replacing: bool = False) -> None:
    """Tell the first scenario, and offer the rest after it."""
    sequel = None
    if later := scenarios[1:]:
        sequel = Button(phrase("playback.next_scene"), partial(start_scene, app, later, True), "n")
    work = partial(tell, scenarios[0])
    app.open_after(phrase("waiting.best_call"), work, partial(Playback, app, sequel=sequel), replacing)


def record_playback(app: App, record: Record, number: int, slides: Slideshow) -> Playback:
    """One of a record's episodes, which offers the next if there are several."""
    following = partial(start_record, app, record, (number + 1) % len(record.episodes), True)
    sequel = Button(phrase("playback.next_episode"), following, "n") if len(record.episodes) > 1 else None
    return Playback(app, slides, sequel)


def start_record(app: App, record: Record, number: int = 0, replacing: bool = False) -> None:
    work = partial(commentate, record, number)
    app.open_after(phrase("waiting.episode"), work, partial(record_playback, app, record, number), replacing)
