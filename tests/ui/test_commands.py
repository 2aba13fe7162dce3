"""`list`, `solve` and `run`."""

import json
import re

import numpy as np
import pytest

import teachgym as tg
from teachgym.solver.dimension import Shortest
from teachgym.ui.commands import solve


def test_list_has_a_line_for_each_scenario_and_agent(cli):
    listed = json.loads(cli("list", "--json").out)
    first_words = [line.split()[0] for line in cli("list").out.splitlines() if line.startswith(" ")]
    assert first_words == [*listed["scenarios"], *listed["agents"], *listed["tournaments"]]
    assert {"white-lie", "optimal", "halving"} <= set(first_words)
    assert [listed["agents"][name]["role"] for name in ("greedy", "soa", "cal", "adversary")] == [
        "teacher",
        "learner",
        "active learner",
        "adversary",
    ]


def test_solve_tells_the_white_lie_beside_the_honest_lesson(cli):
    out = cli("solve", "white-lie", "-k", 1).out
    assert re.search(r"error 1/5 \(proven\) +error 3/5 \(proven\)", out)
    assert "A: no (a lie)" in out
    assert "BCDE (row 1)" in out


def test_solve_json_has_the_lesson_at_its_top_level(cli):
    result = json.loads(cli("solve", "white-lie", "--json").out)
    assert (
        result.items()
        >= {"examples": [[0, False]], "error": 0.2, "lies": 1, "optimal": True, "lower_bound": 0.2}.items()
    )
    assert result["honest"]["error"] == 0.6
    assert json.loads(cli("solve", "white-lie", "--max-lies", 0, "--json").out)["error"] == 0.6


def test_a_target_is_a_name_before_it_is_an_index(cli, tmp_path):
    (tmp_path / "t.csv").write_text("name,a,b\n2,y,n\nx,n,y\nz,y,y\n")
    results = [json.loads(cli("solve", tmp_path / "t.csv", "--target", target, "--json").out) for target in (2, 1)]
    assert [(result["target"], result["target_name"], result["k"]) for result in results] == [(0, "2", 1), (1, "x", 1)]


def test_names_stay_text(cli, tmp_path):
    (tmp_path / "t.csv").write_text("name,[bold]a,:smile:\n[/red]x,y,n\ny\x1b[2Jz,n,y\nw,y,y\n")
    out = (
        cli("solve", tmp_path / "t.csv", "--target", "w", "-k", 0).out
        + cli("solve", tmp_path / "t.csv", "--target", "w").out
    )
    assert all(name in out for name in ("[/red]x", "[bold]a", ":smile:"))
    assert "\x1b" not in out
    assert "no\\x1b[2Jfile" in cli("run", "white-lie", "--teacher", "no\x1b[2Jfile.py:A").err


def test_solve_cut_short_says_so(cli, tmp_path, monkeypatch):
    np.save(tmp_path / "big.npy", np.random.default_rng(0).random((5000, 200)) < 0.5)
    arguments = "solve", tmp_path / "big.npy", "--target", 0, "-k", 7
    assert "not proven; lower bound" in cli(*arguments, "--time-limit", 0).out

    def interrupted(*given, allowed):
        given[-1](tg.solve(*given[:3], time_limit=0))
        raise KeyboardInterrupt

    monkeypatch.setattr(solve, "solve_against", interrupted)
    finished = cli(*arguments)
    assert (finished.status, "Best lesson so far" in finished.out) == (130, True)


@pytest.mark.parametrize(("teacher", "error"), [("optimal", 1 / 3), ("greedy", 1 / 3), ("teaching-set", 2 / 3)])
def test_run_shows_the_trap(cli, teacher, error):
    assert json.loads(cli("run", "subset-trap", "--teacher", teacher, "--json").out)["mean_error"] == error


@pytest.mark.parametrize("game", ["teach", "query", "predict"])
def test_run_records_what_it_prints(cli, game, tmp_path):
    arguments = "run", "millionaire-general", "--game", game, "--target", "random", "--episodes", 20
    printed = json.loads(cli(*arguments, "--json", "--record", tmp_path / "r.json").out)["episodes"]
    recorded = tg.load_record(tmp_path / "r.json").episodes
    assert [(one["target"], one["error"]) for one in printed] == [(one.target, one.error) for one in recorded]
    assert "20 episodes: mean error" in cli(*arguments).out
    # The run with the next seed is not this one shifted.
    others = [one["target"] for one in json.loads(cli(*arguments, "--json", "--seed", 1).out)["episodes"]]
    assert others[:-1] != [one.target for one in recorded[1:]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve white-lie --target ABX", "unknown target 'ABX'"),
        ("solve white-lie --target 99", "at most 5"),
        ("solve white-lie --target random", "--target"),
        ("solve white-lie -k -1", "k must be at least 0"),
        ("solve whitelie", "did you mean 'white-lie'"),
        ("run white-lie --teacher halving", "cannot be the teacher"),
        ("run white-lie --learner greedy", "cannot be a learner"),
        ("run white-lie --game query --teacher greedy", "Query has no teacher"),
        ("run white-lie --game predict --learner worst-case", "Teach only"),
        ("run white-lie --episodes 1000000000000", "at most 1,000,000"),
        ("run white-lie -k 1000000000000", "at most 1,000,000"),
        ("run white-lie --record no/such/folder/r.json", "folder is missing"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    finished = cli(*arguments.split())
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert message in finished.err


@pytest.mark.parametrize("status", [0, 130])
def test_solve_with_no_k_cut_short_gives_the_best_lesson_found(cli, tmp_path, monkeypatch, status):
    def cut_short(*_, **__):
        yield Shortest(tuple((x, False) for x in range(4)), 1)
        yield Shortest(tuple((x, False) for x in range(3)), lower)
        if status:
            raise KeyboardInterrupt

    monkeypatch.setattr(solve, "narrow_teaching_set", cut_short)
    (tmp_path / "t.csv").write_text("0,0,0,0\n1,0,0,1\n0,1,0,0\n0,0,1,0\n")
    arguments, lower = ("solve", tmp_path / "t.csv", "--target", 0), 2
    result = json.loads(cli(*arguments, "--json").out)
    assert (len(result["examples"]), result["error"], result["optimal"], result["shortest"]) == (
        3,
        0,
        False,
        [lower, 3],
    )
    finished = cli(*arguments)
    assert finished.status == status
    assert f"not proven the shortest, which has from {lower} to 3" in finished.out
