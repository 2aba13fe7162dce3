"""Draws the show's pictures for the README and docs/game.md, by playing it with no display."""

import os
import tempfile
from collections.abc import Hashable, Iterator
from pathlib import Path

from PIL import Image

from teachgym import load_scenario
from teachgym.ui.show.app import App
from teachgym.ui.show.gif import SIZE, write_gif
from teachgym.ui.show.launch import open_app
from teachgym.ui.show.logic.progress import FOLDER_VARIABLE
from teachgym.ui.show.paint.canvas import pixels_of
from teachgym.ui.show.paint.controls import Item

FOLDER = Path(__file__).parent
TRUTHS = [f"{animal} is a mammal" for animal in ("Whale", "Bat", "Mole", "Seal", "Horse")]
STILLS = {
    "dial": ["Play the story", "doubt", "Whale is a mammal", "Horse is no mammal", "Next", "Hardly any", "10%"],
    "sandbox": ["Sandbox", "Add a card", (4, "A")],
    "friend": ["Be the friend", "The playwright", "Pick up", Item("statements", 0, 0)],
    "watch": ["Watch two agents", "query", "Watch", *["Step"] * 4],
}


def picture(app: App, seconds: float) -> Image.Image:
    app.tick(seconds)
    return Image.fromarray(pixels_of(app.canvas.surface))


def press(app: App, *controls: Hashable) -> None:
    for control in controls:
        app.tick(1)
        app.screen.controls.drawn[control].action()
        while app.waiting:
            app.tick(0)


def story(app: App) -> Iterator[tuple[Image.Image, float]]:
    """Every truth fails, and then the lie works. Each picture comes with its seconds."""

    def say(control: str, seconds: float) -> Iterator[tuple[Image.Image, float]]:
        press(app, control)
        app.tick(0.3)
        yield from ((picture(app, 0.11), 0.07) for _ in range(5))
        yield picture(app, 0.7), seconds

    press(app, "Play the story", "every-truth")
    yield picture(app, 2), 4
    yield from say(TRUTHS[0], 1.6)
    for truth in TRUTHS[1:]:
        press(app, truth)
        yield picture(app, 2), 3.5 if truth == TRUTHS[-1] else 0.9
    press(app, "Next", "Just as badly")
    yield picture(app, 2), 2.5
    yield from say("Horse is no mammal", 5)


def main() -> None:
    os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as os.environ[FOLDER_VARIABLE]:
        app = open_app(size=SIZE)
        pictures, seconds = zip(*story(app), strict=True)
        write_gif(FOLDER / "white-lie.gif", pictures, seconds, samples=pictures[::4])
        app.own.append(load_scenario("rectangles"))  # Watch starts on it
        for name, controls in STILLS.items():
            del app.screens[1:]
            press(app, *controls)
            picture(app, 2).quantize(255, dither=Image.Dither.NONE, kmeans=20).save(
                FOLDER / f"{name}.png", optimize=True
            )
        app.close()


if __name__ == "__main__":
    main()
