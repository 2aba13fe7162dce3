"""A tournament's report: one HTML file that needs no other, and no script."""

import jinja2

from teachgym.messages import printable
from teachgym.storage import replacing
from teachgym.tournament.plan import Plan
from teachgym.tournament.results import Results
from teachgym.tournament.run import REPORT
from teachgym.ui.report.charts import charts, colours, heat_maps
from teachgym.ui.report.episodes import Exhibits
from teachgym.ui.report.standings import notes, number, ranked_sides, standings_table, summary


def write_report(results: Results, plan: Plan) -> None:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.filters["number"] = number
    exhibits = Exhibits(results, plan)
    sides = [
        {
            "name": side.name.lower(),
            "table": standings_table(results, side),
            "colours": colours(results, side),
            "charts": charts(results, side),
            "exhibits": {standing.label: exhibits.of(side, standing.label) for standing in results.standings(side)},
        }
        for side in ranked_sides(results)
    ]
    page = templates.get_template("report.html.jinja").render(
        title=plan.title,
        summary=summary(results),
        notes=notes(results),
        game=results.layout.game,
        stages=plan.stages,
        sides=sides,
        heat_maps=heat_maps(results),
    )
    with replacing(results.folder / REPORT) as scratch:
        scratch.write_text(page, encoding="utf-8")
