"""Users' files as text, and TOML files as validated models."""

import os
import tomllib
from pathlib import Path
from typing import Any, TypeVar

import charset_normalizer
from pydantic import BaseModel, ValidationError

from teachgym.errors import InputError
from teachgym.names import suggestion

MAX_TEXT_BYTES = 2**28
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]

Model = TypeVar("Model", bound=BaseModel)


def read_bytes(path: str | os.PathLike[str], most: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if (size := Path(path).stat().st_size) > most:
            raise InputError(f"{path} has {size:,} bytes; the limit is {most:,}")
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_text(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """The text of a file in UTF-8, UTF-16 or Windows-1252, or else in `encoding`."""
    match = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=[encoding] if encoding else _USUAL_ENCODINGS, threshold=10
    ).best()
    if match is None:
        raise InputError(f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}")
    return str(match)


def read_toml(path: str | os.PathLike[str], model: type[Model]) -> Model:
    """A TOML file as a `model`. Errors name the file and the field."""
    try:
        fields = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    try:
        return validated(model, fields)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def validated(model: type[Model], fields: dict[str, Any], within: str = "") -> Model:
    """`fields` as a `model`, or an InputError about the first that is wrong."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, filter(None, (within, *fault["loc"]))))
        if fault["type"] == "extra_forbidden":
            raise InputError(
                f"unknown field {field!r}: {suggestion(str(fault['loc'][-1]), model.model_fields)}"
            ) from None
        raise InputError(f"{field}: {fault['msg']}") from None
