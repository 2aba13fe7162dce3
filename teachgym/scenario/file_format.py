"""The fields of a scenario file, and the concept class that its `[concepts]` section describes."""

import inspect
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StrictInt, create_model

from teachgym.concepts import ConceptClass, check_size
from teachgym.errors import InputError
from teachgym.families import FAMILIES, View
from teachgym.files.toml import validated
from teachgym.messages import listing, suggestion
from teachgym.scenario.flags import Row, check_known, yeses_of
from teachgym.tables import TableOptions, read_table
from teachgym.tables.cells import visible
from teachgym.tables.options import OPTION_NAMES

Value = TypeVar("Value")
_KINDS = ("family", "table", "rows")

# An answer such as 1988 is text, with or without its quotes.
Text = Annotated[str, BeforeValidator(lambda x: str(x) if type(x) in (int, float) else x), AfterValidator(visible)]
Count = Annotated[StrictInt, Field(ge=0)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Quiz(_Section):
    """A question, and the answer that each instance stands for, by the instance's name."""

    question: Text
    answers: dict[str, Text]


class FlagsFile(_Section):
    """A table that holds a yes or no for each instance."""

    file: str


class ScenarioFile(_Section):
    title: Text = ""
    description: Text = ""
    k: Count | None = None
    target: Count | str | list[Any] | FlagsFile | None = None
    allowed: Literal["positive"] | list[Any] | FlagsFile | None = None
    max_lies: Count | None = None
    view: View | None = None
    concepts: dict[str, Any]
    quiz: Quiz | None = None


class _Concepts(_Section):
    weights: list[float] | dict[str, float] | None = None
    features: list[list[float]] | dict[str, list[float]] | None = None


class _WrittenOut(_Concepts):
    rows: dict[Text, Row] | list[Row]
    instances: list[Text] | None = None
    names: list[Text] | None = None


@dataclass(frozen=True)
class Built:
    concepts: ConceptClass
    view: View = "table"
    reading: str = ""
    table: Path | None = None


def build_concepts(section: Mapping[str, Any], folder: Path, overrides: Mapping[str, Any]) -> Built:
    """A table's path starts at `folder`, and `overrides` are table options that replace the section's."""
    kind = _kind(section)
    if overrides and kind != "table":
        raise InputError(f"it reads no table, so the table option {next(iter(overrides))} does not apply")
    if kind == "rows":
        given: Any = validated(_WrittenOut, section, "concepts")
        built = Built(_written_out(given))
    elif kind == "table":
        given = validated(_table_fields(), section, "concepts")
        options = TableOptions.checked(
            {name: getattr(given, name) for name in OPTION_NAMES} | dict(overrides), "concepts"
        )
        path = path_from(folder, given.table)
        table = read_table(path, options)
        built = Built(table.concepts, reading=table.reading, table=path)
    else:
        name = str(section["family"])
        if name not in FAMILIES:
            raise InputError(f"unknown family {name!r}: {suggestion(name, FAMILIES)}")
        given = validated(_family_fields(name), section, "concepts")
        build, view = FAMILIES[name]
        built = Built(build(**{field: getattr(given, field) for field in inspect.signature(build).parameters}), view)
    return Built(_weighted(built.concepts, given), built.view, built.reading, built.table)


def path_from(folder: Path, typed: str) -> Path:
    return folder / Path(typed.replace("\\", "/"))


def _kind(section: Mapping[str, Any]) -> str:
    for name in section:
        if name in ScenarioFile.model_fields:
            raise InputError(f"the field {name} goes above [concepts], not in it")
    # A random table's `rows` is its height.
    kinds = [kind for kind in _KINDS if kind in section and not isinstance(section[kind], int)]
    if len(kinds) == 1:
        return kinds[0]
    for name in sorted(section.keys() - _KINDS):
        if (hint := suggestion(name, _KINDS)).endswith("?"):
            raise InputError(f"unknown field 'concepts.{name}': {hint}")
    raise InputError(f"[concepts] needs exactly one of family, table and rows, but has {listing([*section]) or 'none'}")


@cache
def _table_fields() -> type[_Concepts]:
    options: dict[str, Any] = dict.fromkeys(OPTION_NAMES, (Any, None))
    return create_model("Table", __base__=_Concepts, table=(str, ...), **options)


@cache
def _family_fields(family: str) -> type[_Concepts]:
    """A family's fields are its function's parameters."""
    checked = {
        int: StrictInt,
        int | Sequence[str]: StrictInt | list[Text],
        Mapping[str, Sequence[str]]: dict[Text, list[Text]],
    }
    fields: dict[str, Any] = {
        name: (
            checked.get(parameter.annotation, parameter.annotation),
            ... if parameter.default is parameter.empty else parameter.default,
        )
        for name, parameter in inspect.signature(FAMILIES[family].build).parameters.items()
    }
    return create_model("Family", __base__=_Concepts, family=(str, ...), **fields)


def _written_out(given: _WrittenOut) -> ConceptClass:
    if isinstance(given.rows, dict):
        if given.names is not None:
            raise InputError("concepts.rows names its rows already: leave out concepts.names")
        rows, names = list(given.rows.values()), list(given.rows)
    else:
        rows, names = given.rows, given.names or []
    for name, count in Counter(given.instances).items():
        if count > 1:
            raise InputError(f"concepts.instances lists {name!r} {count} times")
    columns = {name: column for column, name in enumerate(given.instances or ())}
    width = len(columns) or (len(rows[0]) if rows else 0)
    check_size(len(rows), width)
    matrix = np.zeros((len(rows), width), bool)
    for index, row in enumerate(rows):
        try:
            matrix[index, yeses_of(row, columns, width)] = True
        except InputError as error:
            raise InputError(f"concepts.rows, row {names[index] if index < len(names) else index!r}: {error}") from None
    if not names and rows and all(isinstance(row, str) for row in rows):
        names = [str(row) or "empty" for row in rows]
    return ConceptClass(matrix, names=names or None, instance_names=given.instances)


def _weighted(concepts: ConceptClass, given: _Concepts) -> ConceptClass:
    if given.weights is None and given.features is None:
        return concepts
    weights, features = given.weights, given.features
    if isinstance(weights, dict):
        weights = by_instance("concepts.weights", weights, concepts)
    if isinstance(features, dict):
        features = by_instance("concepts.features", features, concepts)
    return concepts.reweighted(weights, features)


def by_instance(field: str, values: Mapping[str, Value], concepts: ConceptClass) -> list[Value]:
    """The values in the instances' order. Every instance must have one."""
    check_known(f"instance in {field},", values, dict.fromkeys(concepts.instance_names))
    if absent := [name for name in concepts.instance_names if name not in values]:
        raise InputError(f"{field} has nothing for {listing(absent)}")
    return [values[name] for name in concepts.instance_names]
