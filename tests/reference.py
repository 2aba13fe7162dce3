"""Plain versions of the rules and the solver, straight from their definitions, and small classes to try them on."""

from fractions import Fraction
from itertools import combinations, product

import numpy as np
from hypothesis import strategies as st

import teachgym as tg


def consistent(concepts, examples):
    return [row for row, labels in enumerate(concepts.matrix) if all(labels[x] == y for x, y in examples)]


def error(concepts, row, target):
    return Fraction(int(concepts.units @ (concepts.matrix[row] != concepts.truth(target))), concepts.total_units)


def worst_error(concepts, target, examples):
    """None where no concept is consistent."""
    return max((error(concepts, row, target) for row in consistent(concepts, examples)), default=None)


def lies(concepts, target, examples):
    truth = concepts.truth(target)
    return sum(truth[x] != y for x, y in examples)


def lessons(concepts, target, k, max_lies=None, shown=()):
    """Every set of at most k further examples that does not forfeit, with its error."""
    costs = (concepts.matrix != concepts.truth(target)) @ concepts.units
    rows = consistent(concepts, shown)
    for size in range(min(k, concepts.n_instances) + 1):
        for instances in combinations(range(concepts.n_instances), size):
            worst = {}
            for labels, cost in zip(concepts.matrix[rows][:, instances].tolist(), costs[rows].tolist(), strict=True):
                worst[tuple(labels)] = max(cost, worst.get(tuple(labels), 0))
            for labels, cost in worst.items():
                examples = tuple(zip(instances, labels, strict=True))
                if max_lies is None or lies(concepts, target, examples) <= max_lies:
                    yield examples, Fraction(cost, concepts.total_units)


def optimal_error(concepts, target, k, max_lies=None, shown=()):
    return min(error for _, error in lessons(concepts, target, k, max_lies, shown))


def teaching_dimension(concepts, target):
    unweighted = tg.ConceptClass(concepts.matrix)
    return min(len(examples) for examples, error in lessons(unweighted, target, concepts.n_instances, 0) if not error)


def cube(n):
    return np.array(list(product([False, True], repeat=n)))


@st.composite
def small_classes(draw, most_rows=12, most_instances=6, weighted=True):
    """Tables with duplicate rows, constant columns, single rows and, if asked, weights that include 0."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, instances = draw(st.integers(1, most_rows)), draw(st.integers(1, most_instances))
    matrix = rng.random((rows, instances)) < rng.choice([0, 0.2, 0.5, 0.5, 0.5, 0.5, 0.8, 1], instances)
    if draw(st.booleans()):
        matrix = matrix[rng.integers(rows, size=rows)]
    weights = None
    if weighted and draw(st.booleans()):
        weights = rng.choice([0, 0.1, 0.2, 0.3, 1 / 3, 1], instances)
        weights[rng.integers(instances)] = 0.5
    return tg.ConceptClass(matrix, weights)
