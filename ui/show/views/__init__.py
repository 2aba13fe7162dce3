"""Ways to picture a snapshot. Each suits some classes, and the table suits all."""

from teachgym.families import View
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.views import circle, grid, line, table, weights
from teachgym.ui.show.views.marks import Frame

_VIEWS = {"table": table.draw, "line": line.draw, "circle": circle.draw, "grid": grid.draw, "weights": weights.draw}


def views_for(snapshot: Snapshot) -> list[View]:
    """The views that can show a snapshot, the class's own first."""
    own, n = snapshot.scenario.view, snapshot.concepts.n_instances
    fits = {"line": True, "circle": n <= circle.MOST_INSTANCES, "grid": n <= grid.MOST_INSTANCES}
    views: list[View] = [own] if fits.get(own) else []
    if snapshot.weights:
        views.append("weights")
    return [*views, "table"]


def draw_view(canvas: Canvas, box: Box, frame: Frame, view: View) -> None:
    _VIEWS[view if view in views_for(frame.snapshot) else "table"](canvas, box, frame)
