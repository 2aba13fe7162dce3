"""The last two turns. Nearly all nodes lie here, so they get a quick test that builds no frame and counts no gains."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from teachgym.compiled.bits import NONE, ONE, Bits, Word, bit, lowest, pack, popcount
from teachgym.compiled.jit import subroutine
from teachgym.solver.goods import allow_only_legal, keep_sparing
from teachgym.solver.tree import LANES, Tree

Quad = Any  # a tuple of LANES words

_PIVOT_SAMPLE = 24
# Each row halves the candidates, so this many nearly always end the test, with no branch to mispredict.
_ROWS_AT_ONCE = 12
_SINGLES = pack(np.eye(64 * LANES, dtype=bool))  # each example of a quad alone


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
        quad = _without(quad, tree.rows, origin + (lowest(rest) if rest else first) * LANES)
        rest &= rest - ONE
    return quad, rest


@subroutine
def _quad_at(words: Bits, start: int) -> Quad:
    at = np.uint64(start)
    return words[at], words[at + ONE], words[at + np.uint64(2)], words[at + np.uint64(3)]


@subroutine
def _store_partners(tree: Tree, start: int, quad: Quad) -> None:
    for lane in range(LANES):
        tree.partners[np.uint64(start + lane)] = quad[lane]


@subroutine
def _spared(tree: Tree, depth: int, example: int, block: int) -> Word:
    """One word of the node's bad rows that an example spares."""
    column = tree.columns[np.uint64(example), np.uint64(tree.nodes[np.uint64(depth)].start + block)]
    return tree.alive[np.uint64(depth), np.uint64(block)] & column


@subroutine
def _narrow_partners(tree: Tree, depth: int, example: int) -> bool:
    """`_wide_partners` for rows of one quad, which stays in a register."""
    node, quad = tree.nodes[np.uint64(depth)], _quad_at(tree.allowed[np.uint64(depth)], 0)
    quad = _without(quad, _SINGLES, LANES * (example ^ 1))
    block, rest = 0, NONE
    while quad[0] | quad[1] | quad[2] | quad[3]:
        while not rest:
            if block == node.blocks:
                _store_partners(tree, 0, quad)
                return True
            rest = _spared(tree, depth, example, block)
            block += 1
        tree.work[0] += 32
        quad, rest = _against_some(tree, quad, 64 * (node.start + block - 1) * LANES, rest)
    return False


@subroutine
def _strike_by_rows(tree: Tree) -> int:
    """Keep the partners that rule out the rows that start at the offsets in `scratch`, and count them."""
    left = 0
    for word in range(0, len(tree.partners), LANES):
        quad = _quad_at(tree.partners, word)
        for row in range(_ROWS_AT_ONCE):
            quad = _without(quad, tree.rows, np.int64(tree.scratch[row]) + word)
        _store_partners(tree, word, quad)
        left += popcount(quad[0]) + popcount(quad[1]) + popcount(quad[2]) + popcount(quad[3])
    tree.work[0] += 32 + 4 * len(tree.partners)
    return left


@subroutine
def _strike_by_columns(tree: Tree, depth: int, example: int, first_block: int) -> bool:
    """Keep the partners that rule out all that `example` spares from this block on, and say whether there are any."""
    found = NONE
    for word in range(len(tree.truth)):
        rest = tree.partners[word]
        while rest:
            position = lowest(rest)
            rest &= rest - ONE
            for block in range(first_block, tree.nodes[depth].blocks):
                tree.work[0] += 4
                if _spared(tree, depth, example, block) & _spared(tree, depth, 64 * word + position, block):
                    tree.partners[word] &= ~bit(position)
                    break
        found |= tree.partners[word]
    return bool(found)


@subroutine
def _wide_partners(tree: Tree, depth: int, example: int) -> bool:
    """Whether some allowed examples rule out all the bad rows that `example` spares. If so, `partners` has them."""
    node, words = tree.nodes[depth], len(tree.partners)
    for word in range(words):
        tree.partners[word] = tree.allowed[depth, word]
    # The opposite label always would, but it leaves no good row either.
    tree.partners[example >> 6] &= ~bit(example ^ 1)
    count = 0
    for block in range(node.blocks):
        rest = _spared(tree, depth, example, block)
        while rest:
            tree.scratch[count] = (64 * (node.start + block) + lowest(rest)) * words
            rest &= rest - ONE
            count += 1
            if count == _ROWS_AT_ONCE:
                count, left = 0, _strike_by_rows(tree)
                if left <= words // LANES:
                    return left > 0 and _strike_by_columns(tree, depth, example, block)
    for row in range(count, _ROWS_AT_ONCE if count else 0):
        tree.scratch[row] = tree.scratch[0]
    return not count or _strike_by_rows(tree) > 0


@subroutine
def has_partner(tree: Tree, depth: int, example: int) -> bool:
    """False only if `example`, alone or with one more, cannot complete the node.

    An example that is enough alone is its own partner.
    """
    narrow = len(tree.partners) == LANES
    if not (_narrow_partners(tree, depth, example) if narrow else _wide_partners(tree, depth, example)):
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
    # Each test of a wide row is dear enough to repay this.
    if len(tree.partners) > LANES and not allow_only_legal(tree, depth):
        return False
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
