"""Teaching as a game."""

import teachgym.envs  # noqa: F401  (registers the environments)
from teachgym.agent import ActiveLearner, Adversary, Agent, Learner, Teacher
from teachgym.concepts import ConceptClass
from teachgym.episode import Episode
from teachgym.errors import InputError, TimeLimitError
from teachgym.learner_policy import LearnerPolicy
from teachgym.match import Match
from teachgym.registry import make_agent
from teachgym.rules.version_space import VersionSpace
from teachgym.scenario import Scenario, load_class, load_scenario
from teachgym.solver import (
    Lesson,
    incremental_order,
    lessons_by_k,
    optimal_teaching_sets,
    solve,
    teaching_dimension,
    teaching_dimensions,
    teaching_set,
)

__all__ = [
    "ActiveLearner",
    "Adversary",
    "Agent",
    "ConceptClass",
    "Episode",
    "InputError",
    "Learner",
    "LearnerPolicy",
    "Lesson",
    "Match",
    "Scenario",
    "Teacher",
    "TimeLimitError",
    "VersionSpace",
    "incremental_order",
    "lessons_by_k",
    "load_class",
    "load_scenario",
    "make_agent",
    "optimal_teaching_sets",
    "solve",
    "teaching_dimension",
    "teaching_dimensions",
    "teaching_set",
]
