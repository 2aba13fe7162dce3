"""Loading a scenario from a built-in name, a TOML file or a table."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from teachgym import scenarios
from teachgym.concepts import ConceptClass, FixedTarget, Target
from teachgym.concepts.allowed import restriction
from teachgym.errors import InputError
from teachgym.families import View
from teachgym.files.toml import read_toml
from teachgym.messages import suggestion
from teachgym.scenario.file_format import FlagsFile, Quiz, ScenarioFile, build_concepts, by_instance, path_from
from teachgym.scenario.flags import read_flags
from teachgym.tables import TableOptions, read_table

BUILTIN = Path(scenarios.__file__).parent
RANDOM = "random"


@dataclass(frozen=True)
class Scenario:
    name: str
    title: str
    description: str
    concepts: ConceptClass
    k: int | None = None
    #: A row's index, or labels that no row has. None draws a row for each episode.
    target: FixedTarget | None = None
    max_lies: int | None = None
    view: View = "table"
    quiz: Quiz | None = None
    #: How its table was read, if it has one.
    reading: str = ""
    #: The user's files that it was read from.
    files: tuple[Path, ...] = ()
    #: Whether each example may be shown, numbered as the actions are. None allows all.
    allowed: tuple[bool, ...] | None = None


def builtin_scenarios() -> dict[str, str]:
    """The title of each built-in scenario, by name."""
    return {name: read_toml(path, ScenarioFile).title for name, path in _builtin_files().items()}


def load_scenario(source: str | os.PathLike[str] | Scenario, **table_options: Any) -> Scenario:
    """A built-in scenario, a `.toml` file, or a table. `table_options` are the fields of `TableOptions`."""
    options = TableOptions.checked(table_options)
    if isinstance(source, Scenario):
        _refuse_options(options)
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a scenario is given by its name or its file, not by a {type(source).__name__}")
    overrides = {name: value for name, value in table_options.items() if value is not None}
    typed = os.fspath(source)
    path = Path(os.path.expanduser(typed))  # noqa: PTH111 (Path's own raises for a file named ~$book.xlsx)
    exists = bool(typed) and os.path.lexists(path)
    if typed in _builtin_files() and (isinstance(source, str) or not exists):
        return _from_file(_builtin_files()[typed], overrides, builtin=True)
    if not exists:
        raise InputError(_not_found(typed, path))
    if path.name.lower().endswith((".toml", ".toml.txt")):  # Notepad adds .txt
        return _from_file(path, overrides, builtin=False)
    table = read_table(path, options)
    return Scenario(path.stem, path.name, "", table.concepts, reading=table.reading, files=(path,))


def load_class(source: Any, **table_options: Any) -> ConceptClass:
    """The class of a scenario or a table, which may also be an array, a list of rows or a data frame."""
    if isinstance(source, str | os.PathLike | Scenario):
        return load_scenario(source, **table_options).concepts
    options = TableOptions.checked(table_options)
    if isinstance(source, ConceptClass):
        _refuse_options(options)
        return source
    return read_table(source, options).concepts


@cache
def _builtin_files() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in BUILTIN.glob("*.toml")))


def _refuse_options(options: TableOptions) -> None:
    for name in options.stated():
        raise InputError(f"the table option {name} does not apply to a class that is already loaded")


def _not_found(typed: str, path: Path) -> str:
    if not path.suffix and len(path.parts) <= 1:
        return f"no scenario or file is named {typed!r}: {suggestion(typed, _builtin_files())}"
    try:
        beside = sorted(other.name for other in path.parent.iterdir())
    except (OSError, ValueError):
        beside = []
    hint = suggestion(path.name, beside)
    return f"there is no file {typed!r}" + (f": {hint}" if hint.endswith("?") else "")


def _from_file(path: Path, overrides: dict[str, Any], builtin: bool) -> Scenario:
    file = read_toml(path, ScenarioFile)
    try:
        built = build_concepts(file.concepts, path.parent, overrides)
        concepts = built.concepts
        target = target_in(concepts, _flags("target", file.target, path.parent, concepts))
        allowed = restriction(concepts, _flags("allowed", file.allowed, path.parent, concepts))
        if file.view not in (None, "table") and concepts.features is None:
            raise InputError(f"the view {file.view!r} needs concepts.features")
        if file.quiz:
            by_instance("quiz.answers", file.quiz.answers, concepts)
    except InputError as error:
        raise InputError(f"{path.stem if builtin else path}: {error}") from None
    named = [path_from(path.parent, one.file) for one in (file.target, file.allowed) if isinstance(one, FlagsFile)]
    return Scenario(
        name=path.stem,
        title=file.title or path.stem,
        description=file.description,
        concepts=concepts,
        k=file.k,
        target=target,
        max_lies=file.max_lies,
        view=file.view or built.view,
        quiz=file.quiz,
        reading=built.reading,
        files=() if builtin else tuple(filter(None, (path, built.table, *named))),
        allowed=allowed,
    )


def target_in(concepts: ConceptClass, target: Target | None) -> FixedTarget | None:
    """None, which `"random"` gives too, means that a row is to be drawn."""
    return None if target is None or (isinstance(target, str) and target == RANDOM) else concepts.resolve(target)


def _flags(field: str, given: Any, folder: Path, concepts: ConceptClass) -> Any:
    """Read a file or a flat list. Anything else, such as a row's name or a pair for each instance, stays as it is."""
    if isinstance(given, FlagsFile):
        return read_flags(field, path_from(folder, given.file), concepts)
    flat = isinstance(given, list) and not any(isinstance(entry, list) for entry in given)
    return read_flags(field, given, concepts) if flat else given
