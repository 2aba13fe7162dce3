"""The compiled search for a complete mistake tree of a given depth.

A version space has a tree of depth d if some instance splits it into two that each have one of depth d - 1. The search
keeps one node for each depth, so it needs no recursion and can pause between any two nodes.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, Bits, bit, lowest, popcount, words_for
from teachgym.compiled.draws import scramble
from teachgym.compiled.jit import kernel, subroutine

NO, YES, OPEN = 0, 1, -1

# A node's numbers: its members, its words in use, the example being tried, whether that is its second side, its slot.
_SIZE, _WORDS, _EXAMPLE, _SECOND, _SLOT = range(5)
# A row of the memo is a key, then the deepest tree found and the shallowest ruled out. 0 stands for none.
_FOUND, _RULED_OUT = -2, -1


class Branch(NamedTuple):
    """The nodes from the root down to the one in hand, indexed by the depth of tree that each must have."""

    members: Bits  # (depths, words): the version space's words that are not empty
    places: NDArray[np.int32]  # (depths, words): where those words belong
    yeses: NDArray[np.int32]  # (depths, instances): the members that say yes
    balance: NDArray[np.int32]  # (depths, instances): the size of the smaller side; 0 once it is ruled out
    keys: Bits  # (depths, key words)
    nodes: NDArray[np.int64]  # (depths, 5)


def empty_memo(slots: int, instances: int) -> Bits:
    return np.zeros((slots, words_for(instances) + 3), np.uint64)


def empty_branch(depth: int, words: int, instances: int) -> Branch:
    return Branch(
        np.empty((depth + 1, words), np.uint64),
        np.empty((depth + 1, words), np.int32),
        np.empty((depth + 1, instances), np.int32),
        np.empty((depth + 1, instances), np.int32),
        np.empty((depth + 1, words_for(instances) + 1), np.uint64),
        np.empty((depth + 1, 5), np.int64),
    )


@subroutine
def _start(branch: Branch, depth: int, alive: Bits) -> None:
    used = 0
    for word in range(len(alive)):
        branch.members[depth, used], branch.places[depth, used] = alive[word], word
        used += alive[word] != NONE
    branch.nodes[depth, _WORDS] = used


@subroutine
def _descend(branch: Branch, depth: int, columns: Bits, example: int) -> None:
    """Make the next node of the members that agree with an example."""
    branch.nodes[depth, _EXAMPLE] = example
    used = 0
    for word in range(branch.nodes[depth, _WORDS]):
        place = branch.places[depth, word]
        yes = columns[place, example >> 1]
        kept = branch.members[depth, word] & (yes if example & 1 else ~yes)
        branch.members[depth - 1, used], branch.places[depth - 1, used] = kept, place
        used += kept != NONE
    branch.nodes[depth - 1, _WORDS] = used


@subroutine
def _count(branch: Branch, depth: int, columns: Bits) -> int:
    """Find how each instance splits the node, and return the smaller side of the most even split."""
    yeses, balance = branch.yeses[depth], branch.balance[depth]
    for instance in range(len(yeses)):
        yeses[instance] = 0
    size = 0
    for word in range(branch.nodes[depth, _WORDS]):
        members, yes = branch.members[depth, word], columns[branch.places[depth, word]]
        size += popcount(members)
        for instance in range(len(yeses)):
            yeses[instance] += popcount(members & yes[instance])
    branch.nodes[depth, _SIZE] = size
    best = 0
    for instance in range(len(yeses)):
        balance[instance] = min(yeses[instance], size - yeses[instance])
        best = max(best, balance[instance])
    return best


@subroutine
def _make_key(branch: Branch, depth: int, slots: int) -> None:
    """One member and the instances in dispute fix a version space: it is all that agree with that member elsewhere."""
    key, balance = branch.keys[depth], branch.balance[depth]
    key[-1] = mixed = np.uint64(64 * branch.places[depth, 0] + lowest(branch.members[depth, 0]))
    for word in range(len(key) - 1):
        disputed = NONE
        for instance in range(64 * word, min(64 * word + 64, len(balance))):
            disputed |= bit(instance) if balance[np.uint32(instance)] else NONE
        key[word] = disputed
        mixed = scramble(mixed) ^ disputed
    branch.nodes[depth, _SLOT] = scramble(mixed) & np.uint64(slots - 1)


@subroutine
def _holds(entry: Bits, key: Bits) -> bool:
    differing = NONE
    for word in range(len(key)):
        differing |= entry[word] ^ key[word]
    return not differing


@subroutine
def _recall(branch: Branch, depth: int, memo: Bits) -> int:
    _make_key(branch, depth, len(memo))
    entry = memo[branch.nodes[depth, _SLOT]]
    if not _holds(entry, branch.keys[depth]):
        return OPEN
    return YES if entry[_FOUND] >= depth else NO if 0 < entry[_RULED_OUT] <= depth else OPEN


@subroutine
def _remember(branch: Branch, depth: int, memo: Bits, verdict: int) -> None:
    entry, key = memo[branch.nodes[depth, _SLOT]], branch.keys[depth]
    if not _holds(entry, key):
        for word in range(len(key)):
            entry[word] = key[word]
        entry[_FOUND] = entry[_RULED_OUT] = 0
    entry[_FOUND if verdict == YES else _RULED_OUT] = depth


@subroutine
def _next_example(branch: Branch, depth: int) -> int:
    """The smaller side of the most even split left, or -1. A side needs a member for each of its leaves."""
    balance = branch.balance[depth]
    best = 0
    for instance in range(len(balance)):
        best = max(best, balance[instance])
    if best >> (depth - 1):
        for instance in range(len(balance)):
            if balance[instance] == best:
                return 2 * instance + int(branch.yeses[depth, instance] == best)
    return -1


@subroutine
def _rule_out_subsets(branch: Branch, depth: int) -> None:
    """The node below has no tree, so neither has any side that lies within it."""
    yeses, below, balance = branch.yeses[depth], branch.yeses[depth - 1], branch.balance[depth]
    outside = branch.nodes[depth, _SIZE] - branch.nodes[depth - 1, _SIZE]
    for instance in range(len(yeses)):
        yeses_outside = yeses[instance] - below[instance]
        balance[instance] *= (yeses_outside != 0) & (yeses_outside != outside)


@kernel
def advance(
    columns: Bits,
    memo: Bits,
    alive: Bits,
    root: int,
    depth: int,
    allowance: int,
    members: Bits,
    places: NDArray[np.int32],
    yeses: NDArray[np.int32],
    balance: NDArray[np.int32],
    keys: Bits,
    nodes: NDArray[np.int64],
) -> tuple[int, int, int]:
    """Search from the node at `depth` for a tree of depth `root` >= 2. Returns (verdict, depth to resume at, work).

    `columns` is (words, instances): the concepts that say yes. The last six arguments are a `Branch`.
    """
    branch, work = Branch(members, places, yeses, balance, keys, nodes), 0
    if depth == root:
        _start(branch, root, alive)
    while work < allowance:
        work += 50 + (nodes[depth, _WORDS] + 4) * (columns.shape[1] + 8) // 2
        if not _count(branch, depth, columns) >> (depth - 1):
            verdict = NO
        else:
            # Any two concepts have a tree of depth 1.
            verdict = YES if depth == 2 else _recall(branch, depth, memo)
        while True:
            if verdict == OPEN:
                example = _next_example(branch, depth)
                if example >= 0:
                    nodes[depth, _SECOND] = False
                    break
                verdict = NO
                _remember(branch, depth, memo, NO)
            if depth == root:
                return verdict, depth, work
            depth += 1
            if verdict == NO:
                _rule_out_subsets(branch, depth)
                verdict = OPEN
            elif nodes[depth, _SECOND]:
                _remember(branch, depth, memo, YES)
            else:
                example, nodes[depth, _SECOND] = nodes[depth, _EXAMPLE] ^ 1, True
                break
        _descend(branch, depth, columns, example)
        depth -= 1
    return OPEN, depth, work
