import numpy as np

from teachgym.agent import Observation, Teacher, action_of


class Pac(Teacher):
    """Shows true examples drawn independently by weight.

    This is the example oracle of PAC learning (Valiant, 1984). A draw that would forfeit is thrown away and made
    again; if every draw would, it stops.
    """

    noise = 0.0

    def act(self, observation: Observation) -> int:
        truth, legal = observation["target"], observation["action_mask"]
        instance = self.concepts.draw_instance(self.rng)
        flipped = self.noise > 0 and self.rng.random() < self.noise
        action = action_of(instance, bool(truth[instance]) != flipped)
        if legal[action]:
            return action
        # Drawing until one is legal comes to one draw among the legal ones.
        label_odds = np.where(np.asarray(truth)[:, None] == [0, 1], 1 - self.noise, self.noise)
        odds = (self.concepts.weights[:, None] * label_odds).ravel() * legal[: self.stop]
        return int(self.rng.choice(self.stop, p=odds / odds.sum())) if odds.any() else self.stop
