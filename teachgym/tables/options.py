"""What a user can say about how to read a table."""

from dataclasses import dataclass
from typing import Literal

Missing = Literal["error", "no", "yes", "category", "drop-rows", "drop-columns"]


@dataclass(frozen=True)
class TableOptions:
    """None leaves the choice to the reader. A column is given by its name, or by its position from 1."""

    header: bool | None = None
    names: bool | str | int | None = None
    drop: tuple[str | int, ...] = ()
    categories: tuple[str | int, ...] = ()
    missing: Missing = "error"
    skip: int | None = None
    transpose: bool = False
    delimiter: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
