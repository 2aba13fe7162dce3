"""Loading saved models. Stable-Baselines3 is an extra, and is imported only when needed."""

import os
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from teachgym.errors import InputError
from teachgym.rl.table_policy import TablePolicy, is_policy_file


def require_training(user: str) -> None:
    if not (find_spec("stable_baselines3") and find_spec("sb3_contrib")):
        raise InputError(f'{user} needs Stable-Baselines3: in teachgym\'s folder, run pip install ".[train]"')


def load_model(path: str | os.PathLike[str]) -> Any:
    """A TablePolicy from a .npz file, or else the policy in a file that an SB3 model's `save` wrote.

    SB3's file is a pickle: loading it runs its code.
    """
    # SB3's `save` adds the suffix where it is left out.
    names = [path] if is_policy_file(path) else [path, f"{path}.zip"]
    file = next((file for file in map(Path, names) if file.is_file()), None)
    if file is None:
        raise InputError(f"there is no model file {path}")
    if is_policy_file(file):
        return TablePolicy.load(file)
    require_training("a saved model")
    return _load(file.resolve(), file.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _load(file: Path, modified: int) -> Any:
    import torch
    from stable_baselines3.common.save_util import load_from_zip_file

    # Only the policy is built. An algorithm's own `load` would reseed every global generator.
    try:
        saved, weights, _ = load_from_zip_file(file, device="cpu")
        if saved is None:
            raise ValueError("it has no description of its policy")
        with torch.random.fork_rng(devices=[]):
            spaces = saved["observation_space"], saved["action_space"]
            policy = saved["policy_class"](*spaces, lambda _: 0.0, **saved["policy_kwargs"])
        policy.load_state_dict(weights["policy"])
    except Exception as error:
        raise InputError(f"cannot load {file} as a Stable-Baselines3 model: {error}") from error
    return policy
