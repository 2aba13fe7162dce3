"""Orbital branching (Ostrowski, Linderoth, Rossi and Smriglio, 2011).

If no lesson completes a node with some example, none does with the example's image under a symmetry that fixes the
node. Each node keeps a few random members of that group. They nearly always generate it, and any subgroup is sound.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits, bit, has, words_for
from teachgym.compiled.jit import subroutine
from teachgym.solver.tree import Tree

MEMBERS = 8
_UNSEEN, _ORIGIN = -2, -1


class Group(NamedTuple):
    members: NDArray[np.uint32]  # (depths, MEMBERS, instances): permutations; no depths if there is no symmetry
    inverses: NDArray[np.uint32]  # (MEMBERS, instances)
    orbit: NDArray[np.uint32]  # (instances,)
    reached_by: NDArray[np.int8]  # (instances,): the member that first led to each instance of the orbit
    clashes: Bits  # (examples, words): the examples that no lesson shows together with each
    partners: NDArray[np.uint32]  # (instances,)


def group_of(members: NDArray[np.uint32], depths: int) -> Group:
    """The arrays for a search whose root has these members, which may be none."""
    instances = members.shape[1]
    stack = np.empty((depths if len(members) else 0, *members.shape), np.uint32)
    stack[:1] = members
    clashes = np.zeros((2 * instances, words_for(2 * instances)), np.uint64)
    orbit, partners = np.empty((2, instances), np.uint32)
    return Group(stack, np.empty_like(members), orbit, np.empty(instances, np.int8), clashes, partners)


@subroutine
def _trace_orbit(group: Group, depth: int, instance: Any) -> int:
    for other in range(len(group.orbit)):
        group.reached_by[other] = _UNSEEN
    group.orbit[0], group.reached_by[instance] = instance, _ORIGIN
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
def _record_clashes(group: Group, first: Any, second: Any) -> None:
    """Two examples have failed together, so all their images do. This carries the pair along the first one's orbit."""
    group.partners[first >> 1] = second >> 1
    for i in range(_trace_orbit(group, 0, first >> 1)):
        instance = group.orbit[i]
        one, other = 2 * instance + (first & 1), 2 * group.partners[instance] + (second & 1)
        group.clashes[one, other >> 6] |= bit(other)
        group.clashes[other, one >> 6] |= bit(one)
        for member in range(MEMBERS):
            if group.reached_by[group.members[0, member, instance]] == member:
                group.partners[group.members[0, member, instance]] = group.members[0, member, other >> 1]


@subroutine
def avoid_clashes(tree: Tree, group: Group, depth: int) -> None:
    for word in range(group.clashes.shape[1]):
        tree.allowed[depth, word] &= ~group.clashes[tree.nodes[depth - 1].example, word]


@subroutine
def close_branch(tree: Tree, group: Group, depth: int) -> None:
    """Disallow the node's branch, which has failed, and all its images."""
    example = tree.nodes[depth].example
    tree.allowed[depth, example >> 6] &= ~bit(example)
    if tree.nodes[depth].symmetric:
        for i in range(_trace_orbit(group, depth, example >> 1)):
            # A symmetry fixes the target, so the image has the same label.
            image = 2 * group.orbit[i] + (example & 1)
            tree.allowed[depth, image >> 6] &= ~bit(image)
    if depth == 1 and len(group.members):
        first = tree.nodes[0].example
        for second in range(len(group.clashes)):
            if not has(tree.allowed[1], second) and not has(group.clashes[first], second):
                _record_clashes(group, first, second)
                tree.work[0] += MEMBERS * len(group.orbit)


@subroutine
def inherit_symmetry(tree: Tree, group: Group, depth: int) -> bool:
    """Make the parent's members fix its branch, by Schreier's lemma; False if they then move nothing."""
    if depth >= len(group.members) or not tree.nodes[depth - 1].symmetric:
        return False
    instances, fixed = len(group.orbit), tree.nodes[depth - 1].example >> 1
    _trace_orbit(group, depth - 1, fixed)
    for member in range(MEMBERS):
        for x in range(instances):
            image = group.members[depth, member, x] = group.members[depth - 1, member, x]
            group.inverses[member, image] = x
    moves = False
    for member in range(MEMBERS):
        images = group.members[depth, member]
        while images[fixed] != fixed:
            back = group.inverses[group.reached_by[images[fixed]]]
            for x in range(instances):
                images[x] = back[images[x]]
        for x in range(instances):
            moves |= images[x] != x
    tree.work[0] += 4 * MEMBERS * instances
    return moves
