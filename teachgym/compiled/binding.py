"""Calling a kernel without the check of its arguments' types, which can take longer than the kernel itself."""

from collections.abc import Callable
from typing import Any

import numba


def compiled_for(kernel: Any, *arguments: Any) -> Callable[..., Any]:
    """The kernel's machine code for arguments like these.

    Nothing is checked afterwards, so every call must pass arrays of the same types, dimensions and layouts.
    """
    code: Callable[..., Any] = kernel.compile(tuple(map(numba.typeof, arguments)))
    return code
