"""A slideshow as an animated GIF, drawn with no display."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pygame
from PIL import Image

from teachgym.errors import InputError
from teachgym.storage import replacing
from teachgym.ui.show.logic.slides import Slideshow
from teachgym.ui.show.paint.canvas import Canvas, pixels_of
from teachgym.ui.show.stage import SETTLED, draw_frame

SIZE = (880, 495)
MOST_MOVES = 1000
_MOST_ANIMATED = 30  # a longer slideshow gets one picture a slide
_STEPS = 10
_SAMPLES = 6  # the pictures that the palette is chosen from


def save_gif(slides: Slideshow, path: Path) -> None:
    if (moves := slides.length - 2) > MOST_MOVES:
        raise InputError(f"a GIF holds at most {MOST_MOVES:,} moves, and this episode has {moves:,}")
    surface = pygame.Surface(SIZE, depth=32)

    def picture(index: int, age: float) -> Image.Image:
        draw_frame(Canvas(surface), slides, index, age)
        return Image.fromarray(pixels_of(surface))

    moments = list(_moments(slides))
    samples = [picture((slides.length - 1) * (sample + 1) // _SAMPLES, SETTLED) for sample in range(_SAMPLES)]
    write_gif(path, (picture(index, age) for index, age, _ in moments), [seconds for *_, seconds in moments], samples)


def write_gif(
    path: Path, pictures: Iterable[Image.Image], seconds: Sequence[float], samples: Sequence[Image.Image]
) -> None:
    """With one palette, chosen from the samples, and no dithering, what stands still is stored once."""
    sheet = Image.new("RGB", (SIZE[0], SIZE[1] * len(samples)))
    for row, sample in enumerate(samples):
        sheet.paste(sample, (0, SIZE[1] * row))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=200)
    indexed = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [round(length * 100) * 10 for length in seconds]
    with replacing(path) as scratch:
        next(indexed).save(scratch, "GIF", save_all=True, append_images=indexed, duration=durations, loop=0)


def _moments(slides: Slideshow) -> Iterator[tuple[int, float, float]]:
    """Each picture's slide, its age, and how long it stays."""
    for index in range(slides.length):
        if slides.length > _MOST_ANIMATED:
            yield index, SETTLED, 0.6 if index < slides.length - 1 else 3
            continue
        slide = slides.slide(index)
        if slide.moving:
            yield from ((index, SETTLED * step / _STEPS, SETTLED / _STEPS) for step in range(2, _STEPS))
        yield index, SETTLED, slide.seconds * (1 if index == slides.length - 1 else 0.75)
