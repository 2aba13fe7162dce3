"""What Query and Predict share: true examples of a target that the agent cannot see."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from teachgym.agent import action_of
from teachgym.concepts import FixedTarget
from teachgym.concepts.version_space import VersionSpace
from teachgym.envs.arguments import reset_target
from teachgym.envs.base import GameEnv, Info, Observation, Step
from teachgym.errors import InputError
from teachgym.rules.episode import Episode, GameName, Move
from teachgym.scenario import Scenario


class HiddenTargetEnv(GameEnv):
    game: ClassVar[GameName]

    def __init__(self, scenario: Scenario, actions: int, render_mode: str | None, **more: spaces.Space[Any]) -> None:
        super().__init__(scenario, actions, render_mode)
        if scenario.allowed is not None:
            raise InputError(f"allowed limits a teacher's examples, so it is for Teach, not {self.game.title()}")
        self._targets = self._choices(scenario.target)
        self.observation_space = spaces.Dict(
            {
                "shown": spaces.MultiBinary(2 * self.concepts.n_instances),
                "turns_left": spaces.Discrete(self.k + 1),
                "action_mask": spaces.MultiBinary(actions),
                **more,
            }
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observation, Info]:
        targets = self._choices(reset_target(self.scenario, options)) if options else self._targets
        super().reset(seed=seed)
        # The same draw for a fixed target, so that what is drawn next does not depend on it.
        self._target = int(targets[int(self.np_random.random() * len(targets))])
        self._version_space = VersionSpace(self.concepts)
        self._shown = np.zeros(2 * self.concepts.n_instances, np.int8)
        self._moves: list[Move] = []
        self._turns_left, self._started, self._over = self.k, True, False
        self._error: float | None = None
        self._begin()
        observation, _, _, _, info = self._report(0.0)
        return observation, info

    def action_masks(self) -> NDArray[np.bool_]:
        self._require_start()
        return np.ones(self._last_action + 1, bool)

    @property
    def episode(self) -> Episode:
        self._require_start()
        return Episode(self.game, self._target if self._over else None, tuple(self._moves), self._over, self._error)

    def _choices(self, target: FixedTarget | None) -> NDArray[np.intp]:
        """The rows from which the target is drawn."""
        if isinstance(target, tuple):
            raise InputError(f"the target of {self.game.title()} must be a row, and no row has these labels")
        return self.concepts.distinct if target is None else np.array([target])

    def _begin(self) -> None:
        """Prepare the first turn."""

    def _reveal(self, move: Move) -> None:
        self._version_space = self._version_space.after(move.instance, move.label)
        self._shown[action_of(move.instance, move.label)] = 1
        self._moves.append(move)
        self._turns_left -= 1

    def _finish(self, error: float) -> None:
        self._turns_left, self._over, self._error = 0, True, error

    def _observation(self) -> Observation:
        mask = self.action_masks().view(np.int8)
        return {"action_mask": mask, "shown": self._shown.copy(), "turns_left": self._turns_left}

    def _report(self, reward: float) -> Step:
        if self.render_mode == "human":
            self.render()
        info = {"error": self._error, "target": self._target} if self._over else {}
        return self._observation(), reward, self._over, False, info
