"""Scenarios: a concept class with a game's defaults, from a built-in name, a TOML file or a table."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, NonNegativeInt

import teachgym.scenarios
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.families import FAMILIES, View
from teachgym.files import read_toml
from teachgym.names import suggestion
from teachgym.tables import TableOptions, read_table

BUILTIN = Path(teachgym.scenarios.__file__).parent


class Quiz(BaseModel):
    """A question, and the answer that each instance stands for."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    question: str
    answers: dict[str, str]


@dataclass(frozen=True)
class Scenario:
    name: str
    title: str
    description: str
    concepts: ConceptClass
    k: int | None = None
    target: int | None = None
    max_lies: int | None = None
    view: View = "table"
    quiz: Quiz | None = None
    reading: str = ""
    files: tuple[Path, ...] = field(default=())


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")
    title: str = ""
    description: str = ""
    k: NonNegativeInt | None = None
    target: int | str | None = None
    max_lies: NonNegativeInt | None = None
    view: View | None = None
    concepts: dict[str, Any]
    quiz: Quiz | None = None


def builtin_scenarios() -> dict[str, str]:
    """The title of each built-in scenario, by name."""
    return {path.stem: read_toml(path, _File).title for path in sorted(BUILTIN.glob("*.toml"), key=lambda p: p.stem)}


def load_scenario(source: "str | os.PathLike[str] | Scenario", **table_options: Any) -> Scenario:
    if isinstance(source, Scenario):
        return source
    builtin = {path.stem: path for path in BUILTIN.glob("*.toml")}
    path = builtin.get(str(source), Path(source))
    if not path.exists():
        raise InputError(f"no scenario or file is named {str(source)!r}: {suggestion(str(source), builtin)}")
    if path.suffix != ".toml":
        table = read_table(path, TableOptions(**table_options))
        return Scenario(path.stem, path.name, "", table.concepts, reading=table.reading, files=(path,))
    file = read_toml(path, _File)
    given, view = dict(file.concepts), "table"
    weights, features = given.pop("weights", None), given.pop("features", None)
    if "family" in given:
        build, view = FAMILIES[given.pop("family")]
        concepts = build(**given)
    elif "table" in given:
        concepts = read_table(path.parent / given.pop("table"), TableOptions(**given)).concepts
    else:
        rows, instances = given["rows"], given["instances"]
        matrix = [[x in row for x in instances] for row in rows.values()]
        concepts = ConceptClass(matrix, weights, names=rows, instance_names=instances, features=features)
    target = None if file.target is None else concepts.row(file.target)
    files = () if str(source) in builtin else (path,)
    return Scenario(
        path.stem,
        file.title,
        file.description,
        concepts,
        file.k,
        target,
        file.max_lies,
        file.view or view,
        file.quiz,
        "",
        files,
    )


def load_class(source: Any, **table_options: Any) -> ConceptClass:
    if isinstance(source, ConceptClass):
        return source
    if isinstance(source, str | os.PathLike | Scenario):
        return load_scenario(source, **table_options).concepts
    return read_table(source, TableOptions(**table_options)).concepts
