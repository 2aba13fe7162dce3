from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from teachgym.measures import LearnerCurves
from teachgym.measures.analysis import Analysis
from teachgym.registry import WORST_CASE, AgentSpec
from teachgym.ui.analysis import analysis_chart, analysis_json, print_analysis
from teachgym.ui.error_curves import curves_chart, curves_json, print_curves
from teachgym.ui.plots import Chart, check_plot_path, save_chart
from teachgym.ui.source import JsonOption, SourceArgument, SourceOptions, introduce, with_source_options
from teachgym.ui.terminal import INTERRUPTED, console, print_json, say
from teachgym.ui.text import size_text


class _Views(NamedTuple):
    """The ways to present an `Analysis`, or else `LearnerCurves`."""

    print: Callable[[Any], None]
    json: Callable[[Any], dict[str, Any]]
    chart: Callable[[Any, str], Chart]


_OF_CLASS = _Views(print_analysis, analysis_json, analysis_chart)
_OF_LEARNER = _Views(print_curves, curves_json, curves_chart)


@with_source_options
def command(
    source: SourceArgument,
    options: SourceOptions,
    learner: Annotated[
        str, typer.Option(help="Measure this learner's error against k, and no dimensions.")
    ] = WORST_CASE,
    time_limit: Annotated[float, typer.Option(help="Seconds for all measures together, or inf.")] = 50,
    plot: Annotated[Path | None, typer.Option(help="Draw the results to a .png, .pdf or .svg.", metavar="FILE")] = None,
    as_json: JsonOption = False,
) -> None:
    """Measure a class: its dimensions, error against k, and the targets for which a lie pays."""
    if plot:
        check_plot_path(plot)
    scenario = options.load(source)
    concepts, target, allowed = scenario.concepts, scenario.target, scenario.allowed
    # A scenario's own k and lie limit are for one game. Here the whole curves are wanted.
    analysis: Any
    if AgentSpec.of(learner) == AgentSpec(WORST_CASE) and allowed is None and not isinstance(target, tuple):
        analysis, views = Analysis(concepts, target, options.k, options.max_lies), _OF_CLASS
    else:
        analysis, views = LearnerCurves(concepts, learner, target, options.k, options.max_lies, allowed), _OF_LEARNER
    interrupted = _measure(analysis.run(time_limit))
    if as_json:
        print_json({"title": scenario.title, "reading": scenario.reading} | views.json(analysis))
    else:
        introduce(scenario)
        if not scenario.reading:
            say(size_text(concepts), style="dim")
        views.print(analysis)
        if not analysis.proven:
            cause = "Stopped early" if interrupted else f"--time-limit {time_limit:g} ran out"
            say()
            say(f"{cause}. Single values are exact, and each range is proven to hold its value.", style="yellow")
    if plot:
        save_chart(views.chart(analysis, scenario.title), plot)
    if interrupted:
        raise typer.Exit(INTERRUPTED)


def _measure(steps: Iterator[str]) -> bool:
    """Returns whether Ctrl-C ended it."""
    terminal = console(stderr=True)
    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}. Ctrl-C prints what is known")
    try:
        with Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal) as progress:
            task = progress.add_task("")
            for doing in steps:
                progress.update(task, description=doing)
    except KeyboardInterrupt:
        return True
    return False
