"""The game clock. It lives in shared memory, so that whoever outlives a worker knows whose move it was."""

import builtins
import sys
from collections.abc import Callable
from multiprocessing.shared_memory import SharedMemory
from time import perf_counter
from typing import Any

from numba.core import event

from teachgym.concepts import ConceptClass
from teachgym.play.breaches import Side
from teachgym.registry.agent_files import return_borrowed
from teachgym.registry.guard import Guard

# The dials. LENT is the moment at which a teacher's search called the learner, for as long as that call lasts.
DEADLINE, LIMIT, MOVER, EPISODE, LENT, PID = _DIALS = range(6)
SIZE = 8 * len(_DIALS)

#: A mover beside the two sides: the user's code is running, but for no episode.
REFEREE = 3
#: In place of an episode's number: none has begun, or the block's episodes are being played again.
NO_EPISODE, REPLAYING = -1, -2
#: Building an agent may take this many seconds, even where a move may not.
BUILD_SECONDS = 10.0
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
        self.running = False
        #: What each mover has spent since this was last set to zeros.
        self.seconds = [0.0] * (REFEREE + 1)
        self._depth, self._paused_at, self._paused_for = 0, 0.0, 0.0
        self._import = builtins.__import__
        event.register("numba:compiler_lock", self)
        builtins.__import__ = self._untimed_import

    def call(self, mover: int, limit: float, move: Callable[..., Any], arguments: tuple[Any, ...] = ()) -> Any:
        """The result of `move(*arguments)`. If it raises, `mover` stays on the dial."""
        dials = self.dials
        self.last_mover, self.running, self._paused_for = mover, True, 0.0
        dials[DEADLINE], dials[LIMIT] = perf_counter() + limit, limit
        dials[MOVER] = mover
        try:
            result = move(*arguments)
        finally:
            self.running = False
            return_borrowed()
        left = dials[DEADLINE] - perf_counter()
        if left < 0:
            raise Overtime
        dials[MOVER] = 0
        self.seconds[mover] += limit - left
        return result

    def clear(self) -> None:
        self.dials[MOVER] = self.dials[LENT] = 0

    def on_start(self, _: Any = None) -> None:
        self._depth += 1
        if self._depth == 1:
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


class TimedGuard(Guard):
    """Puts one side's calls on the clock."""

    def __init__(self, clock: Clock, side: Side, limit: float) -> None:
        self._clock, self._side, self._limit = clock, int(side), limit
        self._build_limit = max(limit, BUILD_SECONDS)

    def call(self, method: Callable[..., Any], *arguments: Any) -> Any:
        if not self._clock.running:
            return self._clock.call(self._side, self._limit, method, arguments)
        # The teacher's search is calling its learner. That is the teacher's time, but any fault is the learner's.
        self._clock.dials[LENT] = perf_counter()
        result = method(*arguments)
        self._clock.dials[LENT] = 0
        return result

    def build(self, factory: Callable[..., Any], concepts: ConceptClass, seed: int) -> Any:
        if self._clock.running:
            return super().build(factory, concepts, seed)
        return self._clock.call(self._side, self._build_limit, lambda: factory(concepts, seed=seed), ())
