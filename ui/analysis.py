"""An analysis in words, as JSON and as a chart. A result that is not proven appears as a range in all three."""

from typing import Any

import numpy as np

from teachgym.measures.analysis import DIMENSIONS, Analysis
from teachgym.measures.bounds import Bounds
from teachgym.measures.lies import PayingLie
from teachgym.messages import counted
from teachgym.ui.plots import BLUE, RED, Chart, Panel, Series
from teachgym.ui.terminal import say, show, table
from teachgym.ui.text import error_text, instance_text, row_text, size_text, yes_no

_MOST_LIES_LISTED = 10


def print_analysis(analysis: Analysis) -> None:
    say()
    show(table(["Dimension", "Value", ""], [_dimension_row(analysis, name) for name in DIMENSIONS]))
    if analysis.teaching_dimensions is not None:
        say()
        counts = (f"{size} ({count:,})" for size, count in _dimension_counts(analysis).items())
        say(f"Teaching dimensions, with how many concepts have each: {', '.join(counts)}")
    for target in _subjects(analysis):
        say()
        _print_curves(analysis, target)
    if analysis.max_lies != 0:
        say()
        _print_lies(analysis)


def analysis_json(analysis: Analysis) -> dict[str, Any]:
    concepts, sizes = analysis.concepts, analysis.teaching_dimensions

    def curves(target: int | None) -> list[dict[str, Any]]:
        return [
            {"k": k, "honest": _json(honest, concepts.total_units), "with_lies": _json(lying, concepts.total_units)}
            for k, (honest, lying) in enumerate(zip(*analysis.curves(target), strict=True))
        ]

    def lie_json(lie: PayingLie) -> dict[str, Any]:
        about = {"target": lie.target, "target_name": concepts.names[lie.target], "k": lie.k}
        return about | {"error": lie.lesson.error, "honest_error": lie.honest_error, "examples": lie.lesson.examples}

    return {
        "rows": concepts.n_rows,
        "concepts": concepts.n_concepts,
        "instances": concepts.n_instances,
        "proven": analysis.proven,
        "dimensions": {name: _json(bounds) for name, bounds in analysis.dimensions.items()},
        "teaching_dimensions": None if sizes is None else sizes.tolist(),
        "max_lies": analysis.max_lies,
        "class_errors": curves(None),
        "target": analysis.target,
        "target_name": None if analysis.target is None else concepts.names[analysis.target],
        "target_errors": None if analysis.target is None else curves(analysis.target),
        "lying_targets": _json(analysis.lies.count_at_any_k()),
        "lying_targets_by_k": [{"k": k} | _json(analysis.lies.count(k)) for k in analysis.lies.paying],
        "paying_lies": list(map(lie_json, analysis.lies.found())),
    }


def analysis_chart(analysis: Analysis, title: str) -> Chart:
    panels = [curve_panel(analysis, target) for target in _subjects(analysis)]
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


def curve_panel(analysis: Analysis, target: int | None, title: str = "") -> Panel:
    """The lines are what a known lesson achieves, and shading reaches down to what is proven."""
    total, curves = analysis.concepts.total_units, analysis.curves(target)
    lines = [("honest", BLUE, curves.honest), ("with lies", RED, curves.with_lies)][: 1 + (analysis.max_lies != 0)]
    series = []
    for label, colour, curve in lines:
        lowers, uppers = (np.array(curve) / total).T.tolist()
        series.append(Series(label, list(range(len(curve))), uppers, colour, other_end=lowers))
    return Panel(title or _subject_text(analysis, target), "examples, k", "optimal teaching error", series)


def _subjects(analysis: Analysis) -> list[int | None]:
    return list(dict.fromkeys([None, analysis.target]))


def _subject_text(analysis: Analysis, target: int | None) -> str:
    return "The worst target at each k" if target is None else f"Target {row_text(analysis.concepts, target)}"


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


def _print_curves(analysis: Analysis, target: int | None) -> None:
    def text(cost: Bounds) -> str:
        ends = (error_text(analysis.concepts, end / analysis.concepts.total_units) for end in dict.fromkeys(cost))
        return " to ".join(ends)

    headers = ["k", "Honest", "With lies", "Targets for which a lie pays" if target is None else ""]
    rows = []
    for k, (honest, lying) in enumerate(zip(*analysis.curves(target), strict=True)):
        pays = analysis.lies.count(k) if target is None else "a lie pays" if lying.upper < honest.lower else ""
        rows.append((k, text(honest), text(lying), pays))
        if not honest.upper:
            break
    columns = 2 if analysis.max_lies == 0 else 4
    say(f"{_subject_text(analysis, target)}: optimal teaching error", style="bold")
    show(table(headers[:columns], [row[:columns] for row in rows]))
    if target is None and honest.upper:
        say(f"The table stops at k = {analysis.last_k}; -k takes it further.", style="dim")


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


def _json(bounds: Bounds, total: int | None = None) -> dict[str, Any]:
    lower, upper = bounds if total is None else (end / total for end in bounds)
    return {"value": lower if bounds.exact else None, "lower": lower, "upper": upper}
