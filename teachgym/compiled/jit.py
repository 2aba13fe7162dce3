"""How teachgym compiles: `kernel` for what Python calls, `subroutine` for what kernels call.

Neither may allocate. Callers pass in the arrays, which spares the hot loops numba's reference counting.
Kernels release the GIL and never use numba's own threads, which hang in a forked process.
"""

import contextlib
import logging
import sys
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from teachgym.compiled.cache import CheckedCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_fingerprints: dict[str, int] = {}


class _AlwaysCompile(event.Listener):  # type: ignore[misc]
    """Suspends NUMBA_DISABLE_JIT for our kernels, which use machine instructions and addresses that Python lacks.

    The variable still holds for the user's own numba code, which under it never compiles and so never gets here.
    """

    def __init__(self) -> None:
        self._disabled, self._depth = numba.config.DISABLE_JIT, 0

    def on_start(self, _: Any = None) -> None:
        self._depth += 1
        numba.config.DISABLE_JIT = False

    def on_end(self, _: Any = None) -> None:
        self._depth -= 1
        numba.config.DISABLE_JIT = self._disabled and not self._depth


_always_compile = _AlwaysCompile()
if numba.config.DISABLE_JIT:
    event.register("numba:compiler_lock", _always_compile)


def njit(function: Callable[..., Any], **options: Any) -> Any:
    """numba's own, whatever NUMBA_DISABLE_JIT says."""
    _always_compile.on_start()
    try:
        return numba.njit(function, **options)
    finally:
        _always_compile.on_end()


def kernel(function: Function) -> Function:
    """Compile `function` on its first call, and keep the result on disk where a folder is writable."""
    # Cache files are named after the function, so an edit to anything that it is compiled from gets a new file.
    function.__qualname__ += f"_{fingerprint(function.__module__):08x}"
    compiled = njit(function, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)
    with contextlib.suppress(RuntimeError):  # no writable folder
        compiled._cache = CheckedCache(function)
    return cast(Function, compiled)


def subroutine(function: Function) -> Function:
    """Let kernels call `function`, inlined."""
    fingerprint(function.__module__)
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def fingerprint(name: str) -> int:
    """A checksum of a module's source, this file's, and that of all the compiled modules that it imports from."""
    if name not in _fingerprints:
        module = sys.modules[name]
        origins = {
            value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
            for value in vars(module).values()
        }
        imported = sorted(_fingerprints[origin] for origin in origins & _fingerprints.keys())
        _fingerprints[name] = zlib.crc32(Path(str(module.__file__)).read_bytes() + repr(imported).encode())
    return _fingerprints[name]


@cache
def _explain_wait() -> None:
    logging.getLogger("teachgym").warning("teachgym: compiling for this job. It takes some seconds, once.")


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, compilation: Any) -> None:
        if compilation.data["dispatcher"].py_func.__module__ in _fingerprints:
            _explain_wait()

    def on_end(self, compilation: Any) -> None:
        pass


fingerprint(__name__)
event.register("numba:compile", _CompileNotice())
