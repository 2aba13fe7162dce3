from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from teachgym.errors import InputError
from teachgym.messages import counted, suggestion
from teachgym.storage import check_writable
from teachgym.ui.plots import Chart, save_chart
from teachgym.ui.reproduce import TOPICS, reproduce
from teachgym.ui.reproduce.results import Result
from teachgym.ui.source import JsonOption
from teachgym.ui.terminal import console, print_json, say, show, styled, table


def command(
    topics: Annotated[list[str] | None, typer.Argument(help=f"Some of: {', '.join(TOPICS)}. Default: all.")] = None,
    plots: Annotated[Path | None, typer.Option(help="Draw the figures here, as PNG and PDF.", metavar="DIR")] = None,
    as_json: JsonOption = False,
) -> None:
    """Recompute the published results beside their expected values. Exits with 1 on a mismatch."""
    for topic in topics or ():
        if topic not in TOPICS:
            raise InputError(f"unknown topic {topic!r}: {suggestion(topic, TOPICS)}")
    if plots:
        _make_folder(plots)
    by_topic: dict[str, list[Result]] = {}
    figures: list[Path] = []
    for topic in dict.fromkeys(topics or TOPICS):
        with console(stderr=True).status(f"Computing: {TOPICS[topic][0]}"):
            found = list(reproduce(topic))
            if plots:
                figures += [path for chart in found if isinstance(chart, Chart) for path in _draw(chart, plots)]
        by_topic[topic] = [result for result in found if isinstance(result, Result)]
        if not as_json:
            say(TOPICS[topic][0], style="bold")
            show(_table(by_topic[topic]))
            say()
    results = [result for listed in by_topic.values() for result in listed]
    mismatches = sum(not result.holds for result in results)
    if as_json:
        listed = [{"topic": topic} | asdict(result) for topic in by_topic for result in by_topic[topic]]
        print_json({"mismatches": mismatches, "results": listed, "figures": list(map(str, figures))})
    else:
        _sum_up(results, mismatches, figures)
    if mismatches:
        raise typer.Exit(1)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    check_writable(folder / "figure.png")


def _draw(chart: Chart, folder: Path) -> list[Path]:
    paths = [folder / f"{chart.name}{suffix}" for suffix in (".png", ".pdf")]
    for path in paths:
        save_chart(chart, path)
    return paths


def _table(results: list[Result]) -> Table:
    def verdict(result: Result) -> object:
        if not result.holds:
            return styled("MISMATCH", "bold red")
        return styled("estimate ok" if result.estimate else "ok", "green")

    grid = table(
        ["Result", "Computed", "Expected", ""], [(r.claim, r.computed, r.expected, verdict(r)) for r in results]
    )
    grid.expand = True
    for column, ratio in zip(grid.columns, (5, 2, 2), strict=False):
        column.ratio = ratio
    grid.columns[-1].width = len("estimate ok")
    return grid


def _sum_up(results: list[Result], mismatches: int, figures: list[Path]) -> None:
    if mismatches:
        say(
            f"{counted(mismatches, 'mismatch', 'mismatches')} among {counted(len(results), 'result')}.",
            style="bold red",
        )
    else:
        say(f"All {len(results)} results agree.", style="bold green")
    if estimates := sum(result.estimate for result in results):
        say(f"Estimates, {estimates} in all, come from seeded samples, and their expected ranges allow for chance.")
    if figures:
        say(f"Figures in {figures[0].parent}: {', '.join(figure.name for figure in figures)}")
