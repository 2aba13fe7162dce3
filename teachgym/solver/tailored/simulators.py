"""Choosing the quickest way to try lessons on a learner."""

import logging
from collections.abc import Callable
from typing import TypeVar

from teachgym.agent import action_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass
from teachgym.errors import NotExactError
from teachgym.models import Model, model_of
from teachgym.models.bayes import samples_by_weight
from teachgym.models.mixture import MIXTURE
from teachgym.registry import AgentSpec, Seat
from teachgym.seeds import own_global_generators
from teachgym.solver.learner_states import builtin_states
from teachgym.solver.lessons import Lesson
from teachgym.solver.replays import FalseDeclarationError, Replays
from teachgym.solver.tailored.plain import PlainSimulator
from teachgym.solver.tailored.problem import Problem, Simulator
from teachgym.solver.tailored.states import ModelSimulator
from teachgym.solver.tailored.weights import SamplingSimulator

_Found = TypeVar("_Found")


def model_for(learner: AgentSpec, concepts: ConceptClass) -> Model | None:
    """A learner's model, if it has one. One that cannot have any is not even built."""
    return model_of(learner.build(concepts, 0)) if hasattr(learner.factory(), "build_model") else None


def mean_model(learner: AgentSpec, concepts: ConceptClass) -> Model | None:
    """The mean over a learner's draws, if it is scored by a draw and that mean is known."""
    model = model_for(learner, concepts)
    return model.mean if model and model.mean_is_exact else None


def under_guard(learner: AgentSpec, search: Callable[[], _Found]) -> _Found:
    """Run a search that calls a user's code directly, as it does a compiled model. Any fault in it is the learner's."""
    found: _Found = search() if learner.is_builtin else learner.guard.call(search)
    return found


def with_simulator(
    learner: AgentSpec, problem: Problem, deadline: Deadline, teach: Callable[[Simulator], Lesson]
) -> Lesson:
    """The lesson that `teach` finds for a learner. If it was found by replay, it is confirmed first."""
    seat = Seat(learner, problem.concepts)
    seat.require("the learner in Teach", "learn", "hypothesis")
    if model := model_of(seat.agent):
        if not model.mean_is_exact:
            raise NotExactError(f"{learner} is random: the worst of several draws has no exact mean here")
        model = model.mean or model
        kind = SamplingSimulator if samples_by_weight(model) else ModelSimulator
        return under_guard(learner, lambda: teach(kind(problem, model, bool(seat.agent.needs_version_space), deadline)))
    if learner.source == MIXTURE:  # a replay would draw one member, but the lesson is for their mean
        mean = seat.agent.averaged(seat.agent.shares)
        return under_guard(learner, lambda: with_simulator(mean, problem, deadline, teach))
    if states := builtin_states(seat, problem.concepts):
        return teach(PlainSimulator(problem, states, deadline))

    def by_replay(merge: bool) -> Lesson:
        replays = Replays(seat, problem.concepts, problem.truth, merge)
        lesson = teach(simulator := PlainSimulator(problem, replays, deadline))
        actions = tuple(action_of(*example) for example in lesson.examples)
        replays.confirm(problem.history + actions, simulator.state_after(actions), deadline)
        return lesson

    with own_global_generators():
        try:
            return by_replay(merge=True)
        except FalseDeclarationError as error:
            lesson = by_replay(merge=False)
            logging.getLogger("teachgym").warning("teachgym: %s. The search did not rely on that.", error)
            return lesson
