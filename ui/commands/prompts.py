from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from teachgym.messages import counted
from teachgym.storage import check_writable
from teachgym.text.jsonl import write_lines
from teachgym.text.tasks import generate_tasks
from teachgym.ui.terminal import say


def command(
    out: Annotated[Path, Option(help="The file to write, with one task a line, as JSON.")],
    n: Annotated[int, Option("-n", help="How many tasks.")] = 200,
    seed: Annotated[int, Option(help="Decides the tasks.")] = 0,
    split: Annotated[Literal["test", "train"], Option(help="No table is in both.")] = "test",
    size: Annotated[list[str] | None, Option(help="small, medium or large. Default: all three.")] = None,
    lies: Annotated[
        list[str] | None,
        Option(help="allowed, forbidden or unmentioned. Default: all three for test, and forbidden for train."),
    ] = None,
    style: Annotated[list[str] | None, Option(help="table or story. Default: table.")] = None,
) -> None:
    """Write teaching tasks for a language model. Repeat --size, --lies or --style to have several."""
    check_writable(out)
    write_lines(out, generate_tasks(n, seed, split, size, lies, style or "table"))
    say(f"Wrote {counted(n, split + ' task')} to {out}")
