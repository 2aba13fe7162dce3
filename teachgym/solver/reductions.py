"""Shrinking a cover without changing its optimum. A cover is a family of sets of instances, each to be hit."""

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, ONE, Bits, bit, has, lowest, members, pack, popcount, transposed, unpack
from teachgym.compiled.jit import kernel, subroutine


@subroutine
def _supersets(subset: Bits, live_members: Bits, by_member: Bits, live: Bits, own: int, found: Bits) -> bool:
    """Fill `found` with the live sets, other than `own`, that hold every live member of `subset`."""
    for word in range(len(live)):
        found[word] = live[word]
    found[own >> 6] &= ~bit(own)
    for block in range(len(subset)):
        rest = subset[block] & live_members[block]
        while rest:
            member, left = 64 * block + lowest(rest), NONE
            rest &= rest - ONE
            for word in range(len(live)):
                found[word] &= by_member[member, word]
                left |= found[word]
            if not left:
                return False
    return True


@kernel
def _sweep(sets: Bits, by_instance: Bits, live_sets: Bits, live_instances: Bits, forced: Bits, found: Bits) -> None:
    for own in range(len(sets)):
        if has(live_sets, own):
            size, only = 0, 0
            for word in range(len(live_instances)):
                left = sets[own, word] & live_instances[word]
                size += popcount(left)
                only = 64 * word + lowest(left) if left else only
            # Whatever hits a set hits its supersets.
            if _supersets(sets[own], live_instances, by_instance, live_sets, own, found):
                for word in range(len(live_sets)):
                    live_sets[word] &= ~found[word]
            if size == 1:
                forced[only >> 6] |= bit(only)
                live_sets[own >> 6] &= ~bit(own)
    for own in range(len(by_instance)):
        # An instance is never needed while another hits all the sets that it does.
        if has(live_instances, own) and _supersets(by_instance[own], live_sets, sets, live_instances, own, found):
            live_instances[own >> 6] &= ~bit(own)


def reduced(sets: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], NDArray[np.intp], list[int]]:
    """A smaller cover, the instances that its columns stand for, and the instances that are taken for certain."""
    count, instances = sets.shape
    packed = pack(sets)
    live_sets, live_instances = pack(np.ones(count, bool)), pack(np.ones(instances, bool))
    forced, found = np.zeros_like(live_instances), np.empty(max(len(live_sets), len(live_instances)), np.uint64)
    by_instance, before = transposed(packed, instances), None
    while before != (before := live_sets.tobytes() + live_instances.tobytes()):
        _sweep(packed, by_instance, live_sets, live_instances, forced, found)
    columns = members(live_instances)
    return sets[unpack(live_sets, count)][:, columns], columns, members(forced).tolist()


def lists_of(sets: NDArray[np.bool_]) -> tuple[NDArray[np.int64], NDArray[np.uint32]]:
    """Where each set's members start in one long list, and that list."""
    return np.append(0, sets.sum(axis=1).cumsum()), np.nonzero(sets)[1].astype(np.uint32)
