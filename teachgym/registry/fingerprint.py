"""Digests of users' Python objects, equal from run to run until their code or data changes."""

import dis
import hashlib
import io
import pickle
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import Any

import cloudpickle
import numpy as np

from teachgym.concepts import ConceptClass
from teachgym.registry.users_code import is_users

# What Python itself puts in a class, and may vary with where the class stands or how it was used.
_BOOKKEEPING = {"__module__", "__firstlineno__", "__slotnames__", "__static_attributes__", "_abc_impl", "__doc__"}


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def fingerprint(value: Any) -> tuple[str, set[str]]:
    """A digest, and the user's modules that `value` draws on."""
    describer = _Describer(file := io.BytesIO())
    describer.dump(value)
    return digest(file.getvalue()), describer.modules


class _Describer(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles without what differs between runs: file names, line numbers, addresses and the order of sets."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=pickle.DEFAULT_PROTOCOL)
        self.modules: set[str] = set()

    def persistent_id(self, value: Any) -> Any:
        if type(value) is str:
            return value.encode(errors="surrogatepass")  # a new object, so that it never matters which are shared
        return sorted(value, key=repr) if type(value) in (set, frozenset) else None

    def reducer_override(self, value: Any) -> Any:
        contents = self._contents(value)
        # As state, contents may refer back to their owner.
        return super().reducer_override(value) if contents is None else (list, (), contents)

    def _contents(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_varnames
        if isinstance(value, ModuleType):
            if is_users(value.__name__):
                self.modules.add(value.__name__)
            return value.__name__
        if isinstance(value, type | FunctionType):
            return self._code(value) if is_users(value.__module__ or "builtins") else None
        if isinstance(value, ConceptClass):
            return value.digest
        if type(value) is np.ndarray and value.dtype.kind in "biuf":  # much quicker than its own way
            return value.dtype.str, value.shape, value.tobytes()
        if isinstance(value, GetSetDescriptorType | MemberDescriptorType):
            return value.__name__
        if isinstance(value, cached_property):
            return value.func
        if hasattr(type(value), "detach") and hasattr(type(value), "numpy"):  # equal tensors pickle differently
            return value.detach().cpu().numpy(), value.grad if getattr(value, "is_leaf", False) else None
        is_wrapper = type(value).__module__.startswith(("functools", "numba."))
        return getattr(value, "__wrapped__", None) if is_wrapper else None

    def _code(self, value: type | FunctionType) -> Any:
        if isinstance(value, type):
            return value.__name__, value.__bases__, {k: v for k, v in vars(value).items() if k not in _BOOKKEEPING}
        used = {name: value.__globals__[name] for name in _global_names(value.__code__) if name in value.__globals__}
        return value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value), used


def _global_names(code: CodeType) -> Iterator[str]:
    """The variables of its module that a function reads or sets."""
    uses = ("LOAD_GLOBAL", "LOAD_NAME", "STORE_GLOBAL")
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in uses)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
