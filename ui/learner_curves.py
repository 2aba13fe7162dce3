"""One learner's error against k: in words, as JSON and as a chart. What is not proven is a range in all three."""

from typing import Any

from teachgym.measures import Bounds, LearnerCurves
from teachgym.ui.plots import BLUE, RED, Chart, Panel, Series
from teachgym.ui.terminal import say, show, table
from teachgym.ui.text import error_text, size_text, target_text


def print_curves(curves: LearnerCurves) -> None:
    rows = []
    for k, (errors, paying) in enumerate(zip(curves.bounds.tolist(), curves.lying_targets.tolist(), strict=True)):
        texts = (" to ".join(error_text(curves.concepts, end) for end in dict.fromkeys(ends)) for ends in errors)
        rows.append((k, *texts, Bounds(*paying) if curves.target is None else "a lie pays" * paying[0]))
        if not errors[0][1]:
            break
    headers = ["k", "Honest", "With lies", "Targets for which a lie pays" if curves.target is None else ""]
    columns = 2 if curves.max_lies == 0 else 4
    say()
    say(f"{_subject(curves)}: least error of {curves.learner}", style="bold")
    show(table(headers[:columns], [row[:columns] for row in rows]))
    if errors[0][1]:
        say(f"The table stops at k = {curves.last_k}; -k takes it further.", style="dim")


def curves_json(curves: LearnerCurves) -> dict[str, Any]:
    concepts, target = curves.concepts, curves.target
    errors = [
        {"k": k, "honest": _range(*honest), "with_lies": _range(*lying)}
        for k, (honest, lying) in enumerate(curves.bounds.tolist())
    ]
    return {
        "rows": concepts.n_rows,
        "concepts": concepts.n_concepts,
        "instances": concepts.n_instances,
        "learner": str(curves.learner),
        "proven": curves.proven,
        "max_lies": curves.max_lies,
        "class_errors": errors if target is None else None,
        "target": target,
        "target_name": concepts.names[target] if isinstance(target, int) else None,
        "target_errors": None if target is None else errors,
        "lying_targets_by_k": [{"k": k} | _range(*count) for k, count in enumerate(curves.lying_targets.tolist())],
    }


def curves_chart(curves: LearnerCurves, title: str) -> Chart:
    lines = [("honest", BLUE), ("with lies", RED)][: 1 + (curves.max_lies != 0)]
    series = [
        Series(label, range(curves.last_k + 1), upper, colour, other_end=lower)
        for (label, colour), (lower, upper) in zip(lines, curves.bounds.transpose(1, 2, 0).tolist(), strict=False)
    ]
    panel = Panel(_subject(curves), "examples, k", "least expected error", series)
    return Chart("analysis", title, f"{size_text(curves.concepts)}. The learner is {curves.learner}.", [panel])


def _subject(curves: LearnerCurves) -> str:
    if curves.target is None:
        return "The worst target at each k"
    return f"Target {target_text(curves.concepts, curves.target)}"


def _range(lower: float, upper: float) -> dict[str, Any]:
    return {"value": lower if lower == upper else None, "lower": lower, "upper": upper}
