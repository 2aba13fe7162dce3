"""Results that an agent need not work out again in the next episode."""

from collections.abc import Callable, Hashable
from typing import Any, Generic, Self, TypeVar

from teachgym.concepts import ConceptClass

Value = TypeVar("Value")


class Memory(Generic[Value]):
    """The latest `size` results for the latest class. Each depends on its key alone, so forgetting changes no play."""

    def __init__(self, size: int = 1) -> None:
        self._size = size
        self._concepts: ConceptClass | None = None
        self._results: dict[Hashable, Value] = {}

    def recall(self, concepts: ConceptClass, key: Hashable, compute: Callable[[], Value]) -> Value:
        if concepts is not self._concepts:
            self._concepts, self._results = concepts, {}
        results = self._results
        results[key] = result = results.pop(key) if key in results else compute()
        if len(results) > self._size:
            del results[next(iter(results))]
        return result

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Memory, (self._size,)
