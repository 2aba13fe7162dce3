"""How a kernel runs a model: by its `address`, so that one compiled kernel serves every model, a user's too.

A `state` is a row of at least `Model.size` words, and a `context` is a Context or what `pinned` makes of one. The Model
must outlive every use of its address.
"""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from teachgym.compiled.bits import Bits
from teachgym.compiled.jit import subroutine
from teachgym.models.context import Context

# What a model's one compiled function can be asked to do.
START, LEARN, CHANCE, COST = range(4)


def _fixed(dtype: Any, dimensions: int = 1) -> Any:
    return types.Array(dtype, dimensions, "C", readonly=True)


_TABLE, _SET, _NUMBERS = _fixed(types.uint64, 2), _fixed(types.uint64), _fixed(types.int64)
CONTEXT = types.NamedTuple((_TABLE, _TABLE, _SET, _NUMBERS, types.int64, _SET, types.uint64, _NUMBERS), Context)


def entry_arguments(constants: Any, cell: Any) -> tuple[Any, ...]:
    """The types of the arguments of a model's function: the model, context, state, request, index and limit.

    At a model's address lie the address of that function, the first state, and the constants.
    """
    model = types.CPointer(types.Tuple((types.int64, _fixed(cell), constants)))
    return model, types.CPointer(CONTEXT), types.Array(cell, 1, "C"), types.int64, types.int64, types.float64


@intrinsic  # type: ignore[untyped-decorator]
def pinned(_: Any, context: Any) -> Any:
    """A context's address, until the kernel returns. It serves in the context's place, and spares each call a copy."""

    def emit(_target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return cgutils.alloca_once_value(builder, args[0])

    return types.CPointer(CONTEXT)(CONTEXT), emit


@intrinsic  # type: ignore[untyped-decorator]
def ask(_: Any, model: Any, context: Any, state: Any, request: Any, index: Any, limit: Any) -> Any:
    """Call the function whose address lies at `model`, and pass on any error that it raises."""
    # Pointers and arrays are passed alike whatever they hold, so these types serve for every model.
    arguments = entry_arguments(types.int64, types.uint64)

    is_pinned = isinstance(context, types.CPointer)

    def emit(target: Any, builder: Any, _signature: Any, args: Any) -> Any:
        convention = target.call_conv
        address = builder.load(builder.inttoptr(args[0], cgutils.intp_t.as_pointer()))
        entry = builder.inttoptr(address, convention.get_function_type(types.float64, arguments).as_pointer())
        pointers = (
            builder.inttoptr(args[0], target.get_value_type(arguments[0])),
            args[1] if is_pinned else cgutils.alloca_once_value(builder, args[1]),
        )
        status, result = convention.call_function(builder, entry, types.float64, arguments, (*pointers, *args[2:]))
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return types.float64(types.int64, context if is_pinned else CONTEXT, *arguments[2:]), emit


@subroutine
def start(model: int, context: Any, state: Bits) -> None:
    """Make `state` the state before any example."""
    ask(model, context, state, START, 0, 0.0)


@subroutine
def learn(model: int, context: Any, state: Bits, action: Any) -> None:
    """Show an example, numbered as the actions are."""
    ask(model, context, state, LEARN, action, 0.0)


@subroutine
def chance(model: int, context: Any, state: Bits, instance: Any) -> float:
    """The chance that it answers yes, or NaN if it has no answer."""
    return ask(model, context, state, CHANCE, instance, 0.0)  # type: ignore[no-any-return]


@subroutine
def cost(model: int, context: Any, state: Bits, limit: float = np.inf) -> float:
    """Its expected error in units, which is all of them if it has no answer. It may stop adding once past `limit`."""
    return ask(model, context, state, COST, 0, limit)  # type: ignore[no-any-return]
