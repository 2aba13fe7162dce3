"""What teachgym raises, and the argument checks that most entry points share."""

import numbers
import operator
from typing import Any


class InputError(ValueError):
    """Input that teachgym cannot use. The message names the cause, and commands print it as it is."""


class NotExactError(InputError):
    """A search cannot be exact against this learner, and will not guess."""


class AgentExitError(RuntimeError):
    """An agent called `sys.exit`, which would otherwise end the whole program as if all were well."""


class BrokenProofError(RuntimeError):
    """An episode ended with less error than the optimum that was proven for it."""


class TimeLimitError(TimeoutError):
    """A number was not proven in time. It lies between `lower` and `upper`, both included."""

    def __init__(self, quantity: str, lower: float, upper: float) -> None:
        super().__init__(f"{quantity} was not proven within the time or work allowed: it is from {lower} to {upper}")
        self.quantity, self.lower, self.upper = quantity, lower, upper

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.quantity, self.lower, self.upper)


def whole_number(name: str, value: Any, least: int = 0, most: int | None = None) -> int:
    """`value` as an int, or an InputError that says what `name` must be."""
    try:
        number = operator.index(value)
    except TypeError:
        number = None
    if number is None or isinstance(value, bool):
        raise InputError(f"{name} must be a whole number, not {value!r}")
    if number < least:
        raise InputError(f"{name} must be at least {least:,}, not {number:,}")
    if most is not None and number > most:
        raise InputError(f"{name} must be at most {most:,}, not {number:,}")
    return number


def share(name: str, value: Any) -> float:
    """`value` as a float, or an InputError that says what `name` must be."""
    if isinstance(value, bool) or not isinstance(value, numbers.Real) or not 0 <= float(value) <= 1:
        raise InputError(f"{name} must be a number from 0 to 1, not {value!r}")
    return float(value)
