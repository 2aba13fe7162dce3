"""The show's sounds, synthesised from a few notes each."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal, NamedTuple

import numpy as np
import pygame
from numpy.typing import NDArray

RATE = 22_050

Cue = Literal["press", "ring", "tick", "speak", "sit", "lie", "bet", "right", "wrong", "fanfare"]

# The strength of each harmonic.
_PURE, _BELL, _REED = (1.0,), (1.0, 0.4, 0.0, 0.15), (1.0, 0.5, 0.33, 0.25, 0.2)


class _Note(NamedTuple):
    start: float  # seconds
    length: float
    pitch: float  # semitones above middle C
    timbre: tuple[float, ...] = _BELL
    slide: float = 0  # semitones, over its length
    volume: float = 1


_SCORES: dict[Cue, list[_Note]] = {
    "press": [_Note(0, 0.05, 19, _PURE, volume=0.4)],
    "ring": [_Note(0.5 * burst + 0.04 * i, 0.06, 21 + 4 * (i % 2), volume=0.5) for burst in (0, 1) for i in range(8)],
    "tick": [_Note(0, 0.04, 31, _PURE, volume=0.5)],
    "speak": [_Note(0.07 * i, 0.08, pitch, _REED, 1, 0.5) for i, pitch in enumerate((2, 7, 4))],
    "sit": [_Note(0.3 + 0.06 * i, 0.18, -8 - 2 * i, _PURE, -9) for i in range(3)],
    "lie": [_Note(0, 0.14, 3, _REED), _Note(0.16, 0.14, 2, _REED), _Note(0.32, 0.4, 1, _REED, 8)],
    "bet": [_Note(0, 0.08, 24), _Note(0.07, 0.3, 31)],
    "right": [_Note(0.09 * i, 0.5, pitch) for i, pitch in enumerate((7, 12, 16, 19))],
    "wrong": [_Note(0, 0.22, -5, _REED), _Note(0.2, 0.5, -8, _REED, -1.5)],
    "fanfare": [
        *(_Note(0.13 * i, 0.2, pitch, _REED, volume=0.7) for i, pitch in enumerate((0, 5, 9, 12, 9))),
        *(_Note(0.7, 1.2, pitch, _REED, volume=0.5) for pitch in (5, 12, 17, 21)),
    ],
}


def synthesise(cue: Cue) -> NDArray[np.int16]:
    notes = _SCORES[cue]
    wave = np.zeros(round(RATE * max(note.start + note.length for note in notes)) + 1)
    for note in notes:
        through = np.linspace(0, 1, round(RATE * note.length))
        hertz = 261.63 * 2 ** ((note.pitch + note.slide * through) / 12)
        phase = 2 * np.pi * hertz.cumsum() / RATE
        tone = sum(strength * np.sin(harmonic * phase) for harmonic, strength in enumerate(note.timbre, 1))
        # A note that did not rise from silence and fall back to it would click.
        envelope = np.minimum(through * note.length / 0.005, 1) * (1 - through) ** 2
        wave[round(RATE * note.start) :][: len(through)] += note.volume * envelope * tone / sum(note.timbre)
    return (wave * 9000).astype(np.int16)


class Speaker:
    """Plays cues, or nothing if the machine has no audio device."""

    def __init__(self) -> None:
        self._sounds: dict[Cue, pygame.mixer.Sound] = {}
        with _without_stderr(), suppress(pygame.error):
            pygame.mixer.init(RATE, size=-16, channels=1, allowedchanges=0)
            self._sounds = {cue: pygame.mixer.Sound(buffer=synthesise(cue).tobytes()) for cue in _SCORES}

    def play(self, cue: Cue) -> None:
        if self._sounds and pygame.mixer.get_init():
            self._sounds[cue].play()

    def close(self) -> None:
        pygame.mixer.quit()


@contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA writes straight to the terminal about each device that it cannot find."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
