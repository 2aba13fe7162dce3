"""The show's text, in English or from a translator's copy of the English file."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from teachgym.errors import InputError
from teachgym.files.toml import read_toml
from teachgym.messages import listing, suggestion
from teachgym.scenario import BUILTIN

ENGLISH = BUILTIN / "languages" / "en.toml"

_BLANK = re.compile(r"\{(\w+)\}")
_OTHER = "other"

#: A phrase's wording for each count that has its own, and under "other" for the rest.
Forms = Mapping[str, str]

_translations: dict[str, Forms] = {}
_material: dict[str, str] = {}


class _LanguageFile(BaseModel):
    model_config = ConfigDict(extra="allow")
    material: dict[str, str] = {}


def phrase(key: str, **values: object) -> str:
    """The text under `key`, with its blanks filled in. The value called `count` chooses among its forms."""
    forms = _translations.get(key) or _english()[key]
    wording = forms.get(str(values.get("count")), forms[_OTHER])
    return _BLANK.sub(lambda blank: _written(values[blank[1]]), wording)


def has_phrase(key: str) -> bool:
    return key in _english()


def blanks(key: str) -> set[str]:
    """The names of the values that a phrase takes."""
    return _blanks(_english()[key])


def translated(text: str) -> str:
    """Text that is kept with its data, such as a level's title or a quiz question."""
    return _material.get(text, text)


def use_language(language: str) -> None:
    """Switch to a built-in language, by its code, or to a file. What it leaves out stays in English."""
    built_in = {path.stem: path for path in ENGLISH.parent.glob("*.toml")}
    path = built_in.get(language, Path(language))
    if not path.exists():
        raise InputError(
            f"--language takes a file or one of {listing(sorted(built_in))}, and {language!r} is neither. "
            "`teachgym play --save-text FILE.toml` writes a file to translate"
        )
    file = read_toml(path, _LanguageFile)
    try:
        phrases = {key: _checked(key, forms) for key, forms in _phrases(file.model_extra or {})}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    _translations.clear()
    _translations.update(phrases)
    _material.clear()
    _material.update(file.material)


@cache
def _english() -> dict[str, Forms]:
    return dict(_phrases(read_toml(ENGLISH, _LanguageFile).model_extra or {}))


def _phrases(section: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Forms]]:
    for name, entry in section.items():
        if not isinstance(entry, dict):
            yield prefix + name, {_OTHER: entry}
        elif _OTHER in entry:
            yield prefix + name, entry
        else:
            yield from _phrases(entry, f"{prefix}{name}.")


def _checked(key: str, forms: Forms) -> Forms:
    if not has_phrase(key):
        if has_phrase(parent := key.rpartition(".")[0]):
            raise InputError(f"{parent} needs a form called {_OTHER}")
        raise InputError(f"unknown phrase {key!r}: {suggestion(key, _english())}")
    for count, wording in forms.items():
        if not isinstance(wording, str):
            raise InputError(f"{key} must be text in quotes, not {wording!r}")
        if count != _OTHER and not (count.isdecimal() and "count" in blanks(key)):
            raise InputError(f"{key} cannot have the form {count!r}: a form is a value of its {{count}}")
    if unknown := _blanks(forms) - blanks(key):
        raise InputError(f"{key} has no blank {{{min(unknown)}}}; it has {listing(sorted(blanks(key))) or 'none'}")
    return forms


def _blanks(forms: Forms) -> set[str]:
    return {blank for wording in forms.values() for blank in _BLANK.findall(wording)}


def _written(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value)
