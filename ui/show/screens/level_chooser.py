"""Choosing a level of Be the friend."""

import math
from functools import partial

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic.levels import level_key, load_levels
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.theme import DIM, GOLD
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.friend import clock_button, start_call


class LevelChooser(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._levels = load_levels()

    def draw(self, canvas: Canvas) -> None:
        app, levels = self.app, self._levels
        canvas.studio(1.0)
        rest = widgets.header(canvas, phrase("menu.friend"), phrase("friend.about"), app.pop)
        footer, rest = rest.cut_bottom(44, 12)
        stars = [app.progress.kept.stars.get(level_key(level.name), 0) for level in levels]
        # The first level with no star, or else the first with fewer than three.
        upcoming = min(range(len(levels)), key=lambda index: (stars[index] > 0, stars[index] == 3))
        places = rest.at_most(rest.w, 640).inset(0, 6).cells(5, math.ceil(len(levels) / 5), 14)
        for index, (level, place) in enumerate(zip(levels, places, strict=False)):
            skin = theme.QUESTION if index == upcoming else theme.PLAIN if stars[index] else theme.QUIET
            widgets.pressable(canvas, level.title, place, partial(start_call, app, levels, index), skin=skin, radius=16)
            number, inside = place.inset(10, 0).at_most(place.w, 146).cut_top(44)
            canvas.text(str(index + 1), number, 34, GOLD, "title", CENTRE)
            earned, inside = inside.cut_bottom(32, 4)
            size, title = inside.cut_bottom(20)
            canvas.text(translated(level.title), title, 19, face="bold", align=CENTRE)
            canvas.text(phrase("words.statements", count=level.k), size, 14, DIM, align=CENTRE)
            widgets.stars(canvas, earned, stars[index])
        play = partial(start_call, app, levels, upcoming)
        buttons = [
            clock_button(app, app.progress.switch_clock),
            Button(phrase("friend.play_level", number=upcoming + 1), play, "return", primary=True),
        ]
        if app.own:
            buttons.insert(0, Button(phrase("friend.play_own"), partial(start_call, app, app.own[:1], None), "0"))
        widgets.button_row(canvas, footer, buttons)
