"""Where the commands enter the window."""

from collections.abc import Callable
from functools import partial

from teachgym.scenario import Scenario
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.screens.menu import Menu
from teachgym.ui.show.screens.watch import open_dropped
from teachgym.ui.show.warm_up import warming_up
from teachgym.ui.show.window import require_display


def open_app(own: Scenario | None = None, size: tuple[int, int] = (1280, 720), seed: int | None = None) -> App:
    """A window at the menu, with the user's scenario on offer in every mode that can take one."""
    require_display()
    app = App(size, seed)
    app.own += [own] if own else []
    app.on_drop = partial(open_dropped, app)
    app.push(Menu(app))
    return app


def run(app: App) -> None:
    with warming_up():
        app.run()


def run_from(first: Callable[[App], Screen], own: Scenario | None = None) -> None:
    """Start at a screen that leads back to the menu."""
    app = open_app(own)
    app.push(first(app))
    run(app)
