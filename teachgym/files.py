"""Users' files as text, and TOML files as validated models."""

import io
import os
import reprlib
import stat
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TypeVar, get_args

import charset_normalizer
from pydantic import BaseModel, ValidationError

from teachgym.errors import InputError
from teachgym.names import suggestion

MAX_FILE_BYTES = 2**31
MAX_TOML_BYTES = 2**23
LONGEST_LINE = 2**26
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_PIECE = 2**18

Model = TypeVar("Model", bound=BaseModel)


@contextmanager
def _opened(path: str | os.PathLike[str], most: int) -> Iterator[BinaryIO]:
    """A regular file of at most `most` bytes."""
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path} is {'a folder, ' if stat.S_ISDIR(status.st_mode) else ''}not a regular file")
        if status.st_size > most:
            raise InputError(f"{path} has {status.st_size:,} bytes; the limit is {most:,}")
        with Path(path).open("rb") as file:
            yield file
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {os.fspath(path)!r}: {getattr(error, 'strerror', error)}") from None


def read_bytes(path: str | os.PathLike[str], most: int = MAX_FILE_BYTES, count: int = -1) -> bytes:
    """The first `count` bytes, or all, of a file that has at most `most`."""
    with _opened(path, most) as file:
        return file.read(count)


class TextFile:
    """A file in UTF-8, UTF-16 or Windows-1252, or else in `encoding`. Iterating gives pieces of whole lines."""

    def __init__(self, path: str | os.PathLike[str], encoding: str | None = None, most: int = MAX_FILE_BYTES) -> None:
        self._path, self._most = path, most
        tried = repr(encoding) if encoding else "UTF-8, UTF-16 or Windows-1252"
        self._fault = f"{path} cannot be read as text in {tried}"
        self._encoding = encoding or self._usual_encoding()

    def _usual_encoding(self) -> str:
        with _opened(self._path, self._most) as file:
            telling = next((piece for piece in _decodable_pieces(file) if not piece.isascii() or 0 in piece), b"")
        # Tables look like no language, so valid UTF-8 is always taken as UTF-8.
        match = charset_normalizer.from_bytes(
            telling,
            cp_isolation=_USUAL_ENCODINGS,
            steps=1,
            chunk_size=0,
            preemptive_behaviour=False,
        ).best()
        if match is None:
            raise UndecodableError(self._fault)
        return match.encoding

    def __iter__(self) -> Iterator[str]:
        for piece in self._pieces():
            if len(piece) - piece.rfind("\n") > LONGEST_LINE:
                raise InputError(f"a line has more than the limit of {LONGEST_LINE:,} characters")
            yield piece

    def read(self) -> str:
        return "".join(self._pieces())

    def _pieces(self) -> Iterator[str]:
        with _opened(self._path, self._most) as file:
            try:
                with io.TextIOWrapper(file, self._encoding) as text:
                    while piece := text.read(_PIECE) + text.readline(LONGEST_LINE):
                        if "\0" in piece:
                            raise UndecodableError(self._fault)
                        yield piece.removeprefix("\ufeff")
            except (UnicodeError, LookupError):
                raise UndecodableError(self._fault) from None


def _decodable_pieces(file: BinaryIO) -> Iterator[bytearray]:
    """Each ends on a pair of ASCII bytes, where neither UTF-8 nor UTF-16 can be within a character."""
    while piece := bytearray(file.read(_PIECE)):
        while not piece[-2:].isascii() and (pair := file.read(2)):
            piece += pair
        yield piece


def read_text(path: str | os.PathLike[str], most: int = MAX_FILE_BYTES) -> str:
    return TextFile(path, most=most).read()


class UndecodableError(InputError):
    """A file that is not text, or is in another encoding."""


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
