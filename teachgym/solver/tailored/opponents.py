"""Choosing the quickest way to try lessons on a learner."""

import logging
from collections.abc import Callable

from teachgym.agent import action_of
from teachgym.compiled.deadline import Deadline
from teachgym.concepts import ConceptClass
from teachgym.errors import NotExactError
from teachgym.models import Model, model_of
from teachgym.models.bayes import samples_by_weight
from teachgym.registry import AgentSpec, Seat
from teachgym.seeds import own_global_generators
from teachgym.solver.learner_states import builtin_states
from teachgym.solver.lessons import Lesson
from teachgym.solver.replays import FalseDeclarationError, Replays
from teachgym.solver.tailored.plain import PlainOpponent
from teachgym.solver.tailored.question import Opponent, Question
from teachgym.solver.tailored.states import ModelOpponent
from teachgym.solver.tailored.weights import SamplingOpponent


def model_for(learner: AgentSpec, concepts: ConceptClass) -> Model | None:
    """A learner's model, if it has one. One that cannot have any is not even built."""
    return model_of(learner.build(concepts, 0)) if "build_model" in getattr(learner.factory(), "__dict__", ()) else None


def facing(learner: AgentSpec, question: Question, deadline: Deadline, teach: Callable[[Opponent], Lesson]) -> Lesson:
    """The lesson that `teach` finds for a learner. If it was found by replay, it is confirmed first."""
    seat = Seat(learner, question.concepts)
    seat.require("the learner in Teach", "learn", "hypothesis")
    if model := model_of(seat.agent):
        if not model.mean_is_exact:
            raise NotExactError(f"{learner} is random: the worst of several draws has no exact mean here")
        model = model.mean or model
        kind = SamplingOpponent if samples_by_weight(model) else ModelOpponent
        return teach(kind(question, model, bool(seat.agent.needs_version_space)))
    if states := builtin_states(seat, question.concepts):
        return teach(PlainOpponent(question, states, deadline))

    def by_replay(merge: bool) -> Lesson:
        replays = Replays(seat, question.concepts, question.truth, merge)
        lesson = teach(opponent := PlainOpponent(question, replays, deadline))
        actions = tuple(action_of(*example) for example in lesson.examples)
        replays.confirm(question.history + actions, opponent.state_after(actions), deadline)
        return lesson

    with own_global_generators():
        try:
            return by_replay(merge=True)
        except FalseDeclarationError as error:
            lesson = by_replay(merge=False)
            logging.getLogger("teachgym").warning("teachgym: %s. The search did not rely on that.", error)
            return lesson
