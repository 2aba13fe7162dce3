from dataclasses import replace

import numpy as np
import pygame
import pytest

import teachgym as tg
from teachgym.scenario import Quiz, Scenario
from teachgym.ui.show.paint import fonts, lettering

LONG = "Ångström-Müller de la Peña y Château d'Œuvre "
NAMES = [f"{i} {LONG * 3}\x00\x1b[31m\n" for i in range(12)]


def long_named():
    cells = np.random.default_rng(0).random((12, 5)) < 0.5
    concepts = tg.ConceptClass(cells, names=NAMES, instance_names=NAMES[:5])
    quiz = Quiz(question=LONG * 9, answers=dict.fromkeys(NAMES[:4], LONG))
    return Scenario("long", LONG * 4, LONG * 20, concepts, k=3, target=1, quiz=quiz)


def bare(matrix, weights=None, **fields):
    return Scenario("bare", "bare", "", tg.ConceptClass(matrix, weights), **fields)


CASES = {
    "long names": (long_named(), (800, 600)),
    "long names, wide": (long_named(), (1300, 400)),
    **{
        f"long names, {view}": (replace(long_named(), view=view, quiz=None), (800, 600))
        for view in ("line", "circle", "grid")
    },
    "one cell": (bare([[1]]), (480, 320)),
    "no turns": (bare([[1, 0], [0, 1]], k=0), (500, 900)),
    "repeated rows and no weight": (bare([[1, 0], [1, 0], [1, 1], [0, 1]], [0.37, 0], k=9, target=1), (800, 600)),
}


@pytest.mark.parametrize("case", CASES)
def test_no_text_overlaps_in_any_mode(play, case):
    player = play(*CASES[case])
    story, friend = ["a", "0", "5", "9", "escape", "escape"], ["b", "0", "return", "h", "return", "h", "return"]
    for key in [*story, *friend, "escape", "escape", "d", "return", "right", "9"]:
        player.press(key)
        player.settle()
        assert not player.collisions(), key
        if len(player.app.screens) == 1 and key == "escape":
            assert "teachgym" in player.text
    assert "The result" in player.text


@pytest.mark.parametrize("text", ["short", LONG * 30, "W" * 5000, "\U0001f600\u200b", " "])
@pytest.mark.parametrize("room", [(300, 80), (40, 20)])
def test_text_stays_in_its_box(text, room):
    fonts.start()
    width, height = lettering.block(text, "plain", 18, (255, 255, 255), *room, 0.0).size
    assert width <= room[0]
    assert height <= room[1] + 2


def test_text_is_drawn_anew_when_the_window_grows(play):
    player = play(size=(640, 360))
    player.settle()
    small = dict(player.app.canvas.written)["teachgym"]
    player.resize((1920, 1080))
    assert dict(player.app.canvas.written)["teachgym"].w == pytest.approx(3 * small.w, rel=0.03)
    player.click("Be the friend")
    assert "First call" in player.text


@pytest.mark.parametrize("keys", ["", "a", "b", "c", "d", "e", "a1", ["return"]])
def test_tab_and_arrows_reach_every_control(play, keys):
    player = play()
    player.press(*keys)
    controls = player.screen.controls
    wanted = {name for name, control in controls.drawn.items() if control.focusable}
    reached, unexplored = set(), [None]
    while unexplored and not wanted <= reached:
        start = unexplored.pop()
        for key in ("tab", "up", "down"):
            controls.focus = start
            player.press(key)
            if controls.focus not in reached:
                reached.add(controls.focus)
                unexplored.append(controls.focus)
    assert wanted <= reached


@pytest.fixture
def lines(monkeypatch):
    """The lines that reach the font."""
    rendered = []

    class Font(pygame.font.Font):
        def render(self, text, *looks):
            rendered.append(text)
            return super().render(text, *looks)

    monkeypatch.setattr(pygame.font, "Font", Font)
    fonts.start()
    fonts._font.cache_clear()
    lettering.block.cache_clear()
    yield rendered
    fonts._font.cache_clear()


def test_a_long_question_wraps_and_a_long_statement_keeps_its_verdict(play, lines):
    quiz = Quiz(question=f"{LONG * 3}or not?", answers=dict.fromkeys("ABCDE", "W" * 40))
    player = play(replace(tg.load_scenario("white-lie"), quiz=quiz), (800, 600))
    player.press("a", "0", "7")
    player.settle()
    assert any(line.endswith("or not?") for line in lines)
    assert any(line.startswith("W") and line.endswith("… is wrong") for line in lines)


@pytest.mark.parametrize("letters", ["ABCD", "ABCDEF"])
def test_answers_of_sixty_characters_are_shown_whole(play, lines, letters):
    answer = "The null hypothesis is rejected in about 3% of all the tests"
    quiz = Quiz(question="What does it mean?", answers=dict.fromkeys(letters, answer))
    concepts = tg.ConceptClass(np.eye(len(letters)), names=letters, instance_names=letters)
    player = play(Scenario("p", "p", "", concepts, k=1, target=1, quiz=quiz), (1024, 768))
    player.press("a", "0")
    lines.clear()
    lettering.block.cache_clear()
    for key in "14":
        player.press(key)
        player.settle()
        assert not player.collisions()
    assert any(line.endswith("tests") for line in lines)
    assert not [line for line in lines if "…" in line]


def test_a_word_shrinks_before_it_is_broken(lines):
    lettering.block("spore-print-color:orange: yes", "plain", 19, (255, 255, 255), 215, 48, 0.0)
    assert lines == ["spore-print-color:orange:", "yes"]
