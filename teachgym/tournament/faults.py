"""Whose fault a lost episode is, and why, in words that are the same on every worker."""

import signal
from collections.abc import Container
from time import perf_counter

from teachgym.errors import InputError
from teachgym.play.breaches import Side
from teachgym.registry.users_code import describe, users_frames
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.tournament.clock import Clock, Dials, Overtime
from teachgym.tournament.outcomes import Fault, Status


def broke_rules(scenario: Scenario, episode: Episode) -> Fault:
    if not scenario.k:
        reason = "showed an example with no turn left"
    elif scenario.max_lies is not None and episode.lies > scenario.max_lies:
        reason = f"told more lies than max_lies = {scenario.max_lies}"
    else:
        reason = "left no concept consistent"
    return Fault(Status.FORFEIT, Side.TEACHER, reason)


def raised(error: BaseException, clock: Clock, user_agents: Container[Side], prefix: str) -> Fault | None:
    """None if the failure is teachgym's own. `prefix` is where this worker keeps the user's files."""
    if isinstance(error, Overtime):
        return timed_out(clock.dials)
    culprit = Side.LEARNER if clock.dials.lent_at else clock.last_mover
    in_users_move = clock.dials.mover and culprit in user_agents
    # The rules turn a bad move down with an InputError, as a built-in agent does a task past its stated limits.
    if culprit is Side.NOBODY or not (in_users_move or isinstance(error, InputError)):
        return None
    status = Status.RAISED if clock.dials.mover else Status.INVALID
    if isinstance(error, InputError) and culprit in user_agents and not users_frames(error):
        status = Status.INVALID
    return Fault(status, culprit, describe(error).replace(prefix, ""))


def timed_out(dials: Dials) -> Fault:
    # A long search makes many short calls of the learner, and that is the teacher's time.
    stuck_in_learner = dials.lent_at and perf_counter() - dials.lent_at > dials.limit / 2
    culprit = Side.LEARNER if stuck_in_learner else Side(dials.mover)
    return Fault(Status.TIMEOUT, culprit, f"ran past the time limit of {dials.limit:g} s")


def crashed(dials: Dials, code: int) -> Fault:
    how = f"the signal {signal.Signals(-code).name}" if -code in list(signal.Signals) else f"exit status {code}"
    return Fault(Status.CRASHED, Side.LEARNER if dials.lent_at else Side(dials.mover), f"ended its process with {how}")
