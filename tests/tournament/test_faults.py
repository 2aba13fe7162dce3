"""A fault costs its owner that episode, and nobody anything else."""

import pytest
from tournament_files import column, episodes, write_tournament

from teachgym import InputError
from teachgym.tournament import run_tournament

FAILURES = {
    "raise": ("raised", "ValueError: <b>no</b> \\x1b[31m<object object> (bad.py, line"),
    "sys.exit": ("raised", "SystemExit"),
    "os._exit": ("crashed", "exit status 0"),
    "segfault": ("crashed", "SIGSEGV"),
    "hang": ("timeout", "time limit of 2 s"),
    "out of range": ("invalid", "action 1000000 is outside the action space"),
    "none": ("invalid", "action None is outside the action space"),
}


@pytest.fixture(scope="module")
def failing_teachers(tmp_path_factory):
    teachers = {how: {"name": "bad.py:Failing", "how": how} for how in FAILURES}
    teachers |= {name: f"bad.py:{name}" for name in ("Quitter", "Unbuildable", "Liar", "Compiled", "Misspelt")}
    folder = tmp_path_factory.mktemp("teachers")
    file = write_tournament(folder, scenarios="white-lie", teachers=teachers, episodes=6, time_limit=2, max_lies=0)
    return run_tournament(file, folder / "out", workers=2)


@pytest.mark.parametrize("how", FAILURES)
def test_a_teacher_forfeits_only_the_episode_in_which_it_fails(failing_teachers, how):
    rows, quitter = (episodes(failing_teachers.folder, teacher=name) for name in (how, "Quitter"))
    assert sorted(column(rows, "target")) == list("012345")
    for row, plain in zip(rows, quitter, strict=True):
        if row["target"] == "1":
            assert (row["status"], row["charged_to"], row["error"]) == (FAILURES[how][0], "teacher", "1.0")
            assert FAILURES[how][1] in row["reason"]
        else:
            assert row == plain | {"teacher": how}


def test_other_forfeits_have_their_reasons(failing_teachers):
    assert len(episodes(failing_teachers.folder, teacher="Liar", reason="told more lies than max_lies = 0")) == 6
    assert len(episodes(failing_teachers.folder, teacher="Unbuildable", status="raised", charged_to="teacher")) == 6
    forfeits = {standing.label: standing.forfeits for standing in failing_teachers.teachers}
    always = dict.fromkeys(["Liar", "Unbuildable", "Misspelt"], 6)
    assert forfeits == dict.fromkeys(FAILURES, 1) | always | {"Quitter": 0, "Compiled": 0}
    assert len(episodes(failing_teachers.folder, teacher="Misspelt", reason="Misspelt has no act() method")) == 6


def test_compilation_is_not_timed(failing_teachers):
    assert set(column(episodes(failing_teachers.folder, teacher="Compiled"), "status")) == {"ok"}


def test_a_learner_answers_for_its_faults_even_inside_the_optimal_teachers_search(tmp_path):
    learners = {how: {"name": "bad.py:FailingLearner", "how": how} for how in ("raise", "os._exit", "hang")}
    file = write_tournament(
        tmp_path,
        scenarios={"name": "white-lie", "target": "BCDE"},
        teachers=["optimal", "bad.py:Quitter"],
        learners=learners | {"halving": "halving"},
        episodes=1,
        time_limit=2,
        regret_time_limit=0,
    )
    results = run_tournament(file, tmp_path / "out", workers=2)
    lost = {(row["teacher"], row["learner"], row["status"]) for row in episodes(results.folder, charged_to="learner")}
    assert lost == {("optimal", how, FAILURES[how][0]) for how in learners}
    assert not episodes(results.folder, charged_to="teacher")
    # Neither teacher is judged on the episodes that one of them could not finish.
    first = results.teachers[0]
    assert (first.label, first.mean_error, first.forfeits) == ("optimal", 0, 0)
    assert [standing.episodes for standing in results.teachers] == [1, 1]


def test_an_adversary_answers_for_its_own_moves(tmp_path):
    file = write_tournament(tmp_path, game="predict", scenarios="white-lie", teachers="mine.py:Cheat", k=2, episodes=2)
    (tmp_path / "mine.py").write_text(
        "import teachgym\n"
        "class Cheat(teachgym.Adversary):\n"
        "    def pose(self): return 0\n"
        "    def answer(self, instance, prediction): return not prediction\n"
    )
    results = run_tournament(file, tmp_path / "out", workers=1)
    assert len(episodes(results.folder, status="invalid", charged_to="teacher", target="")) == 2
    assert (results.learners[0].mean_error, results.learners[0].forfeits) == (None, 0)


@pytest.mark.parametrize(
    ("broken", "failure", "message"),
    [
        ("teachgym.agents.greedy.Greedy.act", "1 / 0", "division by zero"),
        ("teachgym.agents.greedy.Greedy.act", "os._exit(3)", "exit status 3 in teachgym's own code"),
        ("teachgym.envs.teach.TeachEnv.step", "1 / 0", "division by zero"),
        ("teachgym.agents.optimal.solve_against", "1 / 0", "division by zero"),
    ],
)
def test_a_failure_of_our_own_is_charged_to_nobody_and_not_stored(tmp_path, monkeypatch, broken, failure, message):
    file = write_tournament(tmp_path, scenarios="white-lie", teachers=["greedy", "mine.py:Mine"], episodes=6)
    (tmp_path / "mine.py").write_text(
        "import os, teachgym.agents.greedy, teachgym.agents.optimal\n"
        f"if 'BROKEN' in os.environ: {broken} = lambda *_, **__: {failure}\n"
        "class Mine(teachgym.Teacher):\n"
        "    def act(self, seen): return self.stop\n"
    )
    monkeypatch.setenv("BROKEN", "")
    with pytest.raises((ZeroDivisionError, InputError), match=message):
        run_tournament(file, tmp_path / "out", workers=1)
    monkeypatch.delenv("BROKEN")
    results = run_tournament(file, tmp_path / "out", workers=1)
    assert [(one.forfeits, one.regret_episodes) for one in results.teachers] == [(0, 6), (0, 6)]


def test_an_agent_that_fails_only_when_replayed_keeps_its_score_and_is_marked(tmp_path):
    teachers = {how: {"name": "mine.py:Tiring", "how": how} for how in ("raise", "os._exit")}
    file = write_tournament(tmp_path, scenarios="white-lie", teachers=teachers, episodes=3, regret_time_limit=0)
    (tmp_path / "mine.py").write_text(
        "import bad, collections\n"
        "MOVES = collections.Counter()\n"
        "class Tiring(bad.Failing):\n"
        "    def act(self, seen):\n"
        "        MOVES[self.how] += 1\n"
        "        return self.stop if MOVES[self.how] <= 3 else bad.fail(self.how)\n"
    )
    results = run_tournament(file, tmp_path / "out", workers=1)
    assert [(one.forfeits, one.breaches) for one in results.teachers] == [(0, ("not reproducible",))] * 2


BUGGY = """
import numpy as np, teachgym as tg

def learn(constants, context, state, instance, label):
    state[instance + 1000 * label] = 1

def chance(constants, context, state, instance):
    return state[instance]

class Compiled(tg.ModelLearner):
    def build_model(self):
        return tg.Model(np.zeros(self.concepts.n_instances), learn, chance)

class Base(tg.Learner):
    def __init_subclass__(cls, slip):
        cls.slip = slip

class Plain(Base, slip=1000):
    def learn(self, instance, label):
        [0][self.slip * label]

    def predict(self, instance):
        return False
"""


@pytest.mark.parametrize("teacher", ["optimal", "adaptive", "bad.py:Quitter"])
def test_a_slip_in_a_users_model_or_mixture_stops_nothing(tmp_path, teacher):
    learners = {name: f"mine.py:{name}" for name in ("Compiled", "Plain")}
    learners["Hidden"] = {"name": "mixture", "learners": ["mine.py:Plain", "halving"]}
    file = write_tournament(tmp_path, scenarios="white-lie", teachers=teacher, learners=learners, episodes=2)
    (tmp_path / "mine.py").write_text(BUGGY)
    results = run_tournament(file, tmp_path / "out", workers=1)
    assert [(one.forfeits, one.regret) for one in results.learners] == [(2 * (":" not in teacher), None)] * 3
    assert results.teachers[0].forfeits == 0
