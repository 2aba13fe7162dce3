"""Several models that hear one lesson. A state is their states, end to end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.compiled.jit import subroutine
from teachgym.models.calls import PREPARE, UPDATE, ask, chance, cost
from teachgym.models.model import Model
from teachgym.models.task import Task


class Seats(NamedTuple):
    addresses: NDArray[np.int64]  # (members,), filled in when the model is loaded
    starts: NDArray[np.int64]  # (members,): where each one's state begins
    salts: Bits  # (members,): see `member_seed`
    worst: bool


def member_seed(seed: int, place: int) -> int:
    return (seed ^ place * 0x9E3779B97F4A7C15) % 2**64


def classroom_model(members: Sequence[Model], worst: bool) -> Model:
    starts = np.cumsum([0] + [member.size for member in members[:-1]])
    salts = np.array([member_seed(0, place) for place in range(len(members))], np.uint64)
    memories = {member.remembers for member in members}
    ignores_order = memories <= {"version space", "counts"}
    draws = any(member.mean for member in members)
    return Model(
        np.concatenate([member.initial.view(np.uint64) for member in members]),
        _tell_all,
        _mean_chance,
        Seats(np.empty(0, np.int64), starts, salts, worst),
        _prepare_all,
        _score,
        remembers="version space" if memories == {"version space"} else "counts" if ignores_order else "sequence",
        any_table=all(member.any_table for member in members),
        sure=worst and all(member.sure for member in members),
        work=sum(member.work or 0 for member in members) or None,
        mean=classroom_model([member.mean or member for member in members], worst) if draws else None,
        mean_is_exact=not (draws and worst and len(members) > 1) and all(member.mean_is_exact for member in members),
        members=tuple(members),
    )


@subroutine
def _seat(seats: Seats, task: Task, state: Bits, place: int) -> tuple[Any, Task, Bits]:
    tables = task.by_concept, task.by_example, task.everyone, task.units, task.total_units, task.truth
    return seats.addresses[place], Task(*tables, task.seed ^ seats.salts[place]), state[seats.starts[place] :]


@subroutine
def _tell_all(seats: Seats, task: Task, state: Bits, instance: int, label: bool) -> None:
    for place in range(len(seats.starts)):
        ask(*_seat(seats, task, state, place), UPDATE, 2 * instance + label, 0.0)


@subroutine
def _prepare_all(seats: Seats, task: Task, state: Bits) -> None:
    for place in range(len(seats.starts)):
        ask(*_seat(seats, task, state, place), PREPARE, 0, 0.0)


@subroutine
def _mean_chance(seats: Seats, task: Task, state: Bits, instance: int) -> float:
    total = 0.0
    for place in range(len(seats.starts)):
        total += chance(*_seat(seats, task, state, place), instance)
    return total / len(seats.starts)


@subroutine
def _score(seats: Seats, task: Task, state: Bits, limit: float) -> float:
    total, count = 0.0, 1 if seats.worst else len(seats.starts)
    for place in range(len(seats.starts)):
        own = cost(*_seat(seats, task, state, place), limit * count)
        total = max(total, own) if seats.worst else total + own
        if total > limit * count:
            break
    return total / count
