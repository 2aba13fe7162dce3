import os
import signal
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pygame
import pytest

import teachgym as tg
from teachgym.ui.show.paint.canvas import pixels_of
from teachgym.ui.viewer import ArrayRenderer, WindowRenderer

GAMES = {"Teach": "arcs", "Query": "thresholds", "Predict": "disjunctions"}


@pytest.mark.parametrize("game", GAMES)
def test_frames_follow_the_episode_and_are_the_callers_to_keep(game):
    env = gym.make(f"teachgym/{game}-v0", scenario=GAMES[game], render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    kept = first.copy()
    assert np.array_equal(env.render(), kept)
    env.step(1)
    second = env.render()
    assert (second.shape, second.dtype) == ((540, 960, 3), np.uint8)
    assert not np.array_equal(second, kept)
    assert np.array_equal(first, kept)


@pytest.mark.parametrize("game", ["Query", "Predict"])
def test_a_frame_does_not_give_a_hidden_target_away(game):
    frames = []
    for target in (3, 20):
        env = gym.make(f"teachgym/{game}-v0", scenario="thresholds", target=target, render_mode="rgb_array")
        env.reset(seed=0)
        frames.append(env.render())
    assert np.array_equal(*frames)


def test_importing_and_rendering_start_no_mixer_print_nothing_and_leave_sigterm_alone():
    script = """
import signal, sys, gymnasium, teachgym, teachgym.ui.commands.play, teachgym.ui.commands.replay
env = gymnasium.make("teachgym/Teach-v0", render_mode="rgb_array")
env.reset()
assert "pygame" not in sys.modules
env.render()
import pygame
assert not pygame.display.get_init()
gymnasium.make("teachgym/Teach-v0", render_mode="human").reset()
assert not pygame.mixer.get_init() and "matplotlib" not in sys.modules
signal.raise_signal(signal.SIGTERM)
"""
    quiet = {
        name: value
        for name, value in os.environ.items()
        if name not in ("PYGAME_HIDE_SUPPORT_PROMPT", "SDL_NO_SIGNAL_HANDLERS")
    }
    done = subprocess.run([sys.executable, "-W", "error", "-c", script], env=quiet, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (-signal.SIGTERM, ""), done.stderr


@pytest.mark.parametrize("how", ["close", "by hand", "pygame.quit"])
def test_closing_one_window_does_not_break_another(how):
    match = tg.Match("white-lie")
    episode, (first, second) = match.play(), (WindowRenderer(match.scenario) for _ in range(2))
    first.draw(episode)
    second.draw(episode)
    if how == "close":
        first.close()
    elif how == "by hand":
        pygame.event.post(pygame.Event(pygame.WINDOWCLOSE, window=first.window))
        second.draw(episode)
        first.draw(episode)
    else:
        pygame.quit()
    assert first.window is None
    episode = match.play(target=2)
    second.draw(episode)
    assert np.array_equal(pixels_of(second.window.get_surface()), ArrayRenderer(match.scenario).draw(episode))
    for renderer in (first, second, second):
        renderer.close()
