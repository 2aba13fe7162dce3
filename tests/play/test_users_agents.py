"""Agents as beginners write them get the same, right result from every runner, or a message."""

import os
import subprocess
import sys

import numpy as np
import pytest
from tournament_files import column, episodes, write_tournament

import teachgym as tg
from teachgym.seeds import seed_global_generators
from teachgym.solver.against import solve_against
from teachgym.tournament import run_tournament
from teachgym.ui.cli import main

AGENTS = """
import functools, time
import numpy as np
import teachgym as tg

TOLD, LOG, WEIGHTS, DEFAULT = {}, [], np.zeros(5000), {"label": False}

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

class InClass(tg.Learner):
    told = {}
    predict, learn = Rote.predict, Rote.learn

class InModule(tg.Learner):
    def predict(self, instance): return TOLD.get(instance, False)
    def learn(self, instance, label): TOLD[instance] = label

class InLargeArray(tg.Learner):
    def predict(self, instance): return WEIGHTS[instance] > 0
    def learn(self, instance, label): WEIGHTS[instance] = label

class Counting(tg.Teacher):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.turn = -1
    def act(self, observation):
        self.turn += 1
        LOG.append(self.turn)
        return 2 * self.turn + int(observation["target"][self.turn])

class Child(Rote):
    def __init__(self, concepts, seed=None):
        super().__init__(concepts, seed)
        self.own = {}
    def predict(self, instance): return self.own.get(instance, False)
    def learn(self, instance, label): self.own[instance] = label

class Counted(Rote):
    remembers = "itself"
    def learn(self, instance, label):
        LOG.append(instance)
        super().learn(instance, label)

class Shuffled(tg.Teacher):
    def __init__(self, concepts, seed=None, source="own", seconds=0):
        super().__init__(concepts, seed)
        end = time.process_time() + seconds
        while time.process_time() < end: pass
        sources = {"own": lambda: self.rng, "seed": lambda: np.random.default_rng(seed), "global": lambda: np.random}
        self.order = list(sources[source]().permutation(9) if source in sources else range(9))
        self.builds = builds()
    def act(self, observation):
        instance = int(self.order.pop())
        return 2 * instance + int(observation["target"][instance])

@functools.cache
def tally(): return []
def builds(): tally().append(1)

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


@pytest.mark.parametrize(
    ("learner", "shared"), [("InClass", "told"), ("InModule", "TOLD"), ("InLargeArray", "WEIGHTS")]
)
def test_no_exact_answer_is_given_for_a_learner_whose_copies_share_their_memory(mine, learner, shared):
    concepts = tg.ConceptClass(np.eye(4))
    assert solve_against(concepts, 1, 1, f"{mine}:Rote").examples == ((1, True),)
    with pytest.raises(tg.InputError, match=f"changes {shared}, which all its copies share"):
        solve_against(concepts, 1, 1, f"{mine}:{learner}")
    with pytest.raises(tg.InputError, match=f"changes {shared}"):
        tg.mistake_bound(concepts, f"{mine}:{learner}", target=2)


def test_a_teacher_and_learners_from_one_file_may_all_change_its_variables(mine):
    learners = {name: f"mine.py:{name}" for name in ("Rote", "InInit", "InClass", "InModule", "InLargeArray")}
    teachers = {"mine": "mine.py:Counting", "optimal": "optimal", "blind": "optimal(learner='worst-case')"}
    file = write_tournament(mine.parent, scenarios="subset-trap", teachers=teachers, learners=learners, episodes=12)
    results = run_tournament(file, mine.parent / "out", workers=1)

    def errors(teacher, learner):
        return column(episodes(results.folder, teacher=teacher, learner=learner, status="ok"), "error")

    assert len(errors("mine", "Rote")) == 12
    assert all(errors("mine", learner) == errors("mine", "Rote") for learner in learners)
    assert errors("optimal", "InInit") == errors("optimal", "Rote")
    for learner in ("InClass", "InModule", "InLargeArray"):
        for ours, blind in zip(errors("optimal", learner), errors("blind", learner), strict=True):
            assert ours in (blind, "0.0")
    assert all(standing.regret >= 0 for standing in results.teachers)


def test_run_puts_shared_variables_back_between_episodes(mine, capsys):
    outputs = set()
    for learner in ("Rote", "InClass", "InModule", "InLargeArray"):
        with pytest.raises(SystemExit, match="0"):
            main(
                ["run", "animals", "--game", "predict", "-k", "9", "--learner", f"{mine}:{learner}", "--episodes", "9"]
            )
        outputs.add(capsys.readouterr().out.splitlines()[-1])
    assert len(outputs) == 1


def test_a_learner_may_declare_that_what_it_shares_is_harmless(mine):
    assert solve_against(tg.ConceptClass(np.eye(4)), 1, 1, f"{mine}:Counted").examples == ((1, True),)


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


def test_an_agent_that_is_slow_to_build_and_always_alike_is_copied(mine):
    match = tg.Match("animals", {"name": f"{mine}:Shuffled", "source": "none", "seconds": 0.007}, k=2, target=0)
    assert len({match.play(seed).moves for seed in range(20)}) == 1
    assert len(sys.modules[type(match.player).__module__].tally()) == 3


def test_optimal_does_not_forfeit_a_search_that_is_too_large(tmp_path):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).random((4, 1500)) < 0.5)
    scenario = {"name": "wide.npy", "k": 3, "target": 0}
    file = write_tournament(tmp_path, scenarios=scenario, learners="mine.py:Rote", episodes=3, time_limit=100)
    (tmp_path / "mine.py").write_text(AGENTS)
    results = run_tournament(file, tmp_path / "out", workers=1)
    assert (results.teachers[0].forfeits, results.teachers[0].regret) == (0, None)
    assert [result.untold for result in results.pairings.values()] == [True]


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
