"""Be the contestant: a question, the lifelines and the ladder."""

from functools import partial

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.characters import CONTESTANT, FRIEND, HOST, Mood
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.ladder import LIVES, Ladder, Lifeline
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.people import draw_person
from teachgym.ui.show.paint.theme import GOLD, GREEN, ICE, ORANGE, STILL, ease
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens import contestant_panels as panels
from teachgym.ui.show.screens.playback import Playback
from teachgym.ui.show.stage import draw_cast
from teachgym.ui.show.views import marks

_LIFELINE_KEYS: dict[Lifeline, str] = {"phone": "p", "halve": "h", "audience": "v"}


def start_ladder(app: App, replacing: bool = False) -> None:
    deal = partial(Ladder, app.seed, app.questions)
    app.open_after(phrase("waiting.questions"), deal, partial(Contestant, app), replacing)


class Contestant(Screen):
    def __init__(self, app: App, ladder: Ladder) -> None:
        super().__init__(app)
        self.ladder = ladder
        self._used_at: dict[Lifeline, float] = {}
        self._leaving = False

    def draw(self, canvas: Canvas) -> None:
        ladder, asked = self.ladder, self.ladder.current
        canvas.studio(1.0)
        title = phrase("contestant.question", number=ladder.level + 1)
        stake = phrase("contestant.points", prize=ladder.prizes[ladder.level])
        rest = widgets.header(canvas, title, stake, self._ask_to_leave, taken=330)
        panels.lives(canvas, widgets.header_room(canvas, 330), ladder.lives, LIVES)
        footer, rest = rest.cut_bottom(40, 14)
        rows = (len(asked.truth) + 1) // 2
        answers, rest = rest.cut_bottom(54 * rows - 8, 12)
        banner, rest = rest.cut_bottom(68, 12)
        prizes, top = rest.cut_right(200, 14)
        for place in answers.rows(rows, 8):
            widgets.rail(canvas, place)
        fresh = self.age if asked.slips is None else STILL
        widgets.question(canvas, banner._replace(w=top.w), translated(asked.question.text), alpha=ease(fresh))
        panels.prize_ladder(canvas, prizes._replace(h=answers.bottom - prizes.y), ladder)
        self._answers(canvas, answers._replace(w=top.w), fresh)
        words, top = top.cut_top(76, 10)
        widgets.caption(canvas, draw_cast(canvas, words, self._mood(), self.age), *self._caption())
        self._centre(canvas, top)
        widgets.button_row(canvas, footer, self._buttons())

    def _caption(self) -> tuple[str, str, float, theme.Colour]:
        ladder, asked = self.ladder, self.ladder.current
        if self._leaving:
            return phrase("contestant.leaving"), phrase("contestant.leaving_keeps", prize=ladder.prize), 1, ORANGE
        if asked.slips is not None:
            headline = phrase("contestant.cost", count=asked.slips)
            return headline, translated(asked.question.fact), self.age, ORANGE if asked.slips else GREEN
        advice = phrase("contestant.advice")
        if asked.removed is not None and len(asked.removed) < 2:
            advice = phrase("contestant.few_removed", count=len(asked.removed))
        elif asked.chosen and not asked.answerable:
            advice = phrase("contestant.choose_two" if asked.question.kind == "two" else "contestant.choose_listed")
        return phrase(f"contestant.{asked.question.kind}"), advice, self.age, GOLD

    def _mood(self) -> Mood:
        asked = self.ladder.current
        if asked.slips is None:
            return "wary" if asked.phoned else "calm"
        if not asked.slips:
            return "happy"
        return "amazed" if asked.phoned and asked.lessons.best.lies else "sad"

    def _centre(self, canvas: Canvas, box: Box) -> None:
        asked = self.ladder.current
        helped = asked.phoned or asked.poll is not None or asked.slips is not None
        if asked.question.kind == "listed":
            sets, box = box.cut_left(box.w * 0.58, 10) if helped else (box.at_most(760, box.h), box)
            panels.listed_sets(canvas, sets, asked)
        elif helped:
            box = box.at_most(620, box.h)
        else:
            panels.stake(canvas, box, self.ladder.prizes[self.ladder.level], self.age)
        if asked.slips is not None:
            panels.debrief(canvas, box, asked, self.age)
            return
        if asked.phoned:
            place, box = box.cut_top(104, 8) if asked.poll is not None else (box.at_most(box.w, 150), box)
            panels.phone(canvas, place, asked, self.age - self._used_at["phone"])
        if asked.poll is not None:
            panels.poll(canvas, box, asked, self.age - self._used_at["audience"])

    def _answers(self, canvas: Canvas, box: Box, age: float) -> None:
        asked, n = self.ladder.current, len(self.ladder.current.truth)
        for answer, place in enumerate(box.cells(2, (n + 1) // 2, 8)[:n]):
            if answer == n - 1 and n % 2:
                place = place.moved((box.w - place.w) / 2, 0)
            letter, chosen = wording.letter(asked.original, answer), answer in asked.chosen
            alpha = ease(age, 0.2 + 0.1 * answer)
            skin, mark = (theme.CHOSEN, "●") if chosen else (theme.PLAIN, "")
            if asked.slips is not None:
                right = bool(asked.truth[answer])
                skin = theme.RIGHT if right else theme.WRONG if chosen else theme.QUIET
                mark = marks.sign(right)
                if chosen != right:
                    mark = phrase("contestant.missed" if right else "contestant.chosen")
                canvas.lozenge(place, theme.CHOSEN if chosen else theme.PLAIN)
                canvas.lozenge(place, skin, ease(self.age, 0, 0.5))
            elif answer in (asked.removed or ()):
                skin, mark, alpha = theme.QUIET, "✗", 0.25
                canvas.lozenge(place, skin)
            else:
                widgets.pressable(canvas, letter, place, partial(asked.toggle, answer), letter.lower(), skin=skin)
            widgets.answer_text(canvas, place, letter, wording.subject(asked.original, answer), skin, mark, alpha)

    def _buttons(self) -> list[Button]:
        ladder, asked = self.ladder, self.ladder.current
        if self._leaving:
            return [
                Button(phrase("contestant.stay"), self._ask_to_leave, "k"),
                Button(phrase("contestant.walk"), self._walk_away, "w", primary=True),
            ]
        if asked.slips is not None:
            last = not ladder.lives or ladder.cleared == len(ladder.questions)
            onward = phrase("contestant.see_prize" if last else "contestant.next")
            return [
                Button(phrase("contestant.why"), self._explain, "y"),
                Button(onward, self._advance, "return", primary=True),
            ]
        lifelines = [
            Button(
                phrase(f"contestant.{name}", count=ladder.lifelines[name]),
                partial(self._use, name) if ladder.may_use(name) else None,
                key,
            )
            for name, key in _LIFELINE_KEYS.items()
        ]
        final = Button(phrase("contestant.final"), self._lock if asked.answerable else None, "return", primary=True)
        if asked.answerable and not asked.chosen:
            # Not Enter, which has just brought this question up.
            final = Button(phrase("contestant.none"), self._lock, "n")
        return [*lifelines, Button(phrase("contestant.walk"), self._ask_to_leave, "w"), final]

    def _use(self, lifeline: Lifeline) -> None:
        self._used_at[lifeline] = self.age
        self.app.play("ring" if lifeline == "phone" else "bet")
        consult = partial(self.ladder.consult, lifeline)
        self.app.wait_for(phrase("waiting.moment"), consult, partial(self.ladder.use, lifeline))

    def _lock(self) -> None:
        self.ladder.lock()
        self.app.play("wrong" if self.ladder.current.slips else "right")
        self.age = 0.0

    def _explain(self) -> None:
        work = partial(tell, self.ladder.current.lessons.best.scenario)
        self.app.open_after(phrase("waiting.best_call"), work, partial(Playback, self.app, start=1))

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
        self._record = ladder.built_in and ladder.prize > app.progress.kept.best_prize
        if ladder.built_in:
            app.progress.win(ladder.prize)
        app.play("fanfare" if ladder.ending == "won" else "wrong" if ladder.ending == "lost" else "right")

    def draw(self, canvas: Canvas) -> None:
        app, ladder = self.app, self.ladder
        canvas.studio(1.25)
        if ladder.ending == "won":
            widgets.confetti(canvas, self.age)
        footer, rest = widgets.header(canvas, phrase("menu.contestant"), "", app.pop).cut_bottom(40, 14)
        people, rest = rest.at_most(900, 560).cut_top(150, 10)
        for look, place in zip((HOST, CONTESTANT, FRIEND), people.at_most(480, 150).columns(3), strict=True):
            draw_person(canvas, place, look, "sad" if ladder.ending == "lost" else "happy")
        headline, rest = rest.cut_top(56, 10)
        canvas.text(phrase(f"prize.{ladder.ending}"), headline, 36, face="bold", align=CENTRE)
        amount, rest = rest.cut_top(150, 14)
        widgets.banner(canvas, amount)
        counted = round(ladder.prize * ease(self.age, 0, 1.2))
        canvas.text(f"{counted:,}", amount.inset(110, 14), 100, GOLD, "title", CENTRE)
        best, rest = rest.cut_top(36, 14)
        if ladder.built_in:
            standing = phrase("prize.record" if self._record else "prize.best", prize=app.progress.kept.best_prize)
            canvas.text(standing, best, 22, GREEN if self._record else ICE, "bold", CENTRE)
        canvas.text(ladder.summary(), widgets.panel(canvas, rest.cut_top(110)[0]), 20, align=CENTRE)
        again = Button(phrase("prize.again"), partial(start_ladder, app, True), "return", primary=True)
        widgets.button_row(canvas, footer, [again])
