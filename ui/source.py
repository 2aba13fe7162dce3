"""SOURCE and the options that go with it, declared once for every command."""

import functools
import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, get_args

from typer import Argument, Option

from teachgym.concepts import Target
from teachgym.errors import InputError
from teachgym.messages import suggestion
from teachgym.scenario import RANDOM, Scenario, load_scenario
from teachgym.scenario.flags import read_flags
from teachgym.scenario.setting import holding_out, setting
from teachgym.tables.options import OPTION_NAMES, Missing
from teachgym.ui.terminal import say

SourceArgument = Annotated[str, Argument(help="A scenario's name, a scenario file or a table.", show_default=False)]
JsonOption = Annotated[bool, Option("--json", help="Print the result as JSON.")]


_LIST = "A LIST is 1,0,1 or the yeses' names, A,C, or a file with one row or column."


def _listed(text: str) -> Any:
    return Option(help=text, metavar="LIST", show_default=False)


def _reading(text: str, metavar: str | None = None) -> Any:
    return Option(help=text, metavar=metavar, show_default=False, rich_help_panel="Reading a table")


@dataclass(frozen=True)
class SourceOptions:
    target: Annotated[str | None, Option(help="A row's name, or else its index, or else labels: a LIST.")] = None
    k: Annotated[int | None, Option("-k", "--k", help="The most examples, or turns.")] = None
    max_lies: Annotated[int | None, Option(help="The most lies; 0 is an honest teacher.")] = None
    allowed: Annotated[str | None, _listed(f"The instances that may be shown, or positive. {_LIST}")] = None
    held_out: Annotated[str | None, _listed("Instances that are never shown, and alone are scored.")] = None
    header: Annotated[bool | None, _reading("Whether the first row names the columns.")] = None
    names: Annotated[str | None, _reading("The column that names the rows, or none.", "COLUMN")] = None
    drop: Annotated[
        list[str] | None, _reading("Columns to leave out, by name or position from 1: A,B or a range, 2-9.", "COLUMNS")
    ] = None
    categories: Annotated[
        list[str] | None, _reading("Columns to expand, an instance a value: A,B, a range, or all.", "COLUMNS")
    ] = None
    missing: Annotated[str | None, _reading(f"For missing values: {', '.join(get_args(Missing))}.", "RULE")] = None
    skip: Annotated[int | None, _reading("How many lines to pass over at the top.", "LINES")] = None
    transpose: Annotated[bool | None, _reading("The columns are the hypotheses.")] = None
    delimiter: Annotated[str | None, _reading("One character, or tab or space.", "CHARACTER")] = None
    encoding: Annotated[str | None, _reading("Unless it is UTF-8, UTF-16 or Windows-1252.", "NAME")] = None
    sheet: Annotated[str | None, _reading("A workbook's sheet, by name or position from 1.", "SHEET")] = None

    def load(self, source: str) -> Scenario:
        """The scenario, with these options laid over it."""
        scenario = load_scenario(source, **{name: getattr(self, name) for name in OPTION_NAMES})
        files = [Path(typed) for typed in (self.target, self.allowed, self.held_out) if typed and _is_file(typed)]
        scenario = replace(scenario, files=(*scenario.files, *files))
        allowed: Any = self.allowed
        if allowed not in (None, "positive"):
            allowed = _flags("--allowed", allowed, scenario)
        scenario = setting(scenario, k=self.k, target=self._target(scenario), max_lies=self.max_lies, allowed=allowed)
        if self.held_out is None:
            return scenario
        return holding_out(scenario, _flags("--held-out", self.held_out, scenario))

    def _target(self, scenario: Scenario) -> Target | None:
        typed = self.target
        if typed is None or typed == RANDOM or typed in scenario.concepts.names:
            return typed
        if typed.isdecimal():
            return int(typed)
        return _flags("--target", typed, scenario) if "," in typed or _is_file(typed) else typed


def _is_file(typed: str) -> bool:
    return os.path.isfile(typed)  # noqa: PTH113 (Path's own raises for a long list)


def _flags(option: str, typed: str, scenario: Scenario) -> Any:
    if _is_file(typed):
        return read_flags(option, Path(typed), scenario.concepts)
    entries, names = [entry.strip() for entry in typed.split(",") if entry.strip()], scenario.concepts.instance_names
    if "," not in typed and typed.strip() not in names:
        raise InputError(f"{option}: no file or instance is named {typed!r}: {suggestion(typed, names)}")
    # Unnamed instances go by their indices, so a short list of 0 and 1 may be names.
    named = len(entries) < len(names) and len(set(entries)) == len(entries) and set(entries) <= set(names)
    cells = set(entries) <= {"0", "1"} and not named
    return read_flags(option, list(map(int, entries)) if cells else entries, scenario.concepts)


def with_source_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of `SourceOptions` in place of the command's `options` parameter."""
    shared = inspect.signature(SourceOptions).parameters

    @functools.wraps(command)
    def expanded(**given: Any) -> None:
        command(options=SourceOptions(**{name: given.pop(name) for name in shared}), **given)

    parameters = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for own in inspect.signature(command).parameters.values()
        for parameter in (shared.values() if own.name == "options" else [own])
    ]
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return expanded


def introduce(scenario: Scenario) -> None:
    """Say what the source is, and how a table was read."""
    say(scenario.title, style="bold")
    if scenario.reading:
        say(scenario.reading, style="dim")
