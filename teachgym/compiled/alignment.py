"""Arrays that start on a cache line. NumPy's need not, and a record or vector that straddles two is slow to reach."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_LINE = 64


def aligned(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that starts on a cache line."""
    room = np.empty(array.nbytes + _LINE, np.uint8)
    copy: NDArray[Any] = np.ndarray(array.shape, array.dtype, room.data, -room.ctypes.data % _LINE)
    copy[...] = array
    return copy
