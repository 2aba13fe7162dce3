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

__all__ = [
    "ActiveLearner",
    "Adversary",
    "Agent",
    "ConceptClass",
    "Episode",
    "InputError",
    "Learner",
    "LearnerPolicy",
    "Match",
    "Scenario",
    "Teacher",
    "TimeLimitError",
    "VersionSpace",
    "load_class",
    "load_scenario",
    "make_agent",
]
