"""Sets as arrays of 64-bit words: member `i` is bit `i % 64` of word `i // 64`.

A set of examples uses the actions' numbering, so bit `2x + y` stands for instance `x` with label `y`.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from teachgym.compiled.jit import kernel, subroutine

Bits = NDArray[np.uint64]
Word = Any  # one uint64, inside a kernel

# In numba, uint64 mixed with a plain int is signed or a float, so the constants are words too.
NONE, ONE, ALL = np.uint64(0), np.uint64(1), np.uint64(2**64 - 1)
NO_LABELS = np.uint64(0x5555555555555555)

_I1, _I8, _I32, _I64 = (ir.IntType(width) for width in (1, 8, 32, 64))


@intrinsic  # type: ignore[untyped-decorator]
def popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.ctpop(args[0])


@intrinsic  # type: ignore[untyped-decorator]
def lowest(_: Any, word: Any) -> Any:
    """The position of the lowest member of a word; 64 if it is empty."""
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.cttz(args[0], _I1(0))


@intrinsic  # type: ignore[untyped-decorator]
def highest(_: Any, word: Any) -> Any:
    """The position of the highest member of a word; -1 if it is empty."""
    return types.int64(types.uint64), lambda _context, builder, _signature, args: builder.sub(
        _I64(63), builder.ctlz(args[0], _I1(0))
    )


def _cells_at(context: Any, builder: Any, signature: Any, args: Any, count: int) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), ir.VectorType(_I8, count).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def load_32_cells(_: Any, cells: Any, start: Any) -> Any:
    """The bytes `cells[start : start + 32]` as bits."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loaded = builder.load(_cells_at(context, builder, signature, args, 32), align=1)
        flags = builder.icmp_unsigned("!=", loaded, ir.Constant(loaded.type, None))
        return builder.zext(builder.bitcast(flags, _I32), _I64)

    return types.uint64(cells, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def store_64_cells(_: Any, cells: Any, start: Any, word: Any) -> Any:
    """Write a word to `cells[start : start + 64]`, a byte a bit."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        spread = builder.zext(builder.bitcast(args[2], ir.VectorType(_I1, 64)), ir.VectorType(_I8, 64))
        builder.store(spread, _cells_at(context, builder, signature, args, 64), align=1)

    return types.void(cells, types.int64, types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def store_32_labels(_: Any, cells: Any, start: Any, examples: Any) -> Any:
    """Write the labels of a word of one concept's examples to `cells[start : start + 32]`."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        spread = builder.zext(builder.bitcast(args[2], ir.VectorType(_I1, 64)), ir.VectorType(_I8, 64))
        yeses = builder.shuffle_vector(spread, spread, ir.Constant(ir.VectorType(_I32, 32), list(range(1, 64, 2))))
        builder.store(yeses, _cells_at(context, builder, signature, args, 32), align=1)

    return types.void(cells, types.int64, types.uint64), emit


@subroutine
def words_for(count: int) -> int:
    return (count + 63) >> 6


@subroutine
def bit(member: Any) -> Word:
    """The member's bit within its word."""
    return ONE << np.uint64(member & 63)


@subroutine
def first_bits(count: Any) -> Word:
    """A word of the members below `count`, which may be negative or above 64."""
    return ALL if count >= 64 else bit(max(count, 0)) - ONE


@subroutine
def has(members: Bits, member: Any) -> bool:
    return bool(members[member >> 6] & bit(member))


@subroutine
def opposites(examples: Word) -> Word:
    """The same instances with the other labels."""
    return ((examples & NO_LABELS) << ONE) | ((examples >> ONE) & NO_LABELS)


@subroutine
def as_examples(labels: Word) -> Word:
    """The 32 examples that 32 labels make."""
    labels = (labels | labels << np.uint64(16)) & np.uint64(0x0000FFFF0000FFFF)
    labels = (labels | labels << np.uint64(8)) & np.uint64(0x00FF00FF00FF00FF)
    labels = (labels | labels << np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    labels = (labels | labels << np.uint64(2)) & np.uint64(0x3333333333333333)
    labels = (labels | labels << ONE) & NO_LABELS
    return NO_LABELS + labels


@kernel
def pack_examples(cells: NDArray[np.bool_], instances: int, by_concept: Bits) -> None:
    """Turn each row of a flattened table into the set of examples that it agrees with."""
    for row in range(len(by_concept)):
        for word in range(by_concept.shape[1]):
            start = row * instances + 32 * word
            labels = NONE
            if start + 32 <= len(cells):
                labels = load_32_cells(cells, start)
            else:
                for cell in range(start, len(cells)):
                    labels |= bit(cell - start) if cells[cell] else NONE
            by_concept[row, word] = as_examples(labels) & first_bits(2 * instances - 64 * word)


@subroutine
def _swap_corners(block: Bits, width: int, mask: Word) -> None:
    for pair in range(32):
        upper = np.uint32((pair & -width) << 1 | pair & (width - 1))
        lower = np.uint32(upper + width)
        swapped = ((block[upper] >> np.uint64(width)) ^ block[lower]) & mask
        block[upper] ^= swapped << np.uint64(width)
        block[lower] ^= swapped


@subroutine
def transpose_rows(rows: Bits, start: int, stop: int, columns: Bits, block: Bits) -> None:
    """Give column `c` member `r` where row `r` has `c`, for the rows from `start`, a multiple of 64, to `stop`.

    `block` is 64 words of scratch.
    """
    for down in range(start >> 6, words_for(stop)):
        height = min(64, stop - 64 * down)
        for across in range(words_for(len(columns))):
            for i in range(64):
                block[i] = rows[np.uint64(64 * down + i), across] if i < height else NONE
            # A square is mirrored by swapping two of its corners, and then mirroring all four.
            _swap_corners(block, 32, np.uint64(0x00000000FFFFFFFF))
            _swap_corners(block, 16, np.uint64(0x0000FFFF0000FFFF))
            _swap_corners(block, 8, np.uint64(0x00FF00FF00FF00FF))
            _swap_corners(block, 4, np.uint64(0x0F0F0F0F0F0F0F0F))
            _swap_corners(block, 2, np.uint64(0x3333333333333333))
            _swap_corners(block, 1, NO_LABELS)
            for i in range(min(64, len(columns) - 64 * across)):
                columns[np.uint64(64 * across + i), np.uint64(down)] = block[i]


@kernel
def transpose(rows: Bits, columns: Bits, block: Bits) -> None:
    transpose_rows(rows, 0, len(rows), columns, block)


def transposed(sets: Bits, count: int) -> Bits:
    """For each of `count` members, the sets that hold it."""
    columns = np.empty((count, words_for(len(sets))), np.uint64)
    transpose(readable(sets), columns, np.empty(64, np.uint64))
    return columns


def readable(sets: Bits) -> Bits:
    """A read-only view. numba would compile a kernel twice if some callers' arrays were writable."""
    view = sets.view()
    view.setflags(write=False)
    return view


def pack(flags: NDArray[Any]) -> Bits:
    """The sets of true positions along the last axis."""
    packed = np.zeros((*flags.shape[:-1], 8 * words_for(flags.shape[-1])), np.uint8)
    packed[..., : (flags.shape[-1] + 7) // 8] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def unpack(sets: Bits, count: int) -> NDArray[np.bool_]:
    """The inverse of `pack`, for sets drawn from `count` members."""
    return np.unpackbits(np.ascontiguousarray(sets).view(np.uint8), axis=-1, count=count, bitorder="little").view(bool)


def members(bits: Bits) -> NDArray[np.intp]:
    """The members of one set, ascending."""
    return np.flatnonzero(unpack(bits, 64 * len(bits)))
