import pygame
import pytest

import teachgym as tg
from teachgym.scenario.setting import setting
from teachgym.solver import Lesson
from teachgym.ui.show import app
from teachgym.ui.show.logic import lessons
from teachgym.ui.show.logic.scenes import SCENES, tell


def last_slide(name, **overrides):
    slides = tell(setting(name, **overrides))
    return slides.slide(slides.length - 1)


def test_the_five_scenes_play_through_from_the_menu(play):
    player = play()
    player.click("Replay the scenarios", "One of four")
    endings = []
    for name in SCENES:
        assert player.screen.slides.title == tg.load_scenario(name).title
        for _ in range(player.screen.slides.length - 1):
            player.pass_time(10)
        assert player.screen.at_end
        assert not player.screen.playing
        snapshot = player.screen.slide.snapshot
        endings.append(snapshot.error * snapshot.concepts.n_instances)
        player.press("n")
    assert endings == [0, 2, 2, 1, 1]
    player.settle()
    assert "Why the lie wins" in player.text
    player.press("escape", "escape", "q")
    assert not player.app.screens


@pytest.mark.parametrize(
    ("name", "obvious", "optimal", "lies"),
    [("subset-trap", 2 / 3, [(2, True)], 0), ("white-lie", 3 / 5, [(0, False)], 1)],
)
def test_the_obvious_lesson_stands_beside_the_optimal_one(name, obvious, optimal, lies):
    first, second = (lesson.snapshot for lesson in last_slide(name).compared)
    assert (first.error, first.lies) == (obvious, [])
    assert (second.episode.examples, len(second.lies)) == (optimal, lies)


def test_a_limit_on_lies_changes_the_story():
    slide = last_slide("white-lie", max_lies=0)
    assert not slide.compared
    assert "stays at 3/5" in slide.caption


def test_a_search_cut_short_is_not_called_optimal(monkeypatch):
    monkeypatch.setattr(lessons, "solve", lambda *_, **__: Lesson(((0, True),), 0.5, 0, False, 0.0))
    slides = tell(tg.load_scenario("millionaire-2"))
    words = " ".join(f"{slide.headline} {slide.caption}" for slide in map(slides.slide, range(slides.length)))
    assert "a better call may exist" in words
    assert "optimal" not in words


def test_step_back_and_pause(play):
    player = play()
    player.press("a", "return", "right", "right", "left")
    assert player.screen.index == 1
    player.pass_time(60)
    assert player.screen.index == 1
    player.click("Play")
    player.pass_time(60)
    assert player.screen.index == 2
    player.click(("slide", 5))
    player.settle()
    assert {"Horse is wrong", "LIE", "1/5"} <= set(player.text.split("\n"))


def test_a_users_scenario_is_told_too(play):
    player = play(setting("monomials-empty"))
    player.press("a", "0", "9")
    assert [lesson.snapshot.error * 16 for lesson in player.screen.slide.compared] == [4, 2]


def test_closing_the_window_ends_the_game(play):
    player = play()
    player.press("a")
    player.post(pygame.WINDOWCLOSE, window=player.app.window)
    assert not player.app.screens


def test_a_scene_with_few_answer_sets_has_an_audience_and_v_shows_the_table(play):
    player = play()
    player.press("a", "return", "8")
    player.settle()
    assert {"☑", "★ perfect", "1 wrong"} <= set(player.text.split("\n"))
    assert player.text.count("Platypus") == 2  # the answer, and the one card that is still up
    player.press("v")
    assert "gets it wrong" in player.text


@pytest.mark.parametrize("keys", [["right"] * 9 + ["return"], ["page down"] * 5])
def test_a_lecturers_keys_run_on_into_the_next_scene(play, keys):
    player = play()
    player.press("a", "1", *keys)
    assert (player.screen.slides.title, player.screen.index) == ("Two of four", 0)


def test_paging_scrolls_a_long_table_and_does_not_step(play):
    player = play(setting("random-table"))
    player.press("a", "0", "page down")
    ((_, scroll),) = player.screen.controls.overflowing
    assert (player.screen.index, scroll.first > 0) == (0, True)


def test_the_menu_says_when_the_solver_is_compiling(play, monkeypatch):
    player = play()
    assert "compiling the solver" not in player.text
    monkeypatch.setattr(app, "is_compiling", lambda: True)
    player.settle()
    assert "compiling the solver" in player.text


def test_a_rule_named_like_a_word_is_quoted():
    slides = tell(setting("two-bits"))
    assert "The worst pick is “true”, with" in slides.slide(slides.length - 2).caption


def test_the_number_grid_names_its_squares(play):
    player = play(setting("numbers"))
    player.press("a", "0")
    assert {str(number) for number in range(1, 101)} <= set(player.text.split("\n"))
    assert not player.collisions()
