"""An analysis in words, as JSON and as a chart. A result that is not proven appears as a range in all three."""

from typing import Any

import numpy as np

from teachgym.measures.analysis import DIMENSIONS, Analysis
from teachgym.measures.lies import PayingLie
from teachgym.messages import counted
from teachgym.ui.error_curves import ErrorTable, class_json, range_json
from teachgym.ui.plots import RED, Chart, Panel, Series
from teachgym.ui.terminal import say, show, table
from teachgym.ui.text import error_text, instance_text, row_text, size_text, yes_no

_MOST_LIES_LISTED = 10
_ERROR = "optimal teaching error"


def print_analysis(analysis: Analysis) -> None:
    say()
    show(table(["Dimension", "Value", ""], [_dimension_row(analysis, name) for name in DIMENSIONS]))
    if analysis.teaching_dimensions is not None:
        say()
        counts = (f"{size} ({count:,})" for size, count in _dimension_counts(analysis).items())
        say(f"Teaching dimensions, with how many concepts have each: {', '.join(counts)}")
    for target in _subjects(analysis):
        _error_table(analysis, target).print(_ERROR)
    if analysis.max_lies != 0:
        say()
        _print_lies(analysis)


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    concepts, sizes = analysis.concepts, analysis.teaching_dimensions
    of_class = _error_table(analysis, None)

    def lie_json(lie: PayingLie) -> dict[str, Any]:
        about = {"target": lie.target, "target_name": concepts.names[lie.target], "k": lie.k}
        return about | {"error": lie.lesson.error, "honest_error": lie.honest_error, "examples": lie.lesson.examples}

    return class_json(concepts) | {
        "proven": analysis.proven,
        "dimensions": {name: range_json(*bounds) for name, bounds in analysis.dimensions.items()},
        "teaching_dimensions": None if sizes is None else sizes.tolist(),
        "max_lies": analysis.max_lies,
        "class_errors": of_class.errors_json(),
        "target": analysis.target,
        "target_name": None if analysis.target is None else concepts.names[analysis.target],
        "target_errors": None if analysis.target is None else _error_table(analysis, analysis.target).errors_json(),
        "lying_targets": range_json(*analysis.lies.count_at_any_k()),
        "lying_targets_by_k": of_class.lying_targets_json(),
        "paying_lies": list(map(lie_json, analysis.lies.found())),
    }


def analysis_chart(analysis: Analysis, title: str) -> Chart:
    panels = [_error_table(analysis, target).panel(_ERROR) for target in _subjects(analysis)]
    if analysis.teaching_dimensions is not None:
        counts = _dimension_counts(analysis)
        bars = Series("concepts", list(counts), list(counts.values()), kind="bars")
        panels.append(Panel("Teaching dimensions", "examples needed", "concepts", [bars], y_scale="count"))
    if analysis.lies.count_at_any_k().upper:
        ks = list(analysis.lies.paying)
        proven, possible = zip(*map(analysis.lies.count, ks), strict=True)
        bars = Series("proven", ks, proven, RED, "bars", possible)
        panels.append(Panel("Targets for which a lie pays", "examples, k", "targets", [bars], y_scale="count"))
    dimensions = "; ".join(f"{DIMENSIONS[name]} {bounds}" for name, bounds in analysis.dimensions.items())
    return Chart("analysis", title, f"{size_text(analysis.concepts)}. {dimensions}.", panels)


def _error_table(analysis: Analysis, target: int | None) -> ErrorTable:
    errors = np.stack(analysis.curves(target), axis=1) / analysis.concepts.total_units
    counts = [analysis.lies.count(k) for k in analysis.lies.paying]
    return ErrorTable(analysis.concepts, target, analysis.max_lies, errors, counts)


def _subjects(analysis: Analysis) -> list[int | None]:
    """None, for the class as a whole, and then the target if there is one."""
    return list(dict.fromkeys([None, analysis.target]))


def _dimension_counts(analysis: Analysis) -> dict[int, int]:
    assert analysis.teaching_dimensions is not None
    sizes, counts = np.unique(analysis.teaching_dimensions[analysis.concepts.distinct], return_counts=True)
    return dict(zip(sizes.tolist(), counts.tolist(), strict=True))


def _dimension_row(analysis: Analysis, name: str) -> tuple[str, str, str]:
    bounds, sizes = analysis.dimensions[name], analysis.teaching_dimensions
    note = "" if bounds.exact else "not settled"
    if name == "teaching" and sizes is not None:
        note = f"needed by {row_text(analysis.concepts, int(sizes.argmax()))}"
    return DIMENSIONS[name], str(bounds), note


def _print_lies(analysis: Analysis) -> None:
    concepts, count = analysis.concepts, analysis.lies.count_at_any_k()
    scope = f" up to k = {analysis.last_k}" if analysis.curves().honest[-1].upper else ""
    if not count.upper:
        say(f"A lie never pays{scope}.", style="bold")
        return
    say(f"A lie pays for {count} of {counted(concepts.n_concepts, 'target')}{scope}.", style="bold")
    best: dict[int, PayingLie] = {}
    for lie in sorted(analysis.lies.found(), key=_loss):
        best.setdefault(lie.target, lie)
    if best:
        rows = [_lie_row(analysis, lie) for lie in list(best.values())[:_MOST_LIES_LISTED]]
        show(table(["Target", "Best k", "Honest", "With lies", "The lies"], rows))
    if len(best) > _MOST_LIES_LISTED:
        say(f"These gain the most. --json lists all {len(best):,}.", style="dim")


def _loss(lie: PayingLie) -> float:
    return round(lie.lesson.error - lie.honest_error, 12)


def _lie_row(analysis: Analysis, lie: PayingLie) -> tuple[object, ...]:
    concepts = analysis.concepts
    lies = (
        f"{instance_text(concepts, instance)}: {yes_no(label)}"
        for instance, label in lie.lesson.examples
        if concepts.label(lie.target, instance) != label
    )
    errors = (error_text(concepts, error) for error in (lie.honest_error, lie.lesson.error))
    return row_text(concepts, lie.target), lie.k, *errors, ", ".join(lies)
