"""Predict-v0: the agent is an online learner."""

from typing import Any

import numpy as np
from gymnasium import spaces

from teachgym.compiled.draws import new_stream
from teachgym.concepts import Target, as_label
from teachgym.envs.base import Observation, Step
from teachgym.envs.hidden_target import HiddenTargetEnv
from teachgym.errors import InputError, whole_number
from teachgym.registry import AgentLike, AgentSpec, Seat
from teachgym.rules.episode import Move
from teachgym.scenario.setting import Source, setting

BY_WEIGHT = "pac"


class PredictEnv(HiddenTargetEnv):
    """Predict the label of an instance in each of k rounds. A mistake costs 1, and the error is their share.

    With `teacher="pac"` instances are drawn by weight. Any other teacher is an adversary, which has no fixed target.
    """

    game = "predict"

    def __init__(
        self,
        scenario: Source | None = None,
        *,
        concepts: Any = None,
        k: int | None = None,
        target: Target | None = None,
        teacher: AgentLike | Seat = BY_WEIGHT,
        render_mode: str | None = None,
    ) -> None:
        chosen = setting(scenario, concepts, k, target)
        super().__init__(chosen, 2, render_mode, instance=spaces.Discrete(chosen.concepts.n_instances))
        self.teacher_spec = teacher.spec if isinstance(teacher, Seat) else AgentSpec.of(teacher)
        #: The adversary's seat, or None where instances are drawn by weight.
        self.seat: Seat | None = None
        if self.teacher_spec != AgentSpec(BY_WEIGHT):
            self.seat = teacher if isinstance(teacher, Seat) else Seat(self.teacher_spec, self.concepts)
            self.seat.require("the teacher in Predict, which takes pac or an adversary", "pose", "answer")

    def step(self, action: Any) -> Step:
        prediction = bool(self._accept(bool(action) if isinstance(action, np.bool_) else action))
        mistaken = False
        if self._turns_left:
            label = self._label(prediction)
            self._reveal(Move(self._instance, label, prediction))
            mistaken = label != prediction
        if self._turns_left:
            self._pose()
        else:
            if self.seat is not None:
                self._target = int(self._version_space.rows()[0])
            self._finish(self.episode.mistakes / max(self.k, 1))
        return self._report(-1.0 if mistaken else 0.0)

    def _begin(self) -> None:
        self._instance = 0
        if self.seat is not None:
            self.seat.begin_episode(self.concepts, int(new_stream(self.np_random)))
        if self._turns_left:
            self._pose()

    def _pose(self) -> None:
        if self.seat is None:
            self._instance = self.concepts.draw_instance(self.np_random)
        else:
            last = self.concepts.n_instances - 1
            self._instance = whole_number(
                f"the instance that {self.teacher_spec} poses", self.seat.guard.call(self.seat.agent.pose), 0, last
            )

    def _label(self, prediction: bool) -> bool:
        if self.seat is None:
            return self.concepts.label(self._target, self._instance)
        label = as_label(
            self.seat.guard.call(self.seat.agent.answer, self._instance, prediction), "what answer() returns"
        )
        if not self._version_space.count(self._instance, label):
            raise InputError(f"{self.teacher_spec} gave a label that leaves no concept consistent")
        return label

    def _observation(self) -> Observation:
        return super()._observation() | {"instance": self._instance}
