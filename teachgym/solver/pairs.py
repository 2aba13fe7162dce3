"""The last two turns. Nearly all nodes lie here, so they get a quick test that builds no frame and counts no gains."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from teachgym.compiled.bits import NONE, ONE, Word, lowest, pack, popcount
from teachgym.compiled.jit import subroutine
from teachgym.solver.goods import keep_sparing
from teachgym.solver.tree import Tree

LANES = 4  # rows are padded to a multiple of this many words
Quad = Any  # a tuple of LANES words

_PIVOT_SAMPLE = 24
# Each row halves the candidates, so this many nearly always end the test, with no branch to mispredict.
_ROWS_AT_ONCE = 12
_SINGLES = pack(np.eye(64 * LANES + 1, 64 * LANES, dtype=bool))  # each example of a quad alone, then none


@intrinsic  # type: ignore[untyped-decorator]
def _without(_: Any, quad: Any, rows: Any, start: Any) -> Any:
    """`quad & ~rows.flat[start : start + LANES]`, in one vector instruction."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(signature.args[1])(context, builder, args[1]).data
        vector = ir.Constant(ir.VectorType(ir.IntType(64), LANES), None)
        loaded = builder.load(builder.bitcast(builder.gep(data, [args[2]]), vector.type.as_pointer()), align=8)
        lanes = [ir.IntType(32)(lane) for lane in range(LANES)]
        for lane in lanes:
            vector = builder.insert_element(vector, builder.extract_value(args[0], lane.constant), lane)
        ones = ir.Constant(vector.type, [-1] * LANES)
        vector = builder.and_(vector, builder.xor(loaded, ones))
        return context.make_tuple(builder, signature.args[0], [builder.extract_element(vector, lane) for lane in lanes])

    return quad(quad, rows, types.int64), emit


@subroutine
def _against_some(tree: Tree, quad: Quad, origin: int, rest: Word) -> tuple[Quad, Word]:
    """Keep the examples that rule out the next few rows of `rest`, which is not empty."""
    first = lowest(rest)
    for _ in range(_ROWS_AT_ONCE):
        quad = _without(quad, tree.rows, origin + (lowest(rest) if rest else first) * tree.rows.shape[1])
        rest &= rest - ONE
    return quad, rest


@subroutine
def _finishers(tree: Tree, depth: int, example: int, word: int) -> Quad:
    """The allowed examples, from `word` on, that rule out all the bad rows that `example` spares."""
    node, allowed, at = tree.nodes[np.uint64(depth)], tree.allowed[np.uint64(depth)], np.uint64(word)
    quad = allowed[at], allowed[at + ONE], allowed[at + np.uint64(2)], allowed[at + np.uint64(3)]
    # The opposite label always would, but it leaves no good row either.
    quad = _without(quad, _SINGLES, LANES * min(np.uint32((example ^ 1) - 64 * word), np.uint32(64 * LANES)))
    block, rest = 0, NONE
    while quad[0] | quad[1] | quad[2] | quad[3]:
        while not rest:
            if block == node.blocks:
                return quad
            spared = tree.columns[np.uint64(example), np.uint64(node.start + block)]
            rest = tree.alive[np.uint64(depth), np.uint64(block)] & spared
            block += 1
        tree.work[0] += 32
        quad, rest = _against_some(tree, quad, 64 * (node.start + block - 1) * len(allowed) + word, rest)
    return quad


@subroutine
def has_partner(tree: Tree, depth: int, example: int) -> bool:
    """False only if `example`, alone or with one more, cannot complete the node.

    An example that is enough alone is its own partner.
    """
    found = NONE
    for word in range(0, len(tree.partners), LANES):
        quad = _finishers(tree, depth, example, word)
        for lane in range(LANES):
            tree.partners[np.uint64(word + lane)] = quad[lane]
            found |= quad[lane]
    if not found:
        return False
    tree.nodes[depth].example = example
    keep_sparing(tree, depth + 1, tree.partners)
    found = NONE
    for word in range(len(tree.truth)):
        found |= tree.partners[word]
    return bool(found)


@subroutine
def _hard_row(tree: Tree, depth: int) -> Any:
    """Among the first few bad rows, the one that the fewest allowed examples rule out."""
    node, best, seen = tree.nodes[depth], 1 << 62, 0
    for block in range(node.blocks):
        rest = tree.alive[depth, block]
        seen += popcount(rest)
        while rest:
            row, count = 64 * (node.start + block) + lowest(rest), 0
            rest &= rest - ONE
            for word in range(0, len(tree.truth), 2):  # rows are padded, so two words at a time is safe
                for at in (np.uint64(word), np.uint64(word + 1)):
                    count += popcount(tree.allowed[depth, at] & ~tree.rows[np.uint64(row), at])
            best = min(best, count << 32 | row)
        if seen >= _PIVOT_SAMPLE:
            break
    return np.uint32(best)


@subroutine
def pair_may_finish(tree: Tree, depth: int, budget: int) -> bool:
    """False only if no two allowed examples rule out the node's bad rows. `gains` and `top` are its parent's."""
    remaining = tree.nodes[depth].remaining
    if remaining <= 1:
        return True
    row = _hard_row(tree, depth)
    for word in range(len(tree.truth)):
        rest = tree.allowed[depth, word] & ~tree.rows[row, word]
        tree.work[0] += 8 * _PIVOT_SAMPLE
        if tree.work[0] >= budget:
            return True
        while rest:
            example = 64 * word + lowest(rest)
            rest &= rest - ONE
            # Gains only fall with depth, so the parent's bound the child's.
            if tree.gains[np.uint64(example)] + tree.top[0] >= remaining and has_partner(tree, depth, example):
                return True
    return False
