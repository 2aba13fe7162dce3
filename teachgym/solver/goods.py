"""The other half of the question: a lesson must leave a good row."""

import numpy as np

from teachgym.compiled.bits import NONE, ONE, Bits, bit, first_bits, lowest, words_for
from teachgym.compiled.jit import subroutine
from teachgym.solver.tree import Tree


@subroutine
def keep_sparing(tree: Tree, depth: int, examples: Bits) -> bool:
    """Keep those `examples` that, after the path to `depth`, leave a good row. Say whether the path itself leaves one.

    The scan ends once every example has been vouched for, which is usually at the first word of good rows.
    """
    doubted, some_left = tree.scratch, False
    for word in range(len(tree.truth)):
        doubted[word] = examples[word]
    for block in range(words_for(tree.goods)):
        left, in_doubt = first_bits(tree.goods - 64 * block), NONE
        for above in range(depth):
            left &= tree.good_columns[np.uint64(tree.nodes[above].example), block]
        tree.work[0] += 2 + 2 * depth
        if not left:
            continue
        some_left = True
        for word in range(len(tree.truth)):
            rest, vouched = doubted[word], NONE
            while rest:
                position = lowest(rest)
                rest &= rest - ONE
                vouched |= bit(position) if tree.good_columns[np.uint64(64 * word + position), block] & left else NONE
                tree.work[0] += 3
            doubted[word] &= ~vouched
            in_doubt |= doubted[word]
        if not in_doubt:
            break
    for word in range(len(tree.truth)):
        examples[word] &= ~doubted[word]
    return some_left


@subroutine
def allow_only_legal(tree: Tree, depth: int) -> bool:
    """Disallow examples that leave no good row or pass the lie limit; False if the node itself leaves no good row."""
    if tree.nodes[depth].lies_left == 0:
        for word in range(len(tree.truth)):
            tree.allowed[depth, word] &= tree.truth[word]
    return keep_sparing(tree, depth, tree.allowed[depth])
