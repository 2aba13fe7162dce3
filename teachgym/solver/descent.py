"""The depth-first search itself, which can stop and go on from its path."""

from typing import Any

import numpy as np

from teachgym.compiled.bits import bit
from teachgym.compiled.jit import kernel, subroutine
from teachgym.solver.bounds import best_branch, find_branches
from teachgym.solver.goods import allow_only_legal
from teachgym.solver.orbits import Group, record_clashes, remove_orbit, stabilise, stabilising_work
from teachgym.solver.pairs import has_partner, pair_may_finish
from teachgym.solver.tree import TREE_FIELDS, Tree, inherit, offer_parents_examples, reframe

FOUND, EXHAUSTED, PAUSED = range(3)


@subroutine
def _inherit_symmetry(tree: Tree, group: Group, depth: int) -> bool:
    """Whether any symmetry is known that fixes the path to the node."""
    if depth == 0 or depth >= len(group.members):
        return depth < len(group.members)
    if not tree.nodes[depth - 1].symmetric:
        return False
    tree.work[0] += stabilising_work(group)
    return stabilise(group, depth, tree.nodes[depth - 1].example)


@subroutine
def _close_branch(tree: Tree, group: Group, depth: int) -> None:
    """Disallow the node's branch, which has failed, and all its images."""
    example = tree.nodes[depth].example
    tree.allowed[depth, example >> 6] &= ~bit(example)
    if tree.nodes[depth].symmetric:
        remove_orbit(group, depth, example, tree.allowed[depth])
    if depth == 1 and len(group.members):
        tree.work[0] += record_clashes(group, tree.nodes[0].example, tree.allowed[1])


@subroutine
def _next_branch(tree: Tree, group: Group, depth: int, turns: int, budget: int) -> bool:
    """Pick the node's next branch, and set up the child's examples; False if the node has failed."""
    if not find_branches(tree, depth, turns):
        return False
    for word in range(len(tree.truth) if tree.nodes[depth].shared else 0):
        tree.branches[word] = tree.share[word]
    while True:
        example = best_branch(tree, depth)
        if example < 0:
            return False
        tree.nodes[depth].example = example
        offer_parents_examples(tree, depth + 1)
        for word in range(group.clashes.shape[1]):
            tree.allowed[depth + 1, word] &= ~group.clashes[example, word]
        if turns == 3:
            inherit(tree, depth + 1)
            if pair_may_finish(tree, depth + 1, budget):
                return True
        elif turns != 2 or tree.work[0] >= budget or has_partner(tree, depth, example):
            return True
        _close_branch(tree, group, depth)


@kernel
def descend(k: int, base: int, resume_at: int, skip: bool, budget: int, *arrays: Any) -> tuple[int, int]:
    """Search on from the node at depth `resume_at`, or past it if `skip`. Stay within the node at depth `base`.

    Return the outcome and the depth reached.
    The arrays of a Tree and a Group arrive flat, because numba is slow to recognise a named tuple.
    """
    tree, group = Tree(*arrays[:TREE_FIELDS]), Group(*arrays[TREE_FIELDS:])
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
                node.symmetric = _inherit_symmetry(tree, group, depth)
        if not viable or depth >= resume_at:
            resume_at, searched = -1, True
            arriving = viable and _next_branch(tree, group, depth, k - depth, budget)
        if arriving:
            depth += 1
        elif depth > base:
            depth -= 1
            _close_branch(tree, group, depth)
        else:
            return EXHAUSTED, base
