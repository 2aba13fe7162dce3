"""A scenario with the caller's own class, k, target, lie limit or allowed examples laid over it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass, FixedTarget, Target
from teachgym.concepts.allowed import Allowed, allowed_examples, restriction
from teachgym.errors import InputError, whole_number
from teachgym.scenario.loading import Scenario, load_class, load_scenario, target_in

DEFAULT_SCENARIO = "white-lie"
MAX_TURNS = 10**6

Source = str | Path | Scenario | ConceptClass


def setting(
    scenario: Source | None = None,
    concepts: Any = None,
    k: int | None = None,
    target: Target | None = None,
    max_lies: int | None = None,
    allowed: Allowed = None,
) -> Scenario:
    """Each argument that is not None overrides the scenario."""
    if isinstance(scenario, ConceptClass):
        scenario, concepts = None, scenario if concepts is None else concepts
    if scenario is None and concepts is not None:
        chosen = Scenario(name="table", title="A table", description="", concepts=load_class(concepts))
    else:
        chosen = load_scenario(DEFAULT_SCENARIO if scenario is None else scenario)
        if concepts is not None:
            chosen = replace(chosen, concepts=load_class(concepts), quiz=None, view="table")
    return replace(
        chosen,
        k=chosen.k if k is None else whole_number("k", k),
        target=fixed_target(chosen, target),
        max_lies=chosen.max_lies if max_lies is None else whole_number("max_lies", max_lies),
        allowed=restriction(chosen.concepts, chosen.allowed if allowed is None else allowed),
    )


def fixed_target(scenario: Scenario, target: Target | None) -> FixedTarget | None:
    """What `target` names, or else the scenario's own. None means that a row is to be drawn."""
    return target_in(scenario.concepts, scenario.target if target is None else target)


def holding_out(scenario: Scenario, held_out: NDArray[np.bool_]) -> Scenario:
    """The scenario in which these instances may not be shown, and no others count towards the error."""
    concepts = scenario.concepts
    if not concepts.units[held_out].any():
        raise InputError("the held-out instances weigh nothing, so no error could be measured")
    allowed = allowed_examples(concepts, scenario.allowed) & ~held_out.repeat(2)
    return setting(replace(scenario, concepts=concepts.reweighted(concepts.units * held_out)), allowed=allowed)


def turns(scenario: Scenario) -> int:
    """The scenario's k, for an episode."""
    if scenario.k is None:
        raise InputError(f"{scenario.name} does not say how many turns an episode has: give k")
    return whole_number("k", scenario.k, 0, MAX_TURNS)
