from collections.abc import Sequence

from teachgym.agent import Observation, Teacher, action_of
from teachgym.agents.parts.memory import Memory
from teachgym.concepts import ConceptClass, Example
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
            target = self.target(observation)
            for example in self._sets.recall(self.concepts, target, lambda: teaching_set(self.concepts, target)):
                action = action_of(*example)
                if observation["action_mask"][action] and not observation["shown"][action]:
                    return action
        return self.stop
