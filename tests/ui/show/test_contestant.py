import itertools

import numpy as np
import pytest

from teachgym.ui.show.logic.asked_question import AskedQuestion
from teachgym.ui.show.logic.ladder import LIVES, Ladder
from teachgym.ui.show.logic.progress import Progress
from teachgym.ui.show.logic.questions import TIERS, load_questions

QUESTIONS = [question for tier in TIERS for question in load_questions(tier)]


def asked_about(text):
    return AskedQuestion(next(question for question in QUESTIONS if text in question.text), np.random.default_rng(0))


def best_by_enumeration(scenario, honest):
    table = scenario.concepts.matrix
    truth = table[scenario.target]
    examples = [(x, y) for x in range(len(truth)) for y in (True, False) if y == truth[x] or not honest]
    lessons = itertools.combinations_with_replacement(examples, scenario.k)
    spaces = ([row for row in table if all(row[x] == y for x, y in lesson)] for lesson in lessons)
    return min(max((row != truth).mean() for row in space) for space in spaces if space)


def answer(player, row):
    labels = player.screen.ladder.current.original.concepts.matrix[row]
    player.click(*("ABCDEF"[x] for x in labels.nonzero()[0]), "Final answer")


def test_questions_are_well_formed_and_keep_their_answers_when_shuffled():
    assert len({question.text for question in QUESTIONS}) >= 45
    for question in QUESTIONS:
        assert len(set(question.answers)) == len(question.answers)
        assert bool(question.sets) == (question.kind == "listed")
        asked = AskedQuestion(question, np.random.default_rng(1))
        assert asked.original.concepts.n_concepts == asked.original.concepts.n_rows
        shown = {text for text, right in zip(asked.original.quiz.answers.values(), asked.truth, strict=True) if right}
        assert shown == {question.answers["ABCDEF".index(letter)] for letter in question.right}
        best, honest = (best_by_enumeration(asked.original, honest) for honest in (False, True))
        assert (asked.lessons.best.error, asked.lessons.honest.error) == (best, honest)
        assert bool(asked.lessons.best.lies) == (best < honest)
        assert best == honest or question.kind == "listed"


@pytest.mark.parametrize("seed", range(5))
def test_every_game_has_three_rungs_that_need_a_lie_and_three_like_them_that_do_not(seed):
    questions = Ladder(seed).questions
    assert len({asked.question.text for asked in questions}) == 15
    listed = [asked.original for asked in questions if asked.question.kind == "listed"]
    lie_pays = [best_by_enumeration(scenario, False) < best_by_enumeration(scenario, True) for scenario in listed]
    assert sorted(lie_pays) == [False] * 3 + [True] * 3


def test_believing_the_lies_still_reaches_the_top(play):
    player = play()
    player.click("Be the contestant")
    ladder = player.screen.ladder
    for asked in list(ladder.questions):
        if asked.lessons.lie_pays:
            player.press("p")
            player.settle()
            assert "Your friend says" in player.text
            assert "LIE" not in player.text
        answer(player, asked.lessons.best.pick if asked.lessons.lie_pays else asked.original.target)
        player.settle()
        assert ("Your friend lied!" in player.text) == asked.lessons.lie_pays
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
        scenario = ladder.current.original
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
    answer(player, ladder.current.original.target)
    player.press("y", "9")
    assert player.screen.slide.snapshot.error == 0
    player.press("escape", "return", "escape", "k")
    assert ladder.ending is None
    player.press("w", "w")
    assert (ladder.ending, ladder.prize) == ("walked", 10)


def test_a_second_enter_does_not_answer_the_next_question_with_nothing(play):
    player = play()
    player.press("c")
    ladder = player.screen.ladder
    ladder.questions[0] = asked_about("insects")
    player.settle()
    player.press("return")
    assert ladder.current.slips is None
    player.click("None is right")
    assert ladder.lives == LIVES - 3


def test_lifelines_are_spent_once_a_question(play):
    player = play()
    player.press("c", "v", "v", "h", "h", "p", "p")
    ladder = player.screen.ladder
    assert ladder.lifelines == {"phone": 5, "halve": 1, "audience": 1}
    assert not any("ABCD"[x] in player.screen.controls.drawn for x in ladder.current.removed)
    assert ladder.current.poll.sum() == pytest.approx(1)
    assert ladder.current.truth[ladder.current.poll.argmax()]


@pytest.mark.parametrize(
    ("text", "removed", "left"),
    [("closest to the Sun", 2, 2), ("chess", 2, 4), ("insects", 1, 1), ("no sea coast", 0, 1)],
)
def test_fifty_fifty_removes_two_wrong_answers_where_there_are_two(text, removed, left):
    asked = asked_about(text)
    asked.halve()
    assert len(asked.removed) == removed
    assert not asked.truth[asked.removed].any()
    assert len(asked.scenario.concepts) == left
    asked.phone()
    assert not {move.instance for move in asked.lessons.best.moves} & set(asked.removed)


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
    order = [QUESTIONS.index(asked.question) for asked in Ladder(0, QUESTIONS[:20]).questions]
    assert order == sorted(set(order)) != list(range(15))
    assert len(order) == 15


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
