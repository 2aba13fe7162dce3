"""What a user can say about how to read a table."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, StrictBool, StrictInt

from teachgym.errors import InputError
from teachgym.files.toml import validated
from teachgym.messages import suggestion

Missing = Literal["error", "no", "yes", "category", "drop-rows", "drop-columns"]
Column = str | StrictInt
Columns = tuple[Column, ...] | Column


class TableOptions(BaseModel):
    """None leaves the choice to the reader. A column or a sheet is given by its name, or by its position from 1."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    header: bool | None = None
    #: The column that names the rows; True for the first, False for none.
    names: StrictBool | Column | None = None
    drop: Columns = ()
    #: Columns to expand into an instance for each value, however many they have.
    categories: Columns = ()
    missing: Missing = "error"
    #: How many lines to pass over at the top.
    skip: NonNegativeInt | None = None
    #: The columns are the hypotheses, and the rows the instances.
    transpose: bool = False
    delimiter: str | None = None
    encoding: str | None = None
    sheet: Column | None = None

    @classmethod
    def checked(cls, given: Mapping[str, Any], within: str = "") -> Self:
        """Options as a user typed them. None stands for the default."""
        for name in given.keys() - OPTION_NAMES:
            raise InputError(f"unknown table option {name!r}: {suggestion(name, OPTION_NAMES)}")
        return validated(cls, {name: value for name, value in given.items() if value is not None}, within)

    def stated(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return self.model_dump(exclude_defaults=True)


OPTION_NAMES = tuple(TableOptions.model_fields)


def option(name: str, value: str | int | bool | None = None) -> str:
    """An option for a message, as a keyword or scenario field and as a flag."""
    if value is None:
        return f"the option {name} (--{name})"
    if isinstance(value, bool):
        return f"{name}={str(value).lower()} (--{'' if value else 'no-'}{name})"
    typed = value if str(value).replace("-", "").replace("_", "").isalnum() else repr(value)
    return f"{name}={value!r} (--{name} {typed})"
