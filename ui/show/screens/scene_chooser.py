"""Choosing a scene to replay."""

from functools import partial

from teachgym.scenario import load_scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic.scenes import SCENES
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.paint.theme import GOLD, ICE
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.playback import start_scene


class SceneChooser(Screen):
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
