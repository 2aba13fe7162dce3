"""How well instances split a class's edges, which are its pairs more than epsilon apart (Dasgupta, 2005)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import ConceptClass, Example, Target
from teachgym.concepts.version_space import VersionSpace
from teachgym.errors import InputError, share
from teachgym.measures.edges import Edges, Pairs, edges_of


@dataclass(frozen=True, eq=False)
class Splittability:
    """How the instances split the set of all edges at one scale.

    A class is (rho, epsilon, tau)-splittable only if every subset of the edges splits that well. So what is found
    here, from the full set alone, bounds tau from above.
    """

    concepts: ConceptClass
    epsilon: float
    edges: int
    rho: NDArray[np.float64]  # (instances,): the largest for which each rho-splits the edges; 1 if there are none

    def tau_upper_bound(self, rho: float) -> float:
        """The weight of the instances that rho-split the edges."""
        return int(self.concepts.units @ (self.rho >= share("rho", rho))) / self.concepts.total_units


def rho_split(concepts: ConceptClass, instance: int, epsilon: float, shown: Iterable[Example] = ()) -> float:
    """The largest rho for which an instance rho-splits the edges among the concepts that fit `shown`."""
    instance, _ = concepts.example(instance, False)
    return float(edges_of(VersionSpace(concepts, shown), epsilon).rho[instance])


def rho_splits(concepts: ConceptClass, edges: Iterable[tuple[Target, Target]]) -> NDArray[np.float64]:
    """(instances,): the largest rho for which each instance rho-splits a set of edges, given as pairs of rows."""
    ends = {frozenset(int(concepts.first_row[concepts.row(end)]) for end in (one, other)) for one, other in edges}
    kept = np.zeros((concepts.n_instances, 2), np.int64)
    for pair in ends:
        if len(pair) == 1:
            raise InputError(f"an edge joins two different concepts, but one has row {min(pair)} at both ends")
        one, other = map(concepts.labels, pair)
        kept[:, 0] += ~(one | other)
        kept[:, 1] += one & other
    return Edges(len(ends), kept).rho


def splittability_profile(
    concepts: ConceptClass, epsilons: Iterable[float] = (1 / 2, 1 / 4, 1 / 8, 1 / 16), shown: Iterable[Example] = ()
) -> list[Splittability]:
    """At each scale, how the instances split the edges among the concepts that fit `shown`."""
    pairs = Pairs(VersionSpace(concepts, shown))
    by_scale = ((epsilon, pairs.edges(epsilon)) for epsilon in epsilons)
    return [Splittability(concepts, epsilon, edges.total, edges.rho) for epsilon, edges in by_scale]
