"""The `human` and `rgb_array` render modes."""

import numpy as np
from numpy.typing import NDArray

from teachgym.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.show import frame


class ArrayRenderer:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario

    def draw(self, episode: Episode) -> NDArray[np.uint8]:
        return np.frombuffer(frame.picture(self._scenario, episode), np.uint8).reshape(540, 960, 3).copy()

    def close(self) -> None:
        pass


class WindowRenderer:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario, self._window = scenario, frame.open_window()

    def draw(self, episode: Episode) -> None:
        frame.draw(self._window.get_surface(), self._scenario, episode)
        self._window.flip()

    def close(self) -> None:
        self._window.destroy()
