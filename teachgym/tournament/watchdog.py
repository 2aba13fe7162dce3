"""Worker processes under watch. One is replaced when an agent hangs or kills it. They are no security boundary."""

import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from subprocess import PIPE, Popen
from time import perf_counter
from typing import Any

import psutil

from teachgym.errors import InputError
from teachgym.play.breaches import Side
from teachgym.tournament import faults
from teachgym.tournament.clock import NO_EPISODE, REPLAYING, Dials
from teachgym.tournament.lineup import Lineup
from teachgym.tournament.outcomes import Fault
from teachgym.tournament.referee import play_block
from teachgym.tournament.worker import READY

_POLL_SECONDS = 0.05
_ATTEMPTS = 3
# Sent from outside, as a rule: by a person, a batch system or a machine short of memory.
_OUTSIDE_SIGNALS = {-getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGHUP") if hasattr(signal, name)}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_START = "import sys; sys.path = sys.argv[3:]; from teachgym.tournament.worker import main; main(*sys.argv[1:3])"


class _WorkerLostError(Exception):
    def __init__(self, fault: Fault, episode: int, from_outside: bool = False) -> None:
        self.fault, self.episode, self.from_outside = fault, episode, from_outside


class Workers:
    """A worker for each thread that asks. A copy on another machine starts its own, which end when it is dropped."""

    def __init__(self, packed_plan: bytes, release: str | None = None) -> None:
        self._packed_plan, self._release = packed_plan, release or version("teachgym")
        self._by_thread: dict[int, _Watchdog] = {}
        self._lock, self._closed = threading.Lock(), False

    def __reduce__(self) -> tuple[Any, ...]:
        return Workers, (self._packed_plan, self._release)

    def check(self, side: int, index: int) -> str:
        """Why an entrant cannot play at all; empty if it can."""
        try:
            return str(self._call(Lineup.check, Side(side), index))
        except _WorkerLostError as lost:
            if lost.fault.culprit is Side.NOBODY:
                raise InputError(f"a worker {lost.fault.reason} before it had loaded any agent") from None
            return f"while loading, it {lost.fault.reason}"

    def play(self, packed_block: bytes) -> bytes:
        """The block and its result travel as bytes, so that a cluster's scheduler does not need teachgym."""
        block, lost_episodes, attempts = pickle.loads(packed_block), dict[int, Fault](), 0
        while True:
            try:
                return pickle.dumps(self._call(play_block, block, lost_episodes))
            except _WorkerLostError as lost:
                attempts += 1
                in_a_move = lost.fault.culprit is not Side.NOBODY and lost.episode != NO_EPISODE
                if in_a_move and not (lost.from_outside and attempts == 1):
                    # The episodes before it went down with the worker, and are played again.
                    lost_episodes[lost.episode] = lost.fault
                    block = block if lost.episode == REPLAYING else block._replace(stop=lost.episode + 1)
                elif attempts >= _ATTEMPTS:
                    raise InputError(f"a worker {lost.fault.reason}, again and again, in no agent's move") from None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._by_thread:
                self._by_thread.popitem()[1].kill()

    def _call(self, *request: Any) -> Any:
        with self._lock:
            if self._closed:
                raise CancelledError
            watchdog = self._by_thread.get(thread := threading.get_ident())
            if watchdog is None or watchdog.process.poll() is not None:
                if (installed := version("teachgym")) != self._release:
                    raise InputError(f"a worker has teachgym {installed}, and this machine has {self._release}")
                watchdog = self._by_thread[thread] = _Watchdog(self._packed_plan)
        return watchdog.call(pickle.dumps(request))


class _Watchdog:
    """Starts one worker, and waits for its replies for as long as the clock allows."""

    def __init__(self, packed_plan: bytes) -> None:
        path = Path(tempfile.mkdtemp(prefix="teachgym-"), "dials")
        path.write_bytes(Dials())
        self._dials, self._messenger = Dials.at(path), ThreadPoolExecutor(1)
        if os.name == "posix":  # a child inherits this thread's mask, so Ctrl-C cannot reach one that is still starting
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        command = [sys.executable, "-c", _START, str(path), str(os.getpid()), *sys.path]
        environment = {**_ONE_THREAD, **os.environ, "PYTHONHASHSEED": "0"}
        self.process: Any = Popen(command, stdin=PIPE, stdout=PIPE, env=environment)
        self.kill = weakref.finalize(self, _kill, self.process)
        weakref.finalize(self._dials, shutil.rmtree, path.parent, ignore_errors=True)
        self._messenger.submit(_exchange, self.process, packed_plan, lambda output: READY in output)

    def call(self, request: bytes) -> Any:
        dials = self._dials
        dials.episode = NO_EPISODE
        reply, polled = self._messenger.submit(_exchange, self.process, request, pickle.load), perf_counter()
        while not wait([reply], _POLL_SECONDS).done:
            now = perf_counter()
            if now - polled > 1:  # all of us were suspended
                dials.deadline += now - polled
            polled, seen = now, Dials.from_buffer_copy(dials)
            if seen.mover and now > max(seen.deadline, dials.deadline):  # unless it has just moved on
                self.kill()
                raise _WorkerLostError(faults.timed_out(seen), seen.episode)
        if (code := self.process.poll()) is not None:
            raise _WorkerLostError(faults.crashed(dials, code), dials.episode, code in _OUTSIDE_SIGNALS)
        if isinstance(reply.result(), Exception):
            raise reply.result()
        return reply.result()


def _exchange(process: Any, message: bytes, read: Callable[[Any], Any]) -> Any:
    """Send a message and read the answer. If the pipe breaks, the worker is on its way out, so wait for that."""
    try:
        process.stdin.write(message)
        process.stdin.flush()
        return read(process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        process.wait()


def _kill(process: Any) -> None:
    """End a worker, and any processes that its agents have started."""
    with suppress(psutil.Error):
        for child in psutil.Process(process.pid).children(recursive=True) if process.poll() is None else ():
            child.kill()
    process.kill()
    with suppress(OSError), process:  # which closes its pipes
        process.wait()
