"""A result is a computed value beside an expected one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from teachgym.concepts import ConceptClass, Example
from teachgym.families import random_table


@dataclass(frozen=True)
class Result:
    claim: str
    computed: str
    expected: str
    holds: bool
    #: Whether it comes from seeded random samples, and so supports the claim without proving it.
    estimate: bool = False


def equal(claim: str, computed: Any, expected: Any) -> Result:
    return Result(claim, _text(computed), _text(expected), bool(computed == expected))


def within(
    claim: str, computed: float, least: float | None = None, most: float | None = None, *, estimate: bool = False
) -> Result:
    if least is None or most is None:
        expected = f"at most {_text(most)}" if least is None else f"at least {_text(least)}"
    else:
        expected = f"{_text(least)} to {_text(most)}"
    holds = (least is None or computed >= least) and (most is None or computed <= most)
    return Result(claim, _text(computed), expected, bool(holds), estimate)


def always(claim: str, cases: Iterable[object]) -> Result:
    """`cases` says whether the claim held in each."""
    held = list(map(bool, cases))
    return Result(claim, f"{sum(held):,} of {len(held):,} cases", "all", bool(held) and all(held))


def growth(x: Sequence[float], y: Sequence[float]) -> float:
    """The power of x that y grows like: the slope of a straight line fitted on logarithmic axes."""
    return float(np.polyfit(np.log(x), np.log(np.maximum(y, 1e-9)), 1)[0])


def counts(concepts: ConceptClass, errors: Iterable[float]) -> list[int]:
    """Errors as numbers of instances."""
    return [round(error * concepts.n_instances) for error in errors]


def set_texts(concepts: ConceptClass, sets: Iterable[Iterable[Example]]) -> list[str]:
    """Such as `{A+ C-}`, in a fixed order."""
    names = concepts.instance_names
    return sorted("{" + " ".join(names[x] + "-+"[y] for x, y in sorted(examples)) + "}" for examples in sets)


def random_classes(count: int) -> list[ConceptClass]:
    """Small enough to search in full, and uneven enough that the dimensions differ."""
    return [random_table(6 + 3 * seed, 6 + seed % 3, (0.15, 0.3, 0.5, 0.2)[seed % 4], seed) for seed in range(count)]


def _text(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(_text, value))
    return f"{value:.4g}" if isinstance(value, float) else str(value)
