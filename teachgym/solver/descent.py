"""The depth-first search itself, which can stop and go on from its path."""

from typing import Any

import numpy as np

from teachgym.compiled.jit import kernel, subroutine
from teachgym.solver.bounds import best_branch, find_branches
from teachgym.solver.goods import allow_only_legal
from teachgym.solver.orbits import Group, avoid_clashes, close_branch, inherit_symmetry
from teachgym.solver.pairs import has_partner, pair_may_finish
from teachgym.solver.tree import Tree, inherit, offer_parents_examples, reframe

FOUND, EXHAUSTED, PAUSED = range(3)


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
        avoid_clashes(tree, group, depth + 1)
        if turns == 3:
            inherit(tree, depth + 1)
            if pair_may_finish(tree, depth + 1, budget):
                return True
        elif turns != 2 or tree.work[0] >= budget or has_partner(tree, depth, example):
            return True
        close_branch(tree, group, depth)


@kernel
def descend(k: int, base: int, resume_at: int, skip: bool, budget: int, *arrays: Any) -> tuple[int, int]:
    """Search on from the node at depth `resume_at`, or past it if `skip`. Stay within the node at depth `base`.

    Return the outcome and the depth reached.
    The arrays of a Tree and a Group arrive flat, because numba is slow to recognise a named tuple.
    """
    tree, group = Tree(*arrays[:16]), Group(*arrays[16:])
    depth = int(np.int64(0))  # numba would compile everything again for a literal 0
    arriving, searched = True, False
    while True:
        node, viable = tree.nodes[depth], True
        if arriving:
            if depth:
                inherit(tree, depth)
            viable = allow_only_legal(tree, depth) and not (skip and depth == resume_at)
            if viable:
                reframe(tree, depth)
                if node.remaining == 0 and depth >= resume_at:
                    return FOUND, depth
                if searched and tree.work[0] >= budget:
                    return PAUSED, depth
                node.symmetric = inherit_symmetry(tree, group, depth) if depth else len(group.members) > 0
        if not viable or depth >= resume_at:
            resume_at, searched = -1, True
            arriving = viable and _next_branch(tree, group, depth, k - depth, budget)
        if arriving:
            depth += 1
        elif depth > base:
            depth -= 1
            close_branch(tree, group, depth)
        else:
            return EXHAUSTED, base
