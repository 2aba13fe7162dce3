"""Printing. Whatever came from a user's file passes through here, and stays text."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from teachgym.messages import printable

INTERRUPTED = 130  # the exit status after Ctrl-C


def console(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def styled(value: object, style: str = "") -> Text:
    return value if isinstance(value, Text) else Text(printable(str(value)), style)


def say(*parts: object, style: str = "") -> None:
    """Print one line."""
    console().print(Text.assemble(*(styled(part, style) for part in parts)), soft_wrap=True)


def show(renderable: RenderableType) -> None:
    console().print(renderable)


def complain(message: str) -> None:
    lines = "\n".join(map(printable, message.split("\n")))
    console(stderr=True).print(Text.assemble(("Error: ", "bold red"), lines), soft_wrap=True)


def table(headers: Sequence[object], rows: Iterable[Sequence[object]], title: object = None) -> Table:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, title_justify="left")
    grid.title = None if title is None else styled(title, "bold")
    for header in headers:
        grid.add_column(styled(header), overflow="fold")
    for row in rows:
        grid.add_row(*map(styled, row))
    return grid


def print_json(result: Any) -> None:
    print(json.dumps(result))
