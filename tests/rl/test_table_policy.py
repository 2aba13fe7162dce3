"""TablePolicy as it plays and is stored. None of this needs torch."""

import io
import pickle
import zipfile
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import teachgym as tg
from teachgym.rl.policy_inputs import POLICY_VIEWS, policy_inputs
from teachgym.rl.policy_network import logits_and_values
from teachgym.storage import NewerFormatError

TEACH = "teachgym/Teach-v0"
SAMPLE = Path(__file__).parents[1] / "samples" / "policy-v1.npz"
TABLE = np.random.default_rng(0).random((20, 9)) < 0.5
UNTRAINED = tg.TablePolicy.untrained(width=8, heads=2, rounds=2)


def batched(observation):
    return {key: np.asarray(value)[None] for key, value in observation.items()}


def logits(observation, policy=UNTRAINED):
    return logits_and_values(policy.weights, policy_inputs(batched(observation)))[0][0]


def after(actions, views=POLICY_VIEWS, **arguments):
    env = gym.make(TEACH, views=views, **arguments)
    observation, _ = env.reset(seed=0)
    for action in actions:
        observation, *_ = env.step(action)
    return observation


def test_reordered_instances_reorder_the_logits():
    order = np.random.default_rng(1).permutation(9)
    plain = logits(after([2 * order[0]], concepts=TABLE, k=3, target=4))
    moved = logits(after([0], concepts=TABLE[:, order], k=3, target=4))
    np.testing.assert_allclose(moved, [*plain[:-1].reshape(9, 2)[order].ravel(), plain[-1]], atol=1e-4)
    assert np.ptp(plain[plain > -1e6]) > 0.01


def test_padding_changes_no_logit():
    tasks = tg.MixedTasks([tg.RandomTasks(12, 7, 3), tg.RandomTasks(40, 11, 5)], weights=[1, 0])
    padded = after([1], tasks=tasks)
    plain = after([1], concepts=padded["table"][:12, :7], k=3, target=padded["target"][:7])
    np.testing.assert_allclose(logits(padded)[[*range(14), -1]], logits(plain), atol=1e-4)


def test_rows_know_how_many_examples_and_guesses_they_contradict():
    arguments = {"concepts": TABLE, "k": 4, "target": 0, "learner": "bayes(noise=0.1)"}
    seen = after([1, 1, 4], (*POLICY_VIEWS, "guesses"), **arguments)
    rows, asked = policy_inputs(batched(seen)).rows[0], TABLE[:, [0, 0, 2]]
    contradicted = (asked != [True, True, False]).sum(axis=1)
    assert rows[:, 1].tolist() == (contradicted - contradicted.min()).tolist()
    assert rows[:, -1].tolist() == (asked != seen["guesses"][:3]).sum(axis=1).tolist()
    assert np.array_equal(logits(seen), logits(after([1, 1, 4], **arguments))), "it never trained with guesses"


@pytest.mark.parametrize(
    "arguments",
    [
        {"concepts": [[True]], "k": 0},
        {"concepts": TABLE, "k": 1000, "max_lies": 0},
        {"concepts": TABLE, "k": 3, "target": ~TABLE[0], "allowed": "positive"},
        {"concepts": TABLE, "k": 12, "learner": "bayes(noise=0.2)"},
        {"concepts": TABLE, "k": 3, "learner": tg.Mixture(["halving", "bayes"]), "views": "guesses"},
    ],
    ids=["one cell", "long", "labels", "noisy", "hidden"],
)
@pytest.mark.filterwarnings("error")
def test_a_runner_without_views_plays_what_the_policy_picks_with_them(arguments, tmp_path):
    UNTRAINED.save(tmp_path / "policy.npz")
    bare = gym.make(TEACH, **arguments)
    viewed = gym.make(TEACH, **arguments | {"views": (*POLICY_VIEWS, *bare.unwrapped.views)})
    teacher = tg.make_agent("policy", bare.unwrapped.concepts, path=tmp_path / "policy.npz")
    (little, _), (much, _), over = bare.reset(seed=1), viewed.reset(seed=1), False
    for _ in range(20):
        action = teacher.act(little)
        assert action == UNTRAINED.actions(batched(much))[0]
        (little, *_), (much, _, over, _, info) = bare.step(action), viewed.step(action)
        assert not info["forfeit"]
        if over:
            break


def test_notes_count_on_their_own_table_only(tmp_path):
    policy = tg.TablePolicy.untrained(width=8, heads=2, rounds=2, table=TABLE)
    policy.weights["notes"][4, -1] = 10
    policy.save(tmp_path / "policy.npz")
    teacher = {"name": "policy", "path": tmp_path / "policy.npz"}
    lessons = [tg.Match(tg.ConceptClass(t), teacher, k=1).play(target=4).examples for t in (TABLE, TABLE[:-1])]
    assert list(map(len, lessons)) == [0, 1]


def test_a_file_of_format_1_plays_as_it_did():
    policy = tg.TablePolicy.load(SAMPLE)
    arguments = {"concepts": TABLE, "k": 3, "target": 4, "learner": "bayes(noise=0.1)"}
    found = logits(after([1], (*POLICY_VIEWS, "guesses"), **arguments), policy)
    np.testing.assert_allclose(found[[0, 3, 10, -1]], [0.2347, 0.4502, -0.2011, 1.6083], atol=1e-3)


def stored(**changes):
    file = io.BytesIO()
    arrays = {"format_version": 1, **UNTRAINED.weights, **changes}
    np.savez(file, **{name: values for name, values in arrays.items() if values is not None})
    return file.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


BROKEN = {
    "text": (b"not a model", "not a zip file"),
    "pickle": (pickle.dumps(UNTRAINED.weights), "not a zip file"),
    "cut short": (stored()[:2000], "not a zip file"),
    "another zip": (zipped("data", "{}"), "no format version"),
    "no version": (stored(format_version=None), "no format version"),
    "objects": (stored(game=np.array([print], object)), "allow_pickle"),
    "words": (stored(game=np.array(["a"])), "cannot load"),
    "a layer short": (stored(summary=None), "names and shapes"),
    "notes about nothing": (stored(notes=np.zeros((3, 3))), "names and shapes"),
    "not finite": (stored(game=UNTRAINED.weights["game"] * np.nan), "not finite"),
}


@pytest.mark.parametrize("case", BROKEN)
def test_a_broken_file_is_refused_with_its_cause(case, tmp_path):
    content, cause = BROKEN[case]
    (tmp_path / "policy.npz").write_bytes(content)
    with pytest.raises(tg.InputError, match=cause):
        tg.make_agent("policy", tg.load_class("white-lie"), path=tmp_path / "policy.npz")


def test_a_newer_file_and_a_wrong_name_are_refused(tmp_path):
    (tmp_path / "policy.npz").write_bytes(stored(format_version=2))
    with pytest.raises(NewerFormatError, match="upgrade teachgym"):
        tg.TablePolicy.load(tmp_path / "policy.npz")
    with pytest.raises(tg.InputError, match=r"must end in \.npz"):
        UNTRAINED.save(tmp_path / "policy.zip")


def test_learned_beats_greedy_on_sizes_that_it_never_met():
    tasks = [tg.RandomTasks(24, 13, 2, "test"), tg.RandomTasks(100, 16, 3, "test")]
    learned, greedy = (tg.evaluate(teacher, tasks, 40).mean_regret for teacher in ("learned", "greedy"))
    assert learned < 0.75 * greedy


def test_a_policy_that_takes_over_a_lesson_plays_its_own_choice():
    concepts = tg.ConceptClass(TABLE)
    shown = [int(TABLE[0, 0])]
    teacher = tg.make_agent("learned", concepts)
    expected = teacher.model.actions(batched(after(shown, concepts=concepts, k=3, target=0)))[0]
    observation = after(shown, views=(), concepts=concepts, k=3, target=0)
    assert teacher.act(observation) == teacher.act(observation) == expected != shown[0]
