"""Each agent file has its own helpers, is never stale, and is named when it fails."""

import os
import pickle
import site
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

import teachgym as tg
from teachgym.envs.teach import TeachEnv

HELPER = "MOVE = {}\nclass Plan:\n    move = MOVE\n"
# What pickle writes for an instance of helper.Plan, as in a model that a student has saved.
SAVED = b"chelper\nPlan\n)R."
WAYS = {
    "from": "from helper import MOVE as move",
    "import": "import helper; move = helper.MOVE",
    "by name": "import importlib; move = importlib.import_module('helper').MOVE",
    "pickle": f"import pickle; move = pickle.loads({SAVED!r}).move",
    "Python's pickle": f"import pickle; move = pickle._loads({SAVED!r}).move",
}


def write(folder, top="", body="pass", **helpers):
    folder.mkdir(exist_ok=True)
    source = f"import teachgym\n{top}\nclass Mine(teachgym.Teacher):\n    def act(self, seen):\n        {body}\n"
    for name, text in {"agent": source, **helpers}.items():
        (folder / f"{name}.py").write_text(text)
    return f"{folder}/agent.py:Mine"


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("lazily", [False, True])
def test_two_agents_with_helpers_of_one_name(tmp_path, way, lazily):
    top, body = ("", f"{WAYS[way]}; return move") if lazily else (WAYS[way], "return move")
    matches = [tg.Match("white-lie", write(tmp_path / str(n), top, body, helper=HELPER.format(n))) for n in (0, 1)]
    assert [match.play().error for match in matches * 2] == [0.2, 0.6] * 2


def test_two_agents_that_put_their_own_subfolders_on_the_path(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    top, errors = "import os, sys; sys.path.insert(0, os.path.dirname(__file__) + '/lib'); import moves", []
    for move in (0, 1):
        (tmp_path / f"{move}/lib").mkdir(parents=True)
        agent = write(tmp_path / str(move), top, "return moves.MOVE", **{"lib/moves": HELPER.format(move)})
        errors.append(tg.Match("white-lie", agent).play().error)
    assert errors == [0.2, 0.6]


def test_a_helper_does_not_meet_the_callers_module_of_that_name(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "helper", os)
    agent = write(tmp_path, WAYS["from"], "return move", helper=HELPER.format(0))
    assert tg.evaluate(agent, "white-lie", 2).mean_regret == 0
    assert sys.modules["helper"] is os


def test_an_agent_pickles_with_its_helpers_objects(tmp_path):
    agent = tg.make_agent(
        write(tmp_path, "import helper", "self.plan = helper.Plan()", helper=HELPER.format(3)),
        tg.load_class("white-lie"),
    )
    agent.act({})
    assert pickle.loads(pickle.dumps(agent)).plan.move == 3


def test_an_edit_is_seen_even_with_the_same_size_and_time(tmp_path):
    regrets = []
    for move in (0, 1, 0):
        agent = write(tmp_path, WAYS["from"], "return move", helper=HELPER.format(move))
        os.utime(tmp_path / "helper.py", (0, 0))
        regrets.append(tg.evaluate(agent, "white-lie", 2).mean_regret)
    assert regrets == pytest.approx([0, 0.4, 0])


def test_the_optima_follow_an_edited_learner(tmp_path):
    concepts, envs = tg.load_class("white-lie"), []
    for answer in (False, True):
        (tmp_path / "mine.py").write_text(
            f"import teachgym\nclass L(teachgym.Learner):\n learn = lambda *_: None\n predict = lambda *_: {answer}"
        )
        envs.append(TeachEnv(concepts=concepts, k=1, target=0, learner=f"{tmp_path}/mine.py:L"))
    results = [tg.evaluate("optimal", env, 2) for env in envs]
    assert [(result.mean_error, result.mean_regret) for result in results] == [(1, 0), (0, 0)]


def test_a_file_that_failed_to_load_loads_once_it_is_mended(tmp_path):
    agent = write(tmp_path, WAYS["from"], "return move")
    with pytest.raises(tg.InputError, match=r"No module named 'helper' \(agent.py, line 2\)"):
        tg.Match("white-lie", agent)
    (tmp_path / "helper.py").write_text("MOVE = (")
    with pytest.raises(tg.InputError, match=r"SyntaxError.*helper.py, line 1"):
        tg.Match("white-lie", agent)
    (tmp_path / "helper.py").write_text("MOVE = 0")
    assert tg.Match("white-lie", agent).play().error == 0.2


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise EOFError", "EOFError"),
        ("import sys; sys.exit()", "SystemExit"),
        ("self.concepts.row('nobody')", "unknown target 'nobody'"),
    ],
)
def test_a_failure_names_its_file_and_line(cli, tmp_path, body, said):
    status, _, err = cli("run", "white-lie", "--teacher", write(tmp_path, body=body))
    assert status in (1, 2)
    assert said in err
    assert "(agent.py, line 5)" in err


def test_an_agent_cannot_end_the_callers_program(tmp_path):
    with pytest.raises(RuntimeError, match=r"SystemExit: 0 \(agent.py, line 5\)"):
        tg.evaluate(write(tmp_path, body="raise SystemExit(0)"), "white-lie")


SCRIPT = """
import numpy as np
import teachgym as tg

class Mine(tg.Teacher):
    def act(self, observation):
        return int(np.argmax(observation["action_mask"]))

tournament = tg.Tournament(scenarios="white-lie", teachers=[Mine], target="scenario", episodes=2)
print(tg.run_tournament(tournament, "out", workers=1).teachers[0].mean_error)
"""


def test_a_scripts_class_plays_where_the_packages_are_only_on_the_path(tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "bare"], check=True)
    python = tmp_path / "bare" / Path(sysconfig.get_path("scripts")).name / Path(sys.executable).name
    # As `uv run --with` does it: the packages lie outside the environment, and a line of start-up code adds them.
    (tmp_path / "sitecustomize.py").write_text(f"import site; [*map(site.addsitedir, {site.getsitepackages()})]")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])}
    run = subprocess.run([python, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.stdout == "0.2\n", run.stderr
