"""Names for rows and instances."""

import difflib
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import overload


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


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listing(names: Sequence[object], most: int = 12) -> str:
    """The first few of `names`, for a message."""
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(str, names[:most])) + rest


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known ones, or else the first few."""
    names = list(itertools.islice(known, 20_000))
    by_folded = {name.casefold(): name for name in names}
    close = [repr(by_folded[match]) for match in difflib.get_close_matches(typed.casefold(), by_folded)]
    return f"did you mean {' or '.join(close)}?" if close else f"choose from {listing(names)}"
