import pytest

import teachgym as tg
from teachgym.scenario.setting import setting
from teachgym.solver import solve
from teachgym.ui.show.logic import friend_call
from teachgym.ui.show.logic.levels import load_levels
from teachgym.ui.show.logic.progress import Progress
from teachgym.ui.show.paint.controls import Item

LEVELS = load_levels()


def saying(instance, label):
    return Item("statements", instance, 0 if label else 1)


def at_level(play, title):
    player = play()
    player.click("Be the friend", title, "Pick up")
    return player


def test_some_levels_need_a_lie_and_every_level_needs_a_word():
    errors = [
        [solve(s.concepts, s.target, k, lies).error for k, lies in ((0, 0), (s.k, 0), (s.k, None))] for s in LEVELS
    ]
    assert [number for number, (_, honest, best) in enumerate(errors, 1) if best < honest] == [5, 9, 12, 13, 14, 15]
    assert all(best < silence for silence, _, best in errors)


def test_the_last_level_is_the_monomials_with_the_empty_concept():
    level, monomials = LEVELS[-1].concepts, tg.families.monomials(4, empty=True)
    assert sorted(level.matrix.tolist()) == sorted(monomials.matrix.tolist())
    for name, labels in zip(level.names[1:-1], level.matrix[1:-1], strict=True):
        wanted = [
            (["hat", "glasses", "beard", "scarf"].index(test.removeprefix("no ")), "no " not in test)
            for test in name.split(", ")
        ]
        assert labels.tolist() == [all(face[item] == worn for item, worn in wanted) for face in level.features]


def test_a_face_in_the_line_up_can_be_cleared_with_a_click(play):
    player = at_level(play, "Teach nothing")
    player.click(Item("places", 0, 1))
    player.settle()
    assert {"Ali: no", "worst error 8/16"} <= set(player.text.split("\n"))


def test_hints_lead_through_every_level_by_keyboard(play):
    player = play()
    player.press("b", "t", "return")
    for level in LEVELS:
        call = player.screen.call
        for _ in range(level.k):
            player.press("h", "return")
        player.press("return")
        assert call.snapshot.error == solve(level.concepts, level.target, level.k).error
        assert player.screen.grade.stars == 2
        assert not player.collisions()
        player.press("return")
    assert list(Progress().kept.stars.values()) == [2] * len(LEVELS)


def test_hints_along_the_best_call_need_no_further_search(play, monkeypatch):
    monkeypatch.delattr(friend_call, "solve")
    player = at_level(play, "Half truths")
    player.press("h", "return", "h", "return", "return")
    assert player.screen.grade.stars == 2


@pytest.mark.parametrize(("label", "stars", "error"), [(False, 3, "error 1/5"), (True, 1, "error 3/5")])
def test_only_the_lie_earns_full_marks(play, label, stars, error):
    player = at_level(play, "Near enough")
    player.click(saying(3, label), "Hang up")
    assert player.screen.grade.stars == stars
    assert f"Your call\n{error}" in player.text
    assert "The optimal call\nerror 1/5" in player.text
    assert Progress().kept.stars == {"near-enough": stars}


def test_pointing_shows_what_a_move_would_leave_and_undo_takes_it_back(play):
    player = at_level(play, "Near enough")
    player.hover(saying(3, False))
    player.settle()
    assert "1 answer set would be left\nworst error 1/5" in player.text
    assert not player.screen.call.snapshot.moves
    player.click(saying(3, False))
    assert saying(0, True) not in player.screen.controls.drawn
    player.click("Undo")
    assert "7 answer sets still possible\nworst error 3/5" in player.text


def test_a_hint_says_when_to_undo(play):
    player = at_level(play, "Two clues")
    player.click(saying(0, True), "Hint")
    assert "Undo: from here" in player.text


def test_a_statement_that_leaves_nothing_cannot_be_made(play):
    player = at_level(play, "The threshold")
    player.click(Item("places", 6, 0))
    assert player.screen.call.snapshot.episode.examples == [(6, True)]
    assert saying(7, False) not in player.screen.controls.drawn
    assert saying(7, True) in player.screen.controls.drawn


def test_the_clock_runs_from_picking_up_and_ends_the_call(play):
    player = play()
    player.press("b", "return")
    player.pass_time(100)
    player.press("return")
    player.pass_time(29)
    assert 0 < player.screen.call.seconds <= 1
    player.pass_time(1)
    assert player.screen.grade.stars == 0
    assert "The time ran out" in player.text


def test_the_clock_can_be_switched_off(play):
    player = at_level(play, "First call")
    player.click("Clock: on")
    player.pass_time(100)
    player.click(saying(1, True), "Hang up")
    assert player.screen.grade.stars == 3
    assert not Progress().kept.timed


def test_arrows_reach_a_statement_that_is_scrolled_away(play):
    player = at_level(play, "The rectangle")
    player.press("down", *["down"] * 23, "right", "return")
    assert player.screen.call.snapshot.episode.examples == [(23, False)]


def test_a_users_scenario_keeps_its_limit_on_lies_and_earns_no_stars(play):
    player = play(setting("white-lie", max_lies=0))
    player.press("b", "0", "return")
    assert saying(0, False) not in player.screen.controls.drawn
    player.click(saying(0, True), "Hang up")
    assert player.screen.grade.stars == 3
    assert Progress().kept.stars == {}


def test_another_target_is_drawn_afresh_under_a_seed(play):
    player = play(setting(concepts=tg.families.thresholds(50)), seed=0)
    player.press("b", "t", "0")
    first = player.screen.call.scenario.target
    player.click("Hang up", "Another target")
    assert player.screen.call.scenario.target != first


def test_a_double_press_on_pick_up_does_not_hang_up(play):
    player = play()
    player.press("b", "return", "return", "return")
    assert not player.screen.ringing
    player.settle()
    player.press("return")
    assert player.screen.grade.stars == 0
