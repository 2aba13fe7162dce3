"""The pieces that messages are made from, and keeping users' text from taking effect where it is shown."""

import difflib
import itertools
import unicodedata
from collections.abc import Iterable, Sequence

_DIRECTION_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def printable(text: str) -> str:
    """`text` with whatever could steer a terminal spelt out."""
    if text.isprintable():
        return text
    return "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") or c in _DIRECTION_OVERRIDES else c
        for c in text
    )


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
