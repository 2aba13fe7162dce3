"""The adapter that lets any learner act in Query and Predict."""

from typing import Any

from teachgym.agent import Agent, Observation, action_of, prediction_of
from teachgym.concepts import ConceptClass


class LearnerPolicy(Agent):
    """Gives a learner an `act` method. In Query, a learner that has no `query` asks about instances drawn by weight."""

    def __init__(self, learner: Any, concepts: ConceptClass | None = None, seed: int | None = None) -> None:
        self.learner = learner
        self._pending: int | None = None
        super().reset(learner.concepts if concepts is None else concepts, seed)

    def reset(self, concepts: ConceptClass, seed: int | None = None) -> None:
        super().reset(concepts, seed)
        self.learner.reset(concepts, seed)
        self._pending = None

    def act(self, observation: Observation) -> Any:
        self.observe(observation)
        if "instance" in observation:
            self._pending = int(observation["instance"])
            return int(prediction_of(self.learner, self._pending))
        if observation["turns_left"]:
            asks = hasattr(self.learner, "query")
            self._pending = self.learner.query() if asks else self.concepts.draw_instance(self.rng)
        return self.concepts.n_instances if self._pending is None else self._pending

    def observe(self, observation: Observation) -> None:
        """Pass on the label that the last action revealed. `act` does this too; call it on the final observation."""
        instance, self._pending = self._pending, None
        for label in (False, True):
            if instance is not None and observation["shown"][action_of(instance, label)]:
                self.learner.learn(instance, label)
