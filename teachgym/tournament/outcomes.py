"""What workers are asked for, and what they send back."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Proof
from teachgym.play.breaches import Breach, Side
from teachgym.rules.episode import Episode
from teachgym.tournament.layout import Pairing

WORST_KEPT = 3
NO_TARGET = -1


class Status(IntEnum):
    OK = 0
    FORFEIT = 1  # a move that the rules of Teach forbid
    INVALID = 2  # not a move at all
    RAISED = 3
    TIMEOUT = 4
    CRASHED = 5


class Outcome(NamedTuple):
    """One episode. The database holds arrays of them, so a change of the fields is a change of its format."""

    seed: int
    target: int
    error: float
    lies: int = 0
    moves: int = 0
    teacher_seconds: float = 0.0
    learner_seconds: float = 0.0
    chance: bool = False  # whether anything but the target may be left to chance
    proof: Proof = Proof.PROVEN
    status: Status = Status.OK
    culprit: Side = Side.NOBODY

    @property
    def proven(self) -> bool:
        return self.proof == Proof.PROVEN and self.status == Status.OK


OUTCOME = np.dtype({"names": Outcome._fields, "formats": "<i8 <i4 <f8 <i4 <i4 <f4 <f4 ? u1 u1 u1".split()})  # noqa: SIM905
Outcomes = NDArray[np.void]


class Fault(NamedTuple):
    status: Status
    culprit: Side
    reason: str


class Block(NamedTuple):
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

    @staticmethod
    def worst_of(samples: Iterable["Sample"]) -> list["Sample"]:
        """The highest errors, one for each target and the earliest on ties, however the episodes were batched."""
        by_target: dict[object, Sample] = {}
        for sample in sorted(samples, key=lambda sample: (-(sample.episode.error or 0.0), sample.number)):
            by_target.setdefault(sample.episode.target, sample)
        return list(by_target.values())[:WORST_KEPT]


@dataclass(frozen=True)
class Remarks:
    reasons: dict[int, str] = field(default_factory=dict)  # by episode
    worst: list[Sample] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)


class BlockResult(NamedTuple):
    """A block's episodes, or the first of them if it was cut short."""

    pairing: Pairing
    start: int
    outcomes: Outcomes
    remarks: Remarks

    @property
    def stop(self) -> int:
        return self.start + len(self.outcomes)
