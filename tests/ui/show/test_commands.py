import numpy as np
import pygame
import pytest
from PIL import Image

import teachgym as tg
from teachgym.play.records import load_record
from teachgym.ui.show import gif, window
from teachgym.ui.show.app import App


@pytest.fixture
def saved(monkeypatch):
    saved = []
    monkeypatch.setattr(gif, "save_gif", lambda slides, _: saved.append(slides))
    return lambda: saved[-1].slide(saved[-1].length - 1).snapshot.episode


def test_the_lie_scene_saves_as_a_small_gif_with_no_display(cli, tmp_path):
    pygame.quit()
    assert cli("replay", "white-lie", "--save", tmp_path / "lie.gif").status == 0
    assert not pygame.display.get_init()
    assert (tmp_path / "lie.gif").stat().st_size < 600_000
    with Image.open(tmp_path / "lie.gif") as animation:
        assert animation.n_frames > 10
        pink = []
        for frame in (0, animation.n_frames - 1):
            animation.seek(frame)
            pink.append((abs(np.array(animation.convert("RGB"), int) - (255, 112, 190)).sum(axis=2) < 30).sum())
    assert pink[0] == 0 < pink[1]


def test_a_seed_replays_exactly_that_episode(cli, saved, tmp_path):
    seed = 2**62 + 5
    agents = "--game", "predict", "--teacher", "pac", "--learner", "halving"
    assert (
        cli("replay", "intervals", *agents, "--seed", seed, "--target", "2..5", "--save", tmp_path / "a.gif").status
        == 0
    )
    assert saved() == tg.Match("intervals", "pac", "halving", "predict").play(seed, "2..5")


def test_an_episode_of_a_record_is_chosen_by_number(cli, saved, tmp_path):
    record, output = tmp_path / "record.json", ("--save", tmp_path / "a.gif")
    cli("run", "arcs", "--teacher", "random", "--episodes", 3, "--record", record)
    assert cli("replay", record, "--episode", 3, *output).status == 0
    assert saved() == load_record(record).episodes[2]
    assert "at most 3" in cli("replay", record, "--episode", 4, *output).err
    assert "as it was played" in cli("replay", record, "-k", 1, *output).err
    assert "teachgym replay" in cli("play", record).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["replay", "white-lie", "--save", "a.mp4"], "must end in .gif"),
        (["replay", "white-lie", "--save", "missing/a.gif"], "folder is missing"),
        (["replay", "white-lie", "--episode", 1, "--save", "a.gif"], "applies to a record"),
        (["replay", "arcs", "--game", "predict", "-k", 1001, "--save", "a.gif"], "at most 1,000 moves"),
        (["replay", "white-lye"], "white-lie"),
        (["play", "-k", 2], "give SOURCE"),
    ],
)
def test_bad_input_is_refused(cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = cli(*arguments)
    assert done.status == 2
    assert message in done.err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["play"], ["replay", "white-lie"]])
def test_with_no_display_it_points_to_save(cli, monkeypatch, arguments):
    pygame.display.init()
    monkeypatch.delenv("SDL_VIDEODRIVER")
    assert not window.display_is_seen()
    done = cli(*arguments)
    assert done.status == 2
    assert "no display" in done.err
    assert "--save" in done.err


@pytest.mark.parametrize(
    ("arguments", "text"),
    [(["play", "two-bits"], "with “Ten rules on two bits”"), (["replay", "subset-trap"], "Saturn")],
)
def test_the_window_opens_and_runs_until_it_is_closed(cli, monkeypatch, arguments, text):
    tick, seen = App.tick, []

    def tick_then_quit(app, _):
        tick(app, 1)  # not the real time, since text fades in
        seen.extend(written for written, _ in app.canvas.written)
        pygame.event.post(pygame.Event(pygame.QUIT))

    pygame.display.init()
    pygame.event.clear()
    monkeypatch.setattr(App, "tick", tick_then_quit)
    assert cli(*arguments).status == 0
    assert text in "\n".join(seen)
