"""The end of the story: what each chapter showed, and where the ideas come from."""

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.characters import CONTESTANT, DOUBTER, FRIEND, HOST, TWINS
from teachgym.ui.show.language import phrase
from teachgym.ui.show.paint import widgets
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.paint.people import draw_person
from teachgym.ui.show.paint.theme import ease
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.sandbox import start_sandbox

_PAGES = {
    "lessons": ("worst", "trap", "lie", "limits", "probe", "teacher", "words"),
    "sources": ("game", "dimension", "doubt", "mistakes", "luck", "form"),
}


class Recap(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._page = "lessons"
        app.play("fanfare")

    def draw(self, canvas: Canvas) -> None:
        canvas.studio(1.25)
        widgets.confetti(canvas, self.age)
        title = phrase(f"recap.{self._page}.title")
        footer, rest = widgets.header(canvas, title, leave=self.app.pop).cut_bottom(40, 12)
        people, rest = rest.at_most(1040, 640).cut_top(116)
        cast = TWINS[0], DOUBTER, CONTESTANT, HOST, FRIEND, TWINS[1]
        for look, place in zip(cast, people.at_most(800, people.h).columns(len(cast)), strict=True):
            draw_person(canvas, place, look, "happy")
        entries = _PAGES[self._page]
        for row, (entry, place) in enumerate(zip(entries, rest.rows(len(entries), 6), strict=True)):
            key = f"recap.{self._page}.{entry}"
            widgets.caption(canvas, place, phrase(f"{key}.head"), phrase(f"{key}.text"), ease(self.age, 0.12 * row))
        buttons = [
            Button(phrase(f"recap.{self._other}.title"), self._turn, "s"),
            Button(phrase("recap.sandbox"), lambda: start_sandbox(self.app, replacing=True), "return", primary=True),
        ]
        widgets.button_row(canvas, footer, buttons)

    @property
    def _other(self) -> str:
        return "sources" if self._page == "lessons" else "lessons"

    def _turn(self) -> None:
        self._page = self._other
