"""The game clock. It lives in shared memory, so that whoever outlives a worker knows whose move it was."""

import builtins
import sys
from multiprocessing.shared_memory import SharedMemory
from time import perf_counter
from typing import Any

from numba.core import event

from teachgym.tournament.layout import Side

# The dials. LENT is when a built-in teacher last called its own copy of the learner, while that call lasts.
DEADLINE, LIMIT, MOVER, EPISODE, LENT, PID = _DIALS = range(6)
SIZE = 8 * len(_DIALS)

#: A mover beside the two sides: the user's code is running, but for no episode.
REFEREE = 3
#: How long one move may spend on compiling and importing, in seconds, on top of its limit.
_ALLOWANCE = 600.0


def dials(memory: SharedMemory) -> "memoryview[float]":
    assert memory.buf is not None
    return memory.buf.cast("d")


class Overtime(BaseException):
    """A move that ended, but too late."""


class Clock(event.Listener):  # type: ignore[misc]
    """A worker's side of the clock. It stands still while numba compiles and while a module is first imported."""

    def __init__(self, memory: SharedMemory) -> None:
        self._memory, self.dials = memory, dials(memory)
        self.last_mover: int = Side.NOBODY
        self.pauses = 0
        self._depth, self._paused_at, self._paused_for = 0, 0.0, 0.0
        self._import = builtins.__import__
        event.register("numba:compiler_lock", self)
        builtins.__import__ = self._untimed_import

    def call(self, mover: int, limit: float, move: Any, *arguments: Any) -> tuple[Any, float]:
        """The result of `move(*arguments)` and the seconds that it took. If it raises, `mover` stays on the dial."""
        dials = self.dials
        self.last_mover, self._paused_for = mover, 0.0
        dials[DEADLINE], dials[LIMIT] = perf_counter() + limit, limit
        dials[MOVER] = mover
        result = move(*arguments)
        left = dials[DEADLINE] - perf_counter()
        if left < 0:
            raise Overtime
        dials[MOVER] = 0
        return result, limit - left

    def clear(self) -> None:
        self.dials[MOVER] = self.dials[LENT] = 0

    def on_start(self, _: Any = None) -> None:
        self._depth += 1
        if self._depth == 1:
            self.pauses += 1
            self._paused_at = perf_counter()
            self.dials[DEADLINE] += _ALLOWANCE - self._paused_for

    def on_end(self, _: Any = None) -> None:
        self._depth -= 1
        if self._depth == 0:
            self._paused_for += perf_counter() - self._paused_at
            self.dials[DEADLINE] -= _ALLOWANCE - self._paused_for

    def _untimed_import(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        if name in sys.modules:
            return self._import(name, *arguments, **keywords)
        self.on_start()
        try:
            return self._import(name, *arguments, **keywords)
        finally:
            self.on_end()
