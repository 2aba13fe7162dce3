"""A trained Stable-Baselines3 model as a teacher."""

import inspect
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from teachgym.agent import Observation, Teacher, shown_examples
from teachgym.compiled.bits import pack
from teachgym.concepts import ConceptClass
from teachgym.concepts.version_space import VersionSpace
from teachgym.envs.views import VIEWS, observation_space, view_of
from teachgym.errors import InputError
from teachgym.rules.board import tables_of
from teachgym.rules.teach import Game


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
            added = {name: self._view(name, observation) for name in missing}
        seen = {key: added[key] if key in added else observation[key] for key in model.observation_space}
        masks = {"action_masks": np.asarray(observation["action_mask"], bool)} if self._takes_masks else {}
        self._played.append(int(model.predict(seen, deterministic=True, **masks)[0]))
        return self._played[-1]

    def _view(self, name: str, observation: Observation) -> NDArray[Any]:
        concepts, shown = self.concepts, np.asarray(observation["shown"])
        if name == "guesses":
            raise InputError("the model observes the learner's guesses, and this game has no `guesses` view")
        if name == "history":
            return self._history(observation, shown)
        alive = VersionSpace(concepts, shown_examples(observation)).bits
        truth, unread = concepts.true_examples(observation["target"]).copy(), np.empty(0, np.int32)
        game = Game(unread, alive[None], pack(shown[None]), truth[None], unread, unread.view(bool))
        return view_of(name, tables_of(concepts), game)[0]  # type: ignore[no-any-return]

    def _history(self, observation: Observation, shown: NDArray[Any]) -> NDArray[Any]:
        order = [int(action) for action in observation.get("history", self._played) if action < self.stop]
        if set(order) != set(np.flatnonzero(shown).tolist()):
            # It has taken over someone else's lesson, whose order it was not told.
            order = self._played = np.flatnonzero(shown).tolist()
        history = np.full(max(self._k, 1), self.stop)
        history[: len(order)] = order[: len(history)]
        return history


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
