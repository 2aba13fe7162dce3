"""Thirty-two floats that a kernel works on at once, and keeps in registers from one round of a loop to the next.

A mask is a whole number with a bit for each lane. Nothing is reordered or fused, so all machines round alike.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

from teachgym.compiled.bits import Bits
from teachgym.compiled.jit import subroutine

WIDTH = 32
Lanes = Any  # inside a kernel

_FLOATS, _INDEX = ir.VectorType(ir.DoubleType(), WIDTH), ir.IntType(32)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _shuffled(builder: Any, lanes: Any, places: Any) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.Constant(ir.VectorType(_INDEX, len(places)), list(places)))


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), _FLOATS.as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def spread(_: Any, number: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _shuffled(builder, builder.insert_element(ir.Constant(_FLOATS, None), args[0], _INDEX(0)), [0] * WIDTH)

    return _LANES(types.float64), emit


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, floats: Any, start: Any) -> Any:
    """The lanes from `start` on, in an array that is taken as flat."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args), align=8)

    return _LANES(floats, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, floats: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args), align=8)

    return types.void(floats, types.int64, _LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def plus(_: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda _context, builder, _signature, args: builder.fadd(*args)


@intrinsic  # type: ignore[untyped-decorator]
def times(_: Any, left: Any, right: Any) -> Any:
    return _LANES(_LANES, _LANES), lambda _context, builder, _signature, args: builder.fmul(*args)


@intrinsic  # type: ignore[untyped-decorator]
def where(_: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.select(builder.bitcast(args[0], ir.VectorType(ir.IntType(1), WIDTH)), args[1], args[2])

    return _LANES(types.uint32, _LANES, _LANES), emit


@intrinsic  # type: ignore[untyped-decorator]
def below(_: Any, left: Any, right: Any) -> Any:
    """The mask of the lanes in which `left` is less than `right`."""

    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(builder.fcmp_ordered("<", *args), _INDEX), ir.IntType(64))

    return types.uint64(_LANES, _LANES), emit


def _fold(builder: Any, lanes: Any, combine: Any) -> Any:
    """Combine the two halves of the lanes, again and again, until one number is left."""
    for half in (16, 8, 4, 2, 1):
        lanes = combine(_shuffled(builder, lanes, range(half)), _shuffled(builder, lanes, range(half, 2 * half)))
    return builder.extract_element(lanes, _INDEX(0))


@intrinsic  # type: ignore[untyped-decorator]
def total(_: Any, lanes: Any) -> Any:
    return types.float64(_LANES), lambda _context, builder, _signature, args: _fold(builder, args[0], builder.fadd)


@intrinsic  # type: ignore[untyped-decorator]
def least(_: Any, lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return _fold(builder, args[0], lambda a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))

    return types.float64(_LANES), emit


@subroutine
def mask_at(members: Bits, start: int) -> Any:
    """The mask of a set's members from `start`, a multiple of the lanes' width, on."""
    return np.uint32(members[np.uint64(start >> 6)] >> np.uint64(start & WIDTH))


@subroutine
def blocks_for(count: int) -> int:
    """How many sets of lanes hold `count` numbers."""
    return (count + WIDTH - 1) // WIDTH


def aligned(shape: tuple[int, ...]) -> NDArray[np.float64]:
    """An empty array that starts on a cache line. Lanes load twice as fast from one."""
    room = np.empty(math.prod(shape) + 8)
    start = -room.ctypes.data % 64 // 8
    return room[start : start + len(room) - 8].reshape(shape)
