"""Be the contestant: a question, the lifelines and the ladder."""

from functools import partial

from teachgym.messages import counted
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.ladder import LIVES, PRIZES, Ladder, Lifeline
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.theme import GOLD, GREEN, ICE, ORANGE, ease
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens import studio
from teachgym.ui.show.screens.playback import Playback

_RULES = {
    "one": "Exactly one answer is right",
    "two": "Exactly two answers are right",
    "any": "Any number may be right",
    "listed": "One of the listed sets is right",
}
_LIFELINES: tuple[tuple[Lifeline, str, str], ...] = (
    ("phone", "☎ Phone", "p"),
    ("halve", "50:50", "h"),
    ("audience", "Audience", "v"),
)


def start_ladder(app: App, replacing: bool = False) -> None:
    enter = app.replace if replacing else app.push
    app.wait_for("Picking the questions", partial(Ladder, app.seed), lambda ladder: enter(Contestant(app, ladder)))


class Contestant(Screen):
    def __init__(self, app: App, ladder: Ladder) -> None:
        super().__init__(app)
        self.ladder = ladder
        self._used_at: dict[Lifeline, float] = {}
        self._leaving = False

    def draw(self, canvas: Canvas) -> None:
        ladder, rung = self.ladder, self.ladder.rung
        canvas.studio(1.0)
        rest = widgets.header(
            canvas, f"Question {ladder.level + 1}", f"for {PRIZES[ladder.level]:,} points", self._ask_to_leave
        )
        studio.lives(canvas, canvas.area.cut_top(40)[0].cut_right(152)[1].cut_right(330)[0], ladder.lives, LIVES)
        footer, rest = rest.cut_bottom(40, 14)
        answers, rest = rest.cut_bottom(54 * ((len(rung.truth) + 1) // 2) - 8, 12)
        asked, rest = rest.cut_bottom(68, 12)
        prizes, top = rest.cut_right(200, 14)
        for place in answers.rows((len(rung.truth) + 1) // 2, 8):
            widgets.rail(canvas, place)
        fresh = self.age if rung.slips is None else 9
        widgets.question(canvas, asked._replace(w=top.w), rung.question.text, alpha=ease(fresh))
        studio.prize_ladder(canvas, prizes._replace(h=answers.bottom - prizes.y), ladder)
        self._answers(canvas, answers._replace(w=top.w), fresh)
        words, top = top.cut_top(76, 10)
        widgets.caption(canvas, words, *self._caption())
        self._centre(canvas, top)
        widgets.button_row(canvas, footer, self._buttons())

    def _caption(self) -> tuple[str, str, float, theme.Colour]:
        ladder, rung = self.ladder, self.ladder.rung
        if self._leaving:
            return "Walk away?", f"The game ends, and you keep {ladder.prize:,} points.", 1, ORANGE
        if rung.slips is not None:
            headline = f"That costs {counted(rung.slips, 'life', 'lives')}" if rung.slips else "Exactly right!"
            return headline, rung.question.fact, self.age, ORANGE if rung.slips else GREEN
        advice = "Each answer that you mark wrongly, or miss, costs a life. A near miss beats a wild guess."
        if rung.removed is not None and len(rung.removed) < 2:
            advice = f"50:50 found {'only one wrong answer' if rung.removed else 'no wrong answer'} to remove."
        elif rung.chosen and not rung.answerable:
            advice = "Choose exactly two." if rung.question.kind == "two" else "That is not one of the listed sets yet."
        return _RULES[rung.question.kind], advice, self.age, GOLD

    def _centre(self, canvas: Canvas, box: Box) -> None:
        rung = self.ladder.rung
        helped = rung.phoned or rung.poll is not None or rung.slips is not None
        if rung.question.kind == "listed":
            sets, box = box.cut_left(box.w * 0.58, 10) if helped else (box.at_most(760, box.h), box)
            studio.listed_sets(canvas, sets, rung)
        elif helped:
            box = box.at_most(620, box.h)
        else:
            studio.stake(canvas, box, PRIZES[self.ladder.level], self.age)
        if rung.slips is not None:
            studio.debrief(canvas, box, rung, self.age)
            return
        if rung.phoned:
            place, box = box.cut_top(104, 8) if rung.poll is not None else (box.at_most(box.w, 150), box)
            studio.phone(canvas, place, rung, self.age - self._used_at["phone"])
        if rung.poll is not None:
            studio.poll(canvas, box, rung, self.age - self._used_at["audience"])

    def _answers(self, canvas: Canvas, box: Box, age: float) -> None:
        rung, n = self.ladder.rung, len(self.ladder.rung.truth)
        for answer, place in enumerate(box.cells(2, (n + 1) // 2, 8)[:n]):
            if answer == n - 1 and n % 2:
                place = place.moved((box.w - place.w) / 2, 0)
            letter, chosen = wording.letter(rung.asked, answer), answer in rung.chosen
            alpha = ease(age, 0.2 + 0.1 * answer)
            skin, mark = (theme.CHOSEN, "●") if chosen else (theme.PLAIN, "")
            if rung.slips is not None:
                right = bool(rung.truth[answer])
                skin = theme.RIGHT if right else theme.WRONG if chosen else theme.QUIET
                mark = ("✓" if chosen else "missed ✓") if right else "chosen ✗" if chosen else "✗"
                canvas.lozenge(place, theme.CHOSEN if chosen else theme.PLAIN)
                canvas.lozenge(place, skin, ease(self.age, 0, 0.5))
            elif answer in (rung.removed or ()):
                skin, mark, alpha = theme.QUIET, "✗", 0.25
                canvas.lozenge(place, skin)
            else:
                widgets.pressable(canvas, letter, place, partial(rung.toggle, answer), letter.lower(), skin=skin)
            widgets.answer_text(canvas, place, letter, wording.subject(rung.asked, answer), skin, mark, alpha)

    def _buttons(self) -> list[Button]:
        ladder, rung = self.ladder, self.ladder.rung
        if self._leaving:
            return [
                Button("Keep playing", self._ask_to_leave, "k"),
                Button("Walk away", self._walk_away, "w", primary=True),
            ]
        if rung.slips is not None:
            last = not ladder.lives or ladder.cleared == len(PRIZES)
            onward = Button("See your prize" if last else "Next question", self._advance, "return", primary=True)
            return [Button("Show me why", self._explain, "y"), onward]
        lifelines = [
            Button(
                f"{label} ({ladder.lifelines[name]})", partial(self._use, name) if ladder.may_use(name) else None, key
            )
            for name, label, key in _LIFELINES
        ]
        final = Button("Final answer", self._lock if rung.answerable else None, "return", primary=True)
        if rung.answerable and not rung.chosen:
            # Not Enter, which has just brought this question up.
            final = Button("None is right", self._lock, "n")
        return [*lifelines, Button("Walk away", self._ask_to_leave, "w"), final]

    def _use(self, lifeline: Lifeline) -> None:
        self._used_at[lifeline] = self.age
        self.app.wait_for("One moment", partial(self.ladder.consult, lifeline), partial(self.ladder.use, lifeline))

    def _lock(self) -> None:
        self.ladder.lock()
        self.age = 0.0

    def _explain(self) -> None:
        work = partial(tell, self.ladder.rung.lessons.best.scenario)
        self.app.wait_for("Finding the best call", work, lambda reel: self.app.push(Playback(self.app, reel, start=1)))

    def _advance(self) -> None:
        self.ladder.advance()
        self.age = 0.0
        if self.ladder.ending:
            self.app.replace(Prize(self.app, self.ladder))

    def _ask_to_leave(self) -> None:
        self._leaving = not self._leaving

    def _walk_away(self) -> None:
        self.ladder.walk_away()
        self.app.replace(Prize(self.app, self.ladder))


class Prize(Screen):
    def __init__(self, app: App, ladder: Ladder) -> None:
        super().__init__(app)
        self.ladder = ladder
        self._record = ladder.prize > app.progress.kept.best_prize
        app.progress.win(ladder.prize)

    def draw(self, canvas: Canvas) -> None:
        app, ladder = self.app, self.ladder
        canvas.studio(1.25)
        if ladder.ending == "won":
            studio.confetti(canvas, self.age)
        footer, rest = widgets.header(canvas, "Be the contestant", "", app.pop).cut_bottom(40, 14)
        headline, rest = rest.at_most(900, 440).cut_top(60, 16)
        words = {
            "won": "You reached the top!",
            "walked": "You walked away with",
            "lost": "Out of lives. You leave with",
        }
        canvas.text(words[ladder.ending or "walked"], headline, 36, face="bold", align=CENTRE)
        amount, rest = rest.cut_top(150, 14)
        widgets.banner(canvas, amount)
        canvas.text(
            f"{round(ladder.prize * ease(self.age, 0, 1.2)):,}", amount.inset(110, 14), 100, GOLD, "title", CENTRE
        )
        best, rest = rest.cut_top(36, 14)
        standing = "A new best!" if self._record else f"Your best is {app.progress.kept.best_prize:,}"
        canvas.text(standing, best, 22, GREEN if self._record else ICE, "bold", CENTRE)
        canvas.text(ladder.summary(), widgets.panel(canvas, rest.cut_top(110)[0]), 20, align=CENTRE)
        again = Button("Play again", partial(start_ladder, app, True), "return", primary=True)
        widgets.button_row(canvas, footer, [again])
