"""Labels, examples and targets, as callers give them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.errors import InputError

Example = tuple[int, bool]
#: A row's index or name or, in Teach, a label for each instance, which need not be a row.
Target = int | np.integer[Any] | str | Sequence[bool] | NDArray[Any]
#: A target once it is checked: a row's index, or labels that no row has.
FixedTarget = int | tuple[bool, ...]

_NUMBERS = int | float | np.number | np.bool_


def as_label(value: Any, what: str = "a label") -> bool:
    """A score such as 0.7 or -1 is refused, as any reading of it would be a guess."""
    if value is True or value is False:
        return value
    if isinstance(value, _NUMBERS) and value in (0, 1):
        return bool(value)
    raise InputError(f"{what} must be True or False, not {value!r}")


def as_labels(values: ArrayLike, what: str = "a label") -> NDArray[np.bool_]:
    """A new array of `as_label` of each value."""
    try:
        given = np.array(values)
    except ValueError:
        raise InputError(f"{what} must be True or False, not a list of its own") from None
    if given.dtype != bool:
        for value in given[(given != 0) & (given != 1)].tolist()[:1]:
            as_label(value, what)
    return given.astype(bool, copy=False)


def is_labels(target: Any) -> bool:
    """Whether a target is a label for each instance, rather than a row's index or name."""
    return isinstance(target, list | tuple) or (not isinstance(target, int | str) and np.ndim(target) > 0)
