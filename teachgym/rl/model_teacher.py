"""A trained Stable-Baselines3 model as a teacher."""

import inspect
from typing import Any

import numpy as np
from gymnasium import spaces

from teachgym.agent import Observation, Teacher, shown_examples
from teachgym.compiled.bits import pack
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.envs.views import VIEWS, Positions, observation_space
from teachgym.errors import InputError


class ModelTeacher(Teacher):
    """Plays the model's likeliest action. Views that the model was trained on, and a runner lacks, are added here."""

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, *, model: Any) -> None:
        self.model = model
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        if concepts is not getattr(self, "concepts", None):
            self._k = _turns_trained_for(self.model.observation_space, concepts)
            self._takes_masks = "action_masks" in inspect.signature(self.model.predict).parameters
        super().reset(concepts, seed)
        self._played: list[int] = []

    def act(self, observation: Observation) -> int:
        if observation["turns_left"] > self._k:
            raise InputError(f"the model was trained with k = {self._k}, and cannot play longer episodes")
        model = self.model
        missing = model.observation_space.keys() - observation.keys()
        if "history" in model.observation_space.keys():  # noqa: SIM118  (`in` tests for a sample of the space)
            missing.add("history")  # its length is the model's k
        added = {}
        if missing:
            position = self._position(observation)
            added = {name: position.view(name)[0] for name in missing}
        seen = {key: added[key] if key in added else observation[key] for key in model.observation_space}
        masks = {"action_masks": np.asarray(observation["action_mask"], bool)} if self._takes_masks else {}
        self._played.append(int(model.predict(seen, deterministic=True, **masks)[0]))
        return self._played[-1]

    def _position(self, observation: Observation) -> Positions:
        concepts, shown = self.concepts, np.asarray(observation["shown"])
        order = [int(action) for action in observation.get("history", self._played) if action < self.stop]
        if set(order) != set(np.flatnonzero(shown).tolist()):
            # It has taken over someone else's lesson, whose order it was not told.
            order = self._played = np.flatnonzero(shown).tolist()
        history = np.full((1, max(self._k, 1)), self.stop)
        history[0, : len(order)] = order[: history.shape[1]]
        alive, target = VersionSpace(concepts, shown_examples(observation)).bits, self.target(observation)
        return Positions(
            concepts, concepts.by_concept[None], np.array([target]), alive[None], pack(shown[None]), history
        )


def _turns_trained_for(space: Any, concepts: ConceptClass) -> int:
    """The k in a model's observation space, once the space is known to fit the class."""
    if not isinstance(space, spaces.Dict) or not isinstance(turns := space.get("turns_left"), spaces.Discrete):
        raise InputError(f"the model must observe the Dict of Teach-v0, not {space}")
    k = int(turns.n) - 1
    offered = observation_space(concepts, k, tuple(name for name in VIEWS if name in space.spaces))
    for key, wanted in space.items():
        if key not in offered.spaces:
            raise InputError(f"the model observes {key!r}, which Teach-v0 does not offer")
        if wanted != offered[key]:
            raise InputError(
                f"the model was trained on a class of another size: it observes {key} of shape {wanted.shape}, "
                f"and this class gives {offered[key].shape}"
            )
    return k
