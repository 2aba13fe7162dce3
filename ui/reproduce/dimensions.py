"""Dimensions of the textbook classes."""

import math
from collections.abc import Iterator

from teachgym.concepts import ConceptClass
from teachgym.families import powerset, singletons
from teachgym.measures import littlestone_dimension, recursive_teaching_dimension, vc_dimension
from teachgym.ui.reproduce.results import Result, always, equal, random_classes

_WARMUTH = "11000 01100 00110 00011 10001 01011 01101 10110 10101 11010"


def results() -> Iterator[Result]:
    sizes = range(1, 7)
    yield equal(
        "Recursive teaching dimension of n singletons and the empty set, n = 1 to 6",
        [recursive_teaching_dimension(singletons(n, empty=True)) for n in sizes],
        [1] * len(sizes),
    )
    yield equal(
        "Recursive teaching dimension of the powerset, n = 1 to 6",
        [recursive_teaching_dimension(powerset(n)) for n in sizes],
        list(sizes),
    )
    warmuth = ConceptClass([[cell == "1" for cell in row] for row in _WARMUTH.split()])
    yield equal("Warmuth's class: recursive teaching dimension", recursive_teaching_dimension(warmuth), 3)
    yield equal("Warmuth's class: VC dimension", vc_dimension(warmuth), 2)
    yield always(
        "VC <= Littlestone <= log2 of the class size, on random classes",
        (vc_dimension(c) <= littlestone_dimension(c) <= math.log2(c.n_concepts) for c in random_classes(40)),
    )
