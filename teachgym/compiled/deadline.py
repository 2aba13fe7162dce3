"""The clock that long searches consult."""

import math
import numbers
from time import monotonic

from numba.core import event

from teachgym.errors import InputError

#: How long the greedy lessons, which a search must match, may go on after a time limit.
SECONDS_OF_GRACE = 1

_compiling = event.TimingListener()
event.register("numba:compile", _compiling)


def _now() -> float:
    """A clock that leaves compilation out, which would otherwise use up the time of a machine's first search."""
    return monotonic() - (float(_compiling.duration) if _compiling.done else 0.0)


def checked_time_limit(time_limit: float | None) -> float | None:
    if time_limit is not None and not (isinstance(time_limit, numbers.Real) and time_limit >= 0):
        raise InputError(f"time_limit must be a number of seconds, 0 or more, not {time_limit!r}")
    return time_limit


class Deadline:
    """The moment `time_limit` seconds from now; never, for None."""

    def __init__(self, time_limit: float | None = None) -> None:
        seconds = checked_time_limit(time_limit)
        self._end = math.inf if seconds is None else _now() + seconds

    @property
    def remaining(self) -> float:
        return max(self._end - _now(), 0.0)

    @property
    def passed(self) -> bool:
        return _now() >= self._end

    @property
    def grace_passed(self) -> bool:
        return _now() >= self._end + SECONDS_OF_GRACE
