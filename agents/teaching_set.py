from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.agent import Observation, Teacher, action_of, example_of
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass, Example, Target
from teachgym.concepts.version_space import VersionSpace
from teachgym.solver import teaching_set


class TeachingSet(Teacher):
    """Shows as much of a smallest teaching set as its turns allow.

    The whole set leaves the target alone (Goldman and Kearns, 1995), but a part of it can be a poor lesson
    (Kobayashi and Shinohara, 2009).
    """

    deterministic = True

    def __init__(self, concepts: ConceptClass, seed: int | None = None) -> None:
        self._sets: Memory[Sequence[Example]] = Memory(4096)
        super().__init__(concepts, seed)

    def act(self, observation: Observation) -> int:
        if observation["turns_left"]:
            target, usable = self.target(observation), observation["action_mask"][: self.stop] | observation["shown"]
            examples = self._sets.recall(self.concepts, target, lambda: teaching_set(self.concepts, target))
            if not all(usable[action_of(*example)] for example in examples):
                usable = usable.reshape(-1, 2) & (np.asarray(observation["target"])[:, None] == [0, 1])
                key = target, usable.tobytes()
                examples = self._sets.recall(self.concepts, key, lambda: self._among(target, usable) or examples)
            for example in examples:
                action = action_of(*example)
                if observation["action_mask"][action] and not observation["shown"][action]:
                    return action
        return self.stop

    def _among(self, target: Target, usable: NDArray[Any]) -> Sequence[Example] | None:
        """A smallest teaching set of the examples that it may show, if they hold any."""
        left = VersionSpace(self.concepts, map(example_of, np.flatnonzero(usable).tolist()))
        return teaching_set(self.concepts, target, allowed=usable) if len(left) == 1 else None
