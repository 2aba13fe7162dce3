"""The game clock, which times each agent's moves in a worker."""

import builtins
import ctypes
import mmap
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter
from typing import Any

from numba.core import event

from teachgym.play.breaches import Side
from teachgym.registry.agent_files import return_borrowed

#: In place of an episode's number: none has begun, or the block's episodes are being played again.
NO_EPISODE, REPLAYING = -1, -2
#: How long one move may spend on compiling and importing, in seconds, on top of its limit.
_ALLOWANCE = 600.0


class Dials(ctypes.Structure):
    """They lie in a file that a worker and its watchdog both map, so a dead worker's last move can still be read."""

    _fields_ = (
        ("episode", ctypes.c_int64),
        ("mover", ctypes.c_int64),  # a Side
        ("limit", ctypes.c_double),
        ("deadline", ctypes.c_double),
        ("lent_at", ctypes.c_double),  # when a teacher's search called the learner, for as long as that call lasts
    )

    @staticmethod
    def at(path: Path) -> "Dials":
        with path.open("r+b") as file:
            return Dials.from_buffer(mmap.mmap(file.fileno(), 0))


class Overtime(BaseException):
    """A move that ended, but too late."""


class Clock(event.Listener):  # type: ignore[misc]
    """It stands still while numba compiles and while a module is first imported."""

    def __init__(self, dials: Dials) -> None:
        self.dials, self.last_mover, self.running = dials, Side.NOBODY, False
        #: What each side has spent since this was last set to zeros.
        self.seconds = [0.0] * len(Side)
        self._depth, self._paused_at, self._paused_for = 0, 0.0, 0.0
        self._import = builtins.__import__
        event.register("numba:compiler_lock", self)
        builtins.__import__ = self._untimed_import

    def call(self, mover: Side, limit: float, move: Callable[..., Any], *arguments: Any) -> Any:
        """The result of `move(*arguments)`. If it raises, `mover` stays on the dial."""
        dials = self.dials
        if self.running:
            # The teacher's search is calling its learner. That is the teacher's time, but any fault is the learner's.
            outer, dials.lent_at = dials.lent_at, perf_counter()
            result = move(*arguments)
            dials.lent_at = outer
            return result
        self.last_mover, self.running, self._paused_for = mover, True, 0.0
        dials.lent_at, dials.deadline, dials.limit, dials.mover = 0, perf_counter() + limit, limit, mover
        try:
            result = move(*arguments)
        finally:
            self.running = False
            return_borrowed()
        left = dials.deadline - perf_counter()
        if left < 0:
            raise Overtime
        dials.mover = 0
        self.seconds[mover] += limit - left
        return result

    def stop(self) -> Dials:
        """End a move that has failed, and say how the dials stood."""
        reading = Dials.from_buffer_copy(self.dials)
        self.dials.mover = self.dials.lent_at = 0
        return reading

    def excuse_suspension(self, *_: Any) -> None:
        self.dials.deadline = max(self.dials.deadline, perf_counter() + self.dials.limit)

    def on_start(self, _: Any = None) -> None:
        self._depth += 1
        if self._depth == 1:
            self._paused_at = perf_counter()
            self.dials.deadline += _ALLOWANCE - self._paused_for

    def on_end(self, _: Any = None) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._paused_for += perf_counter() - self._paused_at
            self.dials.deadline -= _ALLOWANCE - self._paused_for

    def _untimed_import(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        if name in sys.modules:
            return self._import(name, *arguments, **keywords)
        self.on_start()
        try:
            return self._import(name, *arguments, **keywords)
        finally:
            self.on_end()
