"""Random numbers inside a kernel, so that one environment and a thousand draw alike, on any version of NumPy.

The generator is SplitMix64 (Steele, Lea and Flood, 2014). Its state, a stream, is one word.
"""

from typing import Any

import numpy as np

from teachgym.compiled.bits import Bits, Word
from teachgym.compiled.jit import kernel, subroutine


def new_stream(rng: np.random.Generator) -> np.uint64:
    return np.uint64(rng.bit_generator.random_raw())


@subroutine
def scramble(word: Word) -> Word:
    word = (word ^ word >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ word >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return word ^ word >> np.uint64(31)


@subroutine
def draw_word(stream: Word) -> tuple[Word, Word]:
    """The stream's next state, and 64 random bits."""
    stream += np.uint64(0x9E3779B97F4A7C15)
    return stream, scramble(stream)


@subroutine
def draw_share(stream: Word) -> tuple[Word, Any]:
    """The stream's next state, and a uniform number from 0 up to 1."""
    stream, word = draw_word(stream)
    return stream, np.int64(word >> np.uint64(11)) * 2.0**-53


@subroutine
def draw(stream: Word, count: int) -> tuple[Word, Any]:
    """The stream's next state, and a uniform index below `count`."""
    stream, share = draw_share(stream)
    return stream, np.uint32(share * count)


@kernel
def _fill(streams: Bits, words: Bits) -> None:
    for i in range(len(streams)):
        for j in range(words.shape[1]):
            streams[i], words[i, j] = draw_word(streams[i])


def draw_words(streams: Bits, count: int) -> Bits:
    """(streams, count): the next words of each stream. The streams move on, in place."""
    words = np.empty((len(streams), count), np.uint64)
    _fill(streams, words)
    return words
