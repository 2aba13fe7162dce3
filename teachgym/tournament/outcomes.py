"""What workers are asked for, and what they send back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.rules.episode import Episode
from teachgym.tournament.layout import Pairing, Side

WORST_KEPT = 3
NO_TARGET = -1

OUTCOME = np.dtype(
    [
        ("seed", "<i8"),
        ("target", "<i4"),
        ("error", "<f8"),  # NaN for an optimum that is not proven
        ("lies", "<i4"),
        ("moves", "<i4"),
        ("teacher_seconds", "<f4"),
        ("learner_seconds", "<f4"),
        ("chance", "?"),  # whether anything but the target was seen to be left to chance
        ("untold", "?"),  # whether the teacher played without knowing its learner
        ("status", "u1"),
        ("culprit", "u1"),
    ]
)
Outcomes = NDArray[np.void]


class Status(IntEnum):
    OK = 0
    FORFEIT = 1  # a move that the rules of Teach forbid
    INVALID = 2  # not a move at all
    RAISED = 3
    TIMEOUT = 4
    CRASHED = 5


class Fault(NamedTuple):
    status: Status
    culprit: Side
    reason: str


class Stretch(NamedTuple):
    """Episodes `start` to `stop` of one pairing."""

    pairing: Pairing
    start: int
    stop: int


@dataclass(frozen=True)
class Sample:
    """An episode that is kept move by move."""

    number: int
    seed: int
    episode: Episode
    untold: bool = False


@dataclass(frozen=True)
class Remarks:
    reasons: dict[int, str] = field(default_factory=dict)  # by episode
    worst: list[Sample] = field(default_factory=list)


class Batch(NamedTuple):
    """The first episodes of a stretch: at least one, and as many as a moment allowed."""

    pairing: Pairing
    start: int
    outcomes: Outcomes
    remarks: Remarks
    seconds: float = 0.0

    @property
    def stop(self) -> int:
        return self.start + len(self.outcomes)


def worst_of(samples: Iterable[Sample]) -> list[Sample]:
    """The highest errors, one for each target and the earliest on ties, however the episodes were batched."""
    by_target: dict[int | None, Sample] = {}
    for sample in sorted(samples, key=lambda sample: (-(sample.episode.error or 0.0), sample.number)):
        by_target.setdefault(sample.episode.target, sample)
    return list(by_target.values())[:WORST_KEPT]
