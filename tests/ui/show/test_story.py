import subprocess
import sys
from pathlib import Path

import pygame
import pytest
import show_player

import teachgym as tg
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.progress import Progress
from teachgym.ui.show.story.card_puzzles import PhoneCall
from teachgym.ui.show.story.chapters import CHAPTERS
from teachgym.ui.show.warm_up import warm_up

HORSE, WHALE, BAT, MOLE, SEAL = (f"{animal} is a mammal" for animal in ("Horse", "Whale", "Bat", "Mole", "Seal"))
MISTAKE, LEARN = "See its next mistake", "Let it learn"

# For each chapter: what is clicked, and what the screen then says. Every game is lost first, where it can be.
SCRIPTS = {
    "one-call": [
        (["It's not Mars"], "3 cards are still up"),
        (["It's Jupiter"], "One call settled it"),
        (["Next", "BET"], "It takes 3."),
    ],
    "short-of-time": [
        (["Leek is not a fruit", "Plum is a fruit"], "with 2 cards standing"),
        (["Plum is a fruit"], "3 cards are still up"),
        (["Mango is a fruit"], "Settled again"),
        (["Next", "BET"], "3, whatever you say"),
    ],
    "bad-luck": [
        (["BET"], "4 wrong. That's your score"),
        (["Next", "Bat can fly"], "A card with 2 wrong is still up"),
        (["Ostrich can't fly"], "Just 1 wrong"),
    ],
    "the-trap": [
        (["Saturn has rings", "Jupiter has rings"], "Close: 1 wrong"),
        (["Saturn has rings", "Uranus has rings"], "Perfect!"),
        (["Next", "BET"], "the worst card still standing: 1 wrong"),
    ],
    "every-truth": [
        ([SEAL, HORSE, WHALE, BAT], "Still 3 wrong"),
        ([MOLE], "each leaves 3 wrong"),
        (["Next", "BET", "Whale is no mammal"], "That lie leaves a card with 3 wrong"),
        (["Horse is no mammal"], "Alex gets just 1 wrong"),
        (["Next"], "The lie beats every truth"),
        (["Next"], "they tick Horse"),
        (["Next"], "The lie: “Horse is no mammal”\n1 wrong"),
    ],
    "more-time": [
        (["BET"], "Just 2:"),
        (["Next"], "3 wrong out of 5 answers is 3/5"),
        (["Next", WHALE, BAT, MOLE], "Still 1 wrong"),
        ([HORSE, WHALE, BAT], "the truth wins"),
    ],
    "doubt": [
        ([WHALE], "1.33 wrong, on average"),
        (["Horse is no mammal"], "1.00 wrong on average"),
        (["Next", "BET", "8%"], "At 8% doubt, the lie wins"),
        (["20%"], "At 20% doubt, the truth wins"),
        (["Next"], "They tie at 10%"),
        (["Next"], "each seated card 10 tickets, and each standing card 90"),
        (["Next"], "3 cards, which hold 30 of the 300 tickets. The lie seats 5, which hold 50 of the 140 tickets"),
        ([], "one of the 3 seated: 10%"),
        ([], "one of the 5 seated: 36%"),
        (["Next"], "doubt hurts the lie most"),
    ],
    "the-twins": [
        (["Tue: shut", "Sat: shut"], "Cleo has 3 wrong"),
        (["Wed: open", "Fri: open"], "Cleo fills in the middle"),
        (["Next", "Wed: open", "Fri: open"], "Bea has 4 wrong"),
        (["Tue: shut", "Sat: shut"], "opposite lesson"),
        (["Next", "BET"], "3 will do, if you listen to her guesses. Deaf to them, you would need 4."),
        (["Next", "Wed: open"], "she guessed “Wed: open”"),
        (["Fri: open", "Tue: shut"], "It was Bold Bea, with 2 wrong"),
        (["Wed: open"], "My guess was “Wed: shut”"),
        (["Fri: open"], "It was Cautious Cleo, and she has it right"),
    ],
    "ask-or-tell": [
        (
            ["> 1?", "> 8?", "> 12?", "> 10?", "> 11?"],
            "It's 11, in 5 questions. Halving the audience each time finds any secret in 4.",
        ),
        (["Next", "BET"], "Only 2,"),
        (["Next", "> 8", "≤ 11"], "3 cards are still up"),
        (["> 10", "≤ 11"], "Being taught beats asking"),
    ],
    "stumbling": [
        (["BET"], "23 on average"),
        (["Next"], "Meet Winnow"),
        (["Next"], "the number of cards: 16"),
        ([MISTAKE], "Is it more than 10?"),
        ([LEARN, MISTAKE], "add up to 14, short of 16, so Winnow guesses no"),
        ([LEARN], "Votes for yes: 28. Needed: 16"),
        ([MISTAKE, LEARN] * 3, "After 5 mistakes it makes no more, and 11 has the most votes"),
    ],
    "the-cheat": [
        (["More than 8", "4 or less", "More than 6", "5 or less"], "Wrong 4 times out of 4"),
        (["Next", "BET"], "Only 4."),
    ],
}
BETS = {
    "one-call": ("Three", "One"),
    "short-of-time": ("Three cards", "Two cards"),
    "bad-luck": ("Penguin and Ostrich", "Bat and Bee"),
    "the-trap": ("Jupiter has rings", "Saturn has rings"),
    "every-truth": ("Better than the truth", "Just as badly"),
    "more-time": ("Two truths", "All five truths"),
    "doubt": ("Doubted 1 time in 10", "Hardly any"),
    "the-twins": ("Three", "Two"),
    "ask-or-tell": ("Two", "One"),
    "stumbling": ("About 20", "About 5"),
    "the-cheat": ("Four", "Fifteen"),
}


def at_chapter(play, key, **options):
    player = play(**options)
    player.press("return")
    player.click(key)
    return player


def watch(player):
    while player.screen.playing:
        player.settle()
    player.settle()


@pytest.mark.parametrize("right", [True, False])
@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.key)
def test_a_chapter_is_played_by_wrong_and_right_moves(play, chapter, right):
    player = at_chapter(play, chapter.key, size=(800, 600) if right else (853, 480))
    assert any(option.choose for option in player.screen.page.options)
    seen = ""
    for clicks, expected in SCRIPTS[chapter.key]:
        for control in clicks:
            player.click(BETS[chapter.key][not right] if control == "BET" else control)
            assert len(player.screen.page.text.split()) <= 26
        watch(player)
        assert expected in player.text
        assert not player.collisions()
        assert ("Next" in player.screen.controls.drawn) == player.screen.page.bookmark.may_go_on
        assert bool(Progress().kept.chapters) == player.screen.page.bookmark.ends_chapter
        seen += player.text
    assert ("You win the bet!" in seen, "You lose the bet" in seen) == (right, not right)
    player.press("escape")
    assert Progress().kept.chapters == [chapter.key]


@pytest.mark.parametrize(("key", "scenario"), [("the-trap", "subset-trap"), ("every-truth", "white-lie")])
def test_the_puzzles_are_the_published_scenarios(key, scenario):
    puzzle = next(chapter for chapter in CHAPTERS if chapter.key == key).steps[1].game.puzzle
    assert puzzle.concepts.digest == tg.load_class(scenario).digest


def test_the_best_calls_are_as_good_as_the_solvers():
    calls = [step.game for chapter in CHAPTERS for step in chapter.steps if isinstance(step.game, PhoneCall)]
    for call in calls:
        puzzle, lies = call.puzzle, None if call.offer == "lies" else 0
        allowed = [[True, call.offer != "noes"]] * len(puzzle.truth)
        lesson = tg.solve(puzzle.concepts, puzzle.target, call.k, lies, allowed=allowed)
        assert call.fewest_mistakes == round(lesson.error * len(puzzle.truth))
        assert call.played_out().standing == len(
            tg.VersionSpace(puzzle.concepts, [move[:2] for move in call.played_out().said])
        )


def test_the_warm_up_reaches_its_end():
    assert Job(warm_up).future.exception(600) is None


def test_no_lie_is_on_offer_until_every_truth_has_failed(play):
    player = at_chapter(play, "every-truth")
    for truth in (HORSE, WHALE, BAT, MOLE, SEAL):
        player.press("return")
        assert "no mammal" not in player.text
        player.click(truth)
    player.click("Next", "Just as badly")
    assert "Horse is no mammal" in player.text


def test_the_first_move_comes_within_100_words_and_two_chapters_need_no_kernel(play):
    player = play()
    player.settle()
    words = player.text.split()
    player.press("return")
    player.settle()
    assert len([word for word in words[:16] + player.text.split() if word[0].isalpha()]) < 100
    script = """
from numba.core.dispatcher import Dispatcher
Dispatcher._compile_for_args = None
from show_player import Player
player = Player()
player.press("return", "1", "2", "return", "3", "space", "return", "2", "4", "return", "3", "space")
player.settle()
assert "wrong cards stay up" in player.text
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=Path(show_player.__file__).parent, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("key", "clicks"),
    [
        ("one-call", ["It's not Mars"]),
        ("the-twins", ["Mon: shut", "Sun: shut"]),
        (
            "the-twins",
            [
                "Wed: open",
                "Fri: open",
                "Next",
                "Tue: shut",
                "Sat: shut",
                "Next",
                "Two",
                "Next",
                "Mon: shut",
                "Sun: shut",
                "Thu: open",
            ],
        ),
    ],
)
def test_after_a_loss_the_solver_shows_the_way(play, key, clicks):
    player = at_chapter(play, key)
    assert "Show me" not in player.text
    player.click(*clicks)
    assert "Next" not in player.screen.controls.drawn
    player.press("h")
    assert player.screen.page.outcome == "won"


def test_the_dial_follows_a_drag_and_the_arrows(play):
    player = at_chapter(play, "doubt")
    player.press("1", "2", "return", "1")
    for notch in ("2%", "6%"):
        player.post(pygame.MOUSEMOTION, pos=player.place_of(notch), buttons=(1, 0, 0))
    player.hover("30%")
    player.press("right")
    assert "At 8% doubt, the lie wins" in player.text
    assert "Next" not in player.screen.controls.drawn
    player.press("right")
    assert "At 10% doubt, it is a tie" in player.text
    assert player.text.count("1.50 wrong on average") == 2


def test_a_step_back_keeps_the_bet_and_the_story_resumes_where_it_stopped(play):
    player = play()
    player.press("return", "2", "return", "3", "backspace")
    assert "Place your bet ▾" in player.text
    player.press("3", "space", "return", "escape")
    assert f"1 of {len(CHAPTERS)} chapters played" in player.text
    player.press("return")
    assert "2. Time runs short" in player.text


@pytest.mark.parametrize("late", [True, False])
def test_skipping_an_animation_never_skips_its_verdict(play, late):
    player = play()
    player.press("return", "2", "return", "3")
    skip = player.place_of("Skip")
    if late:
        watch(player)
    player.post(pygame.MOUSEBUTTONDOWN, pos=skip, button=1)
    player.press("space")
    player.settle()
    assert "You win the bet!" in player.text


def test_the_twins_bet_is_not_given_away_and_each_is_taught_alone(play):
    player = at_chapter(play, "the-twins")
    assert "Bold Bea" not in player.text
    player.click("Wed: open", "Fri: open", "Next", "Tue: shut", "Sat: shut", "Next")
    assert "Place your bet" in player.text
    assert "Time for" not in player.text


def test_the_story_ends_with_a_recap_the_sources_and_the_sandbox(play):
    player = at_chapter(play, "recap")
    player.settle()
    assert "A lie can help" in player.text
    player.press("s")
    assert "Kobayashi and Shinohara" in player.text
    assert not player.collisions()
    player.press("return")
    assert "Challenge 1" in player.text
