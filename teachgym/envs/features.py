"""What each action would leave of the version space: a view that means the same on every class."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ONE, Bits, bit, has, lowest
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import Units, distance, units_of, weight_of

#: The columns. Each lies from 0 to 1. An action that leaves no concept has all three errors at 1.
FEATURES = ("stop", "lie", "shown", "weight", "kept", "kept_at_worst", "worst_error", "mean_error", "least_error")

_KEPT, _AT_WORST, _WORST, _SUM, _LEAST = range(5)


def action_features(
    concepts: ConceptClass, tables: Bits, alive: Bits, shown: Bits, targets: NDArray[Any]
) -> NDArray[np.float32]:
    """(games, actions, features). `tables` has a class for each game, or one for all; the weights are `concepts`'."""
    actions = 2 * concepts.n_instances + 1
    features = np.empty((len(alive), actions, len(FEATURES)), np.float32)
    rows, tallies = np.array(targets, np.intp), np.empty((actions, 5))
    _describe(tables, units_of(concepts), concepts.total_units, alive, shown, rows, tallies, features)
    return features


@subroutine
def _count(tally: NDArray[np.float64], error: float) -> None:
    if error > tally[_WORST]:
        tally[_WORST], tally[_AT_WORST] = error, 0
    tally[_AT_WORST] += error == tally[_WORST]
    tally[_KEPT] += 1
    tally[_SUM] += error
    tally[_LEAST] = min(tally[_LEAST], error)


@subroutine
def _tally(table: Bits, units: Units, total: int, alive: Bits, target: int, tallies: NDArray[np.float64]) -> None:
    """Count each member of the version space towards the examples that it agrees with, and towards stopping."""
    for tally in tallies:
        tally[_KEPT] = tally[_AT_WORST] = tally[_WORST] = tally[_SUM] = 0
        tally[_LEAST] = 1
    for block in range(len(alive)):
        rows = alive[block]
        while rows:
            row = np.uint32(64 * block + lowest(rows))
            rows &= rows - ONE
            error = distance(table, units, row, target) / total
            _count(tallies[-1], error)
            for word in range(table.shape[1]):
                examples = table[row, word]
                while examples:
                    _count(tallies[np.uint32(64 * word + lowest(examples))], error)
                    examples &= examples - ONE


@kernel
def _describe(
    tables: Bits, units: Units, total: int, alive: Bits, shown: Bits, targets: Any, tallies: Any, features: Any
) -> None:
    stop = len(tallies) - 1
    for i in range(len(alive)):
        table = tables[i % len(tables)]
        _tally(table, units, total, alive[i], targets[i], tallies)
        members = max(tallies[stop, _KEPT], 1)
        for action in range(stop + 1):
            out, tally, example = features[i, action], tallies[action], action < stop
            out[0] = not example
            out[1] = example and not has(table[targets[i]], action)
            out[2] = example and has(shown[i], action)
            out[3] = weight_of(units, action >> 6, bit(action)) / total if example else 0
            out[4], out[5] = tally[_KEPT] / members, tally[_AT_WORST] / members
            out[6] = tally[_WORST] if tally[_KEPT] else 1
            out[7] = tally[_SUM] / tally[_KEPT] if tally[_KEPT] else 1
            out[8] = tally[_LEAST]
