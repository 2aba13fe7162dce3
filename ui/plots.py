"""Charts as plain data, and the one function that draws them. matplotlib loads only when something is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from teachgym.errors import InputError
from teachgym.messages import printable
from teachgym.storage import check_writable, replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

# Okabe and Ito's palette, which colour-blind readers can tell apart. Each colour has its own marker, for print.
BLUE, RED, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"
_MARKERS = {BLUE: "o", RED: "D", GREEN: "s"}
FORMATS = (".png", ".pdf", ".svg")

_CHARACTERS_AN_INCH = 10.5  # of a title
_MOST_MARKERS = 25
_STYLE = {
    "font.size": 10,
    "axes.titlesize": 10.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E8E8E8",
    "legend.frameon": False,
    "legend.fontsize": 9,
    "pdf.fonttype": 42,
    "text.parse_math": False,  # a name such as $a_$ is text
}


@dataclass(frozen=True)
class Series:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    colour: str = BLUE
    kind: Literal["measured", "theory", "bars"] = "measured"
    #: Where a value is known only as a range, `y` is one end and this the other.
    other_end: Sequence[float] | None = None


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    x_scale: Literal["count", "linear", "log"] = "count"
    y_scale: Literal["count", "linear"] = "linear"
    y_top: float = 0  # the least that the axis reaches, to make room for a legend


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    caption: str
    panels: Sequence[Panel]


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"cannot draw to {path}: the name must end in {', '.join(FORMATS)}")
    check_writable(path)


def save_chart(chart: Chart, path: Path) -> None:
    from matplotlib import style
    from matplotlib.figure import Figure

    columns = 2 if len(chart.panels) == 4 else min(len(chart.panels), 3)
    rows = -(-len(chart.panels) // columns)
    width = 10 if len(chart.panels) > 2 else 8
    with style.context(["default", _STYLE]), replacing(path) as scratch:
        figure = Figure((width, width * 9 / 16))  # the shape of a slide
        figure.set_layout_engine("constrained", w_pad=0.08, h_pad=0.07)
        title = _fitted(chart.title, _CHARACTERS_AN_INCH * width * 0.85)
        figure.suptitle(title, x=0.008, ha="left", fontsize=12.5, weight="bold")
        figure.supxlabel(chart.caption, x=0.008, ha="left", fontsize=8.5, color=GREY, wrap=True)
        for place, panel in enumerate(chart.panels, 1):
            _draw(figure.add_subplot(rows, columns, place), panel, width / columns)
        figure.savefig(scratch, dpi=2560 / width)


def _draw(axes: "Axes", panel: Panel, width: float) -> None:
    axes.set(title=_fitted(panel.title, _CHARACTERS_AN_INCH * width), xlabel=panel.x_label, ylabel=panel.y_label)
    # A line that the next one runs along is drawn wider, so that both show.
    points = [set(zip(series.x, series.y, strict=True)) for series in panel.series[:2]]
    coincide = len(points) == 2 and len(points[0] & points[1]) > 1
    for place, series in enumerate(panel.series):
        _draw_series(axes, series, wide=coincide and not place)
    if panel.x_scale == "log":
        axes.set_xscale("log")
        axes.set_xticks(sorted({x for series in panel.series for x in series.x}))
    top = max(axes.get_ylim()[1], panel.y_top)
    axes.set_ylim(0 if panel.series[0].kind == "bars" else -0.04 * top, top)
    _set_ticks(axes.xaxis, whole=panel.x_scale == "count")
    _set_ticks(axes.yaxis, whole=panel.y_scale == "count")
    if len(axes.get_legend_handles_labels()[1]) > 1:
        axes.legend()


def _draw_series(axes: "Axes", series: Series, wide: bool) -> None:
    look: dict[str, Any] = {"color": series.colour, "label": series.label}
    unproven: dict[str, Any] = {"color": series.colour, "alpha": 0.15, "linewidth": 0}
    ranged = series.other_end if series.other_end is not None and list(series.other_end) != list(series.y) else None
    if series.kind == "bars":
        axes.grid(visible=False, axis="x")
        if ranged:
            axes.bar(series.x, ranged, width=0.7, label="undecided", **unproven)
            axes.margins(y=0.25)  # room for the legend
        axes.bar(series.x, series.y, width=0.7, **look)
    elif series.kind == "theory":
        axes.plot(series.x, series.y, linestyle="--", linewidth=1.1, **look)
    else:
        # Later lines are finer, so that two that coincide both show.
        marker = _MARKERS[series.colour] if len(series.x) <= _MOST_MARKERS else ""
        axes.plot(
            series.x, series.y, marker=marker, markersize=7.5 if wide else 4.5, linewidth=2.6 if wide else 1.5, **look
        )
        if ranged:
            axes.fill_between(series.x, series.y, ranged, label=f"{series.label}: range", **unproven)


def _set_ticks(axis: "Axis", whole: bool) -> None:
    from matplotlib import ticker

    if whole:
        axis.set_major_locator(ticker.MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_locator(ticker.NullLocator())


def _fitted(text: str, most: float) -> str:
    text = printable(text)
    return text if len(text) <= most else text[: int(most) - 1] + "…"
