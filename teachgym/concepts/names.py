"""Names for rows and instances."""

from collections.abc import Callable, Iterator, Sequence
from typing import overload

from teachgym.messages import listing


class Names(Sequence[str]):
    """`count` names, each made when it is asked for. `spell` must be picklable."""

    def __init__(self, count: int, spell: Callable[[int], str] = str) -> None:
        self._indices, self._spell = range(count), spell

    def __len__(self) -> int:
        return len(self._indices)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self._spell(i) for i in self._indices[index]]
        return self._spell(self._indices[index])

    def __iter__(self) -> Iterator[str]:
        return map(self._spell, self._indices)

    def __repr__(self) -> str:
        return f"Names({listing(self)})"
