import shutil
from pathlib import Path

import pytest

from teachgym.ui.show.logic.progress import FOLDER_VARIABLE, Progress

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def path(data_folder):
    data_folder.mkdir()
    return data_folder / "progress.json"


@pytest.mark.parametrize("version", [1, 2])
def test_a_sample_opens_and_shows_in_the_menu(play, path, version):
    shutil.copy(SAMPLES / f"progress-v{version}.json", path)
    player = play()
    assert "★ 5 of 45" in player.text
    assert "Best prize so far: 2,500" in player.text
    assert not player.app.progress.kept.timed


def test_format_1_loses_nothing_when_it_is_saved_as_format_2(path):
    shutil.copy(SAMPLES / "progress-v1.json", path)
    progress = Progress()
    progress.finish("one-call")
    progress.meet({"lie"})
    progress.switch_sound()
    assert path.read_text() == (SAMPLES / "progress-v2.json").read_text()


@pytest.mark.parametrize(
    "damage", [b"", b'{"version": 1, "st', b"\xff\x00\xfe", b"[]", b'{"version": 1, "stars": {"a": 7}}']
)
def test_a_damaged_file_is_set_aside_and_the_game_starts(play, path, damage):
    earlier = path.with_name("progress.damaged-1.json")
    earlier.write_text("earlier")
    path.write_bytes(damage)
    player = play()
    assert "progress.damaged-2.json" in player.text
    player.app.progress.award("first-call", 3)
    assert path.with_name("progress.damaged-2.json").read_bytes() == damage
    assert earlier.read_text() == "earlier"
    assert Progress().kept.stars == {"first-call": 3}


def test_a_newer_file_is_left_alone(path):
    path.write_text('{"version": 3}')
    progress = Progress()
    progress.award("first-call", 3)
    assert "format 3" in progress.notice
    assert [file.read_text() for file in path.parent.iterdir()] == ['{"version": 3}']


def test_an_unwritable_folder_does_not_stop_the_game(play, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "file/folder"))
    player = play()
    player.press("b", "t")
    assert "Progress will not be saved" in player.text
    player.press("return", "h", "return", "return")
    assert player.app.progress.kept.stars == {"first-call": 2}


def test_the_best_is_kept_even_between_two_windows():
    first, second = Progress(), Progress()
    first.award("a", 3)
    first.win(500)
    second.award("a", 1)
    second.award("b", 2)
    second.win(10)
    assert (Progress().kept.stars, Progress().kept.best_prize) == ({"a": 3, "b": 2}, 500)


def test_a_folder_that_cannot_be_made_is_reported_in_words(data_folder):
    data_folder.write_text("a file")
    progress = Progress()
    progress.switch_clock()
    assert progress.notice.startswith(f"Progress will not be saved: cannot use {progress.path}: ")
    assert "Errno" not in progress.notice
