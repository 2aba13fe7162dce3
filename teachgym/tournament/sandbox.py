"""One worker process under watch. It is replaced when an agent hangs or kills it. It is no security boundary."""

import multiprocessing
import os
import pickle
import signal
import tempfile
import threading
import weakref
from concurrent.futures import CancelledError
from contextlib import ExitStack
from importlib.metadata import version
from multiprocessing import resource_tracker
from multiprocessing.shared_memory import SharedMemory
from pathlib import Path
from time import perf_counter
from typing import Any

import loky
from loky.backend import resource_tracker as loky_tracker

from teachgym.errors import InputError
from teachgym.play.breaches import Side
from teachgym.tournament import clock, faults, worker
from teachgym.tournament.layout import OPTIMUM
from teachgym.tournament.outcomes import Block, BlockResult, Fault
from teachgym.tournament.plan import Plan

_POLL_SECONDS = 0.05
_ATTEMPTS = 3
# Sent from outside, as a rule: by a person, a batch system or a machine short of memory.
_OUTSIDE_SIGNALS = {-getattr(signal, name) for name in ("SIGKILL", "SIGTERM", "SIGHUP") if hasattr(signal, name)}
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
# Without this, a `random.py` in the working folder would stand in for Python's own while a process starts.
_SAFE_PATH = {"PYTHONSAFEPATH": "1"}
_ENVIRONMENT = threading.Lock()


class _Lost(Exception):
    def __init__(self, fault: Fault, episode: int, from_outside: bool = False) -> None:
        self.fault, self.episode, self.from_outside = fault, episode, from_outside


class Sandboxes:
    """A sandbox for each thread that asks. A copy on another machine starts its own, and ends them when dropped."""

    def __init__(self, packed_plan: bytes, release: str) -> None:
        self._briefing = packed_plan, release
        self._by_thread: dict[int, Sandbox] = {}
        self._stopping = threading.Event()
        self.close = weakref.finalize(self, _close_all, self._by_thread, self._stopping)

    @classmethod
    def of(cls, plan: Plan) -> "Sandboxes":
        return cls(pickle.dumps(plan), version("teachgym"))

    def check(self, side: int, index: int) -> str:
        """Why an entrant cannot play at all; empty if it can."""
        try:
            self._sandbox().call("check", Side(side), index)
        except _Lost as lost:
            return f"while loading, it {lost.fault.reason}"
        except InputError as error:
            return str(error)
        return ""

    def play(self, packed_block: bytes) -> bytes:
        """A batch. Both ways it travels as bytes, so that a cluster's scheduler does not need teachgym."""
        return pickle.dumps(self._sandbox().play(pickle.loads(packed_block)))

    def _sandbox(self) -> "Sandbox":
        if (thread := threading.get_ident()) not in self._by_thread:
            self._by_thread[thread] = Sandbox(*self._briefing, self._stopping)
        return self._by_thread[thread]

    def __reduce__(self) -> tuple[Any, ...]:
        return Sandboxes, self._briefing


def _close_all(by_thread: "dict[int, Sandbox]", stopping: threading.Event) -> None:
    stopping.set()
    for sandbox in list(by_thread.values()):
        sandbox.stop()


def _start_trackers() -> None:
    """These processes clean up after a kill. They take no environment but this one's."""
    with _ENVIRONMENT, ExitStack() as undo:
        for name in _SAFE_PATH.keys() - os.environ.keys():
            os.environ[name] = _SAFE_PATH[name]
            undo.callback(os.environ.pop, name)
        loky_tracker.ensure_running()
        if os.name == "posix":
            resource_tracker.ensure_running()


class Sandbox:
    def __init__(self, packed_plan: bytes, release: str, stopping: threading.Event) -> None:
        self._packed_plan, self._release = packed_plan, release
        self._stopping = stopping
        self._running: ExitStack | None = None
        self._busy = threading.RLock()

    def play(self, block: Block) -> BlockResult:
        lost_episodes: dict[int, Fault] = {}
        attempts = 0
        while True:
            try:
                result: BlockResult = self.call("play", block, lost_episodes)
                return result
            except _Lost as lost:
                attempts += 1
                blamed = lost.fault.culprit is not Side.NOBODY or block.pairing.teacher == OPTIMUM
                if blamed and lost.episode != clock.NO_EPISODE and not (lost.from_outside and attempts == 1):
                    # The episodes before it went down with the worker, and are played again.
                    lost_episodes[lost.episode] = lost.fault
                    block = block if lost.episode == clock.REPLAYING else block._replace(stop=lost.episode + 1)
                elif attempts >= _ATTEMPTS:
                    raise InputError(f"a worker {lost.fault.reason}, again and again, in no agent's move") from None

    def call(self, method: str, *arguments: Any) -> Any:
        with self._busy:
            if self._running is None:
                self._start()
            self._dials[clock.EPISODE] = clock.NO_EPISODE
            return self._watched(worker.serve, method, *arguments)

    def stop(self) -> None:
        with self._busy:
            running, self._running = self._running, None
            if running is not None:
                running.close()

    def _start(self) -> None:
        if self._stopping.is_set():
            raise CancelledError
        _start_trackers()
        stack = self._running = ExitStack()
        spare = stack.enter_context(tempfile.TemporaryDirectory(prefix="teachgym-", ignore_cleanup_errors=True))
        # The tracker is a process of its own, which removes the folder if this one is killed.
        loky_tracker.register(spare, "folder")
        stack.callback(loky_tracker.unregister, spare, "folder")
        memory = SharedMemory(create=True, size=clock.SIZE)
        stack.callback(memory.unlink)
        stack.callback(memory.close)
        self._dials = stack.enter_context(clock.dials(memory))
        self._dials[clock.EPISODE] = clock.NO_EPISODE
        lifeline, _ = map(stack.enter_context, multiprocessing.Pipe(duplex=False))
        environment = {name: os.environ.get(name, "1") for name in _THREAD_VARIABLES}
        environment |= _SAFE_PATH | {"PYTHONHASHSEED": "0", "LOKY_MAX_MEMORY_LEAK_SIZE": "1e18"}
        self._pool = loky.ProcessPoolExecutor(1, initializer=worker.start, initargs=(memory, lifeline), env=environment)
        stack.callback(self._pool.shutdown, kill_workers=True)
        if hasattr(signal, "pthread_sigmask"):
            # Children inherit this thread's mask, so Ctrl-C cannot reach one that is still starting.
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        # Dask's workers are daemons, which may have no children lest these outlive them. Ours cannot.
        multiprocessing.current_process().daemon = False
        self._process = None
        try:
            self._watched(worker.brief, self._packed_plan, Path(spare), self._release)
        except BaseException:
            self.stop()
            raise
        pid = self._dials[clock.PID]
        self._process = next((child for child in multiprocessing.active_children() if child.pid == pid), None)

    def _watched(self, function: Any, *arguments: Any) -> Any:
        dials = self._dials
        try:
            future, polled = self._pool.submit(function, *arguments), perf_counter()
            while not loky.wait([future], _POLL_SECONDS).done:
                if self._stopping.is_set():
                    raise CancelledError
                now = perf_counter()
                if now - polled > 1:  # all of us were suspended
                    dials[clock.DEADLINE] += now - polled
                polled = now
                if dials[clock.MOVER] and now > dials[clock.DEADLINE]:
                    lost = _Lost(faults.timed_out(dials), int(dials[clock.EPISODE]))
                    if dials[clock.MOVER] and now > dials[clock.DEADLINE]:  # and it has not just moved on
                        break
            else:
                return future.result()
        except loky.BrokenProcessPool:
            self._pool.shutdown()
            code = self._process.exitcode if self._process else None
            lost = _Lost(faults.crashed(dials, code), int(dials[clock.EPISODE]), code in _OUTSIDE_SIGNALS)
        self.stop()
        raise lost
