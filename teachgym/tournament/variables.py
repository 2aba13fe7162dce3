"""State that an agent keeps outside itself, and putting it back.

That is the variables of the user's modules and classes, and the attributes, defaults and closures of their functions.
"""

import contextlib
import copyreg
import enum
import io
import pickle
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.tournament.sources import is_users

# A value that pickles to more than this is compared once a batch, until it has been seen to change.
_LARGE_BYTES = 2**12
_CONSTANT = (type, FunctionType, BuiltinFunctionType, ModuleType, ConceptClass, enum.Enum, property, classmethod)
_IMMUTABLE = (int, float, complex, str, bytes, range, type(None))
_MISSING = object()

_constants: dict[int, Any] = {}


def _constant(identity: int) -> Any:
    return _constants[identity]


def _is_immutable(value: Any) -> bool:
    return isinstance(value, _IMMUTABLE) or (isinstance(value, tuple | frozenset) and all(map(_is_immutable, value)))


def _is_constant(value: Any) -> bool:
    return isinstance(value, _CONSTANT) or (callable(value) and hasattr(value, "__wrapped__"))


class _Pickler(pickle.Pickler):
    """Leaves code, concept classes and whatever does not pickle where they are, and lists them."""

    met: list[Any]

    def reducer_override(self, value: Any) -> Any:
        if value is _constant or type(value) in copyreg.dispatch_table:
            return NotImplemented
        if not _is_constant(value):
            with contextlib.suppress(Exception):
                return value.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        self.met.append(value)
        return _constant, (id(value),)


def _pickled(value: Any, met: list[Any]) -> bytes | None:
    """For use within this process. None if it does not pickle."""
    pickler = _Pickler(file := io.BytesIO())
    pickler.met = met
    try:
        pickler.dump(value)
    except Exception:
        return None
    return file.getvalue()


def copies_faithfully(agent: Any) -> bool:
    """Whether it can be copied, and a copy would share none of the user's closures with it."""
    met: list[Any] = []
    return _pickled(agent, met) is not None and all(
        _is_constant(code) and not ("<locals>" in getattr(code, "__qualname__", "") and is_users(code.__module__))
        for code in met
    )


class _Variable:
    def __init__(self, read: Callable[[], Any], write: Callable[[Any], Any], met: list[Any]) -> None:
        self._read, self._write, self._value = read, write, read()
        self._start = self._bytes = None if _is_immutable(self._value) else _pickled(self._value, met)
        self._each_episode = len(self._bytes or b"") <= _LARGE_BYTES

    def restore(self, thorough: bool) -> bool:
        looked_into = self._bytes is not None and (thorough or self._each_episode)
        if self._read() is self._value and not (looked_into and _pickled(self._value, []) != self._bytes):
            return False
        if self._start is not None and _pickled(self._value, []) != self._bytes:
            self._value, self._each_episode = pickle.loads(self._start), True
            self._bytes = _pickled(self._value, [])  # a copy may pickle differently
        self._write(self._value)
        return True


class Variables:
    """Those that can be reached from the entries of `root`, as they are now."""

    def __init__(self, root: dict[str, Any]) -> None:
        self._variables: list[_Variable] = []
        self._spaces: list[tuple[Mapping[str, Any], set[str], Callable[[str], Any]]] = []
        self._seen: dict[int, Any] = {}
        self._met: list[Any] = []
        #: Whether one is an iterator that does not pickle, such as a generator. `restore` cannot rewind that.
        self.one_way = False
        self._watch_dict(root)
        while self._met:
            self._visit(self._met.pop())

    def restore(self, thorough: bool = False) -> bool:
        """Undo every change, and say whether there was one. Large values are looked into only if `thorough`."""
        changed = False
        for variable in self._variables:
            changed |= variable.restore(thorough)
        for space, names, delete in self._spaces:
            if len(space) != len(names):
                for name in space.keys() - names:
                    if name.startswith("__") or _is_constant(space[name]):
                        names.add(name)
                    else:
                        delete(name)
                        changed = True
        return changed

    def _visit(self, code: Any) -> None:
        if id(code) in self._seen:
            return
        self._seen[id(code)] = _constants[id(code)] = code
        if isinstance(code, Iterator):
            self.one_way |= not isinstance(code, io.IOBase)
        elif isinstance(code, ModuleType):
            if is_users(code.__name__):
                self._watch_dict(vars(code))
        elif isinstance(code, type):
            if is_users(code.__module__) and not issubclass(code, enum.Enum):
                self._met += code.__bases__
                self._watch(vars(code), partial(setattr, code), partial(delattr, code))
        elif isinstance(code, FunctionType) and is_users(code.__globals__.get("__name__", "builtins")):
            self._watch_function(code)
        else:
            self._met += filter(None, (getattr(code, name, None) for name in ("__wrapped__", "__func__", "fget")))

    def _watch_function(self, function: FunctionType) -> None:
        self._watch_dict(function.__globals__)
        self._watch_dict(vars(function))
        places = [(function, "__defaults__"), (function, "__kwdefaults__")]
        for owner, name in [*places, *((cell, "cell_contents") for cell in function.__closure__ or ())]:
            with contextlib.suppress(ValueError):  # an empty cell
                value = getattr(owner, name)
                if name == "cell_contents" or not _is_immutable(value):
                    self._add(value, partial(getattr, owner, name), partial(setattr, owner, name))

    def _watch_dict(self, space: dict[str, Any]) -> None:
        if id(space) not in self._seen:
            self._seen[id(space)] = space
            self._watch(space, space.__setitem__, space.__delitem__)

    def _watch(self, space: Mapping[str, Any], write: Callable[[str, Any], Any], delete: Callable[[str], Any]) -> None:
        self._spaces.append((space, set(space), delete))
        for name, value in list(space.items()):
            if _is_constant(value) or not (name.startswith("__") or name == "_abc_impl"):
                self._add(value, partial(space.get, name, _MISSING), partial(write, name))

    def _add(self, value: Any, read: Callable[[], Any], write: Callable[[Any], Any]) -> None:
        if _is_constant(value):
            self._met.append(value)
        else:
            self._variables.append(_Variable(read, write, self._met))


def global_generators() -> Any:
    """Their state, to compare."""
    numpys = pickle.dumps(np.random.get_state(legacy=False))  # noqa: NPY002
    torch = sys.modules.get("torch")
    return random.getstate(), numpys, torch and torch.get_rng_state().numpy().tobytes()
