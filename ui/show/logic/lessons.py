"""The solver's lessons for one scenario, as snapshots."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from teachgym.errors import InputError, TimeLimitError
from teachgym.scenario import Scenario
from teachgym.solver import solve, teaching_set
from teachgym.ui.show.language import phrase
from teachgym.ui.show.logic.snapshot import Snapshot

#: The seconds that one search may take, and a scene waits for two. What is unproven by then is called the best found.
PATIENCE = 3.0
DEFAULT_TURNS = 3


class Lessons(NamedTuple):
    best: Snapshot
    honest: Snapshot
    proven: bool

    @property
    def lie_pays(self) -> bool:
        return cost(self.best) < cost(self.honest)

    @property
    def title(self) -> str:
        """What the best lesson is called."""
        return phrase("scenes.optimal" if self.proven else "scenes.found")


def cost(snapshot: Snapshot) -> float:
    assert snapshot.error is not None
    return snapshot.error


def with_turns(scenario: Scenario) -> Scenario:
    """A bare table does not say how many turns there are."""
    return replace(scenario, k=DEFAULT_TURNS) if scenario.k is None else scenario


def with_target(scenario: Scenario, rng: np.random.Generator) -> Scenario:
    """The scenario ready to teach. A target is drawn if it has none."""
    if scenario.target is None:
        scenario = replace(scenario, target=int(rng.choice(scenario.concepts.distinct)))
    return with_turns(scenario)


def lessons_for(scenario: Scenario) -> Lessons:
    concepts, target, k = scenario.concepts, scenario.target, scenario.k
    assert target is not None
    assert k is not None
    best = solve(concepts, target, k, scenario.max_lies, PATIENCE, allowed=scenario.allowed)
    honest = solve(concepts, target, k, 0, PATIENCE, allowed=scenario.allowed) if best.lies else best
    # A search that ran out of time may have found less than the honest one did.
    best = min(honest, best, key=lambda lesson: lesson.error)
    proven = best.optimal and honest.optimal
    return Lessons(Snapshot.teaching(scenario, best.examples), Snapshot.teaching(scenario, honest.examples), proven)


def obvious_lesson(lessons: Lessons) -> Snapshot | None:
    """What most people would say, if it is worse than the best: the truth, or the start of a smallest teaching set."""
    scenario = lessons.best.scenario
    if lessons.lie_pays and lessons.honest.moves:
        return lessons.honest
    assert scenario.target is not None
    try:
        examples = teaching_set(scenario.concepts, scenario.target, PATIENCE / 5, allowed=scenario.allowed)
    except (InputError, TimeLimitError):  # there is none, or it takes too long to find
        return None
    obvious = Snapshot.teaching(scenario, list(examples)[: scenario.k])
    return obvious if cost(obvious) > cost(lessons.best) else None
