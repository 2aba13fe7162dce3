"""Query-v0: the agent is an active learner."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from teachgym.concepts import Target
from teachgym.envs.base import Step
from teachgym.envs.hidden_target import HiddenTargetEnv
from teachgym.rules.episode import Move
from teachgym.scenario.setting import Source, setting


class QueryEnv(HiddenTargetEnv):
    """Ask for up to k labels. The reward, at the end, is minus the error of the worst concept still consistent."""

    game = "query"

    def __init__(
        self,
        scenario: Source | None = None,
        *,
        concepts: Any = None,
        k: int | None = None,
        target: Target | None = None,
        render_mode: str | None = None,
    ) -> None:
        chosen = setting(scenario, concepts, k, target)
        super().__init__(chosen, chosen.concepts.n_instances + 1, render_mode)

    def step(self, action: Any) -> Step:
        instance = self._accept(action)
        asking = instance != self._last_action and self._turns_left > 0
        if asking:
            self._reveal(Move(instance, self.concepts.label(self._target, instance)))
        if asking and self._turns_left:
            return self._report(0.0)
        _, error = self._version_space.worst(self._target)
        self._finish(error)
        return self._report(0.0 - error)

    def action_masks(self) -> NDArray[np.bool_]:
        mask = super().action_masks()
        mask[:-1] = self._turns_left > 0
        return mask
