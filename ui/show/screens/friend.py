"""Be the friend: the call, against the clock."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from teachgym.concepts import Example
from teachgym.scenario import Scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.friend_call import FriendCall, Hint
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.lessons import Lessons, lessons_for, with_target
from teachgym.ui.show.logic.levels import PICTURED, level_key
from teachgym.ui.show.logic.scenes import call_view
from teachgym.ui.show.logic.slides import CALL_SECONDS
from teachgym.ui.show.paint import widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.controls import Action, Item
from teachgym.ui.show.paint.theme import GOLD, GREEN, ICE, ORANGE, STILL
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens import friend_panels as panels
from teachgym.ui.show.screens.friend_panels import LABELS, STATEMENTS, URGENT
from teachgym.ui.show.screens.friend_result import FriendResult
from teachgym.ui.show.stage import cues_for, draw_cast, draw_quiz, reaction
from teachgym.ui.show.views import draw_view, next_view, views_for
from teachgym.ui.show.views.marks import Frame

_PLACES = "places"  # the name of the points or faces that can be clicked
_DOUBLE_PRESS = 0.6  # seconds


def start_call(app: App, levels: Sequence[Scenario], index: int | None, replacing: bool = False) -> None:
    """Play a level or, with no index, the one scenario given, which earns no stars."""
    dial = partial(FriendCall, with_target(levels[index or 0], app.rng))
    app.open_after(phrase("waiting.dialling"), dial, lambda call: Friend(app, call, levels, index), replacing)


def clock_button(app: App, switch: Action) -> Button:
    return Button(phrase("buttons.clock_on" if app.progress.kept.timed else "buttons.clock_off"), switch, "t")


class Friend(Screen):
    def __init__(self, app: App, call: FriendCall, levels: Sequence[Scenario], index: int | None) -> None:
        super().__init__(app)
        self.call, self.levels, self.index = call, levels, index
        self.title, view = translated(call.scenario.title), call_view(call.scenario)
        if index is not None:
            self.title, view = f"{index + 1}. {self.title}", PICTURED.get(level_key(call.scenario.name), view)
        self._views = views_for(call.snapshot, view)
        self.view = self._views[0]
        # The player thinks while the solver does.
        self._lessons = Job(partial(lessons_for, call.scenario))
        #: There is time to read the table before the clock starts.
        self.ringing = app.progress.kept.timed
        self._hint: Hint | None = None
        self._animated = False
        if self.ringing:
            app.play("ring")

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        if self.app.progress.kept.timed and not self.ringing and self.call.seconds:
            before, self.call.seconds = self.call.seconds, max(self.call.seconds - elapsed, 0)
            if math.ceil(self.call.seconds) < math.ceil(before) <= URGENT:
                self.app.play("tick")
            if not self.call.seconds:
                self._hang_up()

    def leave(self) -> None:
        self.app.abandon(self._lessons)

    def draw(self, canvas: Canvas) -> None:
        call, considered = self.call, self._considered()
        canvas.studio()
        footer, rest = widgets.header(canvas, self.title, phrase("menu.friend"), self.app.pop).cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        left, right = draw_quiz(canvas, rest, call.snapshot, answers=False).cut_left(476, 10)
        choices = panels.phone(canvas, widgets.panel(canvas, left), call, self.app.progress.kept.timed)
        panels.statements(canvas, choices, call, self._action)
        self._board(canvas, widgets.panel(canvas, right), considered)
        words = draw_cast(canvas, words, reaction(call.snapshot), self.age)
        widgets.caption(canvas, words, *self._caption(considered))
        widgets.button_row(canvas, footer, self._buttons())

    def _buttons(self) -> list[Button]:
        call = self.call
        spoken, live = bool(call.snapshot.moves), not self.ringing and call.seconds > 0
        # Hang up takes the place and the key of Pick up, so a double press must not end the call.
        hasty = not spoken and call.seconds > CALL_SECONDS - _DOUBLE_PRESS and self.app.progress.kept.timed
        hang_up = Button(
            phrase("friend.hang_up"), None if hasty else self._hang_up, "return", primary=not call.turns_left
        )
        return [
            clock_button(self.app, self._switch_clock),
            Button(phrase("buttons.view"), self._next_view if self._views[1:] else None, "v"),
            Button(phrase("friend.undo"), self._undo if spoken and live else None, "u"),
            Button(phrase("buttons.hint"), self._ask_hint if live else None, "h"),
            Button(phrase("friend.pick_up"), self._pick_up, "return", primary=True) if self.ringing else hang_up,
        ]

    def _considered(self) -> Example | None:
        """The statement under the pointer or the focus."""
        lit = self.controls.lit
        if isinstance(lit, Item) and self._action((lit.row, LABELS[lit.column])):
            return lit.row, LABELS[lit.column]
        return None

    def _action(self, example: Example) -> Callable[[], None] | None:
        may_say = not self.ringing and self.call.seconds and self.call.may_say(example)
        return partial(self._say, example) if may_say else None

    def _caption(self, considered: Example | None) -> tuple[str, str]:
        call, scenario = self.call, self.call.scenario
        if self._hint and considered in (None, self._hint.example):
            return phrase("buttons.hint"), self._hint.text
        if considered:
            preview = call.preview(considered)
            headline = phrase("friend.if_lie" if preview.is_lie(preview.moves[-1]) else "friend.if_truth")
            return headline, wording.sentences(wording.effect(preview), wording.worst_pick(preview))
        if not call.snapshot.moves:
            brief = translated(scenario.description) or phrase("friend.brief")
            return phrase("friend.ringing" if self.ringing else "friend.on_air"), brief
        if call.turns_left:
            return phrase("friend.to_go", count=call.turns_left), wording.worst_pick(call.snapshot)
        return phrase("friend.done"), wording.sentences(wording.worst_pick(call.snapshot), phrase("friend.done_advice"))

    def _board(self, canvas: Canvas, box: Box, considered: Example | None) -> None:
        call = self.call
        snapshot = call.preview(considered) if considered else call.snapshot
        frame = Frame(snapshot, self.age + 0.7 if self._animated and not considered else STILL)
        top, box = box.cut_top(28, 4)
        left, error = top.columns(2)
        choices = wording.candidates(call.scenario, len(snapshot.left))
        key, colour = ("friend.would_be_left", GOLD) if considered else ("friend.possible", ICE)
        canvas.text(phrase(key, choices=choices), left, 18, colour)
        worst = phrase("friend.worst_error", error=wording.error_of(snapshot))
        canvas.text(worst, error, 22, ORANGE if snapshot.error else GREEN, "bold", RIGHT_EDGE)
        draw_view(canvas, box, frame, self.view)
        assert snapshot.truth is not None
        for instance, place in frame.places.items():
            label = bool(snapshot.truth[instance])
            item = Item(_PLACES, instance, LABELS.index(label))
            canvas.controls.add(item, place, self._action((instance, label)), focusable=False)

    def _say(self, example: Example) -> None:
        self.call.say(example)
        self.app.play(*cues_for(self.call.snapshot))
        self._hint, self._animated, self.age = None, True, 0.0
        self.controls.rewind("table")
        if not self.call.turns_left:
            self.controls.focus = None

    def _undo(self) -> None:
        self.call.undo()
        self._hint, self._animated = None, False

    def _next_view(self) -> None:
        self.view = next_view(self._views, self.view)

    def _pick_up(self) -> None:
        self.ringing = False

    def _switch_clock(self) -> None:
        self.app.progress.switch_clock()
        self.ringing &= self.app.progress.kept.timed

    def _ask_hint(self) -> None:
        self.app.wait_for(phrase("waiting.hint"), lambda: self.call.hint(self._solved()), self._give)

    def _give(self, hint: Hint) -> None:
        self._hint, self.call.hinted = hint, True
        if hint.example:
            self.controls.focus = Item(STATEMENTS, hint.example[0], LABELS.index(hint.example[1]))

    def _hang_up(self) -> None:
        self.app.open_after(phrase("waiting.best_call"), self._solved, self._result, replacing=True)

    def _solved(self) -> Lessons:
        return self._lessons.future.result()

    def _result(self, lessons: Lessons) -> FriendResult:
        result = FriendResult(self.app, self.title, self.call, lessons, self.view, self._ways_on())
        if self.index is not None:
            self.app.progress.award(level_key(self.call.scenario.name), result.grade.stars)
        return result

    def _ways_on(self) -> list[Button]:
        """The buttons under the result."""
        levels, index = self.levels, self.index
        start = partial(start_call, self.app, replacing=True)
        again = partial(start, [self.call.scenario] if index is None else levels, index)
        if index is None and levels[0].target is None:
            onward = Button(phrase("friend.another"), partial(start, levels, None), "return", primary=True)
        elif index is not None and index + 1 < len(levels):
            onward = Button(phrase("friend.next"), partial(start, levels, index + 1), "return", primary=True)
        else:
            onward = Button(phrase("friend.levels"), self.app.pop, "return", primary=True)
        return [Button(phrase("friend.again"), again, "r"), onward]
