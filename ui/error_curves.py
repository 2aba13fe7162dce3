"""The least error against k: in words, as JSON and as a chart. What is not proven is a range in all three."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import TOLERANCE
from teachgym.concepts import ConceptClass, FixedTarget
from teachgym.measures import Bounds, LearnerCurves
from teachgym.ui.plots import BLUE, RED, Chart, Panel, Series
from teachgym.ui.terminal import say, show, table
from teachgym.ui.text import error_text, size_text, target_text


class ErrorTable(NamedTuple):
    concepts: ConceptClass
    #: None stands for the worst target at each k.
    target: FixedTarget | None
    max_lies: int | None
    #: (k + 1, honest or with lies, lower or upper)
    errors: NDArray[np.float64]
    #: For each k, how many targets a lie pays for.
    lying_targets: list[Bounds]

    def print(self, quantity: str) -> None:
        rows = []
        for k, (honest, lying) in enumerate(self.errors.tolist()):
            pays = "a lie pays" if lying[1] < honest[0] - TOLERANCE else ""
            rows.append(
                (k, self._text(honest), self._text(lying), self.lying_targets[k] if self.target is None else pays)
            )
            if not honest[1]:
                break
        headers = ["k", "Honest", "With lies", "Targets for which a lie pays" if self.target is None else ""]
        columns = 2 if self.max_lies == 0 else 4
        say()
        say(f"{self._subject}: {quantity}", style="bold")
        show(table(headers[:columns], [row[:columns] for row in rows]))
        if honest[1]:
            say(f"The table stops at k = {k}; -k takes it further.", style="dim")

    def errors_json(self) -> list[dict[str, Any]]:
        by_k = enumerate(self.errors.tolist())
        return [{"k": k, "honest": range_json(*honest), "with_lies": range_json(*lying)} for k, (honest, lying) in by_k]

    def lying_targets_json(self) -> list[dict[str, Any]]:
        return [{"k": k} | range_json(*count) for k, count in enumerate(self.lying_targets)]

    def panel(self, quantity: str) -> Panel:
        """The lines are what a known lesson achieves, and shading reaches down to what is proven."""
        lines = [("honest", BLUE)] if self.max_lies == 0 else [("honest", BLUE), ("with lies", RED)]
        series = []
        for side, (label, colour) in enumerate(lines):
            lowers, uppers = self.errors[:, side].T.tolist()
            series.append(Series(label, range(len(uppers)), uppers, colour, other_end=lowers))
        return Panel(self._subject, "examples, k", quantity, series)

    @property
    def _subject(self) -> str:
        if self.target is None:
            return "The worst target at each k"
        return f"Target {target_text(self.concepts, self.target)}"

    def _text(self, ends: list[float]) -> str:
        return " to ".join(error_text(self.concepts, end) for end in dict.fromkeys(ends))


def range_json(lower: float, upper: float) -> dict[str, Any]:
    return {"value": lower if lower == upper else None, "lower": lower, "upper": upper}


def class_json(concepts: ConceptClass) -> dict[str, Any]:
    return {"rows": concepts.n_rows, "concepts": concepts.n_concepts, "instances": concepts.n_instances}


def print_curves(curves: LearnerCurves) -> None:
    _table_of(curves).print(f"least error of {curves.learner}")


def curves_json(curves: LearnerCurves) -> dict[str, Any]:
    errors, target = _table_of(curves), curves.target
    return class_json(curves.concepts) | {
        "learner": str(curves.learner),
        "proven": curves.proven,
        "max_lies": curves.max_lies,
        "class_errors": errors.errors_json() if target is None else None,
        "target": target,
        "target_name": curves.concepts.names[target] if isinstance(target, int) else None,
        "target_errors": None if target is None else errors.errors_json(),
        "lying_targets_by_k": errors.lying_targets_json(),
    }


def curves_chart(curves: LearnerCurves, title: str) -> Chart:
    caption = f"{size_text(curves.concepts)}. The learner is {curves.learner}."
    return Chart("analysis", title, caption, [_table_of(curves).panel("least expected error")])


def _table_of(curves: LearnerCurves) -> ErrorTable:
    counts = [Bounds(*count) for count in curves.lying_targets.tolist()]
    return ErrorTable(curves.concepts, curves.target, curves.max_lies, curves.bounds, counts)
