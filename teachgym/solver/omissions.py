"""A cover that takes most of the instances is found sooner by choosing those to omit, as in a search for a clique.

Omitted instances may not include a whole set. Once all but two of a set are omitted, those two are in *conflict*.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, bit, highest, lowest, pack, popcount, unpack
from teachgym.compiled.jit import kernel, subroutine
from teachgym.solver.descent import EXHAUSTED, FOUND, PAUSED
from teachgym.solver.orbits import Group, Permutations, group_of, remove_orbit, stabilise, stabilising_work
from teachgym.solver.reductions import lists_of

MOST_INSTANCES = 512  # the conflicts take memory that grows with the cube of this


class _OmissionPath(NamedTuple):
    sets: Bits  # (sets, words)
    set_starts: NDArray[np.int64]  # each instance's sets
    sets_of: NDArray[np.uint32]
    omitted: Bits  # (depths, words)
    candidates: Bits  # (depths, words): the instances that may still be omitted
    conflicts: Bits  # (depths, instances, words)
    branches: Bits  # (depths, words)
    branch: NDArray[np.int64]  # (depths,): the one being searched
    symmetric: NDArray[np.bool_]  # (depths,)
    clique: Bits  # (words,)
    work: NDArray[np.int64]  # (1,)


_PATH_FIELDS = len(_OmissionPath._fields)


@subroutine
def _first_of(members: Bits, among: Bits) -> int:
    for word in range(len(members)):
        if members[word] & among[word]:
            return 64 * word + lowest(members[word] & among[word])  # type: ignore[no-any-return]
    return -1


@subroutine
def _last_of(members: Bits, among: Bits) -> int:
    for word in range(len(members) - 1, -1, -1):
        if members[word] & among[word]:
            return 64 * word + highest(members[word] & among[word])  # type: ignore[no-any-return]
    return -1


@subroutine
def _note_conflict(path: _OmissionPath, depth: int, of: Any) -> None:
    """If just two members of the set are not omitted, and both still may be, they are in conflict."""
    count, taken = 0, NONE
    for word in range(path.sets.shape[1]):
        rest = path.sets[of, word] & ~path.omitted[depth, word]
        count += popcount(rest)
        taken |= rest & ~path.candidates[depth, word]
    if count == 2 and not taken:
        one, other = _first_of(path.sets[of], path.candidates[depth]), _last_of(path.sets[of], path.candidates[depth])
        path.conflicts[depth, one, other >> 6] |= bit(other)
        path.conflicts[depth, other, one >> 6] |= bit(one)


@subroutine
def _omit(path: _OmissionPath, depth: int, instance: int) -> None:
    """Set up the node at `depth`, which omits one more instance than its parent."""
    _, instances, words = path.conflicts.shape
    for word in range(words):
        own = bit(instance) if word == instance >> 6 else NONE
        path.omitted[depth, word] = path.omitted[depth - 1, word] | own
        path.candidates[depth, word] = path.candidates[depth - 1, word] & ~(
            own | path.conflicts[depth - 1, instance, word]
        )
    inherited, conflicts = path.conflicts[depth - 1].flat, path.conflicts[depth].flat
    for word in range(instances * words):
        conflicts[word] = inherited[word]
    sets = path.sets_of[path.set_starts[instance] : path.set_starts[instance + 1]]
    for one in sets:
        _note_conflict(path, depth, one)
    path.work[0] += 100 + (4 + 2 * words) * (instances + 2 * len(sets))


@subroutine
def _find_branches(path: _OmissionPath, depth: int, wanted: int) -> None:
    """Leave as branches the candidates outside `wanted - 1` cliques of conflicts.

    At most one of a clique can be omitted, so any `wanted` omissions include a branch.
    """
    branches, clique = path.branches[depth], path.clique
    for word in range(len(clique)):
        branches[word] = path.candidates[depth, word]
    for _ in range(wanted - 1):
        instance = _first_of(branches, branches)
        for word in range(len(clique)):
            clique[word] = branches[word]
        while instance >= 0:
            branches[instance >> 6] &= ~bit(instance)
            for word in range(len(clique)):
                clique[word] &= path.conflicts[depth, instance, word]
            instance = _first_of(clique, clique)


@subroutine
def _close_branch(path: _OmissionPath, group: Group, depth: int) -> None:
    """The node's branch cannot be omitted, and nor can its images."""
    failed = path.branch[depth]
    path.candidates[depth, failed >> 6] &= ~bit(failed)
    if path.symmetric[depth]:
        remove_orbit(group, depth, failed, path.candidates[depth])


@kernel
def _search(wanted: int, depth: int, budget: int, *arrays: Any) -> tuple[int, int]:
    """Go on from the node at `depth` until `wanted` instances are omitted. Return the outcome and the depth."""
    path, group = _OmissionPath(*arrays[:_PATH_FIELDS]), Group(*arrays[_PATH_FIELDS:])
    while depth < wanted:
        if path.work[0] >= budget:
            return PAUSED, depth
        _find_branches(path, depth, wanted - depth)
        while True:
            instance = _last_of(path.branches[depth], path.candidates[depth])
            if instance >= 0:
                break
            if depth == 0:
                return EXHAUSTED, depth
            depth -= 1
            _close_branch(path, group, depth)
        path.branch[depth] = instance
        depth += 1
        _omit(path, depth, instance)
        path.symmetric[depth] = False
        if path.symmetric[depth - 1] and depth < len(group.members):
            path.symmetric[depth] = stabilise(group, depth, instance)
            path.work[0] += stabilising_work(group)
    return FOUND, depth


class Omissions:
    """A resumable exact search for instances that hit every set. No set may have fewer than two members."""

    def __init__(self, sets: NDArray[np.bool_], symmetries: Permutations) -> None:
        self._instances = instances = sets.shape[1]
        packed, pairs = pack(sets), sets[sets.sum(axis=1) == 2]
        omitted, candidates, branches = np.zeros((3, instances + 1, packed.shape[1]), np.uint64)
        candidates[0] = pack(np.ones(instances, bool))
        conflicts = np.empty((instances + 1, instances, packed.shape[1]), np.uint64)
        adjacent = np.zeros((instances, instances), bool)
        adjacent[*np.nonzero(pairs)[1].reshape(-1, 2).T] = True
        conflicts[0] = pack(adjacent | adjacent.T)
        self._path = _OmissionPath(
            packed,
            *lists_of(sets.T),
            omitted,
            candidates,
            conflicts,
            branches,
            np.empty(instances + 1, np.int64),
            np.full(instances + 1, len(symmetries) > 0),
            np.empty_like(packed[0]),
            np.zeros(1, np.int64),
        )
        self._group, self._depth = group_of(symmetries, instances), 0
        self.exhausted = False

    def run(self, most: int, work: int) -> tuple[list[int] | None, int]:
        """A cover of at most `most` instances, if this much work finds one, and the work done. `most` may only fall."""
        path, before = self._path, int(self._path.work[0])
        outcome, self._depth = _search(self._instances - most, self._depth, before + work, *path, *self._group)
        self.exhausted = outcome == EXHAUSTED
        cover = np.flatnonzero(~unpack(path.omitted[self._depth], self._instances)).tolist()
        return cover if outcome == FOUND else None, int(path.work[0]) - before
