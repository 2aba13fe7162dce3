"""Orbital branching (Ostrowski, Linderoth, Rossi and Smriglio, 2011).

If a branch fails at a node, so does its image under any symmetry that fixes the path to that node. Each node keeps a
few random members of that group. They nearly always generate it, and any subgroup is sound. A *point* is whatever the
search branches on.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, bit, has, words_for
from teachgym.compiled.draws import draw
from teachgym.compiled.jit import subroutine

MEMBERS = 8
DEEPEST = 32
_FACTORS = 3
_UNSEEN, _ORIGIN = -2, -1

Permutations = NDArray[np.uint32]


class Group(NamedTuple):
    members: Permutations  # (depths, MEMBERS, points); no depths if there is no symmetry
    inverses: Permutations  # (MEMBERS, points)
    product: Permutations  # (points,)
    orbit: NDArray[np.uint32]  # (points,)
    reached_by: NDArray[np.int8]  # (points,): the member that first led to each point of the orbit
    clashes: Bits  # (points, words): the points that no answer holds together with each
    partners: NDArray[np.uint32]  # (points,)


def group_of(members: Permutations, depths: int) -> Group:
    """The arrays for a search whose root has these members, which may be none."""
    points = members.shape[1] if len(members) else 0
    stack = np.empty((min(max(depths, 1), DEEPEST) if points else 0, *members.shape), np.uint32)
    stack[:1] = members
    product, orbit, partners = np.empty((3, points), np.uint32)
    clashes = np.zeros((points, words_for(points)), np.uint64)
    return Group(
        stack, np.empty(members.shape, np.uint32), product, orbit, np.empty(points, np.int8), clashes, partners
    )


NO_GROUP = group_of(np.empty((0, 0), np.uint32), 0)


@subroutine
def _trace_orbit(group: Group, depth: int, point: Any) -> int:
    for other in range(len(group.orbit)):
        group.reached_by[other] = _UNSEEN
    group.orbit[0], group.reached_by[point] = point, _ORIGIN
    done, size = 0, 1
    while done < size:
        for member in range(MEMBERS):
            image = group.members[depth, member, group.orbit[done]]
            if group.reached_by[image] == _UNSEEN:
                group.orbit[size], group.reached_by[image] = image, member
                size += 1
        done += 1
    return size


@subroutine
def remove_orbit(group: Group, depth: int, point: Any, points: Bits) -> None:
    for i in range(_trace_orbit(group, depth, point)):
        points[group.orbit[i] >> 6] &= ~bit(group.orbit[i])


@subroutine
def record_clashes(group: Group, first: Any, possible: Bits) -> int:
    """`first` fails beside each point that is not `possible`, so all images of those pairs fail. Return the work."""
    size, work = 0, 0
    for second in range(len(group.clashes)):
        if has(possible, second) or has(group.clashes[first], second):
            continue
        size = size or _trace_orbit(group, 0, first)
        work += 2 * MEMBERS * size
        group.partners[first] = second
        for one in group.orbit[:size]:
            other = group.partners[one]
            group.clashes[one, other >> 6] |= bit(other)
            group.clashes[other, one >> 6] |= bit(one)
            for member in range(MEMBERS):
                if group.reached_by[group.members[0, member, one]] == member:
                    group.partners[group.members[0, member, one]] = group.members[0, member, other]
    return work


@subroutine
def _multiply(first: Permutations, then: Permutations, product: Permutations) -> None:
    for point in range(len(product)):
        product[point] = then[first[point]]


@subroutine
def stabilise(group: Group, depth: int, fixed: Any) -> bool:
    """Give the node at `depth` members of its parent's group that fix a point; False if they move nothing.

    Each is a random product of the parent's members, followed by the way back from where that takes the point.
    """
    parents, points = group.members[depth - 1], len(group.orbit)
    _trace_orbit(group, depth - 1, fixed)
    for point in range(points):
        group.product[point] = point
        for member in range(MEMBERS):
            group.inverses[member, parents[member, point]] = point
    stream, moves = np.uint64(depth), False
    for member in range(MEMBERS):
        images = group.members[depth, member]
        for _ in range(_FACTORS):
            stream, factor = draw(stream, MEMBERS)
            _multiply(group.product, parents[factor], group.product)
        _multiply(group.product, parents[member], images)
        while images[fixed] != fixed:
            _multiply(images, group.inverses[group.reached_by[images[fixed]]], images)
        for point in range(points):
            moves |= images[point] != point
    return moves


@subroutine
def stabilising_work(group: Group) -> int:
    return 12 * MEMBERS * len(group.orbit)
