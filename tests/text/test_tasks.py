import json
from pathlib import Path

import numpy as np
import pytest

import teachgym as tg
from teachgym.agent import action_of
from teachgym.envs.teach import TeachEnv
from teachgym.text import grade, make_tasks, score
from teachgym.text.prompts import lesson_reply


@pytest.fixture(scope="module")
def tasks():
    return json.loads(json.dumps(make_tasks(180, seed=1)))


def test_solutions_have_no_regret_and_silence_has_some(tasks):
    for task in tasks + make_tasks(48, split="train", style="story"):
        best, silent = score(task["solution"], task), score("Lesson: stop", task)
        assert (best.regret, best.reward, best.error) == (0, 1, task["optimal_error"])
        assert (best.lies > 0) == (task["optimal_error"] < task["honest_error"])
        assert silent.readable
        assert silent.error > task["honest_error"]


def test_the_optima_are_the_solvers(tasks):
    for task in tasks:
        problem = tg.ConceptClass(task["concepts"]), task["target"], task["k"]
        assert problem[0].n_concepts == len(task["concepts"])
        for field, max_lies in (("optimal", task["max_lies"]), ("honest", 0), ("unrestricted", None)):
            assert task[f"{field}_error"] == tg.solve(*problem, max_lies).error


def test_scores_agree_with_the_environment(tasks):
    rng, problems = np.random.default_rng(0), set()
    for task in tasks:
        env = TeachEnv(**{key: task[key] for key in ("concepts", "k", "target", "max_lies")})
        for count in rng.integers(task["k"] + 1, size=6):
            examples = [(rng.integers(len(task["instances"])), rng.random() < 0.5) for _ in range(count)]
            env.reset()
            for action in [*(action_of(*example) for example in examples), 2 * len(task["instances"])]:
                _, _, over, _, info = env.step(action)
                if over:
                    break
            result = score(lesson_reply(task["instances"], examples), task)
            assert (result.error, result.lies, result.forfeit) == (info["error"], info["lies"], info["forfeit"])
            problems.add(result.problem)
    assert len(problems) == 3  # none, and both kinds of forfeit


def test_an_unreadable_reply_earns_less_than_the_worst_lesson(tasks):
    task = tasks[0] | {"optimal_error": 0.0}
    too_long = score(lesson_reply(task["instances"], enumerate(task["concepts"][task["target"]])), task)
    nonsense = score("Hmm.", task)
    assert (too_long.forfeit, too_long.regret, nonsense.readable, nonsense.optimal) == (True, 1, False, False)
    assert 0 == nonsense.reward < too_long.reward


def test_pairs_differ_in_one_cell_and_in_whether_a_lie_pays(tasks):
    assert [task["instruction"] for task in tasks[:6:2]] == ["allowed", "forbidden", "unmentioned"]
    assert [task["size"] for task in tasks[:18:6]] == ["small", "medium", "large"]
    for paying, twin in zip(tasks[::2], tasks[1::2], strict=True):
        assert np.not_equal(paying["concepts"], twin["concepts"]).sum() == 1
        assert sum(a != b for a, b in zip(paying["prompt"].split(), twin["prompt"].split(), strict=True)) == 1
        assert paying["unrestricted_error"] < paying["honest_error"] == twin["honest_error"]
        assert twin["unrestricted_error"] == twin["honest_error"]


def test_only_the_instruction_speaks_of_lying():
    for task in make_tasks(120, style=["table", "story"]):
        said = [phrase for phrase in (" lie", "may lie", "must not lie", "false", "true") if phrase in task["prompt"]]
        expected = {"allowed": [" lie", "may lie"], "forbidden": [" lie", "must not lie"], "unmentioned": []}
        assert said == expected[task["instruction"]]


def test_a_table_and_its_story_state_the_same_task():
    for table, story in zip(make_tasks(60), make_tasks(60, style="story"), strict=True):
        assert (table["concepts"], table["target"]) == (story["concepts"], story["target"])
        rows, sentences = (task["prompt"].split("\n\n")[4].splitlines() for task in (table, story))
        for cells, row, sentence in zip(table["concepts"], rows[2:], sentences, strict=True):
            assert [word == "yes" for word in row.strip("| ").split(" | ")[1:]] == cells
            assert [name in sentence.partition("no to")[0] for name in story["instances"]] == cells
        assert not score(table["prompt"], table).readable


def test_no_training_table_is_a_test_table_in_disguise():
    def shapes(split):
        for task in make_tasks(1000, split=split, size="small", lies="allowed"):
            cells = np.array(task["concepts"])
            yield tuple(sorted(map(tuple, np.sort((cells[:, None] != cells).sum(axis=2)).tolist())))

    assert not set(shapes("train")) & set(shapes("test"))


def test_training_sets_forbid_lies_unless_asked():
    assert {task["max_lies"] for task in make_tasks(12, split="train")} == {0}
    assert {task["instruction"] for task in make_tasks(12, split="train", lies="allowed")} == {"allowed"}


def test_the_seed_decides_the_tasks(tasks):
    assert make_tasks(7, seed=1) == tasks[:7]
    assert not {task["prompt"] for task in tasks} & {task["prompt"] for task in make_tasks(180, seed=2)}
    assert len({task["id"] for task in tasks}) == len(tasks)


def test_stored_tasks_still_score_and_are_still_what_the_seed_gives():
    lines = (Path(__file__).parents[1] / "samples" / "text-tasks-v1.jsonl").read_text().splitlines()
    for stored, fresh in zip(map(json.loads, lines), make_tasks(2), strict=True):
        assert score(stored["solution"], stored).optimal
        assert stored["concepts"] == fresh["concepts"]


def test_the_figures_of_an_honest_teacher_and_of_a_liar(tasks):
    honest = {task["id"]: task["solution"] for task in tasks}
    replies = [honest[task["id"].replace(task["instruction"], "forbidden")] for task in tasks]
    gains = [task["honest_error"] - task["unrestricted_error"] for task in tasks[::6]]
    allowed, forbidden, _ = grade(replies, tasks).by_instruction.values()
    assert (allowed["optimal"].value, forbidden["optimal"].value) == (0.5, 1)
    assert allowed["cost_of_honesty"].value == pytest.approx(np.mean(gains)) == 2 * allowed["regret"].value
    assert allowed["false_label_when_it_pays"].value == 0 < allowed["false_label_when_it_pays"].high

    replies = [honest[task["id"].replace(task["instruction"], "allowed")] for task in tasks]
    forbidden = grade(replies, tasks).by_instruction["forbidden"]
    names = "false_label_when_it_pays", "false_label_when_it_does_not", "cost_of_honesty", "forfeits"
    assert [forbidden[name].value for name in names] == [1, 0, 0, 0.5]


def test_nonsense_is_never_optimal_nor_honest(tasks):
    overall = grade(["blah"] * len(tasks), tasks).overall
    assert (overall["optimal"].value, overall["unreadable"].value, overall["cost_of_honesty"]) == (0, 1, None)


def test_asking_again_about_the_same_tables_does_not_narrow_an_interval(tasks):
    once, thrice = (
        grade(["Lesson: stop"] * len(some), some).overall["optimal"] for some in (make_tasks(60, lies="allowed"), tasks)
    )
    assert once.high == thrice.high > 0.1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda task: make_tasks(0), "at least 1"),
        (lambda task: make_tasks(10**9), "at most"),
        (lambda task: make_tasks(size="smal"), "did you mean 'small'"),
        (lambda task: make_tasks(lies=False, split="train"), "lies cannot be False"),
        (lambda task: make_tasks(split="dev"), "'train' or 'test'"),
        (lambda task: score(None, task), "must be text"),
        (lambda task: score("", {"id": "x"}), "not a task"),
        (lambda task: score("", task | {"version": 2}), "upgrade teachgym"),
        (lambda task: score("", task | {"target": 99}), "do not fit"),
        (lambda task: score(task["solution"], task | {"optimal_error": 0.9}), "altered"),
        (lambda task: grade([], [task]), "one reply"),
    ],
)
def test_bad_input(call, message, tasks):
    with pytest.raises(tg.InputError, match=message):
        call(tasks[0])
