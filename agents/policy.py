import os
from pathlib import Path
from typing import Any

from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.rl.model_teacher import ModelTeacher
from teachgym.rl.training import load_model


class Policy(ModelTeacher):
    """Plays the trained model saved at `path`.

    That is a TablePolicy's .npz, or a Stable-Baselines3 file. The latter is code: load only those that you trust.
    """

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, *, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"path must be the name of a model file, not {path!r}")
        self.path = Path(path).absolute()
        super().__init__(concepts, seed, model=load_model(self.path))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "model"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, model=load_model(state["path"]))
