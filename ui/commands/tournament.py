from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import progress
from typer import Argument, Option

from teachgym.messages import counted
from teachgym.tournament import Results, Standing
from teachgym.tournament.run import REPORT, run_tournament
from teachgym.tournament.store import EpisodeCounts
from teachgym.ui.report.standings import notes, ranked_sides, standings_table, summary
from teachgym.ui.source import JsonOption
from teachgym.ui.terminal import INTERRUPTED, console, print_json, say, styled, table

_WIDE, _UNBOUNDED = 120, 10**4


def command(
    file: Annotated[str, Argument(help="A tournament file, or a built-in one: teach, query or predict.")],
    out: Annotated[Path, Option(help="The folder for the results. If it has some already, the rest are played.")],
    workers: Annotated[int | None, Option(help="How many processes. Default: one for each core.")] = None,
    scheduler: Annotated[str | None, Option(help="Play on this Dask cluster instead.", metavar="ADDRESS")] = None,
    as_json: JsonOption = False,
) -> None:
    """Play every teacher against every learner, rank them, and write a report."""
    terminal = console(stderr=True)
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    bar = progress.Progress(
        "Playing",
        *columns,
        "{task.description}",
        console=terminal,
        transient=True,
        auto_refresh=False,
        disable=not terminal.is_terminal,
    )
    task = bar.add_task("", total=None)

    def advance(now: EpisodeCounts) -> None:
        forfeits = counted(now.forfeits, "forfeit") if now.forfeits else ""
        if bar.tasks[0].total is None:  # what an earlier run played says nothing of this one's speed
            bar.reset(task, completed=now.done)
        bar.update(task, completed=now.done, total=now.total, description=forfeits, refresh=True)

    try:
        with bar:
            results = run_tournament(file, out, workers, scheduler, advance)
    except KeyboardInterrupt:
        done, total = int(bar.tasks[0].completed), bar.tasks[0].total
        saved = "" if total is None else f" with {done:,} of {int(total):,} episodes saved"
        terminal.print(styled(f"Stopped{saved}. The same command plays the rest."), soft_wrap=True)
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        sides = {"teachers": results.teachers, "learners": results.learners}
        print_json({"game": results.layout.game} | {name: list(map(_as_json, side)) for name, side in sides.items()})
    else:
        _print(results)


def _as_json(standing: Standing) -> dict[str, Any]:
    return {name: value._asdict() if hasattr(value, "_asdict") else value for name, value in asdict(standing).items()}


def _print(results: Results) -> None:
    screen = console()
    if not screen.is_terminal:
        screen.width = _UNBOUNDED  # a file or a pipe gets every column, and each name in one piece
    say(summary(results), style="bold")
    for side in ranked_sides(results):
        say()
        rows = standings_table(results, side, narrow=screen.width < _WIDE)
        grid = table(list(rows[0]), (list(row.values()) for row in rows))
        grid.collapse_padding, grid.pad_edge = True, False
        for column in (grid.columns[0], *grid.columns[2:]):
            column.no_wrap = True
        screen.print(grid)
    say()
    for note in notes(results):
        say(note)
    say("The report is ", results.folder / REPORT)
