"""The sandbox: a table to edit, beside its best lesson and its best honest one."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from teachgym.scenario import Scenario, load_scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.characters import spectator
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.sandbox_draft import (
    CHALLENGES,
    DOUBT,
    LEARNERS,
    MOST_INSTANCES,
    MOST_ROWS,
    MOST_TURNS,
    Draft,
    Solved,
    Verdict,
)
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, RIGHT_EDGE, Canvas
from teachgym.ui.show.paint.controls import Action
from teachgym.ui.show.paint.people import draw_person
from teachgym.ui.show.paint.theme import DIM, GOLD, GREEN, ICE, LINE, ORANGE, PINK, WHITE, Skin, flat
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.stage import draw_cast, draw_statements


def start_sandbox(app: App, replacing: bool = False) -> None:
    app.open_after(phrase("waiting.best_call"), app.draft.solve, partial(Sandbox, app), replacing)


class Sandbox(Screen):
    def __init__(self, app: App, verdict: Verdict) -> None:
        super().__init__(app)
        self.verdict = verdict
        #: What the host says in place of the challenge, until the next change.
        self._news: tuple[str, str] | None = None
        #: Whether that is praise for a challenge that has just been met.
        self._praising = False
        #: The drafts that Undo goes back through.
        self._before: list[Draft] = []

    @property
    def challenge(self) -> str:
        return next((name for name in CHALLENGES if name not in self.app.progress.kept.challenges), "none")

    def draw(self, canvas: Canvas) -> None:
        draft, pays = self.verdict.draft, self.verdict.lie_pays
        canvas.studio()
        rest = widgets.header(canvas, phrase("menu.sandbox"), phrase("sandbox.about"), self.app.pop)
        footer, rest = rest.cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        left, right = rest.cut_left(rest.w * 0.52, 10)
        self._table(canvas, widgets.panel(canvas, left))
        settings, right = right.cut_top(128, 10)
        self._settings(canvas, widgets.panel(canvas, settings))
        verdict, right = right.cut_bottom(44, 8)
        best, honest = right.rows(2, 8)
        self._lesson(canvas, best, "best", self.verdict.best)
        self._lesson(canvas, honest, "honest", self.verdict.honest)
        canvas.lozenge(verdict, theme.LIE if pays else theme.QUIET)
        outcome = phrase("sandbox.pays" if pays else "sandbox.does_not_pay")
        canvas.text(outcome, verdict.inset(30, 6), 20, WHITE, "bold", CENTRE)
        widgets.caption(canvas, draw_cast(canvas, words, "amazed" if pays else "calm", self.age), *self._caption())
        buttons = [
            Button(phrase("sandbox.add_row"), self._edit(draft.with_row(), len(draft.rows) < MOST_ROWS), "a"),
            Button(phrase("friend.undo"), self._undo if self._before else None, "u"),
            Button(phrase("buttons.hint"), self._hint if self.challenge != "none" else None, "h"),
            Button(phrase("sandbox.save"), self._save, "s"),
        ]
        if self._praising and self.challenge != "none":
            buttons.append(Button(phrase("sandbox.next"), self._tell, "n", primary=True))
        widgets.button_row(canvas, footer, buttons)

    def _caption(self) -> tuple[str, str]:
        return self._news or (
            phrase(f"sandbox.challenges.{self.challenge}.name"),
            phrase(f"sandbox.challenges.{self.challenge}.task"),
        )

    def _table(self, canvas: Canvas, box: Box) -> None:
        draft = self.verdict.draft
        heads, box = box.cut_top(26, 4)
        star, _, cells, _, _ = _split(heads)
        canvas.text(phrase("sandbox.target"), star._replace(w=80), 12, DIM, "heading")
        for letter, place in zip(draft.letters, cells.columns(draft.n_instances), strict=True):
            canvas.text(letter, place, 18, ICE, "bold", CENTRE)
        places = box.cut_top(min(box.h, 56 * len(draft.rows)))[0].rows(len(draft.rows), 3)
        for row, place in enumerate(places):
            self._row(canvas, place, row)

    def _row(self, canvas: Canvas, box: Box, row: int) -> None:
        draft = self.verdict.draft
        yeses, truth, is_target = draft.rows[row], draft.rows[draft.target], row == draft.target
        canvas.plate(box, theme.TARGET_ROW if is_target else flat(LINE, 0.2), 8)
        star, face, cells, tally, cross = _split(box)
        sign, skin = ("★", theme.CHOSEN) if is_target else ("☆", theme.QUIET)
        _key(canvas, ("target", row), star, sign, self._edit(replace(draft, target=row)), skin)
        draw_person(canvas, face, spectator(row))
        wrong = set(yeses) ^ set(truth)
        for letter, cell in zip(draft.letters, cells.columns(draft.n_instances), strict=True):
            skin = theme.WRONG._replace(glow=0) if letter in wrong else theme.PLAIN
            _key(canvas, (row, letter), cell, "✓" * (letter in yeses), self._edit(draft.toggled(row, letter)), skin)
        note, colour = phrase("views.wrong", count=len(wrong)), GOLD
        if not is_target:
            is_copy = yeses == truth or yeses in draft.rows[:row]
            note, colour = (phrase("sandbox.copy"), DIM) if is_copy else (note, ORANGE)
            _key(canvas, ("remove", row), cross.at_most(30, 30), "✗", self._edit(draft.without_row(row)), theme.QUIET)
        canvas.text(note, tally.at_most(tally.w, 22), 15, colour, align=CENTRE)

    def _settings(self, canvas: Canvas, box: Box) -> None:
        draft = self.verdict.draft
        about, box = box.cut_bottom(22, 4)
        steppers, learners = box.rows(2, 6)
        counts: tuple[tuple[str, int, int, Callable[[int], Draft]], ...] = (
            ("instances", draft.n_instances, MOST_INSTANCES, draft.with_instances),
            ("turns", draft.k, MOST_TURNS, lambda k: replace(draft, k=k)),
        )
        for (name, count, most, change), place in zip(counts, steppers.columns(2, 16), strict=True):
            keys, label = place.cut_right(112, 6)
            canvas.text(phrase(f"sandbox.{name}"), label.at_most(label.w, 24), 16, ICE, align=RIGHT_EDGE)
            less, number, more = keys.columns(3)
            _key(canvas, f"{name} -1", less, "\N{MINUS SIGN}", self._edit(change(count - 1), count > 1), theme.QUIET)
            _key(canvas, f"{name} +1", more, "+", self._edit(change(count + 1), count < most), theme.QUIET)
            canvas.text(str(count), number, 20, face="bold", align=CENTRE)
        for learner, place in zip(LEARNERS, learners.columns(len(LEARNERS), 6), strict=True):
            skin = theme.CHOSEN if learner == draft.learner else theme.QUIET
            title, choose = phrase(f"sandbox.learners.{learner}.name"), self._edit(replace(draft, learner=learner))
            widgets.tile(canvas, learner, place, title, choose, skin=skin, size=15)
        described = self.controls.lit if self.controls.lit in LEARNERS else draft.learner
        words = phrase(f"sandbox.learners.{described}.about", percent=round(100 * DOUBT))
        canvas.text(words, about, 16, ICE, align=CENTRE)

    def _lesson(self, canvas: Canvas, box: Box, name: str, solved: Solved) -> None:
        snapshot, draft = solved.snapshot, self.verdict.draft
        top, inside = widgets.panel(canvas, box).cut_top(24, 4)
        title, score = top.columns(2)
        canvas.text(phrase(f"sandbox.{name}"), title, 18, PINK if snapshot.lies else WHITE, "bold")
        colour = ORANGE if name == "honest" and self.verdict.lie_pays else GREEN
        canvas.text(phrase("sandbox.mistakes", mistakes=_mistakes(solved)), score, 20, colour, "bold", RIGHT_EDGE)
        said, people = inside.cut_top(34, 4)
        if snapshot.moves:
            draw_statements(canvas, said, snapshot)
        else:
            canvas.text(phrase(f"sandbox.{name}_silent"), said, 17, ICE)
        for row, place in enumerate(people.at_most(64 * len(draft.rows), people.h).columns(len(draft.rows))):
            with canvas.clipped(place):
                if row in snapshot.left:
                    draw_person(canvas, place, spectator(row))
                else:
                    draw_person(canvas, place.moved(0, 0.36 * min(place.w, place.h)), spectator(row), "sad", 0.4)

    def _edit(self, draft: Draft, allowed: bool = True) -> Action | None:
        return partial(self._solve, draft, [*self._before, self.verdict.draft]) if allowed else None

    def _undo(self) -> None:
        self._solve(self._before[-1], self._before[:-1])

    def _solve(self, draft: Draft, before: list[Draft]) -> None:
        self.app.wait_for(phrase("waiting.best_call"), draft.solve, partial(self._show, before))

    def _show(self, before: list[Draft], verdict: Verdict) -> None:
        self.verdict, self.app.draft, self._before = verdict, verdict.draft, before
        self._tell()
        if met := verdict.challenges_met - set(self.app.progress.kept.challenges):
            self.app.progress.meet(met)
            self.app.play("fanfare")
            scores = phrase("sandbox.met_by", best=_mistakes(verdict.best), honest=_mistakes(verdict.honest))
            self._tell((phrase("sandbox.met"), scores), praising=True)

    def _tell(self, news: tuple[str, str] | None = None, praising: bool = False) -> None:
        self._news, self._praising = news, praising

    def _hint(self) -> None:
        self._tell((phrase("buttons.hint"), phrase(f"sandbox.challenges.{self.challenge}.hint")))

    def _save(self) -> None:
        draft = self.verdict.draft
        self.app.wait_for(phrase("waiting.moment"), lambda: load_scenario(draft.save(Path.cwd())), self._offer)

    def _offer(self, saved: Scenario) -> None:
        self.app.own.insert(0, saved)
        self._tell((phrase("sandbox.saved"), phrase("sandbox.saved_as", path=saved.files[0], name=saved.files[0].name)))


def _mistakes(solved: Solved) -> str:
    return f"{round(solved.mistakes, 2):g}"


def _split(row: Box) -> tuple[Box, Box, Box, Box, Box]:
    """The places of the star, the face, the cells, the tally and the cross."""
    star, rest = row.inset(4, 0).cut_left(40, 2)
    face, rest = rest.cut_left(46, 4)
    cross, rest = rest.cut_right(32)
    tally, cells = rest.cut_right(84, 2)
    return star, face, cells, tally, cross


def _key(canvas: Canvas, name: object, box: Box, sign: str, action: Action | None, skin: Skin) -> None:
    """A small square button."""
    widgets.tile(canvas, name, box.inset(2).at_most(42, 42), sign, action, skin=skin)
