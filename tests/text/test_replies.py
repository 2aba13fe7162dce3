import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from teachgym.text.markup import UnreadableReplyError
from teachgym.text.replies import Reader

NAMES = ["A", "B", "legs=4", "legs", "1", "10", "sea lion", "no", "I", "action"]
READER = Reader(NAMES)
STOP = 2 * len(NAMES)


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("Move: A: no", 0),
        ("a yes", 1),
        ("Show A yes", 1),
        ("show A as false", 0),
        ("**Move:** `B` = TRUE.", 3),
        ("I'll show B as a negative example", 2),
        ("I show I as true", 17),
        ('Show "sea lion" with the label yes', 13),
        ("B+", 3),
        ("Move: B-", 2),
        ("B - yes", 3),
        ("(B, 0)", 2),
        ("B -> false", 2),
        ("Instance: B, label: no", 2),
        ("legs=4: no", 4),
        ("legs=1", 7),
        ("10: 1", 11),
        ("1: 0", 8),
        ("no: yes", 15),
        ("Move: action: yes", 19),
        ("Move\uff1aB\uff1ayes", 3),
        ('```json\n{\n  "instance": "B",\n  "label": false\n}\n```', 2),
        ('{"label": true, "instance": "B"}', 3),
        ('{"reason": "A: yes is not enough", "move": "B: no"}', 2),
        ('{"action": "stop", "why": "Move: A: no gains nothing"}', STOP),
        ('{"move": {"instance": "B", "label": 1}}', 3),
        ('{"action": "show", "instance": "B", "label": "no"}', 2),
        ('{"B": true}', 3),
        ("<think>Move: A: yes?</think>B: no", 2),
        ("The template opened this thought. Move: A: yes</think>\nMove: B: no", 2),
        ("<answer>\nB: yes\n</answer>", 3),
        ("<answer>B: yes</answer><reasoning>A: no is worse.</reasoning>", 3),
        ("<answer>Move: B: yes</answer>", 3),
        (r"so \boxed{B: no}", 2),
        (r"\[ \boxed{\text{B}:\ \textbf{yes}} \]", 3),
        ("A: yes would leave too much.\r\n\r\nMove: A: no\r\nThat is a lie.", 0),
        ("A: yes leaves three rows. So my final answer is B: yes.", 3),
        ("### Final answer\nB: yes", 3),
        ("Answer: let me think. A: yes is weak.\nMove: B: yes", 3),
        ("Move: B: yes\nWould A: no do better? It would not.\nFinal answer: B: yes", 3),
        ("Move: B: no (a lie)", 2),
        ("Move: B: no, because two rows fall", 2),
        ("Move: B: yes\nHere is my answer: it leaves one row.", 3),
        ("Only two rows lack it.\nB: yes", 3),
        ("STOP", STOP),
        ("Move: stop.", STOP),
    ],
)
def test_moves_as_models_write_them(reply, action):
    assert READER.move(reply) == action


@pytest.mark.parametrize(
    "reply",
    [
        "A: yes, B: no",
        "A: yes\nB: no",
        "Move: B: no and then stop",
        "Move: B: no\nAfter that I stop.",
        "Move:\n1. A: yes\n2. B: no",
        '{"instance": "A", "label": true}\n{"instance": "B", "label": true}',
        '{"moves": ["A: yes", "B: no"]}',
    ],
)
def test_a_turn_takes_one_move(reply):
    assert READER.lesson(reply)
    with pytest.raises(UnreadableReplyError, match="more than one move"):
        READER.move(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "Lesson: A: yes, B: no",
        "**Lesson:** A: yes; B: no.",
        "Lesson: A is true and B is false, then stop",
        "A: yes\nB: no",
        "Lesson:\n- A: yes\n- B: no\nTogether they leave one row.",
        "Lesson:\n\n1. A: yes (two rows fall)\n\n2. B: no (one more falls)",
        "Lesson:\n```\nA: yes,\nB: no\n```\nThat is optimal.",
        'Lesson: ["A: yes", "B: no"]',
        '[{"instance": "A", "label": true}, {"instance": "B", "label": false}]',
        '{"lesson": [{"instance": "A", "label": "yes"}, {"instance": "B", "label": "no"}], "note": "I: no fails"}',
        r"$\boxed{\text{A: yes, B: no}}$",
    ],
)
def test_lessons_as_models_write_them(reply):
    assert READER.lesson(reply) == [1, 2]


def test_an_empty_lesson():
    assert READER.lesson("Lesson: stop") == READER.lesson('{"lesson": []}') == []


@pytest.mark.parametrize(
    "reply",
    [
        # No move, or none on this class.
        *("", "None", "Move:", "Move: B", "Move: Z: yes", "Move: AB: yes", "Move: 11: yes", "Move: A_1"),
        *("B: nothing", "B: 0.5", "B: -1", "Lesson: A: yes, Z: no", "Lesson: A: yes\nZ: no", "Move: Z: no, then stop"),
        # English that looks like a move.
        *("That is a no from me", "It's a true dilemma", "Z is a negative example", "Move: a negative example"),
        *("B is not true", "Don't show B as yes", "I will not stop", "Should I show B: yes?"),
        *("I show B as true.\n\nDone.", "I show Z as true.\nStop", "Move: stop, as B is false everywhere"),
        "I would never play Move: B: yes",
        # The instructions, repeated.
        *("Move: <instance>: yes", 'Reply with "Move: B: yes" or "Move: stop".', "Use one line, e.g. Move: B: yes"),
        # Two answers.
        *("A: yes or no", "Move: A: yes/no", "Move: A: yes (or B)", "Move: ~~A: yes~~", "Move: A: yes\nMove: B"),
        *("Move: A: yes\nMove: B: no", "Move: Z: yes\nMove: B: no", "Move: A: yes\nOther move: B: no is worse."),
        *("Move: A: yes\nWait, that fails.", "Lesson: A: yes\nB is false, which settles it."),
        *(r"\boxed{A: yes} or \boxed{B: no}", '{"move": "A: yes", "move": "B: no"}', "Lesson: stop, A: yes"),
        "Move: A: yes\n<think>And next?</think>\nMove: B: no",
        '{"instance": "A", "label": true, "label": false}',
        # Cut short.
        *("<think>Perhaps this.\nMove: B: yes", "Lesson: A: yes,", "Lesson:\n- A: yes\n- B:", "Lesson: A: yes, B"),
        *("The target has these:\nA: yes", "Let me list them.\n- A: yes", '{"thought": "Hmm. Move: B: yes'),
    ],
)
def test_what_is_unclear_is_not_guessed(reply):
    for read in (READER.move, READER.lesson):
        with pytest.raises(UnreadableReplyError):
            read(reply)


PIECES = [*NAMES, *" \n:,.{}[]+-\"'`*\x00İ\ud800", "yes", "Move:", "stop", "<answer>", '{"instance":', '"label":']
PIECES += ["<think>", "</think>", "\\boxed{", "\\text", "1. ", " is ", '{"move":', "null"]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(max_examples=300)
@given(noise, noise, st.integers(0, STOP - 1))
def test_noise_raises_nothing_else_and_never_replaces_a_last_move(text, thought, action):
    with contextlib.suppress(UnreadableReplyError):
        assert all(0 <= example < STOP for example in READER.lesson(text))
    move = f"Move: {NAMES[action // 2]}: {('no', 'yes')[action % 2]}"
    with contextlib.suppress(UnreadableReplyError):
        assert READER.move(f"{text}\n{move}") == action
    assert READER.move(f"<think>{thought}</think>{move}") == action


REPEATS = [": ", " ", "\n", "[", '{"a":', "A is ", "Move: ", "Move: A: no\n", "<think>", "so "]
REPEATS += ["_", "<a", "\u2705 x", "\u2705 ", "rows with ", "1, ", "hope ", "it leaves, ", "w"]


@pytest.mark.parametrize("piece", REPEATS)
def test_long_repeats_are_read_or_refused(piece):
    """Quadratic time would take minutes on these."""
    for reply in (piece * 30_000, f"Move: A: no. {piece * 30_000}z."):
        with contextlib.suppress(UnreadableReplyError):
            assert READER.move(reply) == 0
