"""What each action would leave of the version space: a view that means the same on every class.

Members' costs are held as bit planes: plane `p` is the set of members whose cost has bit `p`. The highest, the least
and the sum of the costs in any set of 64 members then take a few operations a plane, and no branch.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ALL, NONE, ONE, Bits, bit, has, lowest, popcount
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import cost_of
from teachgym.rules.board import Tables, class_index

#: The columns. Each lies from 0 to 1. An action that leaves no concept has all three errors at 1.
FEATURES = ("stop", "lie", "shown", "weight", "kept", "kept_at_worst", "worst_error", "mean_error", "least_error")

# Actions are taken this many at a time. Each quantity has a run of as many places in a flat array, at a fixed offset,
# which lets the compiler do them all in a few vector instructions.
_LANES = 32
_KEPT, _COSTLIEST, _CHEAPEST, _HIGHEST, _LOWEST, _SUMMED = range(0, 6 * _LANES, _LANES)  # of one word of members
_COUNT, _AT_WORST, _WORST, _TOTAL, _LEAST = range(0, 5 * _LANES, _LANES)  # of all members


def action_features(tables: Tables, alive: Bits, shown: Bits, truths: Bits) -> NDArray[np.float32]:
    """(games, actions, features)"""
    features = np.empty((len(alive), tables.by_example.shape[1] + 1, len(FEATURES)), np.float32)
    planes = np.empty((alive.shape[1], int(tables.total_units.max()).bit_length()), np.uint64)
    lanes = np.zeros(12 * _LANES, np.uint64)
    lanes = lanes[-lanes.ctypes.data % 64 // 8 :]  # vectors that straddle two cache lines are slower
    _describe(tables, alive, shown, truths, planes, lanes[: 6 * _LANES], lanes[6 * _LANES :].view(np.float64), features)
    return features


@subroutine
def _fill_planes(table: Bits, subset_sums: Any, truth: Bits, alive: Bits, planes: Bits) -> int:
    """Return how many members there are."""
    count = 0
    for block in range(len(alive)):
        members = alive[block]
        count += popcount(members)
        for plane in range(planes.shape[1] if members else 0):
            planes[block, plane] = NONE
        while members:
            place = np.uint64(lowest(members))
            members &= members - ONE
            cost = np.uint64(cost_of(table, subset_sums, np.uint64(64 * block) + place, truth))
            for plane in range(planes.shape[1]):
                planes[block, plane] |= (cost >> np.uint64(plane) & ONE) << place
    return count


@subroutine
def _tally(planes: Bits, word: Bits, whole: NDArray[np.float64], adding: bool) -> None:
    """Start the whole with one word of members, or add them to it, given those that each action keeps."""
    # The first pass sets what later ones change. Loops that only cleared the lanes would not become vector code.
    for plane in range(len(planes) - 1, -1, -1):
        ones, value, earlier = planes[plane], bit(plane), ALL if plane < len(planes) - 1 else NONE
        for lane in range(_LANES):
            kept = word[_KEPT + lane]
            costliest, cheapest = (
                kept & (word[_COSTLIEST + lane] | ~earlier),
                kept & (word[_CHEAPEST + lane] | ~earlier),
            )
            higher, lower = costliest & ones, cheapest & ~ones
            word[_COSTLIEST + lane] = higher if higher else costliest
            word[_CHEAPEST + lane] = lower if lower else cheapest
            word[_HIGHEST + lane] = word[_HIGHEST + lane] & earlier | (value if higher else NONE)
            word[_LOWEST + lane] = word[_LOWEST + lane] & earlier | (NONE if lower else value)
            word[_SUMMED + lane] = (word[_SUMMED + lane] & earlier) + np.uint64(popcount(kept & ones)) * value
    before = np.float64(adding)
    for lane in range(_LANES):
        worst, highest = whole[_WORST + lane] * before, np.float64(word[_HIGHEST + lane])
        least, smallest = whole[_LEAST + lane] + (1 - before) * 2.0**63, np.float64(word[_LOWEST + lane])
        at_worst = (worst >= highest) * before * whole[_AT_WORST + lane]
        whole[_AT_WORST + lane] = at_worst + (highest >= worst) * popcount(word[_COSTLIEST + lane])
        whole[_WORST + lane] = highest if highest > worst else worst
        whole[_LEAST + lane] = smallest if smallest < least else least
        whole[_COUNT + lane] = whole[_COUNT + lane] * before + popcount(word[_KEPT + lane])
        whole[_TOTAL + lane] = whole[_TOTAL + lane] * before + word[_SUMMED + lane]


@subroutine
def _as_shares(whole: NDArray[np.float64], members: int, total_units: int) -> None:
    per_member, per_unit = 1 / max(members, 1), 1 / total_units
    for lane in range(_LANES):
        count, worst, mean = whole[_COUNT + lane], whole[_WORST + lane], whole[_TOTAL + lane] / whole[_COUNT + lane]
        whole[_WORST + lane] = worst * per_unit if count > 0 else 1.0
        whole[_TOTAL + lane] = mean * per_unit if count > 0 else 1.0
        whole[_LEAST + lane] = whole[_LEAST + lane] * per_unit if count > 0 else 1.0
        whole[_AT_WORST + lane] *= per_member
        whole[_COUNT + lane] = count * per_member


@kernel
def _describe(
    tables: Tables, alive: Bits, shown: Bits, truths: Bits, planes: Bits, word: Bits, whole: Any, features: Any
) -> None:
    stop = features.shape[1] - 1
    for i in range(len(alive)):
        at = class_index(tables, i)
        total_units, by_example = tables.total_units[at], tables.by_example[at]
        members = _fill_planes(tables.by_concept[at], tables.subset_sums, truths[i], alive[i], planes)
        for first in range(0, stop + 1, _LANES):
            examples = min(_LANES, stop - first)
            for block in range(alive.shape[1]):
                left = alive[i, block]
                if left or not block:
                    for lane in range(examples):
                        word[_KEPT + lane] = left & by_example[np.uint64(first + lane), block]
                    if examples < _LANES:
                        word[np.uint64(_KEPT + examples)] = left  # stopping keeps them all
                    _tally(planes[block], word, whole, block > 0)
            _as_shares(whole, members, total_units)
            for lane in range(min(_LANES, examples + 1)):
                out = features[i, np.uint64(first + lane)]
                out[4], out[5], out[6] = whole[_COUNT + lane], whole[_AT_WORST + lane], whole[_WORST + lane]
                out[7], out[8] = whole[_TOTAL + lane], whole[_LEAST + lane]
        per_unit = 1 / total_units
        for action in range(stop):
            out = features[i, action]
            out[0], out[1], out[2] = 0, not has(truths[i], action), has(shown[i], action)
            out[3] = tables.units[at, np.uint64(action >> 1)] * per_unit
        out = features[i, stop]
        out[0], out[1], out[2], out[3] = 1, 0, 0, 0
