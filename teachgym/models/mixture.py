"""One of several models, which the episode's seed picks. A state has room for them all, as a classroom's has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.compiled.draws import draw_share
from teachgym.compiled.jit import kernel, subroutine
from teachgym.models.calls import PREPARE, UPDATE, ask, chance, cost
from teachgym.models.classroom import _seat, classroom_model
from teachgym.models.model import Model
from teachgym.models.task import Task

Floats = NDArray[np.float64]

MIXTURE = "mixture"  # its name in the registry


class Candidates(NamedTuple):
    # The first three are a classroom's.
    addresses: NDArray[np.int64]
    starts: NDArray[np.int64]
    salts: Bits
    shares: Floats  # (members,): the chance that each is drawn


def mixture_model(members: Sequence[Model], shares: Floats) -> Model:
    everyone = classroom_model([member.mean or member for member in members], worst=False)
    mean = replace(everyone, constants=_candidates(everyone, shares), chance=_mean_chance, cost=_mean_cost)
    everyone = classroom_model(members, worst=False)
    functions: dict[str, Any] = {"learn": _tell_one, "prepare": _prepare_one, "chance": _its_chance, "cost": _its_cost}
    return replace(everyone, constants=_candidates(everyone, shares), mean=mean, **functions)


def _candidates(classroom: Model, shares: Floats) -> Candidates:
    seats: Any = classroom.constants
    return Candidates(seats.addresses, seats.starts, seats.salts, shares)


@subroutine
def _drawn(shares: Floats, seed: Any) -> int:
    # The constant parts this draw from those that the members make of the same seed.
    left, last = draw_share(seed ^ np.uint64(0xA0761D6478BD642F))[1], 0
    for place, share in enumerate(shares):
        if left < share:
            return place
        left, last = left - share, place if share else last
    return last


@kernel
def drawn_member(shares: Floats, seed: Any) -> int:
    return _drawn(shares, seed)


@subroutine
def _drawn_seat(candidates: Any, task: Task, state: Bits) -> tuple[Any, Task, Bits]:
    return _seat(candidates, task, state, _drawn(candidates.shares, task.seed))


@subroutine
def _tell_one(candidates: Candidates, task: Task, state: Bits, instance: int, label: bool) -> None:
    ask(*_drawn_seat(candidates, task, state), UPDATE, 2 * instance + label, 0.0)


@subroutine
def _prepare_one(candidates: Candidates, task: Task, state: Bits) -> None:
    ask(*_drawn_seat(candidates, task, state), PREPARE, 0, 0.0)


@subroutine
def _its_chance(candidates: Candidates, task: Task, state: Bits, instance: int) -> float:
    return chance(*_drawn_seat(candidates, task, state), instance)


@subroutine
def _its_cost(candidates: Candidates, task: Task, state: Bits, limit: float) -> float:
    return cost(*_drawn_seat(candidates, task, state), limit)


@subroutine
def _mean_chance(candidates: Any, task: Task, state: Bits, instance: int) -> float:
    total = 0.0
    for place, share in enumerate(candidates.shares):
        total += share * chance(*_seat(candidates, task, state, place), instance)
    return 1.0 if total > 1 else total


@subroutine
def _mean_cost(candidates: Any, task: Task, state: Bits, limit: float) -> float:
    total = 0.0
    for place, share in enumerate(candidates.shares):
        total += share * cost(*_seat(candidates, task, state, place), np.inf)
        if total > limit:
            break
    return total
