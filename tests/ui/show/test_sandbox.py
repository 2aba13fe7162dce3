import itertools
import json
from dataclasses import replace

import pytest

import teachgym as tg
from teachgym.ui.show.logic.progress import Progress
from teachgym.ui.show.logic.sandbox_draft import MOST_INSTANCES, MOST_ROWS, MOST_TURNS, Draft


@pytest.fixture
def player(play, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    player = play()
    player.press("e")
    return player


def scores(player):
    verdict = player.screen.verdict
    return pytest.approx((verdict.best.mistakes, verdict.honest.mistakes))


def add_card(player, letters):
    draft = player.screen.verdict.draft
    player.press("a")
    player.click(*((len(draft.rows), letter) for letter in set(draft.rows[draft.target]) ^ set(letters)))


def test_only_the_right_card_makes_a_lie_pay(player):
    add_card(player, "ACD")
    assert scores(player) == (2, 2)
    assert "The truth does just as well" in player.text
    assert Progress().kept.challenges == []
    player.click((4, "B"), (4, "A"))
    player.settle()
    assert scores(player) == (1, 2)
    assert {"Lying pays!", "A: no", "LIE", "You did it!"} <= set(player.text.split("\n"))
    assert Progress().kept.challenges == ["lie"]
    assert "Lying leaves 1 wrong, and the best honest call leaves 2." in player.text
    player.click("Next challenge")
    assert "Challenge 2" in player.text
    player.click("turns +1")
    assert scores(player) == (1, 1)
    player.press("u")
    assert scores(player) == (1, 2)
    player.click(("target", 1))
    assert scores(player) == (2, 2)


def test_the_chosen_learner_is_described_or_the_one_under_the_pointer(player):
    assert "Copies the worst card" in player.text
    player.hover("doubter")
    assert "Has 5% doubt" in player.text


def test_the_hints_lead_through_every_challenge(player):
    player.click("instances +1", (0, "E"))
    add_card(player, "AE")
    add_card(player, "BCDE")
    assert scores(player) == (1, 3)
    player.click("majority")
    assert scores(player) == (0, 0)
    player.click("doubter")
    assert scores(player) == (5 * 31 / 120, 5 * 17 / 60)
    player.click("unlucky", "turns +1", *(("remove", 1),) * 4)
    for pair in itertools.combinations("BCDE", 2):
        add_card(player, "A" + "".join(pair))
    assert scores(player) == (1, 2)
    assert Progress().kept.challenges == ["doubter", "lie", "longer"]


def test_a_saved_class_opens_in_commands_and_is_never_overwritten(player, cli, tmp_path):
    add_card(player, "BCD")
    add_card(player, "")
    add_card(player, "BCD")
    player.click(("target", 6), ("remove", 1))
    player.press("s")
    player.click("turns +1")
    player.press("s")
    first, second = (tg.load_scenario(tmp_path / f"sandbox-{number}.toml") for number in (1, 2))
    assert list(first.concepts.names) == ["ABCD", "AC", "AD", "BCD", "empty", "BCD"]
    assert (first.target, first.k, second.k) == (5, 1, 2)
    solved = json.loads(cli("solve", "sandbox-2.toml", "--json").out)
    assert solved["error"] * 4 == player.screen.verdict.best.mistakes
    assert cli("analyze", "sandbox-1.toml").status == cli("run", "sandbox-1.toml").status == 0
    player.press("escape")
    assert "with “Sandbox 2”" in player.text
    player.press("e")
    assert player.screen.verdict.draft.k == 2


def test_a_folder_that_cannot_be_written_loses_nothing(player, tmp_path, monkeypatch):
    monkeypatch.setattr("pathlib.Path.cwd", lambda: tmp_path / "gone")
    player.press("a", "s")
    assert "cannot write" in player.app.notice
    assert len(player.screen.verdict.draft.rows) == 5


@pytest.mark.parametrize("largest", [True, False])
def test_the_largest_and_smallest_classes_fit_and_go_no_further(play, largest):
    rows = ("ABCDEFGH", *map("".join, itertools.combinations("ABCDEFGH", 5)))[::5][:MOST_ROWS]
    player = play(size=(853, 480))
    player.app.draft = Draft(rows, MOST_INSTANCES, k=MOST_TURNS) if largest else replace(Draft(("",)), n_instances=1)
    player.press("e")
    player.settle()
    ends = {"Add a card", "instances +1", "turns +1"} if largest else {("remove", 0), "instances -1", "turns -1"}
    assert not ends & player.screen.controls.drawn.keys()
    assert not player.collisions()
