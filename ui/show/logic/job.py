"""Work that runs beside the window, so that no search can freeze it."""

import ctypes
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from types import FrameType
from typing import Generic, TypeVar

Value = TypeVar("Value")


def _is_inside(frame: FrameType, *modules: str) -> bool:
    return any(str(caller.f_globals.get("__name__")).startswith(modules) for caller, _ in traceback.walk_stack(frame))


def is_compiling() -> bool:
    """Whether any thread is compiling a kernel. Loading one from the cache does not count."""
    return any(_is_inside(frame, "numba.core.compiler_machinery") for frame in sys._current_frames().values())


class Job(Generic[Value]):
    def __init__(self, work: Callable[[], Value]) -> None:
        self.future: Future[Value] = Future()
        self._interrupted = False
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self.thread.start()

    def _run(self, work: Callable[[], Value]) -> None:
        try:
            self.future.set_result(work())
        except BaseException as error:
            self.future.set_exception(error)

    def interrupt(self) -> bool:
        """Ask the work to end, and say whether it has been asked; if not, try again later.

        Agents take no cancel flag, but every search answers Ctrl-C, so the thread is sent an exception in the same
        way. An import or a compilation is left to finish first, since other threads share what it builds.
        """
        frame = sys._current_frames().get(self.thread.ident or 0)
        if frame is None or self._interrupted or self.future.done():
            return True
        if _is_inside(frame, "importlib", "numba"):
            return False
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.thread.ident or 0), ctypes.py_object(SystemExit))
        self._interrupted = True
        return True
