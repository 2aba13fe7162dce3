"""TOML files as validated models, with messages that name the field."""

import os
import reprlib
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from teachgym.errors import InputError
from teachgym.files.text import read_text
from teachgym.messages import suggestion

MAX_TOML_BYTES = 2**23

Model = TypeVar("Model", bound=BaseModel)


def read_toml(path: str | os.PathLike[str], model: type[Model]) -> Model:
    """A TOML file as a `model`. Errors name the file and the field."""
    text = read_text(path, most=MAX_TOML_BYTES)
    try:
        return validated(model, tomllib.loads(text))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}{_toml_hint(text)}") from None


def _toml_hint(text: str) -> str:
    if "\u201c" in text:
        return '; text goes in straight quotes ("), not curly ones'
    return "; write a path with / or in single quotes, where \\ is no escape" if "\\" in text else ""


def validated(model: type[Model], fields: Any, within: str = "") -> Model:
    """`fields` as a `model`, or an InputError about the first that is wrong. `within` names their section."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        faults = error.errors()
    # A misspelt field is also a missing one, and the spelling is what to mend.
    fault = min(faults, key=lambda fault: (fault["type"] != "extra_forbidden", -len(_path(fields, fault["loc"]))))
    path = _path(fields, fault["loc"])
    field = _field_name([within, *path])
    if fault["type"] == "extra_forbidden":
        raise InputError(f"unknown field {field!r}: {suggestion(str(path[-1]), _fields_at(model, path[:-1]))}")
    if fault["type"] == "missing":
        raise InputError(f"the field {_field_name([field, fault['loc'][-1]])!r} is missing")
    if "error" in fault.get("ctx", {}):
        raise InputError(": ".join(filter(None, (field, str(fault["ctx"]["error"])))))
    wanted = dict.fromkeys(other["msg"] for other in faults if _path(fields, other["loc"]) == path)
    alternatives = " or ".join(message.removeprefix("Input should ") for message in wanted)
    link = " must " if fault["msg"].startswith("Input should ") else ": "
    raise InputError(f"{field or 'the file'}{link}{alternatives}, not {reprlib.repr(fault['input'])}")


def _path(fields: Any, location: Sequence[int | str]) -> list[int | str]:
    """The keys that lead to a fault, without the labels that pydantic adds for the members of a union."""
    path: list[int | str] = []
    for key in location:
        if key in (fields if isinstance(fields, Mapping) else range(len(fields)) if isinstance(fields, list) else ()):
            path.append(key)
            fields = fields[key]
    return path


def _field_name(path: Sequence[int | str]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path if key != "").removeprefix(".")


def _fields_at(model: type[BaseModel], path: Sequence[int | str]) -> list[str]:
    known = _fields_in(model)
    for key in path:
        if isinstance(key, str) and key in known:
            known = _fields_in(known[key])
    return list(known)


def _fields_in(annotation: Any) -> dict[str, Any]:
    return {
        field.alias or name: field.annotation
        for model in _models_in(annotation)
        for name, field in model.model_fields.items()
    }


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if hasattr(annotation, "model_fields"):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
