"""Numbers from 0 to 1, such as an epsilon, and how they compare with whole units of weight."""

import numbers
from typing import Any

from teachgym.errors import InputError


def share(name: str, value: Any) -> float:
    """`value` as a float, or an InputError that says what `name` must be."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)


def units_within(epsilon: float, total_units: int) -> int:
    """The highest cost whose error does not exceed `epsilon`. 29 of 100 is within 0.29, though 0.29 * 100 < 29."""
    nearly = int(epsilon * total_units)
    return next(cost for cost in (nearly + 1, nearly, nearly - 1) if cost / total_units <= epsilon)
