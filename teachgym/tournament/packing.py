"""Pickling an agent that is a Python object, with the user's code inside: workers may have no way to import it."""

import functools
import io
import sys
from contextlib import ExitStack
from typing import Any

import cloudpickle

from teachgym.registry.users_code import is_users


def pack(value: Any) -> bytes:
    already = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as undo:
        for name, module in sys.modules.copy().items():
            if name not in already and getattr(module, "__name__", None) == name != "__main__" and is_users(name):
                cloudpickle.register_pickle_by_value(module)
                undo.callback(cloudpickle.unregister_pickle_by_value, module)
        _Pickler(file := io.BytesIO()).dump(value)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Adds functools' caches, which cloudpickle cannot carry."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, functools.cached_property):
            return functools.cached_property, (value.func,), {"attrname": value.attrname}
        if isinstance(value, functools._lru_cache_wrapper) and is_users(value.__module__):
            parameters = value.cache_parameters()
            return lambda function: functools.lru_cache(**parameters)(function), (value.__wrapped__,)
        return super().reducer_override(value)
