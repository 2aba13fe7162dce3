"""A trained model as a teacher: a TablePolicy, or one of Stable-Baselines3's."""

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
from teachgym.rl.table_policy import TablePolicy
from teachgym.rules.board import tables_of
from teachgym.rules.teach import GameState

MAX_CELLS = 2**28  # a TablePolicy holds each as a float


class ModelTeacher(Teacher):
    """Plays the model's likeliest action. Views that the model was trained on, and a runner lacks, are added here."""

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None, *, model: Any) -> None:
        self.model = model
        super().__init__(concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        if concepts is not getattr(self, "concepts", None):
            if isinstance(self.model, TablePolicy):
                _check_size(concepts)
            else:
                self._k = _turns_trained_for(self.model.observation_space, concepts)
                self._takes_masks = "action_masks" in inspect.signature(self.model.predict).parameters
        super().reset(concepts, seed)
        self._played: list[int] = []

    def act(self, observation: Observation) -> int:
        ask = self._ask_table_policy if isinstance(self.model, TablePolicy) else self._ask_sb3
        action = ask(observation)
        self._played.append(action)
        return action

    def _ask_table_policy(self, observation: Observation) -> int:
        turns = len(observation["guesses"]) if "guesses" in observation else None
        added = {"features": self._view("features", observation), "history": self._history(observation, turns)}
        seen = {**observation, **added, "table": self.concepts.matrix}
        return int(self.model.actions({key: np.asarray(value)[None] for key, value in seen.items()})[0])

    def _ask_sb3(self, observation: Observation) -> int:
        if observation["turns_left"] > self._k:
            raise InputError(f"the model was trained with k = {self._k}, and cannot play longer episodes")
        seen = {
            key: self._history(observation, max(self._k, 1)) if key == "history" else self._view(key, observation)
            for key in self.model.observation_space
        }
        masks = {"action_masks": np.asarray(observation["action_mask"], bool)} if self._takes_masks else {}
        return int(self.model.predict(seen, deterministic=True, **masks)[0])

    def _view(self, name: str, observation: Observation) -> Any:
        if name in observation:
            return observation[name]
        if name == "guesses":
            raise InputError("the model observes the learner's guesses, and this game has no `guesses` view")
        concepts, shown = self.concepts, np.asarray(observation["shown"])
        alive = VersionSpace(concepts, shown_examples(observation)).bits
        truth, unread = concepts.true_examples(observation["target"]).copy(), np.empty(0, np.int32)
        game = GameState(unread, alive[None], pack(shown[None]), truth[None], unread, unread.view(bool))
        return view_of(name, tables_of(concepts), game)[0]

    def _history(self, observation: Observation, length: int | None) -> NDArray[Any]:
        """The examples in order, filled up to `length` with the stop action."""
        shown = np.flatnonzero(observation["shown"]).tolist()
        order = [int(action) for action in observation.get("history", self._played) if action < self.stop]
        if set(order) != set(shown):
            # It has taken over someone else's lesson, whose order it was not told.
            order = self._played = shown
        history = np.full(len(order) if length is None else length, self.stop)
        history[: len(order)] = order[: len(history)]
        return history


def _check_size(concepts: ConceptClass) -> None:
    if (cells := concepts.n_rows * concepts.n_instances) > MAX_CELLS:
        raise InputError(f"a TablePolicy plays tables of up to {MAX_CELLS:,} cells, and this one has {cells:,}")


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
