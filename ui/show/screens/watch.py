"""Watch two agents: choosing the scenario, the game and who plays it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from teachgym.play.match import DEFAULT_AGENTS
from teachgym.play.records import Record
from teachgym.registry import summary_of
from teachgym.rules.episode import GameName
from teachgym.scenario import Scenario, builtin_scenarios, load_scenario
from teachgym.scenario.setting import DEFAULT_SCENARIO, MAX_TURNS
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import has_phrase, phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.commentary import commentate, record_of
from teachgym.ui.show.logic.lessons import with_turns
from teachgym.ui.show.logic.questions import Question
from teachgym.ui.show.logic.seating import seated, seats
from teachgym.ui.show.logic.slides import Slideshow
from teachgym.ui.show.logic.user_files import open_file
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.controls import Item
from teachgym.ui.show.paint.theme import DIM, ICE
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.contestant import start_ladder
from teachgym.ui.show.screens.file_chooser import FileChooser
from teachgym.ui.show.screens.playback import Playback, start_record


class Watch(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._titles, self._seats = builtin_scenarios(), seats()
        self.seed = 0
        self.choose(app.own[0] if app.own else load_scenario(DEFAULT_SCENARIO))
        self._set_game("teach")

    def choose(self, scenario: Scenario) -> None:
        self._chosen, self.scenario = scenario, with_turns(scenario)

    def _load(self, source: Scenario | str) -> None:
        self.app.wait_for(phrase("waiting.class"), partial(load_scenario, source), self.choose)

    def draw(self, canvas: Canvas) -> None:
        app = self.app
        canvas.studio()
        footer, rest = widgets.header(canvas, phrase("menu.watch"), phrase("watch.about"), app.pop).cut_bottom(40, 8)
        words, rest = rest.cut_bottom(76, 10)
        left, rest = rest.cut_left(rest.w * 0.3, 10)
        teacher, learner, settings = rest.columns(3, 10)
        self._scenarios(canvas, left)
        teachers, learners = self._seats[self.game]
        if self.teacher:
            self._seat(canvas, teacher, "teacher", teachers)
        else:
            inside = widgets.panel(canvas, teacher, phrase("watch.teacher"))
            canvas.text(phrase("watch.no_teacher"), inside, 17, DIM, align=CENTRE)
        self._seat(canvas, learner, "learner", learners)
        self._settings(canvas, widgets.panel(canvas, settings, phrase("watch.game")))
        widgets.caption(canvas, words, *self._caption())
        chooser = Button(phrase("watch.open"), lambda: app.push(FileChooser(app, partial(open_dropped, app))), "o")
        start = Button(phrase("watch.start"), self._start, "return", primary=True)
        widgets.button_row(canvas, footer, [chooser, start])

    def _scenarios(self, canvas: Canvas, box: Box) -> None:
        own = self.app.own
        sources: list[Scenario | str] = [*own, *self._titles]
        titles = [*(scenario.title for scenario in own), *map(translated, self._titles.values())]
        own_rows = [row for row, scenario in enumerate(own) if scenario is self._chosen]
        chosen = own_rows[0] if own_rows else sources.index(self._chosen.name)
        inside = widgets.panel(canvas, box, phrase("watch.scenario"))
        _choices(canvas, inside, "scenario", titles, chosen, lambda row: self._load(sources[row]))

    def _seat(self, canvas: Canvas, box: Box, role: str, agents: list[str]) -> None:
        """The agents that can take a role, above a line about the one that is pointed at, or else chosen."""
        chosen, lit = agents.index(getattr(self, role)), self.controls.lit
        described = agents[chosen]
        if isinstance(lit, Item) and lit.within == role and lit.row < len(agents):
            described = agents[lit.row]
        about, inside = widgets.panel(canvas, box, phrase(f"watch.{role}")).cut_bottom(100, 6)
        _choices(canvas, inside, role, agents, chosen, lambda row: setattr(self, role, agents[row]))
        key = f"watch.abbreviations.{described}"
        spelt_out = phrase(key) if has_phrase(key) else ""
        canvas.text(wording.sentences(spelt_out, translated(summary_of(described))), about, 15, ICE)

    def _caption(self) -> tuple[str, str]:
        lit, scenario = self.controls.lit, self.scenario
        if lit in get_args(GameName):
            return phrase(f"games.{lit}.name"), phrase(f"games.{lit}.about")
        size = phrase("watch.size", concepts=scenario.concepts.n_concepts, instances=scenario.concepts.n_instances)
        return translated(scenario.title), scenario.reading or wording.sentences(translated(scenario.description), size)

    def _settings(self, canvas: Canvas, box: Box) -> None:
        games, box = box.cut_top(3 * 46, 12)
        for game, place in zip(get_args(GameName), games.rows(3, 6), strict=True):
            skin = theme.CHOSEN if game == self.game else theme.PLAIN
            widgets.pressable(canvas, game, place, partial(self._set_game, game), game[0], skin=skin)
            canvas.text(phrase(f"games.{game}.name"), place.inset(24, 6), 18, skin.ink, "bold", CENTRE)
        scenario = self.scenario
        target = phrase("watch.random" if scenario.target is None else "words.own_labels")
        if isinstance(scenario.target, int):
            target = wording.row_name(scenario, scenario.target)
        steppers = (
            ("turns", f"{scenario.k:,}", self._step_turns),
            ("target", target, self._step_target),
            ("seed", str(self.seed), self._step_seed),
        )
        for (name, value, step), place in zip(steppers, box.cut_top(min(box.h, 250))[0].rows(3, 6), strict=True):
            heading, row = place.cut_top(26)
            canvas.text(phrase(f"watch.{name}"), heading, 13, DIM, "heading")
            less, row = row.cut_top(38)[0].cut_left(40, 6)
            more, row = row.cut_right(40, 6)
            widgets.tile(canvas, f"{name} -1", less, "\N{MINUS SIGN}", partial(step, -1), skin=theme.QUIET)
            widgets.tile(canvas, f"{name} +1", more, "+", partial(step, 1), skin=theme.QUIET)
            canvas.text(value, row.inset(0, 6), 18, face="bold", align=CENTRE)

    def _set_game(self, game: GameName) -> None:
        self.game = game
        self.teacher, self.learner = DEFAULT_AGENTS[game]
        self.controls.rewind("learner")

    def _step_turns(self, change: int) -> None:
        k = self.scenario.k or 0
        stride = 10 ** (len(str(max(k - (change < 0), 0) // 2)) - 1)  # ones up to 20, tens up to 200, and so on
        self.scenario = replace(self.scenario, k=min(max(k + change * stride, 0), MAX_TURNS))

    def _step_target(self, change: int) -> None:
        """The steps go round the rows and one more place, which stands for a random target."""
        rows, target = self.scenario.concepts.n_rows, self.scenario.target
        row = ((target if isinstance(target, int) else rows) + change) % (rows + 1)
        self.scenario = replace(self.scenario, target=None if row == rows else row)

    def _step_seed(self, change: int) -> None:
        self.seed = max(self.seed + change, 0)

    def _start(self, again: bool = False) -> None:
        if again:
            self.seed += 1
        sequel = Button(phrase("playback.next_episode"), partial(self._start, True), "n")

        def play() -> Slideshow:
            return commentate(record_of(seated(self.scenario, self.teacher, self.learner, self.game), self.seed))

        self.app.open_after(phrase("waiting.match"), play, partial(Playback, self.app, sequel=sequel), replacing=again)


def _choices(
    canvas: Canvas, box: Box, name: str, names: Sequence[str], chosen: int, choose: Callable[[int], object]
) -> None:
    for row, place in widgets.scrolling(canvas, name, box, len(names), box.h / (box.h // 36), chosen):
        skin = theme.CHOSEN if row == chosen else theme.QUIET
        widgets.pressable(canvas, Item(name, row), place.inset(0, 2), partial(choose, row), skin=skin, radius=8)
        canvas.text(names[row], place.inset(12, 6), 17, skin.ink, "bold" if row == chosen else "plain")


def open_dropped(app: App, path: Path) -> None:
    """Play a record or questions. A table or a scenario is offered in every mode, starting with Watch."""

    def opened(content: Record | Scenario | list[Question]) -> None:
        if isinstance(app.screen, FileChooser):
            app.pop()
        if isinstance(content, Record):
            start_record(app, content)
        elif isinstance(content, list):
            app.questions = content
            start_ladder(app)
        else:
            app.own.insert(0, content)
            if isinstance(app.screen, Watch):
                app.screen.choose(content)
                app.screen.controls.rewind("scenario")
            else:
                app.wait_for(phrase("waiting.agents"), partial(Watch, app), app.push)

    app.wait_for(phrase("waiting.file", name=path.name), partial(open_file, path), opened)
