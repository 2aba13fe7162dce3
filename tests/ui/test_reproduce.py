import json

import pytest
from PIL import Image

from teachgym.agents.halving import Halving
from teachgym.agents.pac import Pac
from teachgym.agents.soa import StandardOptimal
from teachgym.agents.splitting import Splitting
from teachgym.agents.winnow import SparseWinnow
from teachgym.ui.reproduce import TOPICS, reproduce

FIGURES = {"monomials": "teaching-error", "mistakes": "mistakes", "pac": "pac", "active": "active", "bayes": "bayes"}


@pytest.mark.parametrize("topic", TOPICS)
def test_every_published_result_holds(cli, topic, tmp_path):
    status, out, _ = cli("reproduce", topic, "--json", "--plots", tmp_path / "new")
    results = json.loads(out)["results"]
    assert [result for result in results if not result["holds"]] == []
    assert status == 0
    assert len(results) >= 5
    if topic in FIGURES:
        with Image.open(tmp_path / "new" / f"{FIGURES[topic]}.png") as figure:
            assert (0x00, 0x72, 0xB2) in {colour for _, colour in figure.convert("RGB").getcolors(2**20)}


def test_a_broken_teacher_makes_the_command_fail(cli, monkeypatch):
    monkeypatch.setattr("teachgym.agents.honest.Honest.act", lambda teacher, observation: 0)
    status, out, _ = cli("reproduce", "teaching")
    assert status == 1
    assert "MISMATCH" in out
    assert "1 mismatch among" in out


@pytest.mark.parametrize(
    ("agent", "method", "broken", "topic", "claim"),
    [
        (Halving, "hypothesis", lambda self: self.concepts.labels(self.guess()), "mistakes", "Halving"),
        (StandardOptimal, "hypothesis", lambda self: self.concepts.labels(self.guess()), "mistakes", "SOA"),
        (SparseWinnow, "update", lambda *_: None, "mistakes", "Winnow2"),
        (
            Splitting,
            "choose",
            lambda self: int(self.version_space.counts().all(axis=1).argmax()),
            "active",
            "Splitting",
        ),
        (Pac, "act", lambda self, observation: self.stop, "pac", "two-bits"),
        (Pac, "act", lambda self, observation: 1 / 0, "pac", "The rest"),
    ],
)
def test_a_broken_agent_is_the_first_mismatch(monkeypatch, agent, method, broken, topic, claim):
    monkeypatch.setattr(agent, method, broken)
    assert next(result for result in reproduce(topic) if not result.holds).claim.startswith(claim)


def test_bad_arguments_are_named(cli, tmp_path):
    (tmp_path / "file").write_text("")
    assert "did you mean 'active'" in cli("reproduce", "activ").err
    assert "cannot make the folder" in cli("reproduce", "--plots", tmp_path / "file").err
