from pathlib import Path
from typing import Annotated

import typer
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from teachgym.measures.analysis import Analysis
from teachgym.ui.analysis import analysis_chart, analysis_json, print_analysis
from teachgym.ui.plots import check_plot_path, save_chart
from teachgym.ui.source import JsonOption, SourceArgument, SourceOptions, introduce, with_source_options
from teachgym.ui.terminal import INTERRUPTED, console, print_json, say
from teachgym.ui.text import size_text


@with_source_options
def command(
    source: SourceArgument,
    options: SourceOptions,
    time_limit: Annotated[float, typer.Option(help="Seconds for all measures together, or inf.")] = 50,
    plot: Annotated[Path | None, typer.Option(help="Draw the results to a .png, .pdf or .svg.", metavar="FILE")] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a class: its dimensions, error against k, and the targets for which a lie pays."""
    if plot:
        check_plot_path(plot)
    scenario = options.load(source)
    # A scenario's own k and lie limit are for one game. Here the whole curves are wanted.
    analysis = Analysis(scenario.concepts, scenario.target, options.k, options.max_lies)
    interrupted = _measure(analysis, time_limit)
    if as_json:
        print_json({"title": scenario.title, "reading": scenario.reading} | analysis_json(analysis))
    else:
        introduce(scenario)
        if not scenario.reading:
            say(size_text(scenario.concepts), style="dim")
        print_analysis(analysis)
        if not analysis.proven:
            cause = "Stopped early" if interrupted else f"--time-limit {time_limit:g} ran out"
            say()
            say(f"{cause}. Single values are exact, and each range is proven to hold its value.", style="yellow")
    if plot:
        save_chart(analysis_chart(analysis, scenario.title), plot)
    if interrupted:
        raise typer.Exit(INTERRUPTED)


def _measure(analysis: Analysis, time_limit: float) -> bool:
    """Returns whether Ctrl-C ended it."""
    terminal = console(stderr=True)
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}. Ctrl-C prints what is known")
    try:
        with Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal) as progress:
            task = progress.add_task("")
            for doing in analysis.run(time_limit):
                progress.update(task, description=doing)
    except KeyboardInterrupt:
        return True
    return False
