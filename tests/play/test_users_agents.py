"""Agents as beginners write them get the same, right result from every runner, or a message."""

import os
import subprocess
import sys

import pytest
from tournament_files import column, episodes, write_tournament

import teachgym as tg
from teachgym.seeds import seed_global_generators
from teachgym.tournament import run_tournament
from teachgym.ui.cli import main

AGENTS = """
import functools, time
import numpy as np
import teachgym as tg

DEFAULT = {"label": False}

class Rote(tg.Learner):
    def reset(self, concepts, seed=None):
        super().reset(concepts, seed)
        self.told = {}
    def predict(self, instance): return self.told.get(instance, DEFAULT["label"])
    def learn(self, instance, label): self.told[instance] = same(label)

@functools.cache
def same(label): return label

class InInit(tg.Learner):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.told = {}
    predict, learn = Rote.predict, Rote.learn

class Counting(tg.Teacher):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.turn = -1
    def act(self, observation):
        self.turn += 1
        return 2 * self.turn + int(observation["target"][self.turn])

class Child(Rote):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.own = {}
    def predict(self, instance): return self.own.get(instance, False)
    def learn(self, instance, label): self.own[instance] = label

class Shuffled(tg.Teacher):
    def __init__(self, concepts, seed=None, source="own", seconds=0):
        super().__init__(concepts, seed)
        end = time.process_time() + seconds
        while time.process_time() < end: pass
        sources = {"own": lambda: self.rng, "seed": lambda: np.random.default_rng(seed), "global": lambda: np.random}
        self.order = list(sources[source]().permutation(9) if source in sources else range(9))
    def act(self, observation):
        instance = int(self.order.pop())
        return 2 * instance + int(observation["target"][instance])

class Deaf(tg.Teacher):
    def reset(self): pass

class Blind(tg.Teacher):
    def act(observation): return 0

class Typo(tg.Teacher):
    def move(self, observation): return 0

class Key(tg.Teacher):
    def act(self, observation): return observation["targets"]

class Narrow(tg.Teacher):
    def act(self, observation): return 2 * 99 + observation["target"][0]

class NoSuper(tg.Teacher):
    def reset(self, concepts, seed=None): pass
    def act(self, observation): return self.stop
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(AGENTS)
    return tmp_path / "mine.py"


@pytest.mark.parametrize(("game", "teacher"), [("teach", "Counting"), ("query", None), ("predict", None)])
def test_an_agent_with_no_reset_starts_each_episode_afresh(mine, game, teacher):
    played = {}
    for learner in ("Rote", "InInit", "Child"):
        match = tg.Match("animals", teacher and f"{mine}:{teacher}", f"{mine}:{learner}", game, k=3, target="random")
        played[learner] = [match.play(seed) for seed in range(30)]
    assert played["InInit"] == played["Child"] == played["Rote"]
    assert game != "teach" or {episode.moves[0].instance for episode in played["Rote"]} == {0}


def test_what_an_agent_draws_as_it_is_built_follows_the_episodes_seed(mine):
    teachers = {
        f"{source} {seconds}": {"name": f"{mine}:Shuffled", "source": source, "seconds": seconds}
        for source in ("own", "seed", "global")
        for seconds in (0, 0.007)
    }
    scenario = {"name": "animals", "k": 2, "target": 0}
    results = run_tournament(
        write_tournament(mine.parent, scenarios=scenario, teachers=teachers, episodes=12), mine.parent / "out", 1
    )
    for label, teacher in teachers.items():
        rows, match = episodes(results.folder, teacher=label), tg.Match("animals", teacher, k=2, target=0)
        assert len(set(column(rows, "error"))) > 1
        for row in rows:
            seed_global_generators(int(row["seed"]))
            assert match.play(int(row["seed"])).error == float(row["error"])


@pytest.mark.parametrize(
    ("teacher", "message"),
    [
        (":Typo", "Typo has no act() method"),
        (":Deaf", "def reset(self, concepts, seed)"),
        (":Blind", "def act(self, observation)"),
        (":Key", "KeyError: 'targets' (mine.py, line"),
        (":Narrow", "write int(cell)"),
        (":NoSuper", "must each call their super()"),
        ("", "as in file.py:Class"),
    ],
)
def test_run_explains_a_slip_without_the_librarys_own_lines(mine, capsys, teacher, message):
    with pytest.raises(SystemExit, match=r"[12]"):
        main(["run", "white-lie", "--teacher", f"{mine}{teacher}"])
    said = capsys.readouterr().err
    assert message in said
    assert "match.py" not in said


def test_a_file_named_after_a_standard_module_does_not_break_the_workers(tmp_path):
    file = write_tournament(tmp_path, scenarios="white-lie", teachers="greedy", episodes=2)
    (tmp_path / "random.py").write_text("x = 1")
    as_a_script = "import sys; del sys.path[0]; from teachgym.ui.cli import main; main()"
    command = [sys.executable, "-c", as_a_script, "tournament", file, "--out", "out", "--workers", "1"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    assert run.returncode == 0
    assert "Traceback" not in run.stderr


def test_a_failure_of_our_own_in_a_replay_is_not_put_down_to_the_agent(mine, monkeypatch):
    match = tg.Match("white-lie", f"{mine}:Counting")
    match.play()
    monkeypatch.setattr(match.env, "_accept", None)
    with pytest.raises(TypeError, match="not callable"):
        match.breaches()
