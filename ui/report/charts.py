"""What the report's heat maps and charts show. The template draws them, so that labels stay text in any script."""

import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, count
from statistics import fmean
from typing import NamedTuple

from teachgym.play.breaches import Side
from teachgym.tournament.layout import Pairing
from teachgym.tournament.results import Results
from teachgym.ui.report.standings import number

# Okabe and Ito's colours, which most colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555", "#b8a900")
_TICK_SPACING = 0.075  # the least, as a share of the axis


class Cell(NamedTuple):
    text: str
    heat: float  # from 0 to 1
    forfeits: int


class LineChart(NamedTuple):
    title: str
    x_ticks: list[int]
    y_ticks: list[float]
    lines: dict[str, dict[int, float]]  # each entrant's error, by k
    optimum: dict[int, float]
    ks: tuple[int, ...]

    def across(self, k: int) -> float:
        """Where a k stands, from 0 to 1."""
        return (k - self.ks[0]) / (self.ks[-1] - self.ks[0]) if len(self.ks) > 1 else 0.5


def heat_maps(results: Results) -> list[tuple[str, dict[str, dict[str, Cell]]]]:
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
        (title or "All scenarios", {row: {one: cell((title, row, one)) for one in learners} for row in rows})
        for title in dict.fromkeys(title for title, _, _ in groups)
    ]


def colours(results: Results, side: Side) -> dict[str, str]:
    others = (f"hsl({index * 137.5 % 360:.0f} 65% 45%)" for index in count())
    return dict(zip((standing.label for standing in results.standings(side)), chain(_COLOURS, others), strict=False))


def charts(results: Results, side: Side) -> list[LineChart]:
    """Error against k, for each scenario."""
    optima: defaultdict[tuple[int, int], list[float | None]] = defaultdict(list)
    for pairing, result in results.pairings.items():
        # With forfeits left out, the teachers' lines are over other episodes than the optimum.
        comparable = side is Side.TEACHER and all(lost.fault.culprit is side for lost in result.forfeits)
        optima[pairing.scenario, pairing.k].append(result.optimum if comparable else None)
    drawn = []
    for index, event in enumerate(results.layout.events):
        lines = {standing.label: standing.by_k.get(event.label, {}) for standing in results.standings(side)}
        optimum = {k: fmean(one or 0.0 for one in optima[index, k]) for k in event.ks if None not in optima[index, k]}
        y_ticks = _round_numbers(error for line in lines.values() for error in line.values())
        drawn.append(chart := LineChart(event.label, [], y_ticks, lines, optimum, event.ks))
        for k in event.ks:
            if not chart.x_ticks or chart.across(k) - chart.across(chart.x_ticks[-1]) >= _TICK_SPACING:
                chart.x_ticks.append(k)
    return drawn


def _round_numbers(values: Iterable[float]) -> list[float]:
    """At most six, from 0 to the highest value or just above."""
    top = max(values, default=0.0) or 1.0
    power = 10.0 ** math.floor(math.log10(top / 5))
    step = next(power * factor for factor in (1, 2, 5, 10) if 5 * power * factor >= top)
    return [step * index for index in range(math.ceil(top / step - 1e-9) + 1)]
