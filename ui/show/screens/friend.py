"""Be the friend: the call, and then the marks."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from teachgym.concepts import Example
from teachgym.rules.episode import Move
from teachgym.scenario import Scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.friend_call import FriendCall, Hint
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.lessons import Lessons, lessons_for, with_target
from teachgym.ui.show.logic.levels import PICTURED, level_key
from teachgym.ui.show.logic.scenes import call_view
from teachgym.ui.show.logic.slides import CALL_SECONDS, TitledLesson
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.controls import Action, Item
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, ORANGE, PINK, WHITE
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.stage import cues_for, draw_bubble, draw_cast, draw_compared, draw_quiz, reaction
from teachgym.ui.show.views import draw_view, marks, next_view, views_for
from teachgym.ui.show.views.marks import STILL, Frame

_STATEMENTS, _PLACES = "statements", "places"
_DOUBLE_PRESS = 0.6  # seconds
_URGENT = 8  # seconds
_LABELS = (True, False)  # by column


def start_call(app: App, levels: Sequence[Scenario], index: int | None, replacing: bool = False) -> None:
    """Play a level or, with no index, the one scenario given, which earns no stars."""
    enter = app.replace if replacing else app.push
    app.wait_for(
        phrase("waiting.dialling"),
        lambda: FriendCall(with_target(levels[index or 0], app.seed)),
        lambda call: enter(Friend(app, call, levels, index)),
    )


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
            if math.ceil(self.call.seconds) < math.ceil(before) <= _URGENT:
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
        top, choices = widgets.panel(canvas, left).cut_top(76 if (call.scenario.k or 0) in (0, 1, 2, 4) else 92, 6)
        self._phone(canvas, top)
        self._statements(canvas, choices)
        self._board(canvas, widgets.panel(canvas, right), considered)
        words = draw_cast(canvas, words, reaction(call.snapshot), self.age)
        widgets.caption(canvas, words, *self._caption(considered))
        spoken, live = bool(call.snapshot.moves), not self.ringing and call.seconds > 0
        # Hang up takes the place and the key of Pick up, so a double press must not end the call.
        hasty = not spoken and call.seconds > CALL_SECONDS - _DOUBLE_PRESS and self.app.progress.kept.timed
        buttons = [
            clock_button(self.app, self._switch_clock),
            Button(phrase("buttons.view"), self._next_view if self._views[1:] else None, "v"),
            Button(phrase("friend.undo"), self._undo if spoken and live else None, "u"),
            Button(phrase("buttons.hint"), self._ask_hint if live else None, "h"),
            Button(phrase("friend.pick_up"), self._pick_up, "return", primary=True)
            if self.ringing
            else Button(
                phrase("friend.hang_up"), None if hasty else self._hang_up, "return", primary=not call.turns_left
            ),
        ]
        widgets.button_row(canvas, footer, buttons)

    def _considered(self) -> Example | None:
        """The statement under the pointer or the focus."""
        lit = self.controls.lit
        if isinstance(lit, Item) and self._action((lit.row, _LABELS[lit.column])):
            return lit.row, _LABELS[lit.column]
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

    def _phone(self, canvas: Canvas, box: Box) -> None:
        call, timed = self.call, self.app.progress.kept.timed
        face, slots = box.cut_left(76, 12)
        reading = str(math.ceil(call.seconds)) if timed else "∞"
        widgets.clock(
            canvas,
            face.at_most(76, 76),
            call.seconds / CALL_SECONDS if timed else 1,
            reading,
            timed and call.seconds < _URGENT,
        )
        count = min(call.scenario.k or 0, 6)
        moves = call.snapshot.moves[-count:]
        places = (
            slots.at_most(slots.w, 52).rows(1) if count < 2 else slots.cells(1 + (count > 3), 3 - (count in (2, 4)), 4)
        )
        for slot, place in enumerate(places[:count]):
            if slot < len(moves):
                draw_bubble(canvas, place, call.snapshot, moves[slot])
            else:
                canvas.plate(place, theme.outline(LINE, 1), 14)
                canvas.text(
                    phrase("friend.slot", number=slot + 1),
                    place.inset(6, 2),
                    14,
                    theme.mix(LINE, DIM, 0.5),
                    align=CENTRE,
                )

    def _statements(self, canvas: Canvas, box: Box) -> None:
        call, scenario = self.call, self.call.scenario
        truth, n = call.snapshot.truth, scenario.concepts.n_instances
        assert truth is not None
        longest = max(len(wording.subject(scenario, x)) for x in range(0, n, max(n // 16, 1)))
        names = 112 if longest <= 8 and not scenario.quiz else 164 if longest <= 24 else 244
        heads, box = box.cut_top(20, 2)
        pitch = min(box.h / n, 52) if box.h / n >= 33 else box.h / (box.h // 36)
        heads = heads.cut_right(16 * (n * pitch > box.h + 1))[1]
        titles = "truth", *(f"say_{wording.verdict(scenario, label)}" for label in _LABELS)
        for title, place in zip(titles, _split(heads, names), strict=True):
            canvas.text(phrase(f"friend.{title}"), place, 12, DIM, "heading", CENTRE * (title != "truth"))
        for instance, row in widgets.scrolling(canvas, _STATEMENTS, box, n, pitch):
            name, *places = _split(row.inset(0, 3), names)
            mark, name = name.cut_left(20, 2)
            canvas.text(marks.sign(truth[instance]), mark, 17, GREEN if truth[instance] else DIM, "bold")
            letter = wording.letter(scenario, instance)
            canvas.text(f"{letter}{': ' * bool(letter)}{wording.subject(scenario, instance)}", name, 17)
            for column, place in enumerate(places):
                self._statement(canvas, place, Item(_STATEMENTS, instance, column))

    def _statement(self, canvas: Canvas, box: Box, item: Item) -> None:
        call, move = self.call, Move(item.row, _LABELS[item.column])
        action, said, lie = self._action(move[:2]), move in call.snapshot.moves, call.snapshot.is_lie(move)
        if said:
            canvas.plate(box, theme.LIE if lie else theme.RIGHT, 9)
        else:
            widgets.pressable(canvas, item, box, action, skin=theme.QUIET if lie else theme.PLAIN, radius=9)
        if not action and self.controls.focus == item:
            canvas.plate(box, theme.outline(ICE), 9)
        alpha, inside = 1 if action or said else 0.45, box.inset(8, 3)
        if lie:
            place, inside = inside.cut_right(32, 2)
            widgets.tag(canvas, place.at_most(32, 17), phrase("stage.lie"), PINK, alpha)
        count = f"{call.would_leave[move.instance, int(move.label)]:,}"
        outcome = (
            phrase("friend.said")
            if said
            else phrase("friend.left", count=count)
            if 9 * len(count) + 52 < inside.w
            else count
        )
        canvas.text(f"{marks.sign(move.label)} {outcome}", inside.at_most(inside.w, 22), 16, WHITE, alpha=alpha)

    def _board(self, canvas: Canvas, box: Box, considered: Example | None) -> None:
        call = self.call
        snapshot = call.preview(considered) if considered else call.snapshot
        frame = Frame(snapshot, self.age + 0.7 if self._animated and not considered else STILL)
        top, box = box.cut_top(28, 4)
        left, error = top.columns(2)
        choices = wording.candidates(call.scenario, len(snapshot.left))
        canvas.text(
            phrase("friend.would_be_left" if considered else "friend.possible", choices=choices),
            left,
            18,
            GOLD if considered else ICE,
        )
        colour = ORANGE if snapshot.error else GREEN
        canvas.text(
            phrase("friend.worst_error", error=wording.error_of(snapshot)), error, 22, colour, "bold", RIGHT_EDGE
        )
        draw_view(canvas, box, frame, self.view)
        assert snapshot.truth is not None
        for instance, place in frame.places.items():
            label = bool(snapshot.truth[instance])
            item = Item(_PLACES, instance, _LABELS.index(label))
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
            self.controls.focus = Item(_STATEMENTS, hint.example[0], _LABELS.index(hint.example[1]))

    def _hang_up(self) -> None:
        self.app.wait_for(
            phrase("waiting.best_call"), self._solved, lambda lessons: self.app.replace(Marked(self, lessons))
        )

    def _solved(self) -> Lessons:
        return self._lessons.future.result()


def _split(row: Box, names: float) -> list[Box]:
    name, rest = row.cut_left(names, 6)
    return [name, *rest.columns(2, 6)]


class Marked(Screen):
    def __init__(self, friend: Friend, lessons: Lessons) -> None:
        super().__init__(friend.app)
        self._friend, self.marks = friend, friend.call.marks(lessons)
        self._compared = (
            TitledLesson(phrase("friend.yours"), friend.call.snapshot),
            TitledLesson(lessons.title, lessons.best),
        )
        if friend.index is not None:
            self.app.progress.award(level_key(friend.call.scenario.name), self.marks.stars)
        self.app.play("fanfare" if self.marks.stars == 3 else "right" if self.marks.stars else "wrong")

    def draw(self, canvas: Canvas) -> None:
        app, friend, (stars, headline, text) = self.app, self._friend, self.marks
        canvas.studio(1.0 if stars == 3 else 0.7)
        detail = phrase("menu.friend" if friend.call.seconds else "friend.time_out")
        footer, rest = widgets.header(canvas, friend.title, detail, app.pop).cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        top, rest = rest.cut_top(72, 12)
        widgets.banner(canvas, top.at_most(380, 72))
        widgets.stars(canvas, top.inset(0, 4), stars, self.age)
        draw_compared(canvas, rest, self._compared, friend.view)
        words = draw_cast(canvas, words, "happy" if stars > 1 else "calm" if stars else "sad", self.age)
        widgets.caption(canvas, words, headline, text, self.age, GREEN if stars == 3 else GOLD)
        index, levels = friend.index, friend.levels
        again = partial(start_call, app, [friend.call.scenario] if index is None else levels, index, True)
        buttons = [Button(phrase("friend.again"), again, "r")]
        if index is None and levels[0].target is None:
            buttons.append(
                Button(phrase("friend.another"), partial(start_call, app, levels, None, True), "return", primary=True)
            )
        elif index is not None and index + 1 < len(levels):
            buttons.append(
                Button(phrase("friend.next"), partial(start_call, app, levels, index + 1, True), "return", primary=True)
            )
        else:
            buttons.append(Button(phrase("friend.levels"), app.pop, "return", primary=True))
        widgets.button_row(canvas, footer, buttons)
