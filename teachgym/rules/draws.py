"""Drawing targets inside a kernel, so that one environment and a thousand draw alike."""

from typing import Any

import numpy as np

from teachgym.bits import Word
from teachgym.jit import subroutine


def new_stream(rng: np.random.Generator) -> np.uint64:
    return np.uint64(rng.bit_generator.random_raw())


@subroutine
def draw(stream: Word, count: int) -> tuple[Word, Any]:
    """The stream's next state and a uniform index below `count`, by SplitMix64 (Steele, Lea and Flood, 2014)."""
    stream += np.uint64(0x9E3779B97F4A7C15)
    mixed = (stream ^ stream >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return stream, np.uint32(np.int64(mixed >> np.uint64(11)) * 2.0**-53 * count)
