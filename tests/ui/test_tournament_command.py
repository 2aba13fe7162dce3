import html
import json
import re
import shlex
import shutil
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tournament_files import SAMPLES, column, episodes, write_tournament

import teachgym as tg
from teachgym.play.records import load_record
from teachgym.solver import solve
from teachgym.storage import NewerFormatError
from teachgym.tournament import Tournament, builtin_tournaments, load_results, run_tournament
from teachgym.tournament.definition import load_tournament
from teachgym.tournament.layout import Side
from teachgym.tournament.plan import plan_of
from teachgym.ui.source import SourceOptions

AWKWARD = ["<b>x</b>", "=1+1", "[red]y[/red]\x1b[2J", '"a";=2,\n$\\x$']


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A tournament file with awkward names wherever one can stand, already played into `out` beside it."""
    file = write_tournament(
        tmp_path_factory.mktemp("it's") / "a folder",
        title="<script>alert(1)</script>",
        scenarios=[{"name": "rows.toml", "label": "@<i>s</i>"}, "white-lie"],
        teachers=dict(zip(AWKWARD, ["optimal", "random", "bad.py:Gambler", "bad.py:Unbuildable"], strict=True)),
        learners=["worst-case", "random-consistent"],
        k=1,
        max_lies=1,
        episodes=12,
    )
    rows = {"2": ["a"], "0": ["a", "b"], "=<u>r</u>": []}
    listed = "".join(f"{json.dumps(name)} = {json.dumps(row)}\n" for name, row in rows.items())
    (file.parent / "rows.toml").write_text(f'[concepts]\ninstances = ["a", "b"]\n[concepts.rows]\n{listed}')
    run_tournament(file, file.parent / "out", workers=1)
    return file


def test_names_stay_text(awkward, cli):
    out = awkward.parent / "out"
    status, printed, _ = cli("tournament", awkward, "--out", out)
    assert status == 0
    assert all(name in printed for name in ("<b>x</b>", "=1+1", "[red]y[/red]"))
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert not re.search(r"<(b|u|script)>|<i>s|src=|href=\"[^#]|url\(", page)
    rows = episodes(out)
    assert set(column(rows, "teacher")) == {"<b>x</b>", "'=1+1", "[red]y[/red]\\x1b[2J", '"a";=2,\\n$\\x$'}
    assert {"'=<u>r</u>", "'@<i>s</i>"} <= {cell for row in rows for cell in row.values()}
    tables = "".join((out / name).read_text(encoding="utf-8") for name in ("episodes.csv", "standings.csv"))
    assert not re.search(r'(^|,)"?[=@]1', tables, re.MULTILINE)
    assert "\x1b" not in printed + page + tables


def test_standings_agree_with_the_episodes_and_the_solver(awkward, cli):
    out = awkward.parent / "out"
    teachers = {
        each["label"]: each for each in json.loads(cli("tournament", awkward, "--out", out, "--json").out)["teachers"]
    }
    rows, standing = episodes(out, teacher="'=1+1"), teachers["=1+1"]
    assert standing["mean_error"] == pytest.approx(sum(map(float, column(rows, "error"))) / 48)
    assert standing["lie_rate"] == sum(map(int, column(rows, "lies"))) / 48
    assert standing["expected_error"]["low"] < standing["mean_error"] < standing["expected_error"]["high"]
    classes = {"white-lie": tg.load_class("white-lie"), "'@<i>s</i>": tg.load_class(awkward.parent / "rows.toml")}
    regrets = [
        float(row["error"]) - solve(classes[row["scenario"]], int(row["target"]), 1).error
        for row in rows
        if row["learner"] == "worst-case"  # nothing is proven for the random one
    ]
    assert (standing["regret"], standing["regret_episodes"]) == (pytest.approx(sum(regrets) / 24), 24)
    assert teachers["<b>x</b>"]["regret"] == 0
    assert "whose optimum is proven" in cli("tournament", awkward, "--out", out).out


def replayed(command):
    """The episode that a command of the report names."""
    _, _, source, *rest = shlex.split(command)
    if not rest:
        return load_record(source).episodes[0]
    given = dict(zip(rest[::2], rest[1::2], strict=True))
    max_lies = int(given["--max-lies"]) if "--max-lies" in given else None
    scenario = SourceOptions(given.get("--target"), int(given["-k"]), max_lies).load(source)
    match = tg.Match(scenario, given.get("--teacher"), given["--learner"], given["--game"])
    return match.play(int(given["--seed"]))


def assert_replays(results):
    page = (results.folder / "report.html").read_text(encoding="utf-8")
    cards = re.findall(r"<h4>Error ([\d.]+)</h4>.*?episode (\d+)</p>.*?Replay <code>(.*?)</code>", page, re.DOTALL)
    kept = {(sample.number, sample.episode) for result in results.pairings.values() for sample in result.worst}
    assert len(cards) >= 3 * len(results.learners)
    for error, number, command in cards:
        episode = replayed(html.unescape(command))
        assert (int(number), episode) in kept
        assert f"{episode.error:.3f}" == error
    return [html.unescape(command) for _, _, command in cards]


def test_replay_commands_reproduce_the_worst_episodes(awkward):
    results = load_results(awkward.parent / "out")
    commands = assert_replays(results)
    assert any(command.endswith(".json'") for command in commands)
    assert any("--target 00" in command for command in commands)
    for pairing, result in results.pairings.items():
        if results.layout.teachers[pairing.teacher] == "=1+1" and pairing.scenario == 1:
            wanted = {"teacher": "'=1+1", "scenario": "white-lie", "learner": results.layout.learners[pairing.learner]}
            assert result.worst[0].episode.error == max(map(float, column(episodes(results.folder, **wanted), "error")))


@pytest.mark.parametrize("name", ["query", "predict"])
def test_the_other_games(tmp_path, name):
    shipped = dict(load_tournament(name))
    few = {"episodes": 4, "k": [4], "scenarios": shipped["scenarios"][:1]}
    results = run_tournament(Tournament(**shipped | few), tmp_path, workers=1)
    assert set(column(episodes(tmp_path), "status")) == {"ok"}
    assert {standing.regret for standing in results.learners} == {None}
    assert_replays(results)


def test_each_game_has_a_built_in_tournament():
    assert {name: plan_of(load_tournament(name)).layout.game for name in builtin_tournaments()} == {
        game: game for game in ("predict", "query", "teach")
    }


def test_the_sample_results_open(tmp_path):
    results = load_results(shutil.copytree(SAMPLES / "tournament-1", tmp_path / "out"))
    assert [(standing.label, standing.rank) for standing in results.standings(Side.TEACHER)] == [
        ("optimal", 1),
        ("honest", 2),
    ]
    assert [standing.mean_error for standing in results.teachers] == pytest.approx([0.2, 0.6])
    assert results.teachers[1].regret == pytest.approx(0.4)
    assert [result.worst[0].episode.lies for result in results.pairings.values()] == [0, 1]


def test_results_of_the_first_format_are_never_added_to(tmp_path, cli):
    out = shutil.copytree(SAMPLES / "tournament-1", tmp_path / "out")
    with closing(sqlite3.connect(out / "results.sqlite")) as database, database:
        database.execute("DELETE FROM batches WHERE teacher = 0")
    before = (out / "results.sqlite").read_bytes()
    said = cli("tournament", "teach", "--out", out).err
    assert re.findall(r"  - (.*), and is now", said) == ["teachgym's version was 0.1.0"]
    assert (out / "results.sqlite").read_bytes() == before


def test_newer_damaged_and_foreign_results_are_left_alone(tmp_path, cli):
    out = shutil.copytree(SAMPLES / "tournament-1", tmp_path / "out")
    with closing(sqlite3.connect(out / "results.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(NewerFormatError, match="tournament database format 3"):
        load_results(out)
    assert "format 3" in cli("tournament", "teach", "--out", out).err
    (out / "results.sqlite").write_text("not a database, but long enough to be taken for one " * 9)
    assert "cannot use the results" in cli("tournament", "teach", "--out", out).err
    (out / "results.sqlite").rename(out / "episodes.csv")
    assert "already holds episodes.csv" in cli("tournament", "teach", "--out", out).err
    assert (out / "episodes.csv").read_text().startswith("not a database")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"episodes": 10**12}, "the limit is 1,000,000,000"),
        ({"episodes": 0}, "episodes must be greater than or equal to 1"),
        ({"episode": 5}, "did you mean 'episodes'"),
        ({"k": [1, 10**9]}, "k[1] must be less than or equal to 1000000"),
        ({"scenarios": []}, "scenarios"),
        ({"scenarios": "whit-lie"}, "did you mean 'white-lie'"),
        ({"scenarios": {"name": "white-lie", "taget": 1}}, "did you mean 'target'"),
        ({"target": "nobody"}, "white-lie: unknown target"),
        ({"teachers": "gredy"}, "did you mean 'greedy'"),
        ({"teachers": "bad.py"}, "file.py:Class"),
        ({"teachers": "missing.py:A"}, "missing.py"),
        ({"teachers": ["missing.py:A", "greedy", "absent.py:A"]}, "2 entrants cannot play"),
        ({"files": "a" * 300}, "cannot use the path"),
        ({"teachers": "a" * 300 + ":B"}, "No module named"),
        ({"teachers": [3]}, "an agent is given as"),
        ({"teachers": ["greedy", "greedy"]}, "two teachers are called 'greedy'"),
        ({"game": "query", "teachers": "greedy"}, "Query has no teachers"),
    ],
)
def test_a_wrong_file_is_refused_before_anything_is_stored(tmp_path, cli, fields, message):
    file = write_tournament(tmp_path, **{"scenarios": "white-lie"} | fields)
    status, _, complaint = cli("tournament", file, "--out", tmp_path / "out", "--workers", 1)
    assert status == 2
    assert message in complaint
    assert not (tmp_path / "out" / "results.sqlite").exists()


def test_an_impossible_name_for_the_file_is_refused(tmp_path, cli):
    assert "cannot use the path" in cli("tournament", "a" * 300, "--out", tmp_path).err


def test_every_entrant_that_cannot_play_is_named_at_once(tmp_path, cli):
    mistakes = {
        "class T\n": "SyntaxError: expected ':' (agent.py, line 1)",
        "raise SystemExit\n": "SystemExit",
        "class U: ...\n": "has no agent class called 'T'",
        "class T: ...\n": "a class needs `def __init__(self, concepts, seed=None)`",
        "class T:\n    def __init__(self, concepts, seed): ...\n": "it has no act() method",
    }
    teachers = [f"{student}/agent.py:T" for student in range(len(mistakes))]
    file = write_tournament(tmp_path, scenarios="white-lie", teachers=teachers, learners="bad.py:Quitter")
    for student, source in enumerate(mistakes):
        (tmp_path / str(student)).mkdir()
        (tmp_path / f"{student}/agent.py").write_text(source)
    status, _, complaint = cli("tournament", file, "--out", tmp_path / "out", "--workers", 1)
    heading, *lines, learner = complaint.strip().splitlines()  # an older rich ends even a hidden bar with a line
    assert (status, heading) == (2, "Error: 6 entrants cannot play:")
    for line, teacher, message in zip(lines, teachers, mistakes.values(), strict=True):
        assert line.startswith(f"  - the teacher {teacher}: ")
        assert message in line
    assert "the learner bad.py:Quitter: Quitter cannot be a learner" in learner
    assert not (tmp_path / "out" / "results.sqlite").exists()


def test_piped_standings_are_whole_and_say_why_an_entrant_forfeited(awkward, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    printed = cli("tournament", awkward, "--out", awkward.parent / "out").out
    assert re.search(r"^Rank +Teacher +Mean error +95% interval .* Forfeits$", printed, re.MULTILINE)
    assert "forfeited 48 episodes. The first: RuntimeError: never (bad.py, line" in printed


WORDS = [
    "white-lie",
    "greedy",
    "",
    " ",
    "a.py:B",
    "a:b",
    ".:",
    "..a:b",
    ":",
    "x(",
    "greedy(a=1)",
    "\0",
    "~x",
    "a" * 300,
]
KEYS = ["name", "label", "k", "target", "path", "learner", "parameters", "drop", "max_lies"]
VALUES = st.recursive(
    st.sampled_from([*WORDS, -1, 0, 2, 10**30, 0.5, float("nan"), True]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=4,
)
ENTRIES = st.builds(
    lambda name, rest: {"name": name} | rest,
    st.sampled_from(WORDS),
    st.dictionaries(st.sampled_from(KEYS), VALUES, max_size=1),
)


@settings(max_examples=150)
@given(st.sampled_from(["scenarios", "teachers", "files", "k", "target", "time_limit"]), VALUES | ENTRIES)
def test_any_field_gives_a_plan_or_a_message(field, value):
    try:
        outcome = plan_of(Tournament(folder=SAMPLES, **{"scenarios": "white-lie"} | {field: value})).layout.n_episodes
    except tg.InputError as error:
        outcome = str(error)
    assert outcome
