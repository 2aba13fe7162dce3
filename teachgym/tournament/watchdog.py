"""Worker processes under watch. One is replaced when an agent hangs or kills it. They are no security boundary."""

import os
import pickle
import signal
import sys
import tempfile
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from subprocess import PIPE, Popen
from time import perf_counter
from typing import Any

from teachgym.errors import InputError
from teachgym.play.breaches import Side
from teachgym.tournament import faults
from teachgym.tournament.clock import NO_EPISODE, REPLAYING, Dials
from teachgym.tournament.lineup import Lineup
from teachgym.tournament.outcomes import Fault
from teachgym.tournament.referee import play_block

_POLL_SECONDS = 0.05
_ATTEMPTS = 3
# Sent from outside, as a rule: by a person, a batch system or a machine short of memory.
_OUTSIDE_SIGNALS = {-getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGHUP") if hasattr(signal, name)}
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_START = "import sys; sys.path = sys.argv[2:]; from teachgym.tournament.worker import main; main(sys.argv[1])"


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
                self._by_thread.popitem()[1].stop()

    def _call(self, *request: Any) -> Any:
        thread, message = threading.get_ident(), pickle.dumps(request)
        with self._lock:
            if self._closed:
                raise CancelledError
            if thread not in self._by_thread:
                if (installed := version("teachgym")) != self._release:
                    raise InputError(f"a worker has teachgym {installed}, and this machine has {self._release}")
                self._by_thread[thread], message = _Watchdog(), self._packed_plan + message
            watchdog = self._by_thread[thread]
        try:
            return watchdog.call(message)
        except _WorkerLostError:
            if self._by_thread.pop(thread, None):
                watchdog.stop()
            raise


class _Watchdog:
    """Starts one worker, and waits for its replies for as long as the clock allows."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="teachgym-", ignore_cleanup_errors=True)
        (path := Path(self._folder.name, "dials")).write_bytes(Dials())
        self._dials, self._messenger = Dials.at(path), ThreadPoolExecutor(1)
        # In a session of its own, it does not hear Ctrl-C, and can be killed with any processes that an agent starts.
        self._process = Popen(
            [sys.executable, "-c", _START, path, *sys.path],
            stdin=PIPE,
            stdout=PIPE,
            env={**_ONE_THREAD, **os.environ, "PYTHONHASHSEED": "0"},
            start_new_session=True,
        )

    def call(self, message: bytes) -> Any:
        dials = self._dials
        dials.episode = NO_EPISODE
        reply, polled = self._messenger.submit(self._exchange, message), perf_counter()
        while not wait([reply], _POLL_SECONDS).done and self._process.poll() is None:
            now = perf_counter()
            if now - polled > 1:  # all of us were suspended
                dials.deadline += now - polled
            polled = now
            # A copy, since the worker may move on at any moment.
            if (seen := Dials.from_buffer_copy(dials)).mover and now > seen.deadline == dials.deadline:
                raise _WorkerLostError(faults.timed_out(seen), seen.episode)
        if (code := self._process.poll()) is not None:
            raise _WorkerLostError(faults.crashed(dials, code), dials.episode, code in _OUTSIDE_SIGNALS)
        if isinstance(reply.result(), Exception):
            raise reply.result()
        return reply.result()

    def stop(self) -> None:
        with suppress(OSError), self._process:
            os.killpg(self._process.pid, signal.SIGKILL) if os.name == "posix" else self._process.kill()
        self._dials = Dials()  # Windows cannot remove a file that is mapped
        self._folder.cleanup()

    def _exchange(self, message: bytes) -> Any:
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            self._process.stdin.write(message)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        return self._process.wait()
