"""The results are the same however, wherever and in however many sittings a tournament is played."""

import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace

import psutil
import pytest
from tournament_files import column, episodes, wait_for, write_tournament

from teachgym import InputError, Match
from teachgym.play.breaches import Side
from teachgym.seeds import seed_global_generators
from teachgym.tournament import Tournament, load_results, run_tournament
from teachgym.tournament.plan import plan_of
from teachgym.tournament.watchdog import Workers

posix_only = pytest.mark.skipif(os.name != "posix", reason="sends signals")


def mixed(folder, gate, order=list, **changes):
    teachers = {name: f"bad.py:{name}" for name in ("Quitter", "Hoarder", "Drifter", "Vandal", "Gambler", "Dicer")}
    teachers |= {
        "Waiter": {"name": "bad.py:Gated", "gate": str(gate)},
        "Raiser": {"name": "bad.py:Failing", "how": "raise"},
        "Reader": {"name": "reader.py:Reader", "path": "data/instance.txt"},
        "Nested": "nested.py:Nested",
        "optimal": "optimal",
        "random": "random",
    }
    fields = {
        "scenarios": order(["white-lie", "data/table.csv"]),
        "teachers": dict(order(teachers.items())),
        "learners": order(["worst-case", "random-consistent"]),
        "k": order([1, 2]),
        "episodes": 20,
        "time_limit": 300,
    }
    file = write_tournament(folder, **fields | changes)
    (folder / "data").mkdir(exist_ok=True)
    (folder / "data/table.csv").write_text("name,a,b,c\nx,1,0,0\ny,1,1,0\nz,0,1,1\nsame,0,1,1\n")
    (folder / "data/instance.txt").write_text("2")
    (folder / "neighbour.py").write_text("def number_in(path):\n    return int(open(path).read())\n")
    (folder / "parts").mkdir(exist_ok=True)
    (folder / "parts/moves.py").write_text("from .base import stop\n")
    (folder / "parts/base.py").write_text("def stop(agent): return agent.stop\n")
    (folder / "nested.py").write_text(
        "import teachgym\n"
        "class Nested(teachgym.Teacher):\n"
        "    def act(self, seen):\n"
        "        import parts.moves\n"
        "        return parts.moves.stop(self)\n"
    )
    (folder / "reader.py").write_text(
        "import teachgym, neighbour\n"
        "class Reader(teachgym.Teacher):\n"
        "    def __init__(self, concepts, seed, path): self.instance = neighbour.number_in(path)\n"
        "    def act(self, seen): return 2 * self.instance + seen['target'][self.instance]\n"
    )
    return file


@pytest.fixture(scope="module")
def gate(tmp_path_factory):
    return tmp_path_factory.mktemp("gate") / "gate"


@pytest.fixture(scope="module")
def baseline(tmp_path_factory, gate):
    folder = tmp_path_factory.mktemp("baseline")
    return run_tournament(mixed(folder, gate), folder / "out", workers=1)


def assert_same(results, baseline):
    assert episodes(results.folder) == episodes(baseline.folder)
    assert results.pairings == baseline.pairings
    for ours, theirs in zip(results.teachers + results.learners, baseline.teachers + baseline.learners, strict=True):
        assert replace(ours, seconds_per_move=0) == replace(theirs, seconds_per_move=0)


def test_every_pairing_meets_the_same_targets_and_seeds(baseline):
    rows = episodes(baseline.folder)
    assert len(rows) == 2 * 12 * 2 * 2 * 20
    assert len({(row["scenario"], row["episode"], row["target"], row["seed"]) for row in rows}) == 2 * 20
    assert len(set(column(rows, "seed"))) == 2 * 20
    assert {row["target_name"] for row in rows if row["scenario"] == "data/table.csv"} == {"x", "y", "z"}
    assert {row["teacher"] for row in rows if row["status"] != "ok"} == {"Raiser"}


@pytest.mark.parametrize("teacher", ["Hoarder", "Nested", "Vandal"])
def test_nothing_is_kept_between_episodes_or_written_to_shared_inputs(baseline, teacher):
    rows = [row | {"teacher": "Quitter"} for row in episodes(baseline.folder, teacher=teacher)]
    assert rows == episodes(baseline.folder, teacher="Quitter")


def test_only_the_entrant_that_breaks_the_contract_is_marked(baseline):
    marked = {one.label: one.breaches for one in baseline.teachers + baseline.learners if one.breaches}
    assert marked == {"Drifter": ("not reproducible",)}


def test_a_row_is_played_again_from_its_seed_even_by_an_agent_that_ignores_it(baseline, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    match = Match("white-lie", f"{baseline.folder.parent}/bad.py:Dicer", "random-consistent", k=2)
    rows = episodes(baseline.folder, scenario="white-lie", teacher="Dicer", learner="random-consistent", k="2")
    for row in rows:
        seed_global_generators(int(row["seed"]))
        episode = match.play(int(row["seed"]), int(row["target"]))
        assert (episode.error, episode.lies) == (float(row["error"]), int(row["lies"]))
    assert len(set(column(rows, "error"))) > 1


def test_each_entrant_imports_the_modules_beside_it(tmp_path, monkeypatch):
    agent = (
        "import numpy, teachgym, helper\n"
        "class T(teachgym.Teacher):\n"
        "    def act(self, seen): raise ValueError(helper.OWNER, numpy.pi > 3)\n"
    )
    teachers = {name: f"{name}/agent.py:T" for name in ("a", "b")}
    file = write_tournament(tmp_path, scenarios="white-lie", teachers=teachers, episodes=1, regret_time_limit=0)
    for owner in ("a", "b", "elsewhere"):
        (tmp_path / owner).mkdir()
        (tmp_path / owner / "agent.py").write_text(agent)
        for module in ("helper", "numpy"):
            (tmp_path / owner / f"{module}.py").write_text(f"OWNER = {owner!r}")
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "elsewhere")])
    run_tournament(file, tmp_path / "out", workers=1)
    reasons = [f"ValueError: ('{owner}', True) (agent.py, line 3)" for owner in teachers]
    assert column(episodes(tmp_path / "out"), "reason") == reasons


def test_workers_and_the_order_of_entries_do_not_matter(tmp_path, gate, baseline):
    file = mixed(tmp_path, gate, order=lambda entries: list(entries)[::-1])
    assert_same(run_tournament(file, tmp_path / "out", workers=2), baseline)


def close(gate):
    gate.with_suffix(".taken").write_text("")
    gate.write_text("")


def stuck_at(gate):
    """The id of the process that hangs at the gate, if one does."""
    return gate.with_suffix(".taken").read_text()


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def hear_ctrl_c():
    """A shell makes its background jobs ignore it, and their children inherit that."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@posix_only
def test_an_interrupted_and_then_killed_run_is_finished_by_the_same_command(tmp_path, gate, baseline):
    file, out = mixed(tmp_path, gate), tmp_path / "out"
    command = [sys.executable, "-m", "teachgym", "tournament", file, "--out", out, "--workers", "1"]
    for stop in (signal.SIGINT, signal.SIGKILL):
        close(gate)
        with subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=hear_ctrl_c
        ) as run:
            wait_for(lambda: stuck_at(gate))
            with pytest.raises(InputError, match="another tournament is running"):
                run_tournament(file, out)
            children = psutil.Process(run.pid).children(recursive=True)
            (os.killpg if stop == signal.SIGINT else os.kill)(run.pid, stop)
            wait_for(lambda children=children: not any(map(is_running, children)))
            said = run.stderr.read()
        with pytest.raises(InputError, match=r"holds [\d,]+ of 1,920 episodes") as unfinished:
            load_results(out)
        # How many it is depends on where batches happened to end.
        saved = re.search(r"holds ([\d,]+)", str(unfinished.value))[1]
        if stop == signal.SIGINT:
            assert run.returncode == 130
            assert f"Stopped with {saved} of 1,920 episodes saved" in said
            assert "Traceback" not in said
    reports = []
    assert_same(run_tournament(file, out, workers=2, progress=reports.append), baseline)
    assert (f"{reports[0].done:,}", reports[-1].done) == (saved, 1920)
    assert reports[0].done > 0


@posix_only
def test_a_cluster_without_the_users_files_that_loses_a_worker(tmp_path, gate, baseline, monkeypatch):
    distributed = pytest.importorskip("distributed")
    file, lost = mixed(tmp_path / "mine", gate), []
    connect = distributed.Client

    def connect_and_remove_the_files(*arguments, **keywords):
        shutil.rmtree(file.parent)
        return connect(*arguments, **keywords)

    def kill_a_busy_worker(_):
        if not lost and (pid := stuck_at(gate)):
            lost.append(psutil.Process(int(pid)).parent())
            lost[0].kill()

    monkeypatch.setattr(distributed, "Client", connect_and_remove_the_files)
    close(gate)
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        silence_logs=50,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        results = run_tournament(
            file, tmp_path / "out", scheduler=cluster.scheduler_address, progress=kill_a_busy_worker
        )
    assert lost
    assert_same(results, baseline)


SCRIPT = """
import functools, sys
import teachgym as tg
from teachgym.tournament import Tournament, run_tournament

WORDS = {"a", "set", "of", "strings"}

@functools.cache
def double(n):
    return n and 2 + double(n - 1)

class Shower(tg.Teacher):
    def __init__(self, concepts, seed=None, instance=0):
        super().__init__(concepts, seed)
        self.instance = instance

    def act(self, observation):
        assert "set" in WORDS
        return double(self.instance) + observation["target"][self.instance]

teachers = {"first": Shower, "second": functools.partial(Shower, instance=1)}
teachers["third"] = lambda concepts, seed: Shower(concepts, seed, 2)
table = tg.ConceptClass([[0, 0, 0], [0, 1, 0], [1, 1, 0], [1, 0, 0]], weights=[5, 3, 2])
results = run_tournament(Tournament(scenarios=table, teachers=teachers, k=1, episodes=8), "out", workers=1)
print([(standing.label, round(standing.regret, 9)) for standing in results.teachers])
"""


def test_classes_and_factories_in_a_script_without_a_main_guard(tmp_path):
    def run(script, hash_seed):
        (tmp_path / "script.py").write_text(script)
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.run(
            [sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    assert run(SCRIPT, "1").stdout == "[('first', 0.0), ('second', 0.2), ('third', 0.5)]\n"
    assert run("# moved down a line\n" + SCRIPT, "2").returncode == 0
    assert "the agent third has changed" in run(SCRIPT.replace('"strings"', '"words"'), "1").stderr


@pytest.mark.parametrize(
    ("changes", "edited", "message"),
    [
        ({"seed": 1}, None, "seed was 0, and is now 1"),
        ({"episodes": 21}, None, "episodes was 20, and is now 21"),
        ({"k": [1]}, None, r"k for white-lie was \[1, 2\], and is now \[1\]"),
        ({"learners": ["worst-case"]}, None, "learners was"),
        ({"max_lies": 0}, None, "max_lies for white-lie was None"),
        ({}, ("bad.py", "# edited\n"), r"bad\.py, a file of Gambler, has changed"),
        ({}, ("neighbour.py", "# edited\n"), r"neighbour\.py, a file of Reader, has changed"),
        ({}, ("data/instance.txt", " "), r"instance\.txt, a file of Reader, has changed"),
        ({}, ("data/table.csv", "new,1,1,1\n"), r"the table of data/table\.csv has changed"),
    ],
)
def test_a_change_is_named_and_nothing_is_overwritten(tmp_path, gate, baseline, changes, edited, message):
    file = mixed(tmp_path, gate, **changes)
    if edited:
        with (tmp_path / edited[0]).open("a") as source:
            source.write(edited[1])
    before = {path: path.read_bytes() for path in baseline.folder.glob("*.*")}
    with pytest.raises(InputError, match=message):
        run_tournament(file, baseline.folder)
    assert {path: path.read_bytes() for path in baseline.folder.glob("*.*")} == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_moved_file_saved_on_windows_is_the_same_tournament(tmp_path, gate, baseline, encoding):
    file = mixed(tmp_path, gate)
    text = "# Café\n" + file.read_text().replace('"data/instance.txt"', r"'data\instance.txt'")
    file.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    out = shutil.copytree(baseline.folder, tmp_path / "out")
    assert_same(run_tournament(file, out), baseline)


def test_an_agent_that_seldom_draws_on_a_global_generator_has_it_seeded_for_each_episode(tmp_path):
    file = write_tournament(tmp_path, scenarios="white-lie", teachers="mine.py:Seldom", episodes=2000)
    (tmp_path / "mine.py").write_text(
        "import random, teachgym\n"
        "class Seldom(teachgym.Teacher):\n"
        "    def act(self, seen): return random.randrange(10) if self.seed % 20 == 0 else self.stop\n"
    )
    rows = episodes(run_tournament(file, tmp_path / "out", workers=1).folder)
    match = Match("white-lie", f"{tmp_path}/mine.py:Seldom")
    match.seeds_global_generators = True
    played = [match.play(int(row["seed"]), int(row["target"])) for row in rows]
    assert [(str(one.error), str(one.lies)) for one in played] == [(row["error"], row["lies"]) for row in rows]


@posix_only
def test_a_noisy_start_a_forked_child_and_a_read_of_input_hold_nothing_up(tmp_path, monkeypatch):
    file = write_tournament(tmp_path, scenarios="white-lie", teachers="mine.py:Messy", episodes=1, regret_time_limit=0)
    (tmp_path / "sitecustomize.py").write_text("print('Welcome', end='', flush=True)")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")]))
    (tmp_path / "mine.py").write_text(
        "import os, time, teachgym\n"
        "class Messy(teachgym.Teacher):\n"
        "    def act(self, seen):\n"
        "        if not (child := os.fork()): time.sleep(600)\n"
        f"        open({str(tmp_path / 'child')!r}, 'w').write(str(child))\n"
        "        try: input()\n"
        "        except EOFError: os._exit(7)\n"
    )
    monkeypatch.setattr(tempfile, "tempdir", str(scratch := tmp_path / "scratch"))
    scratch.mkdir()
    (row,) = episodes(run_tournament(file, tmp_path / "out", workers=1).folder)
    os.kill(int((tmp_path / "child").read_text()), signal.SIGKILL)
    assert (row["reason"], list(scratch.iterdir())) == ("ended its process with exit status 7", [])


def test_workers_end_when_they_are_dropped_as_on_a_cluster_whose_client_was_killed():
    before = set(psutil.Process().children())
    workers = Workers(pickle.dumps(plan_of(Tournament(scenarios="white-lie"))))
    assert workers.check(Side.TEACHER, 0) == ""
    (worker,) = set(psutil.Process().children()) - before
    del workers
    assert not is_running(worker)
