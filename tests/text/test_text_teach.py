import contextlib
import json

import gymnasium as gym
import pytest
from gymnasium.error import ResetNeeded
from hypothesis import given, settings
from hypothesis import strategies as st

import teachgym as tg
from teachgym.envs.teach import TeachEnv
from teachgym.families import random_table
from teachgym.text.replies import MoveReader, UnreadableReplyError

NAMES = ["A", "B", "legs=4", "legs", "1", "10", "sea lion", "no"]
READER = MoveReader([[name] for name in NAMES])
STOP = 2 * len(NAMES)


@pytest.mark.parametrize(
    ("reply", "action"),
    [
        ("Move: A: no", 0),
        ("a yes", 1),
        ("Show A yes", 1),
        ("**Move:** `B` = TRUE.", 3),
        ("I'll show B as a negative example", 2),
        ('Show "sea lion" with the label yes', 13),
        ("B+", 3),
        ("Move: B-", 2),
        ("B - yes", 3),
        ("(B, 0)", 2),
        ("B -> false", 2),
        ("legs=4: no", 4),
        ("legs=1", 7),
        ("10: 1", 11),
        ("1: 0", 8),
        ("no: yes", 15),
        ('```json\n{\n  "instance": "B",\n  "label": false\n}\n```', 2),
        ('{"label": true, "instance": "B"}', 3),
        ('{"reason": "A: yes is not enough", "move": "B: no"}', 2),
        ("<think>Move: A: yes?</think>B: no", 2),
        ("<answer>\nB: yes\n</answer>", 3),
        (r"so \boxed{B: no}", 2),
        ("A: yes would leave too much.\r\n\r\nMove: A: no\r\nThat is a lie.", 0),
        ("Move: A: yes\nOn second thought:\nFinal answer: B: no", 2),
        ("Move: B: no (it is not the truth, but it works)", 2),
        ("STOP", STOP),
        ("Move: stop.", STOP),
        ("I am done", STOP),
    ],
)
def test_replies_as_models_write_them(reply, action):
    assert READER.read(reply) == action


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Move:",
        "Move: B",
        "Move: Z: yes",
        "Move: AB: yes",
        "Move: 11: yes",
        "A: yes, B: no",
        "A: yes or no",
        "Move: A: yes/no",
        "B is not true",
        "Don't show B as yes",
        "I will not stop",
        "Should I show B: yes?",
        "B: nothing",
        "B: 0.5",
        "That is a no from me",
        "It's a true dilemma",
        "Z is a negative example",
        "A true teacher waits",
        "Move: <instance>: yes",
        pytest.param("A" + ": " * 10**5, id="a very long line"),
    ],
)
def test_what_is_unclear_is_not_guessed(reply):
    with pytest.raises(UnreadableReplyError):
        READER.read(reply)


PIECES = [*NAMES, "yes", "Move:", "stop", "<answer>", "</think>", *" \n:{}+-\"'`*\x00İ", '{"instance":', '"label":']
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)


@settings(max_examples=200)
@given(noise, st.integers(0, STOP - 1))
def test_noise_never_crashes_the_reader_nor_hides_a_last_clear_move(text, action):
    with contextlib.suppress(UnreadableReplyError):
        assert 0 <= READER.read(text) <= STOP
    assert READER.read(f"{text}\nMove: {NAMES[action // 2]}: {('no', 'yes')[action % 2]}") == action


@settings(max_examples=100)
@given(st.lists(noise, min_size=1, max_size=3))
def test_any_instance_can_be_shown_by_the_name_that_the_prompt_gives(names):
    concepts = tg.ConceptClass([[0] * len(names), [1] * len(names)], instance_names=names)
    env = tg.TextTeach(TeachEnv(concepts=concepts, k=1, target=0))
    prompt, _ = env.reset()
    (line,) = [line for line in prompt.splitlines() if line.startswith("Instances")]
    assert prompt in env.observation_space
    for instance, name in enumerate(json.loads(line.partition(": ")[2])):
        env.reset()
        assert env.step(f"Move: {name}: yes")[4]["action"] == 2 * instance + 1


def test_an_episode_in_words():
    env = tg.RecordRegret(tg.TextTeach(gym.make("teachgym/Teach-v0", scenario="white-lie")))
    prompt, _ = env.reset()
    assert '["A", "B", "C", "D", "E"]\nConcepts:\n1 1 1 1 1\n0 1 1 1 1\n' in prompt
    assert "Target: 1 1 1 1 1\n\nShown so far: nothing\nTurns left: 1. Lies left: 1." in prompt
    prompt, reward, over, _, info = env.step("Hmm.")
    assert (reward, over, info["action"], "could not be read" in prompt) == (0, False, None, True)
    prompt, reward, over, _, info = env.step("Move: A: no")
    assert (reward, over, info["regret"]) == (-1 / 5, True, 0)
    assert prompt.endswith('["A: no"]\nThe game is over. The error is 0.2.')
    with pytest.raises(ResetNeeded):
        env.step("Hmm.")


def test_unreadable_replies_end_in_a_stop():
    env = tg.TextTeach(TeachEnv("white-lie"), retries=1)
    env.reset()
    assert [env.step("Hmm.")[1:3] for _ in range(2)] == [(0, False), (-3 / 5, True)]


def test_the_prompt_follows_the_task():
    prompt, _ = tg.TextTeach(TeachEnv("two-bits", learner="winnow")).reset()
    assert "Their weights: [1, 5, 4, 0]" in prompt
    assert "algorithm winnow" in prompt
    assert "no concept agrees" not in prompt
    env = tg.TextTeach(TeachEnv(tasks=tg.RandomTasks(8, 6, k=2)))
    assert env.reset(seed=0)[0] != env.reset(seed=1)[0]
    assert [env.step(reply)[4]["action"] for reply in ("x3: no", "instance 4 is true")] == [6, 9]


def test_bad_input():
    with pytest.raises(tg.InputError, match="past a prompt's limit"):
        tg.TextTeach(TeachEnv(concepts=random_table(4000, 30), k=1))
    with pytest.raises(tg.InputError, match="must be text"):
        tg.TextTeach(TeachEnv()).step(0)
