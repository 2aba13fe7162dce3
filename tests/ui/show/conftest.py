import pytest
from show_player import Player

from teachgym.ui.show.logic import friend_call, lessons
from teachgym.ui.show.logic.progress import FOLDER_VARIABLE


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def endless_patience(monkeypatch):
    """On a busy machine a search must not run out of time, and change what the show says."""
    for module in (friend_call, lessons):
        monkeypatch.setattr(module, "PATIENCE", 86_400.0)


@pytest.fixture(autouse=True)
def dummy_audio(monkeypatch):
    """Importing PettingZoo, as other tests do, names a driver that SDL does not have."""
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")


@pytest.fixture
def play():
    """Opens windows, and closes them afterwards."""
    players = []

    def start(*arguments, **options):
        players.append(Player(*arguments, **options))
        return players[-1]

    yield start
    for player in players:
        player.app.close()
