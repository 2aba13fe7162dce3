"""Seeds for episodes, and the global generators that users' agents may draw on."""

import hashlib
import pickle
import random
import sys
from typing import Any

import numpy as np


def derive_seed(*parts: int | str) -> int:
    """A 63-bit seed that depends on `parts` alone, so that neighbouring runs and episodes share no stream."""
    return int.from_bytes(hashlib.blake2b(" ".join(map(str, parts)).encode(), digest_size=8).digest()) >> 1


def seed_global_generators(seed: int) -> None:
    """For agents that ignore their seed. A match leaves this to whoever owns the process, as a tournament does."""
    random.seed(seed)
    np.random.seed(seed & 0xFFFFFFFF)  # noqa: NPY002
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)


def global_generators() -> Any:
    """Their state, to compare."""
    numpys = pickle.dumps(np.random.get_state(legacy=False))  # noqa: NPY002
    torch = sys.modules.get("torch")
    return random.getstate(), numpys, torch and torch.get_rng_state().numpy().tobytes()
