import pickle
import sys

import pytest

import teachgym as tg
from teachgym.registry import AgentSpec

SOURCE = """
import teachgym as tg
from beside_the_agent import ACTION

class Fixed(tg.Teacher):
    def __init__(self, concepts, seed=None, shift=0, learner=None):
        super().__init__(concepts, seed)
        self.shift, self.learner = shift, learner

    def act(self, observation):
        return ACTION + self.shift
"""


@pytest.fixture
def agent_file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    folder = tmp_path / "my (new) agents"
    folder.mkdir()
    (folder / "beside_the_agent.py").write_text("ACTION = 0")
    (folder / "mine.py").write_text(SOURCE, encoding="utf-8-sig")
    return folder / "mine.py"


def test_an_agent_from_a_file_takes_parameters_and_pickles(agent_file):
    agent = tg.make_agent(f"{agent_file}:Fixed(shift=3)", tg.load_class("white-lie"), seed=0)
    assert pickle.loads(pickle.dumps(agent)).act({}) == 3


def test_a_teacher_is_told_its_opponent_by_name(agent_file):
    match = tg.Match("white-lie", f"{agent_file}:Fixed", "halving")
    assert (match.player.learner, match.play().examples) == ("halving", [(0, False)])


def test_a_label_reads_back_as_its_spec():
    spec = AgentSpec.of({"name": "splitting", "epsilon": 0.25, "note": "a, b = (c)"})
    assert AgentSpec.of(str(spec)) == spec


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("gredy", "did you mean 'greedy'"),
        ("greedy(depth=2)", "unexpected keyword argument 'depth'"),
        ("greedy(2)", "write parameters as"),
        ("greedy(a=print(1))", "write parameters as"),
        ("nowhere.py:Sly", "FileNotFoundError"),
        ("no.such.module:Sly", "ModuleNotFoundError"),
        ("teachgym.agents.greedy:Sly", "no agent class called 'Sly'"),
        (7, "given as a name"),
    ],
)
def test_a_bad_agent_is_named(agent, message):
    with pytest.raises(tg.InputError, match=message):
        tg.make_agent(agent, tg.load_class("white-lie"))
