"""A learner as a state in an array and a few small functions, and how those are compiled."""

import numbers
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, Literal, get_args

import numba
import numpy as np
from numba import types
from numba.core.errors import NumbaError
from numpy.typing import NDArray

from teachgym.compiled.bits import has
from teachgym.compiled.jit import fingerprint, kernel, njit, subroutine
from teachgym.errors import InputError
from teachgym.models.calls import CHANCE, COST, START, entry_arguments
from teachgym.models.context import Context

Function = Callable[..., Any]
Remembers = Literal["sequence", "counts", "version space", "mistakes"]


@subroutine
def _nothing(constants: Any, context: Context, state: Any) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Model:
    """A learner that numba compiles. Each function takes `(constants, context, state)`, and then its own arguments."""

    #: The state before any example: a flat array of numbers.
    initial: NDArray[Any]
    #: `learn(..., instance, label)` changes the state.
    learn: Function
    #: `chance(..., instance)` is the chance of a yes, or NaN for no answer. It changes nothing.
    chance: Function
    #: A tuple or named tuple of arrays and numbers.
    constants: tuple[Any, ...] = ()
    #: `prepare(...)` runs at the start and after each example, to work out what the answers have in common.
    prepare: Function = _nothing
    #: `cost(..., limit)` is the error in units, where that does not come from adding up `chance`.
    cost: Function | None = None
    #: `begin(...)` runs once, before the first `prepare`, to fill in what depends on the context.
    begin: Function = _nothing
    #: What its answers depend on: the whole "sequence"; the "counts" of the examples; the "version space", which its
    #: answers fit; or only the "mistakes", the examples that it would have got wrong, in order.
    remembers: Remembers = "sequence"
    #: Whether the constants hold nothing of the table but its shape, so that it serves generated classes.
    any_table: bool = False
    #: Whether every chance is 0 or 1, so that errors compare exactly.
    sure: bool = False
    #: Whether its answer is always a "concept" of the class, drawn or not, or a "vote" of some. That bounds its error.
    answers_with: Literal["concept", "vote"] | None = None
    #: About how many nanoseconds it takes to learn an example and be scored, for searches' budgets.
    work: int | None = None
    #: For a model that draws from `context.seed`: the one whose chances are the mean over all seeds.
    mean: "Model | None" = None
    #: False where `mean` only bounds the mean error from below, as the worst of several means does.
    mean_is_exact: bool = True
    #: The models that it runs. Their addresses take the place of its first constant.
    members: tuple["Model", ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        if self.remembers not in get_args(Remembers):
            raise InputError(f"a model remembers one of {get_args(Remembers)}, not {self.remembers!r}")
        if not isinstance(self.constants, tuple):
            raise InputError(f"a model's constants must be a tuple, not a {type(self.constants).__name__}")
        initial = np.asarray(self.initial)
        if initial.ndim != 1 or initial.dtype.kind not in "biuf":
            raise InputError(f"a model's state must be a flat array of numbers, not {initial.dtype} {initial.shape}")
        cell = {"f": np.float64, "u": np.uint64}.get(initial.dtype.kind, np.int64)
        object.__setattr__(self, "initial", np.ascontiguousarray(initial, cell))

    @property
    def size(self) -> int:
        """How many 64-bit words a state takes."""
        return len(self.initial)

    @property
    def address(self) -> int:
        """What kernels know it by, in this process. See `models.calls`."""
        return self._loaded[0]

    @cached_property
    def _loaded(self) -> tuple[int, Any]:
        """The address, and the arrays that must stay where they are."""
        values = [_plain(value) for value in self.constants]
        if self.members:
            values[0] = np.array([member.address for member in self.members])
        functions = self.begin, self.learn, self.prepare, self.chance, self.cost
        entry = _compile(functions, type(self.constants), tuple(map(_kind, values)), self.initial.dtype)[0]
        words = np.array([word for value in (entry, self.initial, *values) for word in _words(value)], np.int64)
        return words.ctypes.data, (words, values)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_loaded"}


def _plain(value: Any) -> NDArray[Any] | int | float:
    if isinstance(value, np.ndarray) and value.ndim and value.dtype.kind in "biuf":
        return np.ascontiguousarray(value)
    if isinstance(value, numbers.Integral | np.bool_):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    raise InputError(f"a model's constants must be arrays of numbers, or numbers, not a {type(value).__name__}")


def _kind(value: Any) -> tuple[np.dtype[Any], int]:
    return (value.dtype, value.ndim) if isinstance(value, np.ndarray) else (np.dtype(type(value)), 0)


def _words(value: Any) -> list[int]:
    """A value as numba lays it out. An array starts with its two owners, of which these have none."""
    if isinstance(value, np.ndarray):
        return [0, 0, value.size, value.itemsize, value.ctypes.data, *value.shape, *value.strides]
    return [value if isinstance(value, int) else int(np.float64(value).view(np.int64))]


@cache
def _compile(functions: tuple[Any, ...], form: type, kinds: tuple[Any, ...], cell: np.dtype[Any]) -> tuple[int, Any]:
    """The address of one function that does all that a model can be asked, and the object that owns its code."""
    fields = [
        types.Array(numba.from_dtype(dtype), dimensions, "C", readonly=True) if dimensions else numba.from_dtype(dtype)
        for dtype, dimensions in kinds
    ]
    arguments = entry_arguments(types.BaseTuple.from_types(fields, form), numba.from_dtype(cell))
    given = [function for function in functions if function]
    if all(map(_built_in, given)):
        entry = _entry(*functions)
        # Each model has cache files of its own, named after the source of all its parts.
        names = "_".join(function.__name__ for function in given)
        entry.__qualname__ = f"{names}_{sum(fingerprint(function.__module__) for function in given):x}"
        compiled: Any = kernel(entry)
    else:
        compiled = njit(_entry(*map(_checked, functions)), nogil=True)
    try:
        compiled.compile(types.float64(*arguments))
    except NumbaError as error:
        raise InputError(f"numba cannot compile this model: {error}") from None
    result = compiled.overloads[arguments]
    return result.library.get_pointer_to_function(result.fndesc.llvm_func_name), compiled


def _built_in(function: Function) -> bool:
    return function.__module__.startswith("teachgym.")


def _checked(function: Function | None) -> Any:
    """A user's function, compiled so that a wrong index raises an error."""
    if function is None or _built_in(function):
        return function
    return njit(getattr(function, "py_func", function), boundscheck=True, error_model="numpy")


def _entry(begin: Function, learn: Function, prepare: Function, chance: Function, cost: Function | None) -> Function:
    adds_up = cost is None
    own_cost = cost or _no_cost  # numba compiles even the branch that is never taken

    def entry(model: Any, given: Any, cells: Any, request: int, index: int, limit: float) -> Any:
        # Each branch reads the constants and the context anew, so that it loads only the fields that it uses.
        state = cells[: len(model[0][1])]
        if request == CHANCE:
            return _valid_chance(chance(model[0][2], given[0], state, index))
        if request != COST:
            (_, initial, constants), context = model[0], given[0]
            if request == START:
                for i in range(len(state)):
                    state[i] = initial[i]
                begin(constants, context, state)
            else:
                learn(constants, context, state, index >> 1, index & 1 == 1)
            prepare(constants, context, state)
            return 0.0
        constants, context = model[0][2], given[0]
        if not adds_up:
            return own_cost(constants, context, state, limit)
        total = 0.0
        for place in range(np.uint64(len(context.units))):
            instance = context.order[place] if len(context.order) else np.int64(place)
            yes = _valid_chance(chance(constants, context, state, instance))
            total += context.units[np.uint64(instance)] * abs(yes - has(context.truth, 2 * instance + 1))
            if not total <= limit:  # also where it has no answer, as NaN fails every comparison
                break
        return context.total_units if np.isnan(total) else total

    return entry


@subroutine
def _valid_chance(yes: Any) -> Any:
    if yes < 0 or yes > 1:
        raise InputError("a model's chance must be from 0 to 1")
    return np.float64(yes)


@subroutine
def _no_cost(constants: Any, context: Context, state: Any, limit: float) -> float:
    return 0.0
