"""Ways to picture a position. Each suits some classes, and the table suits all."""

from teachgym.families import View
from teachgym.ui.show.logic.position import Position
from teachgym.ui.show.paint.box import Box
from teachgym.ui.show.paint.canvas import Canvas
from teachgym.ui.show.views import circle, grid, line, table, weights
from teachgym.ui.show.views.marks import Scene

_VIEWS = {"table": table.draw, "line": line.draw, "circle": circle.draw, "grid": grid.draw, "weights": weights.draw}


def views_for(position: Position) -> list[View]:
    """The views that can show a position, the class's own first."""
    own, n = position.scenario.view, position.concepts.n_instances
    fits = {"line": True, "circle": n <= circle.MOST_INSTANCES, "grid": n <= grid.MOST_INSTANCES}
    views: list[View] = [own] if fits.get(own) else []
    if position.weights:
        views.append("weights")
    return [*views, "table"]


def draw_view(canvas: Canvas, box: Box, scene: Scene, view: View) -> None:
    _VIEWS[view if view in views_for(scene.position) else "table"](canvas, box, scene)
