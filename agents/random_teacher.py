import numpy as np

from teachgym.agent import Observation, Teacher


class RandomTeacher(Teacher):
    """Shows any example, true or false, that does not forfeit."""

    def act(self, observation: Observation) -> int:
        legal = np.flatnonzero(observation["action_mask"][: self.stop])
        return int(legal[self.rng.integers(len(legal))]) if len(legal) else self.stop
