"""Finding a table's symmetries, and keeping them on the way down the search."""

import numba
import numpy as np
import pytest

import reference
import teachgym as tg
from teachgym.compiled import bits
from teachgym.solver.orbits import group_of, stabilise
from teachgym.solver.ranking import Ranking


def orbits_of(members):
    reached = np.eye(members.shape[1], dtype=bool)
    for _ in range(members.shape[1]):
        reached |= reached[members].any(axis=0)
    return {frozenset(np.flatnonzero(row).tolist()) for row in reached}


def affine_parities(n):
    parities = reference.cube(n).astype(int) @ reference.cube(n).T % 2 == 1
    return tg.ConceptClass(np.vstack([parities, ~parities]))


@pytest.mark.parametrize(
    ("weights", "allowed", "orbits"),
    [
        (None, None, [{0, 1, 2, 3, 4, 5}]),
        ([1, 1, 1, 1, 2, 2], None, [{0, 1, 2, 3}, {4, 5}]),
        (None, "positive", [{0, 1}, {2, 3, 4, 5}]),
        ([1, 2, 3, 4, 5, 6], None, [{x} for x in range(6)]),
    ],
)
def test_symmetries_keep_the_truth_the_weights_and_what_is_allowed(weights, allowed, orbits):
    members = Ranking(tg.ConceptClass(reference.cube(6), weights), 0b110000, allowed=allowed).symmetry.members
    true = 2 * np.arange(6) + (np.arange(6) < 2)
    assert orbits_of(members) == {frozenset(true[list(orbit)] ^ lie) for orbit in orbits for lie in (0, 1)}


def test_one_of_each_set_of_twins_is_kept_unless_they_are_allowed_differently():
    column = reference.cube(2)[:, 0]
    concepts = tg.ConceptClass(np.column_stack([column, ~column, reference.cube(2)[:, 1], column]))
    assert bits.members(Ranking(concepts, 0).symmetry.examples).tolist() == [0, 1, 4, 5]
    assert bits.members(Ranking(concepts, 0, allowed="positive").symmetry.examples).tolist() == [1, 3, 5]


def test_one_row_of_each_orbit_leads():
    ranking = Ranking(tg.ConceptClass(reference.cube(6)), 9)
    assert ranking.costs[ranking.symmetry.leaders].tolist() == list(range(7))


def test_the_whole_stabiliser_survives_at_each_depth():
    """The affine maps that fix some points move any point outside their span to any other."""
    group = group_of(Ranking(affine_parities(5), 0).symmetry.members, 6)
    fix = numba.njit(lambda group, depth, point: stabilise(group, depth, point))
    for depth, instance in enumerate([0, 1, 2, 4], 1):
        assert fix(group, depth, 2 * instance)
        assert frozenset(range(2**depth, 64, 2)) in orbits_of(group.members[depth])
