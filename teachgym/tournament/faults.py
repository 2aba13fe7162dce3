"""Whose fault a lost episode is, and why, in words that are the same on every worker."""

import signal
from collections.abc import Container
from time import perf_counter

from teachgym.agent import action_of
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
    elif scenario.allowed and not scenario.allowed[action_of(*episode.examples[-1])]:
        reason = "showed an example that is not allowed"
    elif scenario.max_lies is not None and episode.lies > scenario.max_lies:
        reason = f"told more lies than max_lies = {scenario.max_lies}"
    else:
        reason = "left no concept consistent"
    return Fault(Status.FORFEIT, Side.TEACHER, reason)


def raised(error: BaseException, clock: Clock, user_agents: Container[Side], prefix: str) -> Fault:
    """A failure of teachgym's own goes on up, and stops the tournament. `prefix` is where the user's files are."""
    dials = clock.stop()
    if isinstance(error, Overtime):
        return timed_out(dials)
    culprit = Side.LEARNER if dials.lent_at else clock.last_mover
    # The rules turn a bad move down with an InputError, as a built-in agent does a task past its stated limits.
    turned_down = isinstance(error, InputError)
    if culprit is Side.NOBODY or not (turned_down or (dials.mover and culprit in user_agents)):
        raise error
    invalid = not dials.mover or (turned_down and culprit in user_agents and not users_frames(error))
    return Fault(Status.INVALID if invalid else Status.RAISED, culprit, describe(error).replace(prefix, ""))


def timed_out(dials: Dials) -> Fault:
    # A long search makes many short calls of the learner, and that is the teacher's time.
    stuck_in_learner = dials.lent_at and perf_counter() - dials.lent_at > dials.limit / 2
    culprit = Side.LEARNER if stuck_in_learner else Side(dials.mover)
    return Fault(Status.TIMEOUT, culprit, f"ran past the time limit of {dials.limit:g} s")


def crashed(dials: Dials, code: int) -> Fault:
    how = f"the signal {signal.Signals(-code).name}" if -code in list(signal.Signals) else f"exit status {code}"
    return Fault(Status.CRASHED, Side.LEARNER if dials.lent_at else Side(dials.mover), f"ended its process with {how}")
