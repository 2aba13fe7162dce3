"""Be the friend: the call, and then the marks."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from teachgym.concepts import Example
from teachgym.messages import counted
from teachgym.rules.episode import Move
from teachgym.scenario import Scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.call import Call, Hint
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.lessons import Lessons, lessons_for, with_target
from teachgym.ui.show.logic.levels import level_key
from teachgym.ui.show.logic.reel import CALL_SECONDS, TitledLesson
from teachgym.ui.show.logic.scenes import teaching_view
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.controls import Item
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, ORANGE, PINK, WHITE
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.stage import draw_bubble, draw_compared, draw_quiz
from teachgym.ui.show.views import draw_view, marks
from teachgym.ui.show.views.marks import STILL, Frame

_STATEMENTS, _PLACES = "statements", "places"
_DOUBLE_PRESS = 0.6  # seconds
_LABELS = (True, False)  # by column


def start_call(app: App, levels: Sequence[Scenario], index: int | None, replacing: bool = False) -> None:
    """Play a level or, with no index, the one scenario given, which earns no stars."""
    enter = app.replace if replacing else app.push
    app.wait_for(
        "Dialling",
        lambda: Call(with_target(levels[index or 0], app.seed)),
        lambda call: enter(Friend(app, call, levels, index)),
    )


class Friend(Screen):
    def __init__(self, app: App, call: Call, levels: Sequence[Scenario], index: int | None) -> None:
        super().__init__(app)
        self.call, self.levels, self.index = call, levels, index
        self.title = call.scenario.title if index is None else f"{index + 1}. {call.scenario.title}"
        # The player thinks while the solver does.
        self._lessons = Job(partial(lessons_for, call.scenario))
        #: There is time to read the table before the clock starts.
        self.ringing = app.progress.kept.timed
        self._hint: Hint | None = None
        self._animated = False

    def update(self, elapsed: float) -> None:
        super().update(elapsed)
        if self.app.progress.kept.timed and not self.ringing and self.call.seconds:
            self.call.seconds = max(self.call.seconds - elapsed, 0)
            if not self.call.seconds:
                self._hang_up()

    def leave(self) -> None:
        self.app.abandon(self._lessons)

    def draw(self, canvas: Canvas) -> None:
        call, considered = self.call, self._considered()
        canvas.studio()
        footer, rest = widgets.header(canvas, self.title, "Be the friend", self.app.pop).cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        left, right = draw_quiz(canvas, rest, call.snapshot, answers=False).cut_left(476, 10)
        top, choices = widgets.panel(canvas, left).cut_top(76 if (call.scenario.k or 0) in (0, 1, 2, 4) else 92, 6)
        self._phone(canvas, top)
        self._statements(canvas, choices)
        self._board(canvas, widgets.panel(canvas, right), considered)
        widgets.caption(canvas, words, *self._caption(considered))
        spoken, live = bool(call.snapshot.moves), not self.ringing and call.seconds > 0
        # Hang up takes the place and the key of Pick up, so a double press must not end the call.
        hasty = not spoken and call.seconds > CALL_SECONDS - _DOUBLE_PRESS and self.app.progress.kept.timed
        buttons = [
            Button(f"Clock: {'on' if self.app.progress.kept.timed else 'off'}", self._switch_clock, "t"),
            Button("Undo", self._undo if spoken and live else None, "u"),
            Button("Hint", self._ask_hint if live else None, "h"),
            Button("Pick up", self._pick_up, "return", primary=True)
            if self.ringing
            else Button("Hang up", None if hasty else self._hang_up, "return", primary=not call.turns_left),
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
            return "Hint", self._hint.text
        if considered:
            preview = call.preview(considered)
            headline = "If you tell this lie" if preview.is_lie(preview.moves[-1]) else "If you say this"
            return headline, f"{wording.effect(preview)} {wording.worst_pick(preview)}"
        if not call.snapshot.moves:
            brief = scenario.description or "Say what leaves the worst guess with the least error."
            return "The phone is ringing" if self.ringing else "You are on the air", brief
        if call.turns_left:
            return f"{counted(call.turns_left, 'statement')} to go", wording.worst_pick(call.snapshot)
        return "That is your call", f"{wording.worst_pick(call.snapshot)} Hang up to be marked, or undo."

    def _phone(self, canvas: Canvas, box: Box) -> None:
        call, timed = self.call, self.app.progress.kept.timed
        face, slots = box.cut_left(76, 12)
        reading = str(math.ceil(call.seconds)) if timed else "∞"
        widgets.clock(
            canvas,
            face.at_most(76, 76),
            call.seconds / CALL_SECONDS if timed else 1,
            reading,
            timed and call.seconds < 8,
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
                canvas.text(f"statement {slot + 1}", place.inset(6, 2), 14, theme.mix(LINE, DIM, 0.5), align=CENTRE)

    def _statements(self, canvas: Canvas, box: Box) -> None:
        call, scenario = self.call, self.call.scenario
        truth, n = call.snapshot.truth, scenario.concepts.n_instances
        assert truth is not None
        longest = max(len(wording.subject(scenario, x)) for x in range(0, n, max(n // 16, 1)))
        names = 112 if longest <= 8 and not scenario.quiz else 164 if longest <= 24 else 244
        heads, box = box.cut_top(20, 2)
        pitch = min(box.h / n, 52) if box.h / n >= 33 else box.h / (box.h // 36)
        heads = heads.cut_right(16 * (n * pitch > box.h + 1))[1]
        for title, place in zip(
            ("the truth", *(f"say {wording.verdict(scenario, y)}" for y in _LABELS)), _split(heads, names), strict=True
        ):
            canvas.text(title, place, 12, DIM, "heading", CENTRE * (title != "the truth"))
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
            widgets.tag(canvas, place.at_most(32, 17), "LIE", PINK, alpha)
        count = f"{call.would_leave[move.instance, int(move.label)]:,}"
        outcome = "said" if said else f"{count} left" if 9 * len(count) + 52 < inside.w else count
        canvas.text(f"{marks.sign(move.label)} {outcome}", inside.at_most(inside.w, 22), 16, WHITE, alpha=alpha)

    def _board(self, canvas: Canvas, box: Box, considered: Example | None) -> None:
        call = self.call
        snapshot = call.preview(considered) if considered else call.snapshot
        frame = Frame(snapshot, self.age + 0.7 if self._animated and not considered else STILL)
        top, box = box.cut_top(28, 4)
        left, error = top.columns(2)
        still = "would be left" if considered else "still possible"
        canvas.text(
            f"{wording.candidates(call.scenario, len(snapshot.left))} {still}", left, 18, GOLD if considered else ICE
        )
        colour = ORANGE if snapshot.error else GREEN
        canvas.text(f"worst error {wording.error_of(snapshot)}", error, 22, colour, "bold", RIGHT_EDGE)
        draw_view(canvas, box, frame, teaching_view(call.scenario))
        assert snapshot.truth is not None
        for instance, place in frame.places.items():
            label = bool(snapshot.truth[instance])
            item = Item(_PLACES, instance, _LABELS.index(label))
            canvas.controls.add(item, place, self._action((instance, label)), focusable=False)

    def _say(self, example: Example) -> None:
        self.call.say(example)
        self._hint, self._animated, self.age = None, True, 0.0
        self.controls.rewind("table")
        if not self.call.turns_left:
            self.controls.focus = None

    def _undo(self) -> None:
        self.call.undo()
        self._hint, self._animated = None, False

    def _pick_up(self) -> None:
        self.ringing = False

    def _switch_clock(self) -> None:
        self.app.progress.switch_clock()
        self.ringing &= self.app.progress.kept.timed

    def _ask_hint(self) -> None:
        self.app.wait_for("Thinking", lambda: self.call.hint(self._solved()), self._give)

    def _give(self, hint: Hint) -> None:
        self._hint, self.call.hinted = hint, True
        if hint.example:
            self.controls.focus = Item(_STATEMENTS, hint.example[0], _LABELS.index(hint.example[1]))

    def _hang_up(self) -> None:
        self.app.wait_for(
            "Finding the best call", self._solved, lambda lessons: self.app.replace(Marked(self, lessons))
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
            TitledLesson("Your call", friend.call.snapshot),
            TitledLesson(f"The {lessons.adjective} call", lessons.best),
        )
        if friend.index is not None:
            self.app.progress.award(level_key(friend.call.scenario), self.marks.stars)

    def draw(self, canvas: Canvas) -> None:
        app, friend, (stars, headline, text) = self.app, self._friend, self.marks
        canvas.studio(1.0 if stars == 3 else 0.7)
        detail = "Be the friend" if friend.call.seconds else "The time ran out"
        footer, rest = widgets.header(canvas, friend.title, detail, app.pop).cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        top, rest = rest.cut_top(72, 12)
        widgets.banner(canvas, top.at_most(380, 72))
        widgets.stars(canvas, top.inset(0, 4), stars, self.age)
        draw_compared(canvas, rest, self._compared, teaching_view(friend.call.scenario))
        widgets.caption(canvas, words, headline, text, self.age, GREEN if stars == 3 else GOLD)
        index, levels = friend.index, friend.levels
        again = partial(start_call, app, [friend.call.scenario] if index is None else levels, index, True)
        buttons = [Button("Try again", again, "r")]
        if index is None and levels[0].target is None:
            buttons.append(
                Button("Another target", partial(start_call, app, levels, None, True), "return", primary=True)
            )
        elif index is not None and index + 1 < len(levels):
            buttons.append(
                Button("Next level", partial(start_call, app, levels, index + 1, True), "return", primary=True)
            )
        else:
            buttons.append(Button("All levels", app.pop, "return", primary=True))
        widgets.button_row(canvas, footer, buttons)
