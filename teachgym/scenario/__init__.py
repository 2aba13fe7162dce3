"""Scenarios: a concept class with a game's defaults."""

from teachgym.scenario.file_format import Quiz
from teachgym.scenario.loading import BUILTIN, RANDOM, Scenario, builtin_scenarios, load_class, load_scenario

__all__ = ["BUILTIN", "RANDOM", "Quiz", "Scenario", "builtin_scenarios", "load_class", "load_scenario"]
