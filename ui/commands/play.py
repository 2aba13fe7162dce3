from typing import Annotated

from typer import Argument, Option

from teachgym.errors import InputError, whole_number
from teachgym.ui.source import SourceOptions, with_source_options


@with_source_options
def command(
    options: SourceOptions,
    source: Annotated[str | None, Argument(help="A scenario or a table of your own, to offer in the menu.")] = None,
    seed: Annotated[int | None, Option(help="Decides the quiz's questions. Default: a new game each time.")] = None,
) -> None:
    """Open the quiz show: replay the scenarios, be the friend or the contestant, or watch two agents."""
    from teachgym.ui.show.launch import open_app, warm_up
    from teachgym.ui.show.logic.sources import is_record

    if source is None and options != SourceOptions():
        raise InputError("these options apply to a scenario or a table: give SOURCE too")
    if source is not None and is_record(source):
        raise InputError(f"{source} is a record: open it with `teachgym replay`")
    own = None if source is None else options.load(source)
    seed = None if seed is None else whole_number("--seed", seed)
    warm_up()
    open_app(own, seed=seed).run()
