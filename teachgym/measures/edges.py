"""The edges of a version space, which are its pairs more than epsilon apart, and how instances split them.

The notions are Dasgupta's (2005). Pairs are counted a tile at a time, and never stored.
"""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import ONE, Bits, first_bits, load_32_cells, lowest, popcount, transposed, words_for
from teachgym.compiled.deadline import Deadline
from teachgym.compiled.jit import kernel, subroutine
from teachgym.concepts.version_space import VersionSpace
from teachgym.concepts.weights import units_within
from teachgym.errors import TimeLimitError, share

Counts = NDArray[np.int64]

_TILE = 2048  # partners at a time, so that their distances stay in the first-level cache
_WORDS_A_CALL = 2**26  # so that the clock and Ctrl-C are heard


class Edges(NamedTuple):
    total: int
    kept: Counts  # (instances, 2): the edges that keep both ends under each label

    @property
    def cut(self) -> Counts:
        """(instances,): how many edges the instance removes, whichever its label."""
        return self.total - np.maximum(self.kept[:, 0], self.kept[:, 1])

    @property
    def rho(self) -> NDArray[np.float64]:
        """(instances,): the largest rho for which the instance rho-splits the edges; 1 if there are none."""
        return self.cut / self.total if self.total else np.ones(len(self.kept))


def edges_of(version_space: VersionSpace, epsilon: float | None, time_limit: float | None = None) -> Edges:
    """For None, every pair is an edge, even one that differs only on instances of weight 0."""
    return Pairs(version_space).edges(epsilon, time_limit)


def has_edges(version_space: VersionSpace, epsilon: float | None) -> bool:
    return Pairs(version_space).any_edge(epsilon)


class _Layout(NamedTuple):
    """The members, told by where they dissent from the majority, and ordered from the most dissent down."""

    by_member: Bits  # (members, instance words)
    byte_costs: Counts  # (instance bytes, 256), or empty where every instance costs 1
    radii: Counts  # (members,): the distance from the majority


class Pairs:
    """A version space's pairs, laid out once for questions at several scales."""

    def __init__(self, version_space: VersionSpace) -> None:
        self._version_space, self._concepts = version_space, version_space.concepts
        self._counts = version_space.counts()
        self._size = int(self._counts[0].sum())
        self._disputed = np.flatnonzero((self._counts[:, 0] > 0) & (self._counts[:, 1] > 0))
        self._minority = (2 * self._counts[self._disputed, 1] < self._size).astype(np.intp)
        self._units = self._concepts.units[self._disputed]

    def any_edge(self, epsilon: float | None) -> bool:
        within = self._within(epsilon)
        if self._size < 2 or within >= self._units.sum():
            return False
        if within < self._units.max():
            return True
        return bool(self._scan(within, np.empty(0, np.int64), Deadline()).any())

    def edges(self, epsilon: float | None, time_limit: float | None = None) -> Edges:
        within, deadline = self._within(epsilon), Deadline(time_limit)
        if self._size < 2 or within < self._units.min():
            return Edges(self._size * (self._size - 1) // 2, self._counts * (self._counts - 1) // 2)
        both_dissent, dissenting_ends = np.zeros((2, len(self._disputed)), np.int64)
        degrees = self._scan(within, both_dissent, deadline)
        _add_to_instances(self._layout.by_member, degrees, dissenting_ends)
        total = int(degrees.sum()) // 2
        kept = np.where(self._counts > 0, total, 0)
        kept[self._disputed, self._minority] = both_dissent
        kept[self._disputed, 1 - self._minority] = total - dissenting_ends + both_dissent
        return Edges(total, kept)

    def _within(self, epsilon: float | None) -> int:
        return -1 if epsilon is None else units_within(share("epsilon", epsilon), self._concepts.total_units)

    def _scan(self, within: int, both_dissent: Counts, deadline: Deadline) -> Counts:
        """Each member's edges. With no `both_dissent` to fill, it stops at the first edge."""
        layout, degrees = self._layout, np.zeros(self._size, np.int64)
        scratch = np.empty(_TILE, np.int64), np.zeros(_TILE, bool), np.empty(_TILE // 64, np.uint64)
        step = max(1, _WORDS_A_CALL // (_TILE * layout.by_member.shape[1]))
        for tile in range(0, self._size, _TILE):
            if 2 * layout.radii[tile] <= within:
                break
            partners = layout.by_member[tile : tile + _TILE]
            tiled = np.ascontiguousarray(partners.T), transposed(partners, len(self._disputed)), tile
            for first in range(tile + 1, self._size, step):
                found = _scan_tile(*layout, *tiled, first, first + step, within, degrees, both_dissent, *scratch)
                if found and not len(both_dissent):
                    return degrees
                if deadline.passed:
                    pairs = self._size * (self._size - 1) // 2
                    raise TimeLimitError("the number of edges", int(degrees.sum()) // 2, pairs)
        return degrees

    @cached_property
    def _layout(self) -> _Layout:
        dissenters = self._concepts.by_example[2 * self._disputed + self._minority]
        by_member = transposed(dissenters, self._concepts.n_rows)[self._version_space.rows()]
        byte_costs = np.empty((0, 256), np.int64)
        if not self._concepts.uniform:
            eights = np.pad(self._units, (0, -len(self._units) % 64)).reshape(-1, 8)
            byte_costs = eights @ (np.arange(256) >> np.arange(8)[:, None] & 1)
        radii = np.empty(self._size, np.int64)
        _radii(by_member, byte_costs, radii)
        order = np.argsort(-radii)
        return _Layout(by_member[order], byte_costs, radii[order])


@subroutine
def _weight(byte_costs: Counts, word: int, instances: Any) -> int:
    weight = 0
    for byte in range(8):
        weight += byte_costs[np.uint64(8 * word + byte), (instances >> np.uint64(8 * byte)) & np.uint64(255)]
    return weight


@kernel
def _radii(by_member: Bits, byte_costs: Counts, radii: Counts) -> None:
    for member in range(len(radii)):
        radii[member] = 0
        for word in range(by_member.shape[1]):
            dissent = by_member[member, word]
            radii[member] += _weight(byte_costs, word, dissent) if len(byte_costs) else popcount(dissent)


@subroutine
def _measure(own: Bits, by_word: Bits, byte_costs: Counts, distances: Counts) -> None:
    """One member's distance to each partner in a tile."""
    for partner in range(len(distances)):
        distances[partner] = 0
    for word in range(len(own)):
        mine, theirs = own[word], by_word[word]
        if len(byte_costs):
            for partner in range(len(distances)):
                distances[partner] += _weight(byte_costs, word, mine ^ theirs[partner])
        else:
            for partner in range(len(distances)):
                distances[partner] += popcount(mine ^ theirs[partner])


@subroutine
def _join(distances: Counts, within: int, degrees: Counts, far: NDArray[np.bool_], neighbours: Bits) -> int:
    """Make `neighbours` the partners that are too far, give each an edge, and return how many."""
    for partner in range(len(distances)):
        is_far = distances[partner] > within
        far[partner] = is_far
        degrees[partner] += is_far
    count = 0
    for word in range(len(neighbours)):
        flags = load_32_cells(far, 64 * word) | load_32_cells(far, 64 * word + 32) << np.uint64(32)
        neighbours[word] = flags & first_bits(len(distances) - 64 * word)
        count += popcount(neighbours[word])
    return count


@subroutine
def _tally(own: Bits, by_instance: Bits, neighbours: Bits, both_dissent: Counts) -> None:
    """Wherever one member dissents, count the neighbours that dissent with it."""
    for word in range(len(own)):
        rest = own[word]
        while rest:
            instance = np.uint64(64 * word + lowest(rest))
            rest &= rest - ONE
            dissenters, shared = by_instance[instance], 0
            for block in range(len(neighbours)):
                shared += popcount(neighbours[block] & dissenters[block])
            both_dissent[instance] += shared


@kernel
def _scan_tile(
    by_member: Bits,
    byte_costs: Counts,
    radii: Counts,
    by_word: Bits,  # (instance words, partners)
    by_instance: Bits,  # (instances, partner words)
    tile: int,
    first: int,
    end: int,
    within: int,
    degrees: Counts,
    both_dissent: Counts,
    distances: Counts,
    far: NDArray[np.bool_],
    neighbours: Bits,
) -> bool:
    """Count the edges from the members `first` to `end` back to earlier ones in a tile. Say whether there are any."""
    found = False
    for member in range(first, min(end, len(radii))):
        # By the triangle inequality through the majority, neither this member nor a later one reaches far enough.
        if radii[member] + radii[tile] <= within:
            break
        partners = min(member - tile, len(distances))
        _measure(by_member[member], by_word, byte_costs, distances[:partners])
        joined = neighbours[: words_for(partners)]
        count = _join(distances[:partners], within, degrees[tile:], far, joined)
        if count:
            found = True
            degrees[member] += count
            if not len(both_dissent):
                break
            _tally(by_member[member], by_instance, joined, both_dissent)
    return found


@kernel
def _add_to_instances(by_member: Bits, degrees: Counts, dissenting_ends: Counts) -> None:
    for member in range(len(degrees)):
        for word in range(by_member.shape[1]):
            rest = by_member[member, word]
            while rest:
                dissenting_ends[64 * word + lowest(rest)] += degrees[member]
                rest &= rest - ONE
