"""What the three environments share: the setting, the log of moves and rendering."""

import operator
from pkgutil import resolve_name
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from teachgym.errors import InputError
from teachgym.rules.batch import outside_space
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.scenario.setting import turns

Observation = dict[str, Any]
Info = dict[str, Any]
Step = tuple[Observation, float, bool, bool, Info]

# Renderers are loaded by name on the first render, so that training never starts pygame.
_RENDERERS = {
    "ansi": "teachgym.ui.text:TextRenderer",
    "human": "teachgym.ui.viewer:WindowRenderer",
    "rgb_array": "teachgym.ui.viewer:ArrayRenderer",
}


def checked_action(action: Any, last: int) -> int:
    try:
        number = operator.index(action)
    except TypeError:
        raise outside_space(repr(action), last) from None
    if not 0 <= number <= last:
        raise outside_space(number, last)
    return number


class Rendering:
    """A renderer that is opened when first needed, and left behind by copies and pickles."""

    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in _RENDERERS:
            raise InputError(f"render_mode must be one of {', '.join(_RENDERERS)} or None, not {mode!r}")
        self._mode = mode
        self._scenario: Scenario | None = None
        self._renderer: Any = None

    def draw(self, scenario: Scenario, episode: Episode) -> Any:
        if self._mode is None:
            return None
        if self._mode == "human" and self._renderer is not None:
            self._renderer.scenario = scenario  # the window stays open from one generated task to the next
        elif self._renderer is None or scenario is not self._scenario:
            self.close()
            self._renderer, self._scenario = resolve_name(_RENDERERS[self._mode])(scenario), scenario
        return self._renderer.draw(episode)

    def close(self) -> None:
        if self._renderer is not None:
            self._renderer.close()
            self._renderer = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Rendering, (self._mode,)


class GameEnv(gymnasium.Env[Observation, Any]):
    metadata: dict[str, Any] = {"render_modes": list(_RENDERERS), "render_fps": 2}  # noqa: RUF012

    def __init__(self, scenario: Scenario, actions: int, render_mode: str | None) -> None:
        self.scenario, self.concepts, self.k = scenario, scenario.concepts, turns(scenario)
        self.action_space = gymnasium.spaces.Discrete(actions)
        self.render_mode = render_mode
        self._rendering = Rendering(render_mode)
        self._last_action = actions - 1
        self._started, self._over = False, True

    @property
    def episode(self) -> Episode:
        """The episode so far."""
        raise NotImplementedError

    def render(self) -> Any:
        return self._rendering.draw(self.scenario, self.episode)

    def close(self) -> None:
        self._rendering.close()

    def _require_start(self) -> None:
        if not self._started:
            raise ResetNeeded("no episode has begun: call reset()")

    def _accept(self, action: Any) -> int:
        """The action as an int, if it can be played now."""
        number = checked_action(action, self._last_action)
        if self._over:
            raise ResetNeeded("no episode is under way: call reset()")
        return number
