"""What the report's heat maps and charts show. The template draws them, so that labels stay text in any script."""

import math
from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from teachgym.play.breaches import Side
from teachgym.tournament.layout import Pairing
from teachgym.tournament.results import Results
from teachgym.ui.report.standings import number

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555", "#b8a900")
_MOST_TICKS = 8


class Cell(NamedTuple):
    text: str
    heat: float  # from 0 to 1
    forfeits: int


class HeatMap(NamedTuple):
    title: str
    columns: list[str]
    rows: dict[str, list[Cell]]


class Point(NamedTuple):
    x: float  # from 0 to 1, like y
    y: float
    caption: str


class LineChart(NamedTuple):
    title: str
    x_ticks: dict[int, float]
    y_ticks: dict[str, float]
    lines: dict[str, list[Point]]
    optimum: list[Point]


def heat_maps(results: Results) -> list[HeatMap]:
    """Teacher by learner, overall and for each scenario. Query has no teachers, so its rows are the scenarios."""
    layout, learners = results.layout, [standing.label for standing in results.learners]
    groups: defaultdict[tuple[str | None, str, str], list[Pairing]] = defaultdict(list)
    for pairing in results.pairings:
        scenario = layout.events[pairing.scenario].label
        row = layout.teachers[pairing.teacher] or scenario
        for title in (None, scenario) if results.teachers and len(layout.events) > 1 else (None,):
            groups[title, row, layout.learners[pairing.learner]].append(pairing)
    means = {key: fmean(results.pairings[each].mean_error for each in group) for key, group in groups.items()}
    hottest = max(means.values()) or 1.0

    def cell(key: tuple[str | None, str, str]) -> Cell:
        forfeits = sum(lost.count for each in groups[key] for lost in results.pairings[each].forfeits)
        return Cell(number(means[key]), round(means[key] / hottest, 3), forfeits)

    rows = [standing.label for standing in results.teachers] or [event.label for event in layout.events]
    return [
        HeatMap(
            title or "All scenarios", learners, {row: [cell((title, row, one)) for one in learners] for row in rows}
        )
        for title in dict.fromkeys(title for title, _, _ in groups)
    ]


def colours(results: Results, side: Side) -> dict[str, str]:
    labels = [standing.label for standing in results.standings(side)]
    if len(labels) <= len(_COLOURS):
        return dict(zip(labels, _COLOURS, strict=False))
    return {label: f"hsl({index * 137.5 % 360:.0f} 65% 45%)" for index, label in enumerate(labels)}


def charts(results: Results, side: Side) -> list[LineChart]:
    """Error against k, for each scenario."""
    optima: defaultdict[tuple[int, int], list[float | None]] = defaultdict(list)
    for pairing, result in results.pairings.items():
        # With forfeits left out, the teachers' lines are over other episodes than the optimum.
        comparable = side is Side.TEACHER and all(lost.fault.culprit is side for lost in result.forfeits)
        optima[pairing.scenario, pairing.k].append(result.optimum if comparable else None)
    return [
        _chart(
            event.label,
            event.ks,
            {standing.label: standing.by_k.get(event.label, {}) for standing in results.standings(side)},
            {k: fmean(one or 0.0 for one in optima[index, k]) for k in event.ks if None not in optima[index, k]},
        )
        for index, event in enumerate(results.layout.events)
    ]


def _chart(
    title: str, ks: tuple[int, ...], errors: dict[str, dict[int, float]], optimum: dict[int, float]
) -> LineChart:
    ticks = _round_numbers(error for by_k in errors.values() for error in by_k.values())
    across = {k: (k - ks[0]) / (ks[-1] - ks[0]) if len(ks) > 1 else 0.5 for k in ks}
    labelled: list[int] = []
    for k in ks:
        if not labelled or across[k] - across[labelled[-1]] >= 0.6 / _MOST_TICKS:
            labelled.append(k)

    def points(label: str, by_k: dict[int, float]) -> list[Point]:
        return [Point(across[k], error / ticks[-1], f"{label}, k = {k}: {number(error)}") for k, error in by_k.items()]

    return LineChart(
        title,
        {k: across[k] for k in labelled},
        {f"{tick:g}": tick / ticks[-1] for tick in ticks},
        {label: points(label, by_k) for label, by_k in errors.items()},
        points("the optimum", optimum),
    )


def _round_numbers(values: Iterable[float]) -> list[float]:
    """At most six, from 0 to the highest value or just above."""
    top = max(values, default=0.0) or 1.0
    power = 10.0 ** math.floor(math.log10(top / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= top)
    return [step * index for index in range(math.ceil(top / step - 1e-9) + 1)]
