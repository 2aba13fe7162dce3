"""Bounds that close a node, and the choice of its branches."""

import numpy as np

from teachgym.compiled.bits import NONE, ONE, bit, lowest, popcount
from teachgym.compiled.jit import subroutine
from teachgym.solver.tree import Tree


@subroutine
def _count_gains(tree: Tree, depth: int, turns: int) -> int:
    """Fill `gains` for the allowed examples and `top` with the `turns` largest, and return the sum of those."""
    node, top = tree.nodes[depth], tree.top
    for rank in range(turns):
        top[rank] = 0
    for word in range(len(tree.truth)):
        rest = tree.allowed[depth, word]
        tree.work[0] += popcount(rest) * (6 + node.blocks)
        while rest:
            example = np.uint64(64 * word + lowest(rest))
            rest &= rest - ONE
            gain = np.int64(node.remaining)
            for block in range(node.blocks):
                gain -= popcount(tree.alive[depth, block] & tree.columns[example, np.uint64(node.start + block)])
            tree.gains[example] = gain
            rank = turns - 1
            if gain > top[rank]:
                while rank > 0 and top[rank - 1] < gain:
                    top[rank] = top[rank - 1]
                    rank -= 1
                top[rank] = gain
    total = 0
    for rank in range(turns):
        total += top[rank]
    return total


@subroutine
def _sort_out(tree: Tree, depth: int, turns: int, least: int) -> int:
    """Disallow examples that gain less than `least`. Make those that gain a fair share the branches, and count them.

    `turns` examples cannot rule out all the rows unless one of them rules out at least 1 / `turns` of them.
    """
    count, remaining = 0, tree.nodes[depth].remaining
    for word in range(len(tree.truth)):
        rest, weak, heavy = tree.allowed[depth, word], NONE, NONE
        while rest:
            position = lowest(rest)
            rest &= rest - ONE
            gain = tree.gains[np.uint64(64 * word + position)]
            weak |= bit(position) if gain < least else NONE
            heavy |= bit(position) if gain * turns >= remaining else NONE
        tree.allowed[depth, word] &= ~weak
        tree.branches[word] = heavy & ~weak
        count += popcount(heavy & ~weak)
    return count


@subroutine
def _hardest_row(tree: Tree, depth: int, turns: int) -> tuple[int, int]:
    """The bad row that the fewest allowed examples rule out, and how many do; 0 if the turns cannot suffice.

    Rows that share no such example need a turn each.
    """
    node, words, taken = tree.nodes[depth], len(tree.truth), tree.scratch
    for word in range(words):
        taken[word] = NONE
    hardest, fewest, apart = 0, 1 << 62, 0
    for block in range(node.blocks):
        rest = tree.alive[depth, block]
        while rest:
            row = np.uint64(64 * (node.start + block) + lowest(rest))
            rest &= rest - ONE
            count, shared = 0, NONE
            for word in range(words):
                against = tree.allowed[depth, word] & ~tree.rows[row, word]
                count += popcount(against)
                shared |= against & taken[word]
            if count < fewest:
                hardest, fewest = int(np.int64(row)), count
            if not shared:
                apart += 1
                for word in range(words):
                    taken[word] |= tree.allowed[depth, word] & ~tree.rows[row, word]
    tree.work[0] += node.remaining * (4 + 2 * words)
    return hardest, fewest if apart <= turns else 0


@subroutine
def find_branches(tree: Tree, depth: int, turns: int) -> bool:
    """Fill `branches` with examples of which every completion of the node holds one; False if there is none."""
    if turns == 0:
        return False
    # Examples together rule out no more than the sum of what each does.
    slack = _count_gains(tree, depth, turns) - tree.nodes[depth].remaining
    if slack < 0:
        return False
    heavy = _sort_out(tree, depth, turns, tree.top[turns - 1] - slack)
    hardest, fewest = _hardest_row(tree, depth, turns)
    if fewest < heavy:
        for word in range(len(tree.truth)):
            tree.branches[word] = tree.allowed[depth, word] & ~tree.rows[hardest, word]
    return fewest > 0


@subroutine
def best_branch(tree: Tree, depth: int) -> int:
    """The branch still allowed that gains most, or -1."""
    best, highest = -1, -1
    for word in range(len(tree.truth)):
        rest = tree.branches[word] & tree.allowed[depth, word]
        while rest:
            example = 64 * word + lowest(rest)
            rest &= rest - ONE
            gain = tree.gains[np.uint64(example)]
            best, highest = (example, gain) if gain > highest else (best, highest)
    return best
