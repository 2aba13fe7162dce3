"""A scene or an episode is shown as a sequence of slides, each a snapshot with a caption."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from teachgym.families import View
from teachgym.ui.show.logic.snapshot import Snapshot

CALL_SECONDS = 30

#: The views that a scenario can ask for, and those with people in them, which the show chooses.
ViewName = View | Literal["audience", "portraits", "line-up"]


class TitledLesson(NamedTuple):
    """One of two lessons that are shown together."""

    title: str
    snapshot: Snapshot


@dataclass(frozen=True)
class Slide:
    snapshot: Snapshot
    headline: str
    caption: str
    #: Whether the last move is made in this slide.
    moving: bool = False
    #: Whether the worst pick and its error are pointed out.
    scored: bool = True
    #: Two lessons to show in place of the snapshot.
    compared: tuple[TitledLesson, ...] = ()

    @property
    def seconds(self) -> float:
        """Long enough to watch and to read."""
        return 1.4 + len(self.caption) / 32 + 1.5 * bool(self.compared)


@dataclass(frozen=True)
class Slideshow:
    """Slides are made on demand, since an episode may have a million moves."""

    title: str
    detail: str
    length: int
    slide: Callable[[int], Slide]
    view: ViewName
    #: Whether it is told as a phone call, with a friend and a clock.
    call: bool = False
