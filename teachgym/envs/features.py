"""What each action would leave of the version space: a view that means the same on every class.

Members' costs are held as bit planes: plane `p` is the set of members whose cost has bit `p`. The highest, the least
and the sum of the costs in any set of 64 members then take a few operations a plane, and no branch.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, ONE, Bits, Word, has, lowest, popcount
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import cost_of
from teachgym.rules.board import Tables, class_index

#: The columns. Each lies from 0 to 1. An action that leaves no concept has all three errors at 1.
FEATURES = ("stop", "lie", "shown", "weight", "kept", "kept_at_worst", "worst_error", "mean_error", "least_error")

# The rows of `tallies`, which has a column for each action.
_KEPT, _AT_WORST, _WORST, _SUM, _LEAST = range(5)


def action_features(tables: Tables, alive: Bits, shown: Bits, truths: Bits) -> NDArray[np.float32]:
    """(games, actions, features)"""
    actions = tables.by_example.shape[1] + 1
    features = np.empty((len(alive), actions, len(FEATURES)), np.float32)
    _describe(tables, alive, shown, truths, np.empty(64, np.uint64), np.empty((5, actions)), features)
    return features


@subroutine
def _fill_planes(table: Bits, units: Any, truth: Bits, block: int, members: Word, depth: int, planes: Bits) -> None:
    for plane in range(depth):
        planes[plane] = NONE
    while members:
        place = np.uint64(lowest(members))
        members &= members - ONE
        cost = np.uint64(cost_of(table, units, np.uint64(64 * block) + place, truth))
        for plane in range(depth):
            planes[plane] |= (cost >> np.uint64(plane) & ONE) << place


@subroutine
def _tally(kept: Word, planes: Bits, depth: int, action: int, tallies: NDArray[np.float64]) -> None:
    """Add the members of one word that an action keeps."""
    costliest, cheapest, worst, least, total = kept, kept, 0, 0, 0
    for plane in range(depth - 1, -1, -1):
        higher, lower = costliest & planes[plane], cheapest & ~planes[plane]
        costliest, cheapest = higher if higher else costliest, lower if lower else cheapest
        worst, least = 2 * worst + (higher != NONE), 2 * least + (lower == NONE)
        total = 2 * total + popcount(kept & planes[plane])
    before = tallies[_WORST, action]
    tallies[_AT_WORST, action] = (before >= worst) * tallies[_AT_WORST, action] + (worst >= before) * popcount(
        costliest
    )
    tallies[_WORST, action], tallies[_LEAST, action] = max(before, worst), min(tallies[_LEAST, action], least)
    tallies[_KEPT, action] += popcount(kept)
    tallies[_SUM, action] += total


@kernel
def _describe(
    tables: Tables, alive: Bits, shown: Bits, truths: Bits, planes: Bits, tallies: Any, features: Any
) -> None:
    stop = features.shape[1] - 1
    for i in range(len(alive)):
        at = class_index(tables, i)
        total, depth = tables.total_units[at], 0
        while total >> depth:
            depth += 1
        for action in range(stop + 1):
            tallies[_KEPT, action] = tallies[_AT_WORST, action] = tallies[_WORST, action] = tallies[_SUM, action] = 0
            tallies[_LEAST, action] = total
        for block in range(alive.shape[1]):
            members = alive[i, block]
            if members:
                _fill_planes(tables.by_concept[at], tables.subset_sums, truths[i], block, members, depth, planes)
                for action in range(stop):
                    _tally(members & tables.by_example[at, action, block], planes, depth, action, tallies)
                _tally(members, planes, depth, stop, tallies)
        per_member, per_unit = 1 / max(tallies[_KEPT, stop], 1), 1 / total
        for action in range(stop + 1):
            out, kept, example = features[i, action], tallies[_KEPT, action], action < stop
            out[0] = not example
            out[1] = example and not has(truths[i], action)
            out[2] = example and has(shown[i], action)
            out[3] = tables.units[at, action >> 1] * per_unit if example else 0
            out[4], out[5] = kept * per_member, tallies[_AT_WORST, action] * per_member
            out[6] = tallies[_WORST, action] * per_unit if kept else 1
            out[7] = tallies[_SUM, action] * per_unit / kept if kept else 1
            out[8] = tallies[_LEAST, action] * per_unit
