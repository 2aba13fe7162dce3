"""Searches that can stop at any moment. Each is a generator that yields what it has proven, many times a second."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from teachgym.compiled.deadline import Deadline
from teachgym.errors import TimeLimitError

#: How long a kernel runs before Python looks at the clock and at Ctrl-C. A unit of work is about a nanosecond.
SLICE = 10**7

#: Among many lessons, a hard one is put off after so many seconds, lest it hold up the rest. Each pass waits longer.
FIRST_PATIENCE, PATIENCE_GROWTH = 0.25, 8

#: A search for a yes or a no. It yields None after each slice that did not settle the question.
Decision = Iterator[bool | None]


class Bounds(NamedTuple):
    """A whole number is proven to lie from `lower` to `upper`, both included."""

    lower: int
    upper: int

    @property
    def exact(self) -> bool:
        return self.lower == self.upper

    def __str__(self) -> str:
        return f"{self.lower:,}" if self.exact else f"{self.lower:,} to {self.upper:,}"


def settle(quantity: str, search: Iterator[Bounds], time_limit: float | None) -> int:
    """Run a search until its bounds meet."""
    deadline = Deadline(time_limit)
    while not (bounds := next(search)).exact:
        if deadline.passed:
            raise TimeLimitError(quantity, *bounds)
    return bounds.lower


def close_in(bounds: Bounds, at_least: Callable[[int], Decision], *, downwards: bool) -> Iterator[Bounds]:
    """Find the largest number that `at_least` accepts, starting from the end that is likely to be nearer.

    The questions next to the answer are the hard ones. So while one end is stuck, the other gets a quarter of the
    slices, and a search cut short has a narrow range.
    """
    lower, upper = bounds
    running: dict[int, Decision] = {}
    stuck = 0
    yield bounds
    while lower < upper:
        other_ends_turn = stuck % 4 == 3
        number = upper if downwards != other_ends_turn else lower + 1
        if number not in running:
            running[number] = at_least(number)
        verdict = next(running[number])
        if verdict is None:
            stuck += 1
        else:
            del running[number]
            lower, upper = (number, upper) if verdict else (lower, number - 1)
        yield Bounds(lower, upper)


def floor_log2(count: int) -> int:
    """-1 for 0. No dimension but the teaching dimension exceeds this for a class of `count` concepts."""
    return count.bit_length() - 1
