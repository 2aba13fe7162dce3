"""The menu, which is itself a quiz question."""

import math
from collections.abc import Callable
from functools import partial

from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.characters import CONTESTANT, FRIEND, HOST, Look, Mood
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.levels import level_files, level_key
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.controls import Action
from teachgym.ui.show.paint.people import blinking, draw_person
from teachgym.ui.show.paint.theme import DIM, GOLD, ICE, ease
from teachgym.ui.show.paint.widgets import Button
from teachgym.ui.show.screens.contestant import start_ladder
from teachgym.ui.show.screens.level_chooser import LevelChooser
from teachgym.ui.show.screens.sandbox import start_sandbox
from teachgym.ui.show.screens.scene_chooser import SceneChooser
from teachgym.ui.show.screens.story import start_story
from teachgym.ui.show.screens.watch import Watch
from teachgym.ui.show.story.chapters import CHAPTERS

_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


class Menu(Screen):
    def __init__(self, app: App) -> None:
        super().__init__(app)
        self._levels = [level_key(path.stem) for path in level_files()]

    def draw(self, canvas: Canvas) -> None:
        app = self.app
        canvas.studio(1.25)
        self._sparkle(canvas)
        footer, rest = canvas.area.cut_bottom(44, 16)
        answers, rest = rest.cut_bottom(3 * 76 + 2 * 10, 14)
        asked, top = rest.cut_bottom(60)
        self._title(canvas, top)
        question = phrase("menu.question")
        if app.own:
            question = phrase("menu.question_about", title=app.own[0].title.rstrip("?"))
        widgets.question(canvas, asked.at_most(1000, 60), question, 26)
        places = answers.at_most(1080, answers.h).cells(2, 3, 10)
        for place in places[::2]:
            widgets.rail(canvas, place)
        for (mode, key, detail, action), place in zip(self._modes(), places, strict=True):
            _mode(canvas, place, phrase(f"menu.{mode}"), key, detail, action)
        buttons = [
            Button(phrase("menu.full_screen"), app.switch_fullscreen, "f11"),
            Button(phrase("menu.quit"), app.pop, "q"),
        ]
        widgets.button_row(canvas, footer, buttons)
        canvas.text(phrase("waiting.compiling" if app.compiling else "menu.controls"), footer.cut_left(290)[0], 13, DIM)

    def _modes(self) -> list[tuple[str, str, str, Action]]:
        """Each mode's name, key, description and action."""
        app, kept = self.app, self.app.progress.kept
        stars = sum(kept.stars.get(level, 0) for level in self._levels)
        friend = phrase("menu.friend_begun" if stars else "menu.friend_new", stars=stars, total=3 * len(self._levels))
        stage = "own" if app.questions else "begun" if kept.best_prize else "new"
        contestant = phrase(f"menu.contestant_{stage}", count=len(app.questions), prize=kept.best_prize)
        done = sum(chapter.key in kept.chapters for chapter in CHAPTERS)
        story = phrase("menu.story_begun" if done else "menu.story_new", done=done, total=len(CHAPTERS))
        return [
            ("story", "return", story, partial(start_story, app)),
            ("scenes", "a", phrase("menu.scenes_about"), partial(self._open, SceneChooser)),
            ("friend", "b", friend, partial(self._open, LevelChooser)),
            ("contestant", "c", contestant, partial(start_ladder, app)),
            ("watch", "d", phrase("menu.watch_about"), partial(self._open, Watch)),
            ("sandbox", "e", phrase("menu.sandbox_about"), partial(start_sandbox, app)),
        ]

    def _open(self, screen: Callable[[App], Screen]) -> None:
        """Building a screen may wait for the compiler, so it is done beside the window."""
        self.app.wait_for(phrase("waiting.moment"), partial(screen, self.app), self.app.push)

    def _title(self, canvas: Canvas, box: Box) -> None:
        people, box = box.cut_bottom(min(box.h - 170, 170))
        title, motto = box.at_most(box.w, 160).cut_top(120)
        arrived = ease(self.age, 0, 0.8)
        canvas.text("teachgym", title.moved(0, 16 * (1 - arrived)), 96, GOLD, "title", CENTRE, arrived)
        canvas.text(phrase("menu.motto"), motto.cut_top(34)[0], 24, ICE, align=CENTRE, alpha=ease(self.age, 0.2, 0.8))
        winking = self.age % 6 > 4.5
        cast: list[tuple[Look, Mood]] = [
            (CONTESTANT, "wary" if winking else "calm"),
            (HOST, "calm"),
            (FRIEND, "sly" if winking else "calm"),
        ]
        for seat, ((look, mood), place) in enumerate(zip(cast, people.at_most(480, people.h).columns(3), strict=True)):
            draw_person(canvas, place, look, blinking(mood, self.age, seat))

    def _sparkle(self, canvas: Canvas) -> None:
        """Dust that drifts up through the lights."""
        for mote in range(46):
            x, rise = mote * _GOLDEN_RATIO % 1, (mote**2 * 0.137 + self.age * (0.008 + 0.003 * (mote % 5))) % 1
            twinkle = math.sin(math.pi * rise) * (0.55 + 0.45 * math.sin(self.age * 1.3 + mote))
            place = Box.around((x * canvas.whole.w, (1 - rise) * canvas.whole.h * 0.6), 2 + mote % 3)
            canvas.disc(place.centre, place.w, theme.flat(GOLD if mote % 3 else ICE)._replace(glow=0.12), 0.8 * twinkle)


def _mode(canvas: Canvas, box: Box, name: str, key: str, detail: str, action: Action) -> None:
    """One of the menu's answers. The story, which Enter starts, is in gold."""
    gold = key == "return"
    skin = theme.CHOSEN if gold else theme.PLAIN
    widgets.pressable(canvas, name, box, action, key, skin=skin)
    initial, words = box.inset(44, 9).cut_left(40, 6)
    canvas.text("▶" if gold else key.upper(), initial, 30, skin.ink if gold else GOLD, "bold")
    top, below = words.cut_top(32)
    canvas.text(name, top, 24, skin.ink, "bold")
    canvas.text(detail, below, 17, skin.ink if gold else ICE)
