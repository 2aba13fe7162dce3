"""SOURCE and the options that go with it, declared once for every command."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Annotated, Any

from typer import Argument, Option

from teachgym.concepts import Target
from teachgym.scenario import Scenario, load_scenario
from teachgym.setting import setting
from teachgym.ui.terminal import say

SourceArgument = Annotated[str, Argument(help="A scenario's name, a scenario file or a table.", show_default=False)]
JsonOption = Annotated[bool, Option("--json", help="Print the result as JSON.")]

_TABLE = "Reading a table"


@dataclass(frozen=True)
class SourceOptions:
    target: Annotated[str | None, Option(help="A row's name, or else its index.")] = None
    k: Annotated[int | None, Option("-k", "--k", help="The most examples, or turns.")] = None
    max_lies: Annotated[int | None, Option(help="The most lies; 0 is an honest teacher.")] = None
    encoding: Annotated[str | None, Option(help="The file's encoding.", rich_help_panel=_TABLE)] = None

    def load(self, source: str) -> Scenario:
        """The scenario, with these options laid over it."""
        table_options = {field.name: getattr(self, field.name) for field in fields(self)[3:]}
        scenario = load_scenario(source, **{name: value for name, value in table_options.items() if value is not None})
        return setting(scenario, k=self.k, target=self._row(scenario), max_lies=self.max_lies)

    def _row(self, scenario: Scenario) -> Target | None:
        if self.target is not None and self.target.isdecimal() and self.target not in scenario.concepts.names:
            return int(self.target)
        return self.target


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
