"""The end of a call in Be the friend: its stars, and the player's call beside the best one."""

from collections.abc import Sequence

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.friend_call import FriendCall
from teachgym.ui.show.logic.lessons import Lessons
from teachgym.ui.show.logic.slides import TitledLesson, ViewName
from teachgym.ui.show.paint import widgets
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.paint.theme import GOLD, GREEN
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.stage import draw_cast, draw_compared


class FriendResult(Screen):
    def __init__(
        self, app: App, title: str, call: FriendCall, lessons: Lessons, view: ViewName, buttons: Sequence[Button]
    ) -> None:
        super().__init__(app)
        self.grade, self._view, self._buttons = call.grade(lessons), view, buttons
        self._title, self._detail = title, phrase("menu.friend" if call.seconds else "friend.time_out")
        self._compared = TitledLesson(phrase("friend.yours"), call.snapshot), TitledLesson(lessons.title, lessons.best)
        app.play("fanfare" if self.grade.stars == 3 else "right" if self.grade.stars else "wrong")

    def draw(self, canvas: Canvas) -> None:
        stars, headline, text = self.grade
        canvas.studio(1.0 if stars == 3 else 0.7)
        footer, rest = widgets.header(canvas, self._title, self._detail, self.app.pop).cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        top, rest = rest.cut_top(72, 12)
        widgets.banner(canvas, top.at_most(380, 72))
        widgets.stars(canvas, top.inset(0, 4), stars, self.age)
        draw_compared(canvas, rest, self._compared, self._view)
        words = draw_cast(canvas, words, "happy" if stars > 1 else "calm" if stars else "sad", self.age)
        widgets.caption(canvas, words, headline, text, self.age, GREEN if stars == 3 else GOLD)
        widgets.button_row(canvas, footer, self._buttons)
