"""Commands where the output is narrow or full, compilation is turned off, or an earlier write was killed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from teachgym.storage import replacing


def python(*arguments, stdout=subprocess.PIPE, **variables):
    command, environment = [sys.executable, *map(str, arguments)], os.environ | variables
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=environment, encoding="cp1252")


def test_a_name_that_the_outputs_encoding_lacks_is_spelt_out(tmp_path):
    (tmp_path / "pets.csv").write_text("name,a,b\nŁoś,1,0\ncat,0,1\n", encoding="utf-8")
    run = python("-m", "teachgym", "solve", tmp_path / "pets.csv", "--target", 0, "-k", 1, PYTHONIOENCODING="cp1252")
    assert (run.returncode, r"Teaching \u0141o\u015b" in run.stdout) == (0, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_full_disk_is_one_line(options):
    with Path("/dev/full").open("w") as full:
        run = python("-m", "teachgym", "solve", "white-lie", *options, stdout=full)
    assert (run.returncode, run.stderr.splitlines()[-1]) == (
        1,
        "Error: cannot write the output: No space left on device",
    )
    assert "Traceback" not in run.stderr


def test_the_next_write_clears_away_what_a_killed_one_left(tmp_path):
    killed = (
        "import os, sys, teachgym.storage as s\nwith s.replacing(sys.argv[1]) as f: f.write_text('half'); os._exit(1)"
    )
    python("-c", killed, path := tmp_path / "lesson [1].json")
    assert len(list(tmp_path.iterdir())) == 1
    with replacing(path) as scratch:
        scratch.write_text("whole")
    assert list(tmp_path.iterdir()) == [path]


def test_turning_numba_off_applies_to_the_users_code_alone(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import numba, teachgym as tg\n"
        "from teachgym.compiled.jit import kernel, subroutine\n"
        "half = subroutine(lambda x: x / 2)\n"
        "print(kernel(lambda x: half(x))(1), tg.Match('white-lie').play().error, type(numba.njit(lambda: 0)).__name__)"
    )
    run = python(tmp_path / "mine.py", NUMBA_DISABLE_JIT="1")
    assert run.stdout == "0.5 0.2 function\n", run.stderr
