"""Rules that people have in mind for whole numbers."""

import math

import numpy as np

from teachgym.concepts import ConceptClass, check_size
from teachgym.errors import whole_number

_ROW_OF_TEN = 10
_RULES_BESIDE_RANGES = 33


def number_rules(n: int) -> ConceptClass:
    """Rules over 1 to `n`, such as `primes`, `multiples of 3`, `ends in 7` and `21 to 50`.

    The features lay the numbers out as (column, row) in rows of ten. Ranges start and end with a row.
    """
    n = whole_number("n", n, 10)
    tens = math.ceil(n / _ROW_OF_TEN)
    check_size(math.comb(tens + 1, 2) + _RULES_BESIDE_RANGES, n, "the class of number rules")
    x = np.arange(1, n + 1)
    fibonacci = [1, 2]
    while fibonacci[-1] < n:
        fibonacci.append(sum(fibonacci[-2:]))
    rules = {
        "even": x % 2 == 0,
        "odd": x % 2 == 1,
        "primes": (x > 1) & ~np.isin(x, np.outer(x[1 : math.isqrt(n)], x[1:])),
        "squares": np.isin(x, x**2),
        "cubes": np.isin(x, x**3),
        "triangular": np.isin(x, x.cumsum()),
        "Fibonacci": np.isin(x, fibonacci),
        **{f"powers of {base}": np.isin(x, base ** np.arange(16)) for base in (2, 3, 4, 5)},
        **{f"multiples of {factor}": x % factor == 0 for factor in (3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 20, 25)},
        **{f"ends in {digit}": x % 10 == digit for digit in range(1, 10)},
    }
    for first in range(1, n + 1, _ROW_OF_TEN):
        for last in range(first + _ROW_OF_TEN - 1, n + _ROW_OF_TEN, _ROW_OF_TEN):
            rules[f"{first} to {min(last, n)}"] = (first <= x) & (x <= last)
    features = np.column_stack(np.divmod(x - 1, _ROW_OF_TEN)[::-1])
    return ConceptClass(list(rules.values()), names=rules, instance_names=map(str, x), features=features)
