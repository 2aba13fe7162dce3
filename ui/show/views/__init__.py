"""Ways to picture a snapshot. Each suits some classes, and the table suits all."""

from teachgym.ui.show.logic.cards import fits_on_cards
from teachgym.ui.show.logic.slides import ViewName
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.views import audience, circle, grid, line, suspects, table, weights
from teachgym.ui.show.views.marks import Frame

_VIEWS = {
    "table": table.draw,
    "line": line.draw,
    "circle": circle.draw,
    "grid": grid.draw,
    "weights": weights.draw,
    "audience": audience.draw,
    "portraits": suspects.draw_portraits,
    "line-up": suspects.draw_line_up,
}


def views_for(snapshot: Snapshot, wanted: ViewName) -> list[ViewName]:
    """The views that can show a snapshot. If the one that is wanted can, it comes first, and otherwise the table."""
    n = snapshot.concepts.n_instances
    fits: dict[ViewName, bool] = {
        "circle": n <= circle.MOST_INSTANCES,
        "grid": n <= grid.MOST_INSTANCES,
        "weights": snapshot.weights is not None,
        "audience": snapshot.worst_case and fits_on_cards(snapshot.scenario),
    }
    offered: list[ViewName] = [wanted, "table", snapshot.scenario.view, "weights", "audience"]
    return [view for view in dict.fromkeys(offered) if fits.get(view, True)]


def next_view(views: list[ViewName], view: ViewName) -> ViewName:
    return views[(views.index(view if view in views else views[0]) + 1) % len(views)]


def draw_view(canvas: Canvas, box: Box, frame: Frame, view: ViewName) -> None:
    _VIEWS[views_for(frame.snapshot, view)[0]](canvas, box, frame)
