"""One of several models, which the episode's seed picks. A state has room for them all, as a classroom's has."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.compiled.draws import draw_share
from teachgym.compiled.jit import kernel, subroutine
from teachgym.models.calls import chance, cost, learn, start
from teachgym.models.classroom import Members, classroom_model, member_at
from teachgym.models.context import Context
from teachgym.models.model import Model

Floats = NDArray[np.float64]

MIXTURE = "mixture"  # its name in the registry


def mixture_model(members: Sequence[Model], shares: Floats) -> Model:
    """Its mean over all draws is a classroom that is scored by its members' mean."""
    everyone = classroom_model(members, worst=False, weights=shares)
    mean = everyone.mean or everyone
    return replace(everyone, begin=_start_one, learn=_tell_one, chance=_its_chance, cost=_its_cost, mean=mean)


@kernel
def drawn_member(shares: Floats, seed: Any) -> int:
    # The constant parts this draw from those that the members make of the same seed.
    left, last = draw_share(seed ^ np.uint64(0xA0761D6478BD642F))[1], 0
    for place, share in enumerate(shares):
        if left < share:
            return place
        left, last = left - share, place if share else last
    return last  # rounding has left the shares' sum short of the draw


@subroutine
def _drawn(members: Members, context: Context, state: Bits) -> tuple[Any, Context, Bits]:
    return member_at(members, context, state, drawn_member(members.weights, context.seed))


@subroutine
def _tell_one(members: Members, context: Context, state: Bits, instance: int, label: bool) -> None:
    learn(*_drawn(members, context, state), 2 * instance + label)


@subroutine
def _start_one(members: Members, context: Context, state: Bits) -> None:
    start(*_drawn(members, context, state))


@subroutine
def _its_chance(members: Members, context: Context, state: Bits, instance: int) -> float:
    return chance(*_drawn(members, context, state), instance)


@subroutine
def _its_cost(members: Members, context: Context, state: Bits, limit: float) -> float:
    return cost(*_drawn(members, context, state), limit)
