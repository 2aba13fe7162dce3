"""The depth-first search itself, which can stop and go on from its path."""

from typing import Any

from teachgym.bits import NONE, bit
from teachgym.jit import kernel, subroutine
from teachgym.solver.bounds import best_branch, find_branches
from teachgym.solver.orbits import Group, close_branch, inherit_symmetry
from teachgym.solver.pairs import pair_may_finish
from teachgym.solver.tree import Tree, inherit, offer_parents_examples, reframe, spare_a_good

FOUND, EXHAUSTED, PAUSED = range(3)


@subroutine
def _toggle_branch(tree: Tree, depth: int) -> None:
    example = tree.nodes[depth].example
    tree.chosen[example >> 6] ^= bit(example)


@subroutine
def _next_branch(tree: Tree, group: Group, depth: int, turns: int, budget: int) -> bool:
    """Pick the node's next branch, and set up the child's examples; False if the node has failed."""
    if not find_branches(tree, depth, turns):
        return False
    while True:
        example = best_branch(tree, depth)
        if example < 0:
            return False
        tree.nodes[depth].example = example
        offer_parents_examples(tree, depth + 1)
        if turns != 3:
            return True
        inherit(tree, depth + 1)
        if pair_may_finish(tree, depth + 1, budget):
            return True
        close_branch(tree, group, depth)


@kernel
def descend(k: int, resume_at: int, skip: bool, budget: int, *arrays: Any) -> tuple[int, int]:
    """Search on from the node at depth `resume_at`, or past it if `skip`. Return the outcome and the depth reached.

    The arrays of a Tree and a Group arrive flat, because numba is slow to recognise a named tuple.
    """
    tree, group = Tree(*arrays[:15]), Group(*arrays[15:])
    for word in range(len(tree.chosen)):
        tree.chosen[word] = NONE
    depth, arriving, searched = 0, True, False
    while True:
        node, viable = tree.nodes[depth], True
        if arriving:
            if depth:
                inherit(tree, depth)
            viable = spare_a_good(tree, depth) and not (skip and depth == resume_at)
            if viable:
                reframe(tree, depth)
                if node.remaining == 0:
                    return FOUND, depth
                if searched and tree.work[0] >= budget:
                    return PAUSED, depth
                node.symmetric = inherit_symmetry(tree, group, depth) if depth else len(group.members) > 0
        if not viable or depth >= resume_at:
            resume_at, searched = -1, True
            arriving = viable and _next_branch(tree, group, depth, k - depth, budget)
        if arriving:
            _toggle_branch(tree, depth)
            depth += 1
        elif depth:
            depth -= 1
            _toggle_branch(tree, depth)
            close_branch(tree, group, depth)
        else:
            return EXHAUSTED, 0
