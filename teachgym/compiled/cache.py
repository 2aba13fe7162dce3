"""Keeping compiled kernels on disk, in files that are checked before they are used.

numba's own index trusts its files, so one that is cut short ends the program and one with a changed byte can crash it.
Here a file that fails its checksum is compiled and written again, and one that cannot be written is left out.
"""

import contextlib
import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, serialize

from teachgym.errors import InputError
from teachgym.storage import replacing

_CHECKSUM_BYTES = 32


class CheckedCache(caching.FunctionCache):  # type: ignore[misc]
    """The function's name must change with its source, for no time stamp is compared.

    Each signature has a file. With no index to share, processes that compile at once cannot mix theirs up.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = self  # in place of numba's index, whose `load` and `save` it calls

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError, InputError):
            super().save_overload(signature, compiled)

    def load(self, key: Any) -> Any:
        with contextlib.suppress(OSError):
            stored = self._path(key).read_bytes()
            if hashlib.sha256(stored[_CHECKSUM_BYTES:]).digest() == stored[:_CHECKSUM_BYTES]:
                stored_key, compiled = pickle.loads(stored[_CHECKSUM_BYTES:])
                return compiled if stored_key == key else None
        return None

    def save(self, key: Any, compiled: Any) -> None:
        content = serialize.dumps((key, compiled))
        with replacing(self._path(key)) as scratch:
            scratch.write_bytes(hashlib.sha256(content).digest() + content)

    def _path(self, key: Any) -> Path:
        name = hashlib.sha256(repr((numba.__version__, key)).encode()).hexdigest()[:16]
        return Path(self.cache_path, f"{self._impl.filename_base}.{name}.nbc")
