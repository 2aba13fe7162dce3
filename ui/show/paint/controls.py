"""Input. Drawing a control registers it here, so whatever the mouse can reach, the keyboard can too."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

from teachgym.ui.show.paint.box import Box, Point

Action = Callable[[], object]

_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_PAGES = {"page up": -1, "page down": 1, "home": -(2**30), "end": 2**30}


class Item(NamedTuple):
    """The name of a control in a scrolling list."""

    within: str
    row: int
    column: int = 0


class Control(NamedTuple):
    box: Box
    action: Action
    #: Its shortcuts, as pygame names them. "return" acts only while no other control has the focus.
    keys: tuple[str, ...]
    focusable: bool
    #: Whether dragging the pointer onto it presses it, as on a dial.
    on_drag: bool


@dataclass
class Scroll:
    total: int
    visible: int
    first: int = 0

    def move(self, rows: int) -> None:
        self.first = max(min(self.first + rows, self.total - self.visible), 0)

    def reveal(self, row: int) -> None:
        """Move as little as will bring a row into view."""
        above, below = self.first - row, row - (self.first + self.visible - 1)
        self.move(-above if above > 0 else max(below, 0))


class Controls:
    """One screen's controls as they were last drawn, with its focus, scrolling and highlights."""

    def __init__(self) -> None:
        self.drawn: dict[Hashable, Control] = {}
        self.focus: Hashable = None
        self.hovered: Hashable = None
        self._pointer: Point | None = None
        self._scrolls: dict[Hashable, Scroll] = {}
        #: Two tables side by side share one scroll.
        self._on_screen: list[tuple[Box, Scroll]] = []
        self._dragged: tuple[Box, Scroll] | None = None
        self._highlights: dict[Hashable, float] = {}

    @property
    def lit(self) -> Hashable:
        return self.hovered if self.focus is None else self.focus

    @property
    def overflowing(self) -> list[tuple[Box, Scroll]]:
        return [(box, scroll) for box, scroll in self._on_screen if scroll.total > scroll.visible]

    def begin_frame(self, elapsed: float) -> None:
        self.hovered = self._under_pointer()
        if self.focus not in self.drawn and not isinstance(self.focus, Item):
            self.focus = None
        fading = {name: level - 6 * elapsed for name, level in self._highlights.items() if level > 6 * elapsed}
        self._highlights = fading | {self.lit: min(self._highlights.get(self.lit, 0) + 12 * elapsed, 1)}
        self.drawn, self._on_screen = {}, []

    def add(
        self, name: Hashable, box: Box, action: Action | None, *keys: str, focusable: bool = True, on_drag: bool = False
    ) -> float:
        """Register a control, which is disabled if it has no action. Returns how brightly to highlight it."""
        if action is None:
            return 0.0
        self.drawn[name] = Control(box, action, keys, focusable, on_drag)
        return self._highlights.get(name, 0.0)

    def shortcut(self, action: Action | None, *keys: str) -> None:
        """Register keys that have no button."""
        self.add(keys, Box(0, 0, 0, 0), action, *keys, focusable=False)

    def scroll(self, name: str, box: Box, total: int, visible: int, start_at: int = 0) -> Scroll:
        """A vertical scroll over `box`, which the wheel, its bar, the paging keys and the focus all move."""
        scroll = self.pan(name, total, visible, start_at)
        if isinstance(self.focus, Item) and self.focus.within == name:
            scroll.reveal(self.focus.row)
        self._on_screen.append((box, scroll))
        return scroll

    def pan(self, name: Hashable, total: int, visible: int, start_at: int) -> Scroll:
        """A scroll that only its caller moves. A new one has `start_at` on show."""
        fresh = name not in self._scrolls
        pan = self._scrolls.setdefault(name, Scroll(total, visible))
        pan.total, pan.visible = total, visible
        pan.reveal(start_at if fresh else pan.first)
        return pan

    def rewind(self, name: str) -> None:
        self._scrolls.pop(name, None)

    def point(self, place: Point, dragging: bool = False) -> None:
        self._pointer, self.focus = place, None
        if not dragging:
            self._dragged = None
        elif self._dragged:
            box, scroll = self._dragged
            share = (place[1] - box.y) / box.h
            scroll.move(round(share * scroll.total - scroll.visible / 2) - scroll.first)
        elif (name := self._under_pointer()) is not None and self.drawn[name].on_drag:
            self.drawn[name].action()

    def click(self, place: Point) -> bool:
        """Says whether a control was pressed."""
        self._dragged = next((found for found in self.overflowing if found[0].cut_right(14)[0].holds(place)), None)
        self.point(place, dragging=bool(self._dragged))
        if self._dragged or (name := self._under_pointer()) is None:
            return False
        self.drawn[name].action()
        return True

    def wheel(self, rows: int) -> None:
        self.focus = None
        pointed = [found for found in self._on_screen if self._pointer and found[0].holds(self._pointer)]
        for _, scroll in (pointed or self._on_screen)[-1:]:
            scroll.move(rows)

    def press(self, key: str, shifted: bool = False) -> bool:
        """Says whether a control was pressed."""
        shortcut = next((control for control in self.drawn.values() if key in control.keys), None)
        if self.focus in self.drawn and (key == "return" or (key == "space" and not shortcut)):
            self.drawn[self.focus].action()
            return True
        if shortcut:
            self.focus = self._pointer = None
            shortcut.action()
        elif key in _PAGES:
            self._page(_PAGES[key])
        elif key == "tab" or key in _DIRECTIONS:
            self.focus = self._tabbed(-1 if shifted else 1) if key == "tab" else self._towards(*_DIRECTIONS[key])
            self._pointer = None
        return shortcut is not None

    def _under_pointer(self) -> Hashable:
        pointer = self._pointer
        return next((name for name in reversed(self.drawn) if pointer and self.drawn[name].box.holds(pointer)), None)

    def _page(self, pages: int) -> None:
        """Page the list that has the focus, or else the last one drawn."""
        focus = self.focus
        if isinstance(focus, Item) and (scroll := self._scrolls.get(focus.within)):
            self.focus = focus._replace(row=max(min(focus.row + pages * scroll.visible, scroll.total - 1), 0))
        else:
            for _, scroll in self._on_screen[-1:]:
                scroll.move(pages * scroll.visible)

    def _focusable(self) -> list[Hashable]:
        return [name for name, control in self.drawn.items() if control.focusable]

    def _tabbed(self, step: int) -> Hashable:
        """The next control. A list counts as one, since the arrows move within it."""
        stops: dict[Hashable, Hashable] = {}
        for name in self._focusable():
            stops.setdefault(_stop(name), name)
        order, here = list(stops), _stop(self.focus)
        place = order.index(here) + step if here in order else min(step, 0)
        return stops[order[place % len(order)]] if order else None

    def _towards(self, across: int, down: int) -> Hashable:
        focus, names = self.focus, self._focusable()
        if focus is None or (focus not in names and not isinstance(focus, Item)):
            return next((name for name in names if "escape" not in self.drawn[name].keys), None)
        if isinstance(focus, Item) and down and 0 <= focus.row + down < self._scrolls[focus.within].total:
            return focus._replace(row=focus.row + down)
        if focus not in names:
            return self._tabbed(1)
        x, y = self.drawn[focus].box.centre

        def distance(name: Hashable) -> float:
            there = self.drawn[name].box.centre
            ahead = (there[0] - x) * across + (there[1] - y) * down
            aside = abs((there[0] - x) * down + (there[1] - y) * across)
            return ahead + 3 * aside if ahead > 4 else math.inf

        nearest = min(names, key=distance)
        return nearest if distance(nearest) < math.inf else focus


def _stop(name: Hashable) -> Hashable:
    return name.within if isinstance(name, Item) else name
