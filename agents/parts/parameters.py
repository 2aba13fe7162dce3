"""Checks on agents' parameters."""

import math
import numbers
from typing import Any

from teachgym.errors import InputError


def number_above(name: str, value: Any, bound: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not bound < float(value) < math.inf:
        raise InputError(f"{name} must be a number above {bound}, not {value!r}")
    return float(value)
