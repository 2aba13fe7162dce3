"""The menu, which is itself a quiz question."""

import math

from teachgym.ui.show.app import COMPILING, App, Screen
from teachgym.ui.show.logic.levels import level_key, load_levels
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.theme import DIM, GOLD, ICE, ease
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.contestant import start_ladder
from teachgym.ui.show.screens.galleries import Levels, Scenes
from teachgym.ui.show.screens.watch import Watch

_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class Menu(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._levels = load_levels()

    def draw(self, canvas: Canvas) -> None:
        app = self.app
        canvas.studio(1.25)
        self._sparkle(canvas)
        footer, rest = canvas.area.cut_bottom(44, 26)
        answers, rest = rest.cut_bottom(184, 18)
        asked, top = rest.cut_bottom(76, 10)
        title, tagline = top.at_most(top.w, 210).cut_top(150, 4)
        arrived = ease(self.age, 0, 0.8)
        canvas.text("teachgym", title.moved(0, 16 * (1 - arrived)), 116, GOLD, "title", CENTRE, arrived)
        motto = "The quiz show where a smart friend may lie to you"
        canvas.text(motto, tagline.cut_top(40)[0], 26, ICE, align=CENTRE, alpha=ease(self.age, 0.2, 0.8))
        if app.compiling:
            canvas.text(COMPILING, canvas.area.cut_top(30)[0], 17, ICE, align=CENTRE)
        about = f" with “{app.own[0].title.rstrip('?')}”" if app.own else ""
        widgets.question(canvas, asked.at_most(940, 76), f"What would you like to do{about}?", 28)
        kept = app.progress.kept
        stars = sum(kept.stars.get(level_key(level), 0) for level in self._levels)
        earned = f"★ {stars} of {3 * len(self._levels)}" if stars else "30 seconds, and no duty to be honest"
        best = (
            f"Best prize so far: {kept.best_prize:,}" if kept.best_prize else "15 questions. Can you trust your friend?"
        )
        modes = (
            ("Replay the scenarios", "Start here: why a lie can teach best", lambda: app.push(Scenes(app))),
            ("Be the friend", earned, lambda: app.push(Levels(app, self._levels))),
            ("Be the contestant", best, lambda: start_ladder(app)),
            (
                "Watch two agents",
                "Any teacher, learner, table or record",
                lambda: app.wait_for("Calling the agents", lambda: Watch(app), app.push),
            ),
        )
        places = answers.at_most(1080, answers.h).cells(2, 2, 16)
        for place in places[::2]:
            widgets.rail(canvas, place)
        for letter, (label, detail, action), place in zip("ABCD", modes, places, strict=True):
            widgets.pressable(canvas, label, place, action, letter.lower(), skin=theme.PLAIN)
            initial, words = place.inset(48, 12).cut_left(40, 8)
            canvas.text(letter, initial, 32, GOLD, "bold")
            name, below = words.cut_top(34)
            canvas.text(label, name, 25, face="bold")
            canvas.text(detail, below, 17, ICE)
        canvas.controls.shortcut(modes[0][2], "return")
        widgets.button_row(
            canvas, footer, [Button("Full screen", app.switch_fullscreen, "f11"), Button("Quit", app.pop, "q")]
        )
        if footer.w > 1000:
            canvas.text("Use the mouse, or arrows, Tab and Enter", footer.cut_left(290)[0], 13, DIM)

    def _sparkle(self, canvas: Canvas) -> None:
        """Dust that drifts up through the lights."""
        for mote in range(46):
            x, rise = mote * _GOLDEN_RATIO % 1, (mote**2 * 0.137 + self.age * (0.008 + 0.003 * (mote % 5))) % 1
            twinkle = math.sin(math.pi * rise) * (0.55 + 0.45 * math.sin(self.age * 1.3 + mote))
            place = Box.around((x * canvas.whole.w, (1 - rise) * canvas.whole.h * 0.6), 2 + mote % 3)
            canvas.disc(place.centre, place.w, theme.flat(GOLD if mote % 3 else ICE)._replace(glow=0.12), 0.8 * twinkle)
