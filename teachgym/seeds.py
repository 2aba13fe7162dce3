"""Seeds for episodes, and the global generators that users' agents may draw on."""

import hashlib
import pickle
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that depends on `parts` alone, so that neighbouring runs and episodes share no stream."""
    return int.from_bytes(hashlib.blake2b(" ".join(map(str, parts)).encode(), digest_size=8).digest()) >> 1


def seed_global_generators(seed: int) -> None:
    """For agents that ignore their seed. Commands and tournaments call this; a library call leaves it to the caller."""
    random.seed(seed)
    np.random.seed(seed & 0xFFFFFFFF)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


def global_generators() -> tuple[Any, bytes, bytes]:
    """Their state, to compare or to put back."""
    torch, numpys = sys.modules.get("torch"), np.random.get_state(legacy=False)  # noqa: NPY002
    return random.getstate(), pickle.dumps(numpys), torch.get_rng_state().numpy().tobytes() if torch else b""


@contextmanager
def own_global_generators() -> Iterator[None]:
    """For a search that runs a user's learner: it draws alike each time, and leaves the caller's draws as they were."""
    pythons, numpys, torchs = global_generators()
    seed_global_generators(0)
    try:
        yield
    finally:
        random.setstate(pythons)
        np.random.set_state(pickle.loads(numpys))  # noqa: NPY002
        if torchs:
            torch = sys.modules["torch"]
            torch.set_rng_state(torch.frombuffer(bytearray(torchs), dtype=torch.uint8))
