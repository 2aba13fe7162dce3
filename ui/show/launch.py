"""Where the commands enter the window."""

from collections.abc import Callable
from functools import partial

from teachgym.scenario import Scenario, load_scenario
from teachgym.scenario.setting import DEFAULT_SCENARIO
from teachgym.ui.show.app import App, Screen
from teachgym.ui.show.logic.call import Call
from teachgym.ui.show.logic.draft import LEARNERS, Draft
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.ladder import Ladder
from teachgym.ui.show.logic.scenes import tell
from teachgym.ui.show.screens.menu import Menu
from teachgym.ui.show.screens.watch import open_dropped
from teachgym.ui.show.story.chapters import CHAPTERS
from teachgym.ui.show.story.telling import Telling
from teachgym.ui.show.window import require_display


def open_app(own: Scenario | None = None, size: tuple[int, int] = (1280, 720), seed: int | None = None) -> App:
    """A window at the menu, with the user's scenario on offer in every mode that can take one."""
    require_display()
    app = App(size, seed)
    app.own += [own] if own else []
    app.on_drop = partial(open_dropped, app)
    app.push(Menu(app))
    return app


def run_from(first: Callable[[App], Screen], own: Scenario | None = None) -> None:
    """Start at a screen that leads back to the menu."""
    warm_up()
    app = open_app(own)
    app.push(first(app))
    app.run()


def warm_up() -> None:
    """Load or compile the kernels beside the window, in the order in which the menu's modes need them."""
    require_display()

    def use_each_mode() -> None:
        for chapter in CHAPTERS:
            for index in range(len(chapter.steps)):
                _rehearse(Telling.opening(chapter).at(index))
        scenario = load_scenario(DEFAULT_SCENARIO)
        for learner in LEARNERS:
            Draft(learner=learner).solve()
        tell(scenario)
        Call(scenario)
        Ladder(0).consult("audience")

    Job(use_each_mode)


def _rehearse(telling: Telling) -> None:
    """A page, and the one after its first move."""
    for option in telling.page().options[:1]:
        if option.choose:
            option.choose().page()
