import os
from typing import get_args

import numpy as np
import pygame
import pytest

from teachgym.ui.show import sound
from teachgym.ui.show.logic.progress import Progress


@pytest.fixture
def heard(monkeypatch):
    cues = []
    monkeypatch.setattr(sound.Speaker, "play", lambda _, cue: cues.append(cue))
    return cues


@pytest.mark.parametrize("cue", get_args(sound.Cue))
def test_a_cue_is_audible_and_neither_clips_nor_clicks(cue):
    wave = sound.synthesise(cue).astype(int)
    assert 1000 < abs(wave).max() < 20_000
    assert abs(wave[[0, -1]]).max() < 50
    assert abs(np.diff(wave)).max() < 8000


def test_moves_are_heard_until_the_sound_is_muted_and_that_is_remembered(play, heard):
    player = play()
    player.press("return", "1")
    player.settle()
    assert [cue for cue in heard if cue != "press"] == ["ring", "speak", "sit", "wrong"]
    player.press("m")
    heard.clear()
    player.press("2")
    player.settle()
    play().press("return")
    assert heard == []
    assert Progress().kept.muted


def test_a_cue_reaches_the_mixer(play, monkeypatch):
    played = []

    class Sound(pygame.mixer.Sound):
        def play(self):
            played.append(self.get_raw())

    monkeypatch.setattr(pygame.mixer, "Sound", Sound)
    play().app.play("fanfare")
    assert played == [sound.synthesise("fanfare").tobytes()]


def test_with_no_audio_device_the_game_is_silent_and_says_nothing(play, monkeypatch, capfd):
    def no_device(*_, **__):
        os.write(2, b"ALSA lib: cannot find card '0'")
        raise pygame.error("no such device")

    monkeypatch.setattr(pygame.mixer, "init", no_device)
    player = play()
    player.press("return", "2")
    assert player.screen.page.outcome == "won"
    assert not player.app.notice
    assert capfd.readouterr() == ("", "")
