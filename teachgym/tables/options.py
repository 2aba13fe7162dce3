"""What a user can say about how to read a table."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cache
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, StrictBool, StrictInt, create_model

from teachgym.errors import InputError
from teachgym.files.toml import validated
from teachgym.messages import suggestion

Missing = Literal["error", "no", "yes", "category", "drop-rows", "drop-columns"]
Column = str | StrictInt
Columns = tuple[Column, ...] | Column


@dataclass(frozen=True)
class TableOptions:
    """None leaves the choice to the reader. A column or a sheet is given by its name, or by its position from 1."""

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
        stated = {name: value for name, value in given.items() if value is not None}
        return cls(**dict(validated(_model(), stated, within))) if stated else cls()

    def stated(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {field.name: value for field in fields(self) if (value := getattr(self, field.name)) != field.default}


OPTION_NAMES = tuple(field.name for field in fields(TableOptions))


@cache
def _model() -> type[BaseModel]:
    types: dict[str, Any] = {field.name: (field.type, field.default) for field in fields(TableOptions)}
    return create_model("TableOptions", __config__=ConfigDict(extra="forbid"), **types)


def option(name: str, value: str | int | bool | None = None) -> str:
    """An option for a message, as a keyword or scenario field and as a flag."""
    if value is None:
        return f"the option {name} (--{name})"
    if isinstance(value, bool):
        return f"{name}={str(value).lower()} (--{'' if value else 'no-'}{name})"
    typed = value if str(value).replace("-", "").replace("_", "").isalnum() else repr(value)
    return f"{name}={value!r} (--{name} {typed})"
