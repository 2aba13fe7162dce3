"""What a model is given of the game that it sits in."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.concepts import ConceptClass, Target


class Context(NamedTuple):
    """A class, a target and a seed. Its arrays must be read-only."""

    by_concept: Bits  # (rows, example words)
    by_example: Bits  # (2 * instances, row words)
    everyone: Bits  # (row words,)
    units: NDArray[np.int64]  # (instances,)
    total_units: int
    truth: Bits  # (example words,): the target's examples. Only scoring and the worst-case learner read it.
    seed: Any  # a uint64, which only a model that draws reads
    order: NDArray[np.int64]  # (instances,): the order in which to score them. Empty for their own order.


def context_of(concepts: ConceptClass, target: Target = 0, seed: int = 0) -> Context:
    tables = concepts.by_concept, concepts.by_example, concepts.everyone, concepts.units, concepts.total_units
    return Context(*tables, concepts.true_examples(target), np.uint64(seed % 2**64), concepts.units[:0])
