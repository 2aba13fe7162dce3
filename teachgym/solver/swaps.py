"""A local search for small covers, by row weighting (Gao, Yao, Weise and Li, 2015).

Each step swaps one instance for another. A set that stays unhit grows heavier, until hitting it is worth a swap.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.draws import draw
from teachgym.compiled.jit import kernel, subroutine
from teachgym.solver.reductions import lists_of

Numbers = NDArray[np.int64]
_CHOSEN, _UNHIT, _STEP, _WORK = range(4)


class _State(NamedTuple):
    member_starts: Numbers  # each set's instances
    members: NDArray[np.uint32]
    set_starts: Numbers  # each instance's sets
    sets: NDArray[np.uint32]
    hits: Numbers  # (sets,): how many chosen instances each holds
    hitters: Numbers  # (sets,): the sum of those, which names a lone one
    weights: Numbers  # (sets,)
    unhit: Numbers  # (sets,): a list
    places: Numbers  # (sets,): where each stands in that list
    worth: Numbers  # (instances,): the weight that each alone hits, or would hit if it were chosen
    changed: Numbers  # (instances,): the step at which each last came or went
    chosen: Numbers  # (instances,): a list
    counts: Numbers  # the lengths of the two lists, the step, and the work done


@subroutine
def _credit_members(state: _State, of: Any, weight: int) -> None:
    members = state.members[state.member_starts[of] : state.member_starts[of + 1]]
    for instance in members:
        state.worth[instance] += weight
    state.counts[_WORK] += 16 + 2 * len(members)


@subroutine
def _change(state: _State, instance: int, sign: int) -> None:
    """Count the instance in, for a sign of 1, or out, for -1. Its own worth is the same either way."""
    worth, counts = state.worth[instance], state.counts
    sets = state.sets[state.set_starts[instance] : state.set_starts[instance + 1]]
    for one in sets:
        others = state.hits[one] - (sign < 0)
        if others == 1:
            state.worth[state.hitters[one] - instance * (sign < 0)] -= sign * state.weights[one]
        elif others == 0:
            _credit_members(state, one, -sign * state.weights[one])
            counts[_UNHIT] -= sign
            if sign > 0:  # it leaves the list of unhit sets, and the last one takes its place
                moved, place = state.unhit[counts[_UNHIT]], state.places[one]
            else:
                moved, place = np.int64(one), counts[_UNHIT] - 1
            state.unhit[place], state.places[moved] = moved, place
        state.hits[one] += sign
        state.hitters[one] += sign * instance
    state.worth[instance], state.changed[instance] = worth, counts[_STEP]
    counts[_WORK] += 12 * len(sets)


@subroutine
def _rank(state: _State, instance: Any, sign: int) -> tuple[bool, int, int]:
    """Lowest for the best instance to change. Undoing the last step comes last, and the oldest wins a tie."""
    return state.changed[instance] >= state.counts[_STEP] - 1, -sign * state.worth[instance], state.changed[instance]


@subroutine
def _best_place(state: _State, instances: Any, sign: int) -> int:
    best = 0
    for place in range(1, len(instances)):
        if _rank(state, instances[place], sign) < _rank(state, instances[best], sign):
            best = place
    state.counts[_WORK] += 8 * len(instances)
    return best


@kernel
def _swap(most: int, budget: int, *arrays: Any) -> bool:
    """Whether `most` instances, at least 1, have come to hit every set before the work reached the budget."""
    state = _State(*arrays)
    counts, chosen = state.counts, state.chosen
    while counts[_UNHIT] or counts[_CHOSEN] > most:
        if counts[_WORK] >= budget:
            return False
        if counts[_CHOSEN] >= most:
            place = _best_place(state, chosen[: counts[_CHOSEN]], -1)
            _change(state, chosen[place], -1)
            counts[_CHOSEN] -= 1
            chosen[place] = chosen[counts[_CHOSEN]]
            for one in state.unhit[: counts[_UNHIT]]:
                state.weights[one] += 1
                _credit_members(state, one, 1)
        else:
            one = state.unhit[draw(np.uint64(counts[_STEP]), counts[_UNHIT])[1]]
            members = state.members[state.member_starts[one] : state.member_starts[one + 1]]
            chosen[counts[_CHOSEN]] = members[_best_place(state, members, 1)]
            _change(state, chosen[counts[_CHOSEN]], 1)
            counts[_CHOSEN] += 1
        counts[_STEP] += 1
    return True


class Swaps:
    """A resumable local search for instances that hit every set."""

    def __init__(self, sets: NDArray[np.bool_]) -> None:
        count, instances = sets.shape
        hits, hitters = np.zeros((2, count), np.int64)
        changed, chosen = np.zeros((2, instances), np.int64)
        self._state = _State(
            *lists_of(sets),
            *lists_of(sets.T),
            hits,
            hitters,
            np.ones(count, np.int64),
            np.arange(count),
            np.arange(count),
            sets.sum(axis=0),
            changed,
            chosen,
            np.array([0, count, 2, 0]),
        )

    def run(self, most: int, work: int) -> tuple[list[int] | None, int]:
        """A cover of at most `most` instances, if this much work finds one, and the work done."""
        counts = self._state.counts
        before = int(counts[_WORK])
        found = _swap(most, before + work, *self._state)
        return self._state.chosen[: counts[_CHOSEN]].tolist() if found else None, int(counts[_WORK]) - before
