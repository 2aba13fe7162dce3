"""Calling a kernel without the check of its arguments' types, which can take longer than the kernel itself."""

from collections.abc import Callable, Hashable
from typing import Any

import numba
import numpy as np

_known: dict[Hashable, Callable[..., Any]] = {}


def compiled_for(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """The kernel's machine code for arguments like these.

    Nothing is checked afterwards, so every call must pass arrays of the same types, dimensions and layouts.
    """
    key = kernel, _form_of(arguments)  # numba's own look at them would take longer than a short episode
    if key not in _known:
        _known[key] = kernel.compile(tuple(map(numba.typeof, arguments)))
    return _known[key]


def _form_of(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.f_contiguous, value.flags.writeable
    return (type(value), *map(_form_of, value)) if isinstance(value, tuple) else type(value)


def with_own_arrays(state: dict[str, Any]) -> dict[str, Any]:
    """Unpickled attributes with their arrays copied, as those may lie in read-only or shared memory."""
    return {name: _own(value) for name, value in state.items()}


def _own(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return np.array(value, order="C")
    return value._make(map(_own, value)) if hasattr(value, "_make") else value
