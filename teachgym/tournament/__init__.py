"""Tournaments: every teacher against every learner, on the same targets and draws."""

from teachgym.tournament.definition import Tournament, builtin_tournaments
from teachgym.tournament.results import Results, load_results
from teachgym.tournament.run import run_tournament
from teachgym.tournament.standings import Standing

__all__ = ["Results", "Standing", "Tournament", "builtin_tournaments", "load_results", "run_tournament"]
