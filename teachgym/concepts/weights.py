"""Instance weights as integers, so that equal errors compare equal."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from teachgym.errors import InputError

# Sums this small are exact as floats, and distinct sums stay distinct when divided by the total.
MAX_TOTAL = 2**52
_SIMPLE_DENOMINATOR = 10**6


def integer_weights(weights: ArrayLike, instances: int) -> NDArray[np.int64]:
    """Whole numbers in the weights' proportions: exactly for simple fractions, else to within 2^-51 of the total."""
    values, which, repeats = np.unique(
        _checked(weights, instances, "instance"), return_inverse=True, return_counts=True
    )
    for fractions in _exact_readings(values.tolist()):
        if units := _over_common_denominator(fractions, repeats.tolist()):
            return np.array(units, np.int64)[which]
    scaled = values / values[-1]
    rounded = np.rint(scaled / (scaled @ repeats) * (MAX_TOTAL // 2)).astype(np.int64)
    return np.asarray(np.maximum(rounded, values > 0)[which], np.int64)


def shares(weights: ArrayLike | None, count: int, thing: str) -> NDArray[np.float64]:
    """A weight for each of `count` things, scaled to sum to 1. None weighs all alike."""
    values = np.ones(count) if weights is None else _checked(weights, count, thing)
    values /= values.max()
    return values / values.sum()  # type: ignore[no-any-return]


def _checked(weights: ArrayLike, count: int, thing: str) -> NDArray[np.float64]:
    try:
        given = np.asarray(weights)
        # Through text, a float32 0.1 stays 0.1.
        values = (given.astype(str) if given.dtype in (np.float16, np.float32) else given).astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"weights must be numbers: {error}") from None
    if values.shape != (count,):
        raise InputError(f"weights needs one number for each of the {count} {thing}s, but has shape {values.shape}")
    for index in np.flatnonzero(~np.isfinite(values) | (values < 0))[:1]:
        raise InputError(f"weights must be finite and not negative, but {thing} {index} has {values[index]}")
    if not values.any():
        raise InputError("weights are all 0: at least one must be positive")
    return values


def _exact_readings(ascending: list[float]) -> Iterator[Iterator[Fraction | None]]:
    """What the floats may stand for: simple fractions, simple shares of the largest, or the decimals as typed."""
    yield map(_simple_fraction, ascending)
    yield (
        _simple_fraction(value / ascending[-1]) if value / ascending[-1] or not value else None for value in ascending
    )
    yield (Fraction(repr(value)) for value in ascending)


def _simple_fraction(value: float) -> Fraction | None:
    fraction = Fraction(value).limit_denominator(_SIMPLE_DENOMINATOR)
    return fraction if math.isclose(fraction, value, rel_tol=2e-15) else None


def _over_common_denominator(reading: Iterator[Fraction | None], repeats: list[int]) -> list[int] | None:
    fractions, denominator = [], 1
    for fraction in reading:
        if fraction is None or (denominator := math.lcm(denominator, fraction.denominator)) > MAX_TOTAL**2:
            return None
        fractions.append(fraction)
    units = [int(fraction * denominator) for fraction in fractions]
    divisor = math.gcd(*units)
    units = [unit // divisor for unit in units]
    return units if sum(unit * count for unit, count in zip(units, repeats, strict=True)) <= MAX_TOTAL else None


def units_within(epsilon: float, total_units: int) -> int:
    """The highest cost whose error does not exceed `epsilon`. 29 of 100 is within 0.29, though 0.29 * 100 < 29."""
    nearly = int(epsilon * total_units)
    return next(cost for cost in (nearly + 1, nearly, nearly - 1) if cost / total_units <= epsilon)
