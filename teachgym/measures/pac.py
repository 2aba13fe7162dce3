"""How many random examples are enough, and whether those seen so far were."""

import math
from collections.abc import Iterable

from teachgym.concepts import ConceptClass, Example, Target
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, share, whole_number


def haussler_sample_size(concepts: ConceptClass | int, epsilon: float, delta: float) -> int:
    """Examples that epsilon-exhaust a class, or one of that many concepts, with probability 1 - delta (Haussler)."""
    size = concepts.n_concepts if isinstance(concepts, ConceptClass) else whole_number("the class's size", concepts, 1)
    _check_shares(epsilon=epsilon, delta=delta)
    return math.ceil((math.log(size) - math.log(delta)) / epsilon)


def vc_sample_size(dimension: int, epsilon: float, delta: float) -> int:
    """The same guarantee from the VC dimension alone (Blumer, Ehrenfeucht, Haussler and Warmuth)."""
    dimension = whole_number("the VC dimension", dimension)
    _check_shares(epsilon=epsilon, delta=delta)
    return math.ceil(max(4 * math.log2(2 / delta), 8 * dimension * math.log2(13 / epsilon)) / epsilon)


def least_exhausting_epsilon(concepts: ConceptClass, target: Target, examples: Iterable[Example]) -> float:
    """The highest error of a concept that fits the examples."""
    left = VersionSpace(concepts, examples)
    if not left:
        raise InputError("no concept of the class fits these examples")
    return left.worst(target)[1]


def is_exhausted(concepts: ConceptClass, target: Target, examples: Iterable[Example], epsilon: float) -> bool:
    """Whether no concept that fits the examples has an error above `epsilon`."""
    return least_exhausting_epsilon(concepts, target, examples) <= share("epsilon", epsilon)


def _check_shares(**shares: float) -> None:
    for name, value in shares.items():
        if not share(name, value):
            raise InputError(f"{name} must be above 0: no number of random examples is enough for 0")
