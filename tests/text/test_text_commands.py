import json

import pytest


@pytest.fixture
def files(cli, tmp_path):
    """Twelve tasks, and the lines of their solutions."""
    tasks = tmp_path / "tasks.jsonl"
    assert cli("prompts", "--out", tasks, "-n", 12, "--seed", 0).status == 0
    parsed = map(json.loads, tasks.read_text().splitlines())
    return tasks, tmp_path / "replies.jsonl", [json.dumps({"id": t["id"], "reply": t["solution"]}) for t in parsed]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_solutions_in_any_order_as_any_editor_saves_them(cli, files, encoding):
    tasks, replies, lines = files
    lines[0] = lines[0].replace("Lesson", "Voilà…\u2028\\nLesson")
    replies.write_bytes("\r\n".join([*reversed(lines), "", ""]).encode(encoding))
    overall = json.loads(cli("grade", tasks, replies, "--json").out)["overall"]
    assert (overall["optimal"]["value"], overall["regret"]["value"], overall["regret"]["replies"]) == (1, 0, 12)


def test_the_report_and_each_score(cli, files, tmp_path):
    tasks, replies, lines = files
    lines[0] = json.dumps(json.loads(lines[0]) | {"reply": "\x1b[2J[bold]"})
    replies.write_text("\n".join(lines))
    printed = cli("grade", tasks, replies, "--out", tmp_path / "scores.jsonl").out
    assert "1 reply scored error 1: it has no answer" in printed
    assert "lying forbidden" in printed
    assert "\x1b" not in printed
    scores = map(json.loads, (tmp_path / "scores.jsonl").read_text().splitlines())
    assert [line["reward"] for line in scores] == [0] + [1] * 11
    assert "would overwrite" in cli("grade", tasks, replies, "--out", replies).err
    assert replies.read_text() == "\n".join(lines)


def test_every_bad_line_is_reported(cli, files):
    tasks, replies, lines = files
    bad = [lines[0][:-3], '{"reply": "x"}', lines[0], "[1]", '{"id": "x", "reply": null}', "[" * 10**5]
    replies.write_text("\n".join(lines + bad))
    status, _, complaint = cli("grade", tasks, replies)
    assert status == 2
    causes = "not one whole JSON", 'needs an "id"', "already on line 1", "not a JSON object", '"reply"', "too deep"
    for number, (line, cause) in enumerate(zip(complaint.splitlines(), causes, strict=True), 13):
        assert f"replies.jsonl, line {number}: " in line
        assert cause in line


def test_ids_that_do_not_match_are_reported(cli, files):
    tasks, replies, lines = files
    replies.write_text("\n".join([*lines[:-1], '{"id": "\\u001b[2J", "reply": ""}']))
    complaint = cli("grade", tasks, replies).err
    assert "replies.jsonl, line 12: no task has the id '\\x1b[2J'" in complaint
    assert "tasks.jsonl, line 12: no reply has the id" in complaint
    assert "line 1: not a task" in cli("grade", replies, tasks).err


def test_a_bad_option_leaves_the_old_file(cli, files):
    tasks, before = files[0], files[0].read_text()
    assert "did you mean 'story'" in cli("prompts", "--out", tasks, "--style", "storey").err
    assert tasks.read_text() == before
