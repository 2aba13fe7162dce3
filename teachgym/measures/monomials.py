"""Teaching monomials of any n, with no table. An error here is a count of the 2^n instances.

The errors are Kobayashi and Shinohara's, and the targets' teaching dimensions Goldman and Kearns's.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from teachgym.errors import InputError, whole_number


def monomial_teaching_error(n: int, k: int, *, monotone: bool = False, empty: bool = False) -> int:
    """The optimal teaching error of the class's worst target with at most k examples, lies allowed."""
    n, k = _checked_class(n, monotone, empty), whole_number("k", k)
    if monotone:
        return (1 << max(n - k, 0)) - 1
    if k == 0:
        return 1 << n
    if not empty or k <= 2:
        return (1 << max(n - k + 1, 0)) - 1
    return 1 << (n - k + 1) if k <= n else int(k < 1 << n)


def monomial_teaching_dimension(
    n: int, literals: int | None = None, *, monotone: bool = False, empty: bool = False
) -> int:
    """The teaching dimension of a target with so many literals, or else of the class."""
    n = _checked_class(n, monotone, empty)
    if literals is None:
        return n if monotone else 1 << n if empty else n + 1
    literals = whole_number("literals", literals, 0, n)
    return min(literals + 1, n) if monotone else min(literals + 2, n + 1)


def monotone_order(n: int, variables: Iterable[int]) -> Iterator[tuple[NDArray[np.bool_], bool]]:
    """Examples as (bit vector, label) that teach a monotone monomial, every prefix of them optimal for its length.

    `variables` are the target's, numbered from 0.
    """
    n = whole_number("n", n, 1)
    own = np.zeros(n, bool)
    own[[whole_number("a variable", variable, 0, n - 1) for variable in variables]] = True
    return _monotone_examples(own)


def _monotone_examples(own: NDArray[np.bool_]) -> Iterator[tuple[NDArray[np.bool_], bool]]:
    for variable in np.flatnonzero(own):
        yield np.arange(len(own)) != variable, False
    if not own.all():
        yield own, True


def _checked_class(n: int, monotone: bool, empty: bool) -> int:
    if monotone and empty:
        raise InputError("there is no closed form here for monotone monomials with the empty concept")
    return whole_number("n", n, 2)
