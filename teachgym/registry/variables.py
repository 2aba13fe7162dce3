"""State that an agent keeps outside itself: noticing a change, and putting it back.

That is the variables of the user's modules and classes, and the attributes, defaults and closures of their functions.
"""

import contextlib
import copyreg
import enum
import io
import pickle
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from teachgym.concepts import ConceptClass
from teachgym.registry.users_code import global_names, is_users

# A value that pickles to more than this is compared only when thorough, until it has been seen to change.
_LARGE_BYTES = 2**12
_CONSTANT = (type, FunctionType, BuiltinFunctionType, ModuleType, ConceptClass, enum.Enum, property, classmethod)
_IMMUTABLE = (int, float, complex, str, bytes, range, type(None))
_MISSING = range(0)  # immutable, and no variable holds this very one

#: Variables by their owner's id and their name. Agents from one file must share them, or each would undo the other.
Known = dict[tuple[int, str], "_Variable"]


def _constant(identity: int) -> Any:
    """Stands in a pickle for what was left out of it. `_Unpickler` swaps it for a look-up."""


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


class _Unpickler(pickle.Unpickler):
    met: list[Any]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _constant.__name__):
            return {id(value): value for value in self.met}.__getitem__
        return super().find_class(module, name)


def pickled(value: Any, met: list[Any]) -> bytes | None:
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
    return pickled(agent, met) is not None and all(
        _is_constant(code) and not ("<locals>" in getattr(code, "__qualname__", "") and is_users(code.__module__))
        for code in met
    )


class _Variable:
    def __init__(self, name: str, read: Callable[[], Any], write: Callable[[Any], Any]) -> None:
        self.name, self._read, self._write, self.value = name, read, write, read()
        #: The code and other constants within its value.
        self.met: list[Any] = []
        self._start = self._bytes = None if _is_immutable(self.value) else pickled(self.value, self.met)
        self.closely_watched = len(self._bytes or b"") <= _LARGE_BYTES

    def has_changed(self, thorough: bool) -> bool:
        return self._read() is not self.value or ((thorough or self.closely_watched) and self._has_changed_within())

    def restore(self) -> None:
        if self._start is not None and self._has_changed_within():
            unpickler = _Unpickler(io.BytesIO(self._start))
            unpickler.met = self.met
            self.value, self.closely_watched = unpickler.load(), True
            self._bytes = pickled(self.value, [])  # a copy may pickle differently
        self._write(self.value)

    def _has_changed_within(self) -> bool:
        return self._bytes is not None and pickled(self.value, []) != self._bytes


class Variables:
    """Those that can be reached from the entries of `root`, as they are now.

    With `by_name`, a function's module counts only for the variables that the function names: it may be a notebook.
    """

    def __init__(self, root: dict[str, Any], known: Known | None = None, by_name: bool = False) -> None:
        self._known, self._by_name = {} if known is None else known, by_name
        self._variables: Known = {}
        self._spaces: list[tuple[Mapping[str, Any], set[str], Callable[[str], Any]]] = []
        self._seen: dict[int, Any] = {}
        self._met: list[Any] = []
        #: Whether one is an iterator that does not pickle, such as a generator. `restore` cannot rewind that.
        self.one_way = False
        self._watch_dict(root)
        while self._met:
            self._visit(self._met.pop())
        # One count of all their entries tells, far faster than `_added`, that there is nothing new.
        self._mappings = [space for space, _, _ in self._spaces]
        self._entries = sum(map(len, self._mappings))

    @property
    def closely_watched(self) -> int:
        """How many are looked into without `thorough`. A large one joins them once it has had to be restored."""
        return sum(variable.closely_watched for variable in self._variables.values())

    def changed(self, thorough: bool = False) -> list[str]:
        """The names of those that have changed or are new. Large values are looked into only if `thorough`."""
        old = [variable.name for variable in self._variables.values() if variable.has_changed(thorough)]
        return old + [name for name, _ in self._added()]

    def restore(self, thorough: bool = False) -> None:
        """Undo what `changed` would name."""
        for variable in self._variables.values():
            if variable.has_changed(thorough):
                variable.restore()
        if sum(map(len, self._mappings)) != self._entries:
            for name, delete in self._added():
                delete(name)
            self._entries = sum(map(len, self._mappings))

    def _added(self) -> Iterator[tuple[str, Callable[[str], Any]]]:
        for space, names, delete in self._spaces:
            if len(space) != len(names):
                for name in space.keys() - names:
                    if name.startswith("__") or _is_constant(space[name]):
                        names.add(name)
                    else:
                        yield name, delete

    def _visit(self, code: Any) -> None:
        if id(code) in self._seen:
            return
        self._seen[id(code)] = code
        if isinstance(code, Iterator):
            self.one_way |= not isinstance(code, io.IOBase)
        elif isinstance(code, ModuleType):
            if is_users(code.__name__):
                self._watch_dict(vars(code))
        elif isinstance(code, type):
            self._met += code.__bases__
            if is_users(code.__module__) and not issubclass(code, enum.Enum):
                self._watch(code, vars(code), partial(setattr, code), partial(delattr, code))
        elif isinstance(code, FunctionType) and is_users(code.__globals__.get("__name__", "builtins")):
            self._watch_function(code)
        else:
            self._met += filter(None, (getattr(code, name, None) for name in ("__wrapped__", "__func__", "fget")))

    def _watch_function(self, function: FunctionType) -> None:
        if self._by_name:
            for name in global_names(function.__code__):
                self._add_entry(function.__globals__, function.__globals__, name, function.__globals__.__setitem__)
        else:
            self._watch_dict(function.__globals__)
        self._watch_dict(vars(function))
        places = [(function, "__defaults__"), (function, "__kwdefaults__")]
        for owner, name in [*places, *((cell, "cell_contents") for cell in function.__closure__ or ())]:
            with contextlib.suppress(ValueError):  # an empty cell
                if name == "cell_contents" or not _is_immutable(getattr(owner, name)):
                    label = f"a default or a closure of {function.__name__}"
                    self._add((id(owner), name), label, partial(getattr, owner, name), partial(setattr, owner, name))

    def _watch_dict(self, space: dict[str, Any]) -> None:
        if id(space) not in self._seen:
            self._seen[id(space)] = space
            self._watch(space, space, space.__setitem__, space.__delitem__)

    def _watch(self, owner: Any, space: Mapping[str, Any], write: Any, delete: Callable[[str], Any]) -> None:
        self._spaces.append((space, set(space), delete))
        for name, value in list(space.items()):
            if _is_constant(value) or not (name.startswith("__") or name == "_abc_impl"):
                self._add_entry(owner, space, name, write)

    def _add_entry(self, owner: Any, space: Mapping[str, Any], name: str, write: Callable[[str, Any], Any]) -> None:
        self._add((id(owner), name), name, partial(space.get, name, _MISSING), partial(write, name))

    def _add(self, key: tuple[int, str], name: str, read: Callable[[], Any], write: Callable[[Any], Any]) -> None:
        if _is_constant(value := read()):
            self._met.append(value)
        elif key not in self._variables:
            if key not in self._known or self._known[key].value is not value:
                self._known[key] = _Variable(name, read, write)
            self._variables[key] = self._known[key]
            self._met += self._known[key].met
