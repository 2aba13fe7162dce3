"""The Littlestone dimension: the most mistakes that an adversary can force from every learner."""

import math

from teachgym.concepts import ConceptClass
from teachgym.deadline import Deadline
from teachgym.errors import TimeLimitError
from teachgym.rules.version_space import VersionSpace

_MEMO_BYTES = 2**26


class LittlestoneOracle:
    """Littlestone dimensions of one class's version spaces, remembered from call to call in bounded memory.

    Each call may take `time_limit` seconds and `budget` units of work, about a nanosecond each. A budget, unlike the
    clock, ends the same calls on every machine, given the same calls since the oracle was built or last `forget`.
    """

    def __init__(self, concepts: ConceptClass, time_limit: float | None = None, budget: int | None = None) -> None:
        self.concepts, self.time_limit, self.budget = concepts, time_limit, budget
        self._columns = [int.from_bytes(column.tobytes(), "little") for column in concepts.by_example[1::2]]
        self.forget()

    def forget(self) -> None:
        self._memo: dict[tuple[int, int], bool] = {}

    def dimension(self, version_space: VersionSpace) -> int:
        """-1 for an empty version space. Raises TimeLimitError, with proven bounds, past either limit."""
        alive = int.from_bytes(version_space.bits.tobytes(), "little")
        self._deadline, self._left = Deadline(self.time_limit), math.inf if self.budget is None else self.budget
        upper = alive.bit_count().bit_length() - 1
        lower = min(upper, 1)
        try:
            while lower < upper and self._shatters(alive, lower + 1):
                lower += 1
        except TimeoutError:
            raise TimeLimitError("the Littlestone dimension", lower, upper) from None
        return lower

    def _shatters(self, alive: int, depth: int) -> bool:
        if depth <= 1:
            return alive.bit_count() > depth
        if (alive, depth) not in self._memo:
            self._left -= len(self._columns) * (200 + self.concepts.n_rows // 8)
            if self._left < 0 or self._deadline.passed:
                raise TimeoutError
            sides = {min(yes := alive & column, alive ^ yes, key=int.bit_count) for column in self._columns}
            found = any(
                self._shatters(side, depth - 1) and self._shatters(alive ^ side, depth - 1)
                for side in sorted(sides, key=int.bit_count, reverse=True)
                if side.bit_count() >> (depth - 1)
            )
            if len(self._memo) * (200 + self.concepts.n_rows // 8) > _MEMO_BYTES:
                self.forget()
            self._memo[alive, depth] = found
        return self._memo[alive, depth]


def littlestone_dimension(concepts: ConceptClass, time_limit: float | None = None) -> int:
    """The depth of the deepest complete mistake tree, which is the best mistake bound that any learner has."""
    return LittlestoneOracle(concepts, time_limit).dimension(VersionSpace(concepts))
