"""Choosing a scene, and choosing a level."""

import math
from functools import partial

from teachgym.scenario import load_scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic.levels import level_key, load_levels
from teachgym.ui.show.logic.scenes import SCENES
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.theme import DIM, GOLD, ICE
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.friend import clock_button, start_call
from teachgym.ui.show.screens.playback import start_scene


class Scenes(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._built_in = [load_scenario(name) for name in SCENES]

    def draw(self, canvas: Canvas) -> None:
        canvas.studio(1.0)
        rest = widgets.header(canvas, phrase("menu.scenes"), phrase("scenes.about"), self.app.pop)
        footer, rest = rest.cut_bottom(44, 4)
        shortcut = partial(start_scene, self.app, self._built_in[-1:])
        widgets.button_row(canvas, footer, [Button(phrase("scenes.shortcut"), shortcut, "return", primary=True)])
        own = self.app.own[:1]
        scenes = [*own, *self._built_in]
        places = rest.at_most(1000, 112 * len(scenes)).inset(0, 10).rows(len(scenes), 18)
        for index, (scene, place) in enumerate(zip(scenes, places, strict=True)):
            number = str(index + 1 - len(own))
            widgets.rail(canvas, place)
            following = scenes[index:] if index >= len(own) else own
            name = scene.title if index >= len(own) else "Your scenario"
            widgets.pressable(canvas, name, place, partial(start_scene, self.app, following), number, skin=theme.PLAIN)
            initial, words = place.inset(54, 0).at_most(place.w, 62).cut_left(48, 8)
            canvas.text(number, initial, 36, GOLD, "title")
            title, detail = words.cut_top(34)
            canvas.text(translated(scene.title), title, 25, face="bold")
            canvas.text(translated(scene.description) or phrase("scenes.own"), detail, 18, ICE)


class Levels(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._levels = load_levels()

    def draw(self, canvas: Canvas) -> None:
        app, levels = self.app, self._levels
        canvas.studio(1.0)
        rest = widgets.header(canvas, phrase("menu.friend"), phrase("friend.about"), app.pop)
        footer, rest = rest.cut_bottom(44, 12)
        stars = [app.progress.kept.stars.get(level_key(level.name), 0) for level in levels]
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
        buttons = [
            clock_button(app, app.progress.switch_clock),
            Button(
                phrase("friend.play_level", number=upcoming + 1),
                partial(start_call, app, levels, upcoming),
                "return",
                primary=True,
            ),
        ]
        if app.own:
            buttons.insert(0, Button(phrase("friend.play_own"), partial(start_call, app, app.own[:1], None), "0"))
        widgets.button_row(canvas, footer, buttons)
