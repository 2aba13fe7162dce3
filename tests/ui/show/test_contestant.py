import itertools

import numpy as np
import pytest

from teachgym.ui.show.logic.ladder import LIVES, Ladder
from teachgym.ui.show.logic.progress import Progress
from teachgym.ui.show.logic.questions import TIERS, load_questions
from teachgym.ui.show.logic.rung import Rung

QUESTIONS = [question for tier in TIERS for question in load_questions(tier)]


def rung_of(text):
    return Rung(next(question for question in QUESTIONS if text in question.text), np.random.default_rng(0))


def best_by_enumeration(scenario, honest):
    table = scenario.concepts.matrix
    truth = table[scenario.target]
    examples = [(x, y) for x in range(len(truth)) for y in (True, False) if y == truth[x] or not honest]
    lessons = itertools.combinations_with_replacement(examples, scenario.k)
    spaces = ([row for row in table if all(row[x] == y for x, y in lesson)] for lesson in lessons)
    return min(max((row != truth).mean() for row in space) for space in spaces if space)


def answer(player, row):
    labels = player.screen.ladder.rung.asked.concepts.matrix[row]
    player.click(*("ABCDEF"[x] for x in labels.nonzero()[0]), "Final answer")


def test_questions_are_well_formed_and_keep_their_answers_when_shuffled():
    assert len({question.text for question in QUESTIONS}) >= 45
    for question in QUESTIONS:
        assert len(set(question.answers)) == len(question.answers)
        assert bool(question.sets) == (question.kind == "listed")
        rung = Rung(question, np.random.default_rng(1))
        assert rung.asked.concepts.n_concepts == rung.asked.concepts.n_rows
        shown = {text for text, right in zip(rung.asked.quiz.answers.values(), rung.truth, strict=True) if right}
        assert shown == {question.answers["ABCDEF".index(letter)] for letter in question.right}
        best, honest = (best_by_enumeration(rung.asked, honest) for honest in (False, True))
        assert (rung.lessons.best.error, rung.lessons.honest.error) == (best, honest)
        assert bool(rung.lessons.best.lies) == (best < honest)
        assert best == honest or question.kind == "listed"


@pytest.mark.parametrize("seed", range(5))
def test_every_game_has_three_rungs_that_need_a_lie_and_three_like_them_that_do_not(seed):
    rungs = Ladder(seed).rungs
    assert len({rung.question.text for rung in rungs}) == 15
    listed = [rung.asked for rung in rungs if rung.question.kind == "listed"]
    lie_pays = [best_by_enumeration(scenario, False) < best_by_enumeration(scenario, True) for scenario in listed]
    assert sorted(lie_pays) == [False] * 3 + [True] * 3


def test_believing_the_lies_still_reaches_the_top(play):
    player = play()
    player.click("Be the contestant")
    ladder = player.screen.ladder
    for rung in list(ladder.rungs):
        if rung.lessons.lie_pays:
            player.press("p")
            player.settle()
            assert "Your friend says" in player.text
            assert "LIE" not in player.text
        answer(player, rung.lessons.best.pick if rung.lessons.lie_pays else rung.asked.target)
        player.settle()
        assert ("Your friend lied!" in player.text) == rung.lessons.lie_pays
        assert not player.collisions()
        player.press("return")
    player.settle()
    assert (ladder.ending, ladder.lives) == ("won", LIVES - 3)
    assert "1,000,000" in player.text
    assert "heard 3 lies" in player.text
    assert Progress().kept.best_prize == 1_000_000


def test_running_out_of_lives_falls_back_to_the_safe_rung(play):
    player = play()
    player.press("c")
    ladder = player.screen.ladder
    while not ladder.ending:
        scenario = ladder.rung.asked
        wrong = max(
            range(1, len(scenario.concepts)),
            key=lambda row: scenario.concepts.cost(scenario.concepts.matrix[row], scenario.target),
        )
        answer(player, scenario.target if ladder.level < 5 else wrong)
        player.press("return")
    assert (ladder.ending, ladder.lives, ladder.prize) == ("lost", 0, 250)


def test_walking_away_asks_first_and_keeps_the_prize(play):
    player = play()
    player.press("c")
    ladder = player.screen.ladder
    assert "Final answer" not in player.screen.controls.drawn
    answer(player, ladder.rung.asked.target)
    player.press("y", "9")
    assert player.screen.beat.snapshot.error == 0
    player.press("escape", "return", "escape", "k")
    assert ladder.ending is None
    player.press("w", "w")
    assert (ladder.ending, ladder.prize) == ("walked", 10)


def test_a_second_enter_does_not_answer_the_next_question_with_nothing(play):
    player = play()
    player.press("c")
    ladder = player.screen.ladder
    ladder.rungs[0] = rung_of("insects")
    player.settle()
    player.press("return")
    assert ladder.rung.slips is None
    player.click("None is right")
    assert ladder.lives == LIVES - 3


def test_lifelines_are_spent_once_a_question(play):
    player = play()
    player.press("c", "v", "v", "h", "h", "p", "p")
    ladder = player.screen.ladder
    assert ladder.lifelines == {"phone": 5, "halve": 1, "audience": 1}
    assert not any("ABCD"[x] in player.screen.controls.drawn for x in ladder.rung.removed)
    assert ladder.rung.poll.sum() == pytest.approx(1)
    assert ladder.rung.truth[ladder.rung.poll.argmax()]


@pytest.mark.parametrize(
    ("text", "removed", "left"),
    [("closest to the Sun", 2, 2), ("chess", 2, 4), ("insects", 1, 1), ("no sea coast", 0, 1)],
)
def test_fifty_fifty_removes_two_wrong_answers_where_there_are_two(text, removed, left):
    rung = rung_of(text)
    rung.halve()
    assert len(rung.removed) == removed
    assert not rung.truth[rung.removed].any()
    assert len(rung.scenario.concepts) == left
    rung.phone()
    assert not {move.instance for move in rung.lessons.best.moves} & set(rung.removed)


OWN = """
[[question]]
text = "In which year was PAC learning proposed?"
answers = [1964, 1984, 2004]
right = "b"

[[question]]
text = "Which are mammals?"
answers = ["Horse", "Whale", "Bat", "Mole"]
right = "A, B, C, D"
kind = "listed"
sets = ["DCBA", "BCD", "AB", "AC", ["A", "D"]]
fact = "All of them."
"""


def test_a_lecturers_questions_are_asked_as_written_and_set_no_record(play, tmp_path):
    (tmp_path / "mine.toml").write_text(OWN, "utf-8-sig")
    player = play()
    player.drop(tmp_path / "mine.toml")
    player.settle()
    assert "A\n1964\nB\n1984\nC\n2004" in player.text
    player.press("b", "return", "return", "p", "b", "c", "d", "return")
    player.settle()
    assert "Your friend lied!" in player.text
    assert not player.collisions()
    player.press("return")
    assert (player.screen.ladder.prize, Progress().kept.best_prize) == (1_000_000, 0)


def test_fifteen_of_a_longer_file_are_drawn_and_keep_their_order():
    asked = [QUESTIONS.index(rung.question) for rung in Ladder(0, QUESTIONS[:20]).rungs]
    assert asked == sorted(set(asked)) != list(range(15))
    assert len(asked) == 15


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"b"', '"D"', "from A to C"),
        ('"b"', '"1984"', "by their letters"),
        ('"b"', '"AB"', 'say kind = "two"'),
        ("1964, 1984, 2004", "1, 2, 3, 4, 5, 6, 7", "from 2 to 6 answers"),
        ("1964", "1984", "are the same"),
        ('"DCBA", ', "", "add it to sets"),
        ('"AC"', '"BA"', "all different"),
        ('kind = "listed"', "", "go together"),
        ("fact", "facts", "did you mean 'fact'"),
        (OWN, "", "'question' is missing"),
    ],
)
def test_a_faulty_question_is_refused_before_the_window_opens(cli, tmp_path, old, new, message):
    (tmp_path / "mine.toml").write_text(OWN.replace(old, new))
    done = cli("play", "--questions", tmp_path / "mine.toml")
    assert done.status == 2
    assert message in done.err


def test_a_call_counts_though_its_question_is_never_answered(play):
    player = play()
    player.press("c", "p", "w", "w")
    assert "You phoned once" in player.text
