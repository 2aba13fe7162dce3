"""Whatever has happened to the cache, a kernel gives its answer."""

import importlib.util
import sys

import numba
import pytest

SOURCE = "from teachgym.compiled.jit import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Load a kernel as a new process would. Gives its answer, and whether it came from the cache."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "doubling.py").write_text(SOURCE)

    def load(argument=21):
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        monkeypatch.setitem(sys.modules, "doubling", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        return module.double(argument), bool(module.double.stats.cache_hits)

    return load


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:900] + bytes(50) + data[950:] + b"."],
    ids=["empty", "cut short", "overwritten"],
)
def test_a_damaged_file_is_compiled_and_saved_again(run, tmp_path, damage):
    assert [run(), run()] == [(42, False), (42, True)]
    (file,) = (tmp_path / "cache").rglob("*.nbc")
    file.write_bytes(damage(file.read_bytes()))
    assert [run(), run()] == [(42, False), (42, True)]


def test_a_file_that_can_be_neither_read_nor_replaced_is_bypassed(run, tmp_path):
    run()
    (file,) = (tmp_path / "cache").rglob("*.nbc")
    file.unlink()
    file.mkdir()
    assert run() == (42, False)


def test_one_signatures_code_is_never_served_for_another(run, tmp_path):
    assert [run(1), run(0.25)] == [(2, False), (0.5, False)]
    first, second = (tmp_path / "cache").rglob("*.nbc")
    first.write_bytes(second.read_bytes())
    assert [run(1)[0], run(0.25)[0]] == [2, 0.5]
