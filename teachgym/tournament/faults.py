"""Whose fault a lost episode is, and why, in words that are the same on every worker."""

import signal
from time import perf_counter

from teachgym.registry.users_code import describe
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.tournament.clock import LENT, LIMIT, MOVER, Clock, Overtime
from teachgym.tournament.entrants import without_addresses
from teachgym.tournament.layout import Side
from teachgym.tournament.outcomes import Fault, Status


def broke_rules(scenario: Scenario, episode: Episode) -> Fault:
    if not scenario.k:
        reason = "showed an example with no turn left"
    elif scenario.max_lies is not None and episode.lies > scenario.max_lies:
        reason = f"told more lies than max_lies = {scenario.max_lies}"
    else:
        reason = "left no concept consistent"
    return Fault(Status.FORFEIT, Side.TEACHER, reason)


def raised(error: BaseException, clock: Clock, prefix: str) -> Fault:
    """`prefix` is where this worker keeps the user's files."""
    if isinstance(error, Overtime):
        return timed_out(clock.dials)
    # Between moves, the rules are rejecting what the last one returned.
    status = Status.RAISED if clock.dials[MOVER] else Status.INVALID
    culprit = Side.LEARNER if clock.dials[LENT] else Side(clock.last_mover)
    reason = without_addresses(describe(error).replace(prefix, ""))
    return Fault(status, culprit, reason)


def timed_out(dials: "memoryview[float]") -> Fault:
    limit = dials[LIMIT]
    # A long search makes many short calls of the learner, and that is the teacher's time.
    stuck_in_learner = dials[LENT] and perf_counter() - dials[LENT] > limit / 2
    culprit = Side.LEARNER if stuck_in_learner else _side(dials)
    return Fault(Status.TIMEOUT, culprit, f"ran past the time limit of {limit:g} s")


def crashed(dials: "memoryview[float]", exit_code: int | None) -> Fault:
    killed = exit_code is not None and -exit_code in list(signal.Signals)
    how = f"the signal {signal.Signals(-(exit_code or 0)).name}" if killed else f"exit status {exit_code}"
    return Fault(Status.CRASHED, Side.LEARNER if dials[LENT] else _side(dials), f"ended its process with {how}")


def _side(dials: "memoryview[float]") -> Side:
    return Side(int(dials[MOVER])) if dials[MOVER] in list(Side) else Side.NOBODY
