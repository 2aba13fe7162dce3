"""The signs that all views share. Yes, no and a lie each have a shape of their own as well as a colour."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.rules.episode import Move
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.snapshot import Labels, Snapshot
from teachgym.ui.show.paint import theme, widgets
from teachgym.ui.show.paint.box import Box, Point
from teachgym.ui.show.paint.canvas import CENTRE, Canvas
from teachgym.ui.show.paint.theme import BLUE, DIM, GOLD, GREEN, NIGHT, ORANGE, PINK, STILL, WHITE, Colour, ease, flat

EMPTY: Colour = (20, 32, 92)


@dataclass(frozen=True)
class Frame:
    """A snapshot, and how far its last move has played out."""

    snapshot: Snapshot
    age: float = STILL
    scored: bool = True
    #: Filled by a view that has a place for each instance.
    places: dict[int, Box] = field(default_factory=dict)

    @property
    def spoken(self) -> float:
        return ease(self.age, 0, 0.3)

    @property
    def faded(self) -> float:
        return ease(self.age, 0.3, 0.45)

    @property
    def picked(self) -> float:
        return ease(self.age, 0.7, 0.3) if self.scored else 0.0

    def standing(self, row: int) -> float:
        """1 for a row that is left and 0 for one that is ruled out, and in between while it fades."""
        if self.snapshot.struck[row]:
            return 1 - self.faded
        return float(self.snapshot.alive[row])


class Lane(NamedTuple):
    title: str
    labels: Labels
    colour: Colour
    row: int | None
    is_target: bool = False


def sign(label: bool) -> str:
    return "✓" if label else "✗"


def lanes(frame: Frame) -> list[Lane]:
    """The labellings to outline: the target's and the answer's, as far as they are known."""
    snapshot, found = frame.snapshot, []
    if snapshot.truth is not None:
        found.append(Lane(phrase("views.target"), snapshot.truth, GOLD, snapshot.target_row, is_target=True))
    if snapshot.answer is not None and frame.scored:
        title = phrase("views.learner" if snapshot.pick is None else "views.worst_pick")
        found.append(Lane(title, snapshot.answer, ORANGE, snapshot.pick))
    return found


def votes(frame: Frame) -> NDArray[np.float64]:
    """The version space's vote on each instance, on its way from before the last move to after it."""
    snapshot = frame.snapshot
    if frame.faded == 1:
        return snapshot.votes
    before = snapshot.earlier.counts()[:, 1] / max(len(snapshot.earlier), 1)
    return before + (snapshot.votes - before) * frame.faded


def vote_colour(share: float) -> Colour:
    """Even one vote shows, since an instance in doubt differs from one that is settled."""
    return theme.mix(EMPTY, BLUE, 0.18 + 0.82 * round(share * 24) / 24) if share else EMPTY


def runs(labels: Labels) -> list[tuple[int, int]]:
    """Where each stretch of yeses starts, and where it has ended."""
    edges = np.flatnonzero(np.diff(labels, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def example(canvas: Canvas, centre: Point, size: float, move: Move, lie: bool = False, alpha: float = 1.0) -> None:
    """A yes is a disc with a tick, and a no is a square with a cross. A lie has a ring around it."""
    colour = PINK if lie else GREEN if move.label else WHITE
    box = Box.around(centre, size)
    if lie:
        canvas.disc(centre, size * 1.5, theme.outline(PINK), alpha)
    canvas.plate(box, flat(colour), size / 2 if move.label else size / 5, alpha)
    canvas.text(sign(move.label), box, size * 0.8, NIGHT, "bold", CENTRE, alpha)


def examples(canvas: Canvas, frame: Frame, size: float, tags: Mapping[int, Point] | None = None) -> None:
    """Mark every example at its instance's place. A lie's tag goes above it, or where `tags` says."""
    snapshot = frame.snapshot
    for instance, move in list(snapshot.shown.items())[-200:]:
        if place := frame.places.get(instance):
            latest = move is snapshot.moves[-1]
            if latest:
                canvas.disc(place.centre, size * (1 + 0.9 * frame.spoken), flat(WHITE), 0.6 - 0.42 * frame.spoken)
            example(canvas, place.centre, size, move, snapshot.is_lie(move), frame.spoken if latest else 1)
            if snapshot.is_lie(move):
                where = tags[instance] if tags else place.moved(0, -size * 0.75 - 8).centre
                widgets.tag(canvas, Box.around(where, 32, 17), phrase("stage.lie"), PINK)


def legend(canvas: Canvas, box: Box, entries: list[tuple[str, Colour, str]]) -> None:
    """As many entries as there is room for."""
    for symbol, colour, meaning in entries:
        if box.w < 20 + 6.5 * len(meaning):
            break
        box = box.cut_left(canvas.text(symbol, box, 14, colour, "bold"), 6)[1]
        box = box.cut_left(canvas.text(meaning, box, 14, DIM), 20)[1]


def key(canvas: Canvas, box: Box, frame: Frame, looks: tuple[str, str]) -> Box:
    """Say what the outlines and the shading stand for, and return the room that is left for them."""
    snapshot = frame.snapshot
    entries = []
    for lane in lanes(frame):
        name = "" if lane.row is None else f": {wording.row_name(snapshot.scenario, lane.row)}"
        entries.append((lane.title + name, looks[not lane.is_target], lane.colour))
    entries.append((phrase("stage.possible"), phrase("views.vote"), BLUE))
    if box.h > 0.7 * box.w:
        below, box = box.cut_bottom(42, 14)
        places = below.columns(len(entries), 8)
    else:
        beside, box = box.cut_right(min(box.w * 0.34, 270), 20)
        places = beside.at_most(beside.w, 62 * len(entries)).rows(len(entries), 16)
    for (title, look, colour), place in zip(entries, places, strict=True):
        swatch, words = place.cut_left(5, 8)
        canvas.plate(swatch, flat(colour), 3)
        canvas.text(title, words.rows(2)[0], 16, colour, "bold")
        canvas.text(look, words.rows(2)[1], 14, DIM)
    return box
