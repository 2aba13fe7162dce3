"""Several models that hear one lesson. A state is their states, end to end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.compiled.jit import subroutine
from teachgym.models.calls import chance, cost, learn, start
from teachgym.models.context import Context
from teachgym.models.model import Model


class Members(NamedTuple):
    addresses: NDArray[np.int64]  # (members,), filled in when the model is loaded
    starts: NDArray[np.int64]  # (members,): where each one's state begins
    salts: Bits  # (members,): see `member_seed`
    weights: NDArray[np.float64]  # (members,): how much each counts in a mean
    total_weight: float
    worst: bool


def member_seed(seed: int, place: int) -> int:
    """Each member has a seed of its own, so that two learners of one kind draw apart."""
    return (seed ^ place * 0x9E3779B97F4A7C15) % 2**64


def classroom_model(members: Sequence[Model], worst: bool, weights: NDArray[np.float64] | None = None) -> Model:
    """Its error is that of the `worst` member, or else the members' mean by `weights`."""
    weights = np.ones(len(members)) if weights is None else weights
    starts = np.cumsum([0] + [member.size for member in members[:-1]])
    salts = np.array([member_seed(0, place) for place in range(len(members))], np.uint64)
    memories = {member.remembers for member in members}
    ignores_order = memories <= {"version space", "counts"}
    works = [member.work for member in members if member.work]
    draws = any(member.mean for member in members)
    return Model(
        np.zeros(sum(member.size for member in members), np.uint64),
        _tell_all,
        _mean_chance,
        Members(np.empty(0, np.int64), starts, salts, weights, float(weights.sum()), worst),
        cost=_score,
        begin=_start_all,
        remembers="version space" if memories == {"version space"} else "counts" if ignores_order else "sequence",
        any_table=all(member.any_table for member in members),
        sure=worst and all(member.sure for member in members),
        work=sum(works) if len(works) == len(members) else None,
        mean=classroom_model([member.mean or member for member in members], worst, weights) if draws else None,
        mean_is_exact=not (draws and worst and len(members) > 1) and all(member.mean_is_exact for member in members),
        members=tuple(members),
    )


@subroutine
def member_at(members: Members, context: Context, state: Bits, place: int) -> tuple[Any, Context, Bits]:
    """One member's address, context and state."""
    tables = context.by_concept, context.by_example, context.everyone, context.units, context.total_units
    own = Context(*tables, context.truth, context.seed ^ members.salts[place], context.order)
    return members.addresses[place], own, state[members.starts[place] :]


@subroutine
def _tell_all(members: Members, context: Context, state: Bits, instance: int, label: bool) -> None:
    for place in range(len(members.starts)):
        learn(*member_at(members, context, state, place), 2 * instance + label)


@subroutine
def _start_all(members: Members, context: Context, state: Bits) -> None:
    for place in range(len(members.starts)):
        start(*member_at(members, context, state, place))


@subroutine
def _mean_chance(members: Members, context: Context, state: Bits, instance: int) -> float:
    total = 0.0
    for place, weight in enumerate(members.weights):
        total += weight * chance(*member_at(members, context, state, place), instance)
    # Rounding could take the mean above 1. A NaN must stay one.
    return 1.0 if total > members.total_weight else total / members.total_weight


@subroutine
def _score(members: Members, context: Context, state: Bits, limit: float) -> float:
    divisor = 1.0 if members.worst else members.total_weight
    total, most = 0.0, limit * divisor
    for place, weight in enumerate(members.weights):
        # A member may stop adding once it alone would take the total past the limit.
        own = weight * cost(*member_at(members, context, state, place), most / weight)
        total = max(total, own) if members.worst else total + own
        if total > most:
            break
    return total / divisor
