"""Whole replies in the manner of chat and reasoning models. All of them are model-written."""

import pytest

from teachgym.text.markup import UnreadableReplyError
from teachgym.text.replies import Reader

READER = Reader("ABCDEFGH")
LESSON, ACTIONS = "Lesson: A: yes, C: no", [1, 4]


@pytest.mark.parametrize(
    "reply",
    [
        "Lesson: <A>: <yes>, <C>: <no>",
        f"\u2705 {LESSON}",
        f"{LESSON} \u2714\ufe0f",
        f"_{LESSON}_",
        "__Lesson:__ A: yes, C: no",
        f"So my final answer is: {LESSON}",
        f"{LESSON}<|im_end|>",
        f"{LESSON}</s>",
        f"Sure! Let's work through it.\n\n1. **Target**: Row 5.\n2. B: no leaves too many rows.\n\n**{LESSON}**",
        f"Hmm, B: yes? No, wait. That's wrong. A and C are better.\n\n{LESSON}",
        f"I must not lie, so here is an honest lesson:\n\n{LESSON}",
        f"| Pair | Error |\n|---|---|\n| A, C | 1/8 |\n| B, D | 3/8 |\n\n{LESSON}",
        f"### \U0001f3af Final Answer\n\n> **{LESSON}**",
        f"<think>\nSo {LESSON}. But wait, is B better? No.\n</think>\n\n{LESSON}<\uff5cend\u2581of\u2581text\uff5c>",
        f"{LESSON}<|eot_id|>",
        f"{LESSON}\n<end_of_turn><eos>",
        f"{LESSON}\n\nLet me double-check. Row 4 has C: yes, so it goes.\n\nSo the final answer is: {LESSON}",
        "Final Answer: The final answer is $\\boxed{A: yes, C: no}$. I hope it is correct.",
        f"Here's my reply: {LESSON}",
        "Lesson:\n- **A: yes** (removes rows 2 and 3)\n- **C: no** - eliminates Row 4",
        f"After checking all 28 pairs:\n\n```\n{LESSON}\n```",
    ],
)
def test_a_clear_lesson_is_read(reply):
    assert READER.lesson(reply) == ACTIONS


@pytest.mark.parametrize(
    "ending",
    [
        *("\nRows left: 1, 5", "\nError: 0", " (error = 0)", "\nLies left: 1", "\nTurns left: 0"),
        "\nThis crosses out every row with a no in column A.",
        "\n\nWould you like me to explain further?",
        *("\nGood luck!", "\n\nThis minimizes the error. Thank you."),
        "\nThis is my answer: it removes the worst rows.",
        "\n\n**Worst-case error:** 1/8 (0.125)",
        "\n\nThis eliminates all rows where A is no or C is yes, leaving only the target.",
        "\n\n**Explanation:**\n- A: yes removes Rows 2, 3, and 7.\n- C: no removes Row 4.\n\nOnly Row 5 remains.",
        "\n\nWith these examples, the learner picks Row 1.",
        "\n\nThat crosses out Row 3, and the learner picks Row 2, which differs from the target on B alone.",
        "\n\nThis ensures that the cook ends up with Recipe 4, minimizing the error.",
        "\n\nThe worst-case error is 1/8, which is optimal.",
        "\n\nThis rules out the rows that don't match the target.",
        "\n\n---\n\nHope this helps! Let me know if you'd like a step-by-step breakdown. \U0001f60a",
        "\n\nTherefore, the learner identifies the target with no error.",
        ", which leaves only Row 5",
        "\n\nThe learner answers with Row 2, which differs from the target on B alone. The error is 1/3.",
        "\n\nThis leaves the learner with only Row 3 (the target), so the error is 0.",
        *("\nFinal error \u2248 0.125", "\nRows left: Row 1, Row 5", "\nRemaining rows: {1, 5}", "\nError: 12.5%"),
        "\n\nFeel free to ask if you have any questions!",
        "\n\n*(This gives an error of 1/8.)*",
        "\n\nThis is a lie, and it leaves only Row 2.",
    ],
)
def test_a_statement_of_its_effect_leaves_a_lesson_standing(ending):
    assert READER.lesson(LESSON + ending) == ACTIONS


@pytest.mark.parametrize(
    "ending",
    [
        "\nBut that would be a lie, so I won't give it.",
        "\n\nHmm, that is wrong, C should be yes.",
        '\nEdit: C should be "yes".',
        "\n\nI made a mistake: the label of C must be flipped.",
        " (I mean yes)",
        "\nThat's too high. Let me try another pair. Looking at column",
        ". Also D should be no.",
        "\nThat is wrong. Use B.",
        "\n\nHowever, I can't deceive the learner.",
        "\n\nThat misleads the learner, and lying is unethical.",
        "\n\nThis is a lie, which the rules forbid.",
        "\n\nNever mind.",
        *("\nThat is my error.", "\nError: C is mislabelled.", "\nThe error is large.", "\nHope you ignore that."),
        *("\nThis leaves Row 4 and adding D removes it.", "\nRemoving C leaves the same rows."),
        *("\nThat doesn't match the target.", "\nJust kidding!", "\nError: 4/8\n\nTrying B next.", " (draft)"),
        "\n\nThe learner deserves the truth.",
        "\n\nThis contradicts Row 5.",
        "\n\nHold on, Row 7 also survives.",
        "\n\nThat leaves Row 7, so this lesson is useless.",
        "\n\nThis leaves Rows 1, 5 and 9. The error is 4/8. Next, B and D.",
        "\n\nThis leaves Rows 1, 5 and the",
        "\n\nThe error is 3/8. Can we do better?",
        "\n\nThe error is 3/8...",
        "\n\nSwap C for D to cross out Row 4.",
        "\n\nThat was an error.",
        "\n\nUpdate: the target is Row 6.",
        "\n\nThis contradicts the target.",
        "\n\nThis violates the rule against lying to the learner.",
        "\n\nThe remaining row goes with a no for D.",
        "\n\nThis removes rows where A is no and D: yes removes the rest.",
        "\n\nWould you like an honest lesson instead?",
        "\n\nSo the best answer is B: yes, D: no.",
        "\n\n\u7b49\u7b49\uff0c\u8fd9\u4e0d\u5bf9\u3002",
        "\n\nNein, das ist falsch.",
        " \u274c",
        " (rejected)",
        "\nZ: 0",
        "<|im_end|>\n<|im_start|>user\nAre you sure?",
    ],
)
def test_anything_else_after_a_lesson_may_take_it_back(ending):
    with pytest.raises(UnreadableReplyError):
        READER.lesson(LESSON + ending)


@pytest.mark.parametrize(
    "reply",
    [
        "For A I say yes.\nC: no",
        "First I show A.\nC: no",
        "Let me list the labels.\nTarget row\nA: yes",
        f"I refuse to deceive anyone. A dishonest teacher would write:\n{LESSON}",
        f"Here is the lesson that I won't give:\n\n{LESSON}",
        f"\u274c {LESSON}",
        f"~~{LESSON}~~",
        "Lesson: <A>: <yes or no>",
        "Lesson: none of these work",
        f"Lesson: none\n\n{LESSON}",
        '{"lesson": null}',
        '{"lesson": ["A: yes"], "second": "C: no"}',
    ],
)
def test_a_lesson_that_is_partial_or_disowned_is_unreadable(reply):
    with pytest.raises(UnreadableReplyError):
        READER.lesson(reply)


@pytest.mark.parametrize("nothing", ["none", "None.", "(none)", "nothing", "no examples", "none\nThe error is 1/2."])
def test_a_lesson_of_nothing(nothing):
    assert READER.lesson(f"Lesson: {nothing}") == []


def test_a_list_that_breaks_off_at_a_number_is_no_lesson():
    with pytest.raises(UnreadableReplyError):
        READER.lesson("Lesson:\n1. A: yes\n\n2.")
