"""The entry points of a worker process, and how it ends with its parent."""

import contextlib
import ctypes
import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
from importlib.metadata import version as installed
from multiprocessing.connection import Connection
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path
from time import perf_counter
from typing import Any

from teachgym.errors import InputError
from teachgym.tournament.clock import DEADLINE, LIMIT, PID, Clock
from teachgym.tournament.referee import Referee

_PR_SET_PDEATHSIG = 1

_clock: Clock
_referee: Referee


def start(memory: SharedMemory, lifeline: Connection) -> None:
    global _clock
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, args=(lifeline,), daemon=True).start()
    if sys.platform == "linux":
        # The kernel can do it even while C code holds the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    del os.environ["PYTHONSAFEPATH"]  # it was for starting this process, not for any that an agent starts
    os.dup2(2, 1)  # what agents print must not mix with results
    sys.stdout = sys.stderr
    _clock = Clock(memory)
    _clock.dials[PID] = os.getpid()
    if hasattr(signal, "SIGCONT"):
        signal.signal(signal.SIGCONT, _excuse_suspension)


def brief(packed_plan: bytes, spare: Path, version: str) -> None:
    global _referee
    if installed("teachgym") != version:
        raise InputError(f"a worker has teachgym {installed('teachgym')}, and this machine has {version}")
    _referee = Referee(pickle.loads(packed_plan), _clock, spare)
    faulthandler.disable()  # a crash is recorded with its episode, and there may be thousands
    gc.freeze()  # or a collection, which walks all of numba, would land in some agent's time


def serve(method: str, *arguments: Any) -> Any:
    try:
        return getattr(_referee, method)(*arguments)
    finally:
        _clock.clear()


def _excuse_suspension(*_: Any) -> None:
    _clock.dials[DEADLINE] = max(_clock.dials[DEADLINE], perf_counter() + _clock.dials[LIMIT])


def _exit_with_parent(lifeline: Connection) -> None:
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    os._exit(1)
