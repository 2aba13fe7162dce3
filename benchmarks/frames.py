"""The time to draw a frame of every view, against the 16.7 ms that 60 frames a second allow.

Each case plays an episode in the real playback screen at 1920 x 1080, with every frame of its animations, scrolling
all the while. The story's cases play on through their chapters. The time is this thread's CPU time, and includes
copying the frame to the window. Tables named on the command line are measured too.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from timing import Row, duration, show

from teachgym import families, load_scenario
from teachgym.play.match import Match
from teachgym.scenario.setting import Source, setting
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.logic.commentary import commentate, record_of
from teachgym.ui.show.logic.friend_call import FriendCall
from teachgym.ui.show.logic.ladder import Ladder
from teachgym.ui.show.logic.levels import load_levels
from teachgym.ui.show.logic.progress import FOLDER_VARIABLE
from teachgym.ui.show.logic.sandbox_draft import Draft
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.screens.contestant import Contestant
from teachgym.ui.show.screens.friend import Friend
from teachgym.ui.show.screens.menu import Menu
from teachgym.ui.show.screens.playback import Playback
from teachgym.ui.show.screens.sandbox import Sandbox
from teachgym.ui.show.screens.story import Story
from teachgym.ui.show.story.chapters import CHAPTERS
from teachgym.ui.show.story.pages import Bookmark

SIZE, FRAME = (1920, 1080), 1 / 60
FRAMES_A_SLIDE = 70


def screens(app: App, tables: Iterable[str]) -> Iterator[tuple[str, Screen]]:
    def watching(source: Source, learner: str = "halving") -> Playback:
        match = Match(source, "pac", learner, k=6)
        return Playback(app, commentate(record_of(match, seed=1)))

    yield "menu", Menu(app)
    for chapter in CHAPTERS:
        if chapter.key in ("every-truth", "doubt", "stumbling"):
            yield (
                f"story, {chapter.key}",
                Story(app, Bookmark.opening(chapter).at(2 * (chapter.key != "stumbling")).page()),
            )
    yield "sandbox", Sandbox(app, Draft().solve())
    yield "the lie scene", Playback(app, tell(load_scenario("white-lie")))
    levels = load_levels()
    yield "be the friend", Friend(app, FriendCall(levels[-1]), levels, len(levels) - 1)
    yield "be the contestant", Contestant(app, Ladder(seed=0))
    yield "number line", watching("intervals")
    yield "circle", watching("arcs")
    yield "grid", watching("rectangles")
    yield "weights", watching("sparse-disjunctions", "winnow")
    yield "table, 8,124 x 119 random", watching(setting(concepts=families.random_table(8124, 119, seed=0)))
    for table in tables:
        yield f"table, {Path(table).name}", watching(table)


def frame_times(app: App, screen: Screen) -> list[float]:
    app.push(screen)
    app.tick(FRAME)  # the backdrop is drawn once for each size of window
    times = []
    slides = screen.slides.length if isinstance(screen, Playback) else 8 if isinstance(screen, Story) else 3
    for frame in range(slides * FRAMES_A_SLIDE):
        start = time.thread_time()
        if isinstance(screen, Playback) and frame % FRAMES_A_SLIDE == 0:
            screen.show(frame // FRAMES_A_SLIDE)
        elif isinstance(screen, Story) and frame % FRAMES_A_SLIDE == FRAMES_A_SLIDE - 1:
            screen.controls.press("return" if screen.page.bookmark.may_go_on else "1")
        screen.controls.wheel(3)
        app.tick(FRAME)
        times.append(time.thread_time() - start)
    app.pop()
    return times


def measure(tables: Iterable[str] = ()) -> Iterator[Row]:
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
    with tempfile.TemporaryDirectory() as folder:
        os.environ[FOLDER_VARIABLE] = folder
        app = App()
        app.window.size = SIZE
        for case, screen in screens(app, tables):
            typical, slow, longest = np.percentile(frame_times(app, screen), (50, 99, 100))
            ours = f"{duration(slow)} (median {duration(typical)}, longest {duration(longest)})"
            yield Row(f"99th percentile frame: {case}", ours, "60 frames a second", duration(FRAME), FRAME / slow)
        app.close()


if __name__ == "__main__":
    show(measure(sys.argv[1:]))
