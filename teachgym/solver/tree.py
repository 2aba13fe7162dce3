"""The search tree's arrays, and the step from a node to its child.

A *bad* row is one that the lesson must rule out, and a *good* row one that it may leave. A node is the examples chosen
so far. It sees its bad rows through a *frame*: a run of rows in an arena, stored both by row and by example. A node
inherits its parent's frame until few of the rows are left, and then copies those into a smaller one.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from teachgym.compiled.bits import NONE, ONE, Bits, bit, first_bits, has, lowest, popcount, transpose_rows, words_for
from teachgym.compiled.jit import subroutine

LANES = 4  # rows are padded to a multiple of this many words
LISTED, FRAMED = range(2)

NODE = np.dtype(
    [
        ("example", np.int32),  # the branch being searched
        ("start", np.int32),  # the frame's first block of 64 rows
        ("blocks", np.int32),
        ("remaining", np.int32),  # how many bad rows are left
        ("lies_left", np.int32),
        ("symmetric", np.bool_),
        ("shared", np.bool_),  # whether other searches take all its branches but those of `share`
    ],
    align=True,
)


class TreePath(NamedTuple):
    """A search's whole state. All else in its tree is rebuilt from this."""

    nodes: NDArray[Any]  # (depths,) of NODE
    allowed: Bits  # (depths, padded words): the examples that may still complete a node
    share: Bits  # (padded words,)
    work: NDArray[np.int64]  # (1,): a rough count of word operations, which stands in for a clock


class Tree(NamedTuple):
    bads: NDArray[np.intp]  # the bad rows, and room for more
    counts: NDArray[np.int64]  # how many are LISTED there, and how many of those the root has FRAMED
    by_concept: Bits  # (rows, words)
    truth: Bits  # (words,): the target's examples
    goods: int  # how many good rows there are
    good_columns: Bits  # (examples, blocks): the good rows that each example spares, and perhaps later rows
    nodes: NDArray[Any]
    allowed: Bits
    share: Bits
    work: NDArray[np.int64]
    alive: Bits  # (depths, blocks): the frame's rows that are left
    rows: Bits  # (64 * arena blocks, padded words): the arena; each row's examples
    columns: Bits  # (examples, arena blocks): the arena; the rows that each example spares
    gains: NDArray[np.int64]  # (examples,): how many of the current node's bad rows each rules out
    top: NDArray[np.int64]  # (depths,): the largest gains
    partners: Bits  # (padded words,)
    branches: Bits  # (padded words,)
    scratch: Bits  # (padded words, at least 64,)


TREE_FIELDS = len(Tree._fields)


def new_path(k: int, max_lies: int, allowed: Bits) -> TreePath:
    nodes = np.zeros(k + 1, NODE)
    nodes["lies_left"][0] = min(max_lies, k)
    padded = np.zeros((k + 1, -(-len(allowed) // LANES) * LANES), np.uint64)
    padded[0, : len(allowed)] = allowed
    return TreePath(nodes, padded, np.empty(padded.shape[1], np.uint64), np.zeros(1, np.int64))


def new_tree(
    bads: NDArray[np.intp], by_concept: Bits, truth: Bits, goods: int, good_columns: Bits, path: TreePath
) -> Tree:
    # A frame has at most two thirds of the last one's blocks. An odd count spreads columns over the cache.
    blocks, examples = 3 * words_for(len(bads)) | 1, len(good_columns)
    depths, words = path.allowed.shape
    return Tree(
        bads,
        np.zeros(2, np.int64),
        by_concept,
        truth,
        goods,
        good_columns,
        *path,
        alive=np.empty((depths, blocks // 3), np.uint64),
        rows=np.empty((64 * blocks, words), np.uint64),
        columns=np.empty((examples, blocks), np.uint64),
        gains=np.empty(examples, np.int64),
        top=np.empty(depths, np.int64),
        partners=np.empty(words, np.uint64),
        branches=np.empty(words, np.uint64),
        scratch=np.empty(max(words, 64), np.uint64),
    )


@subroutine
def _fill(tree: Tree, depth: int, start: int, count: int, kept: int) -> None:
    """Make the `count` rows at block `start` the node's frame. Its first `kept` blocks are in place already."""
    node = tree.nodes[depth]
    node.start, node.blocks, node.remaining = start, words_for(count), count
    transpose_rows(tree.rows, 64 * (start + kept), 64 * start + count, tree.columns, tree.scratch)
    for block in range(node.blocks):
        tree.alive[depth, block] = first_bits(count - 64 * block)
    tree.work[0] += 12 * (node.blocks - kept) * len(tree.columns)


@subroutine
def _gather_root(tree: Tree, kept: int) -> int:
    for i in range(64 * kept, tree.counts[LISTED]):
        for word in range(tree.rows.shape[1]):
            tree.rows[i, word] = tree.by_concept[tree.bads[i], word] if word < len(tree.truth) else NONE
    tree.counts[FRAMED] = tree.counts[LISTED]
    return int(tree.counts[LISTED])


@subroutine
def _gather_alive(tree: Tree, depth: int, start: int) -> int:
    node, to = tree.nodes[depth], np.uint64(64 * start)
    for block in range(node.blocks):
        rest = tree.alive[depth, block]
        while rest:
            row = np.uint64(64 * (node.start + block) + lowest(rest))
            for word in range(tree.rows.shape[1]):
                tree.rows[to, word] = tree.rows[row, word]
            to += ONE
            rest &= rest - ONE
    return int(node.remaining)


@subroutine
def inherit(tree: Tree, depth: int) -> None:
    """Set up the node at `depth` from its parent and the parent's branch."""
    parent, node = tree.nodes[depth - 1], tree.nodes[depth]
    node.start, node.blocks = parent.start, parent.blocks
    node.lies_left = parent.lies_left - (not has(tree.truth, parent.example))
    remaining = 0
    for block in range(node.blocks):
        spared = tree.alive[depth - 1, block] & tree.columns[parent.example, np.uint64(node.start + block)]
        tree.alive[depth, block] = spared
        remaining += popcount(spared)
    node.remaining = remaining
    tree.work[0] += 20 + node.blocks


@subroutine
def offer_parents_examples(tree: Tree, depth: int) -> None:
    """A new node may use whatever its parent still may, but for the instance just shown."""
    example = tree.nodes[depth - 1].example
    for word in range(tree.allowed.shape[1]):
        tree.allowed[depth, word] = tree.allowed[depth - 1, word]
    tree.allowed[depth, example >> 6] &= ~(bit(example) | bit(example ^ 1))


@subroutine
def reframe(tree: Tree, depth: int) -> None:
    node = tree.nodes[depth]
    if depth == 0:
        start, kept = 0, tree.counts[FRAMED] >> 6
        count = _gather_root(tree, kept)
    elif 3 * words_for(node.remaining) <= 2 * node.blocks:
        start, kept = node.start + node.blocks, 0
        count = _gather_alive(tree, depth, start)
    else:
        return
    _fill(tree, depth, start, count, kept)
