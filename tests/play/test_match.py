import numpy as np
import pytest

import teachgym as tg


def answering(value):
    class Constant(tg.Learner):
        def predict(self, instance):
            return value

        def learn(self, instance, label):
            pass

    return Constant


@pytest.mark.parametrize("game", ["teach", "predict"])
@pytest.mark.parametrize("value", [0.7, -1, None, "no"])
def test_a_prediction_that_is_no_label_is_refused(game, value):
    with pytest.raises(tg.InputError, match=r"predict\(\) returns must be True or False"):
        tg.Match("white-lie", "pac", answering(value), game).play()


@pytest.mark.parametrize("game", ["teach", "predict"])
@pytest.mark.parametrize(("value", "error"), [(1, 0), (np.True_, 0), (np.float32(1), 0), (np.int8(0), 1)])
def test_ones_and_zeros_are_labels(game, value, error):
    assert tg.Match("white-lie", "pac", answering(value), game).play().error == error


@pytest.mark.parametrize("labels", [[1, -1], [0.5, 1], ["y", "n"], [None, 1]])
def test_a_hypothesis_holds_labels_only(labels):
    with pytest.raises(tg.InputError, match="must be True or False"):
        tg.ConceptClass([[0, 1]]).error(labels, 0)


@pytest.mark.parametrize("value", [0.7, -1, None, "no"])
def test_an_adversarys_answer_that_is_no_label_is_refused(value):
    class Vague(tg.Adversary):
        def pose(self):
            return 0

        def answer(self, instance, prediction):
            return value

    with pytest.raises(tg.InputError, match=r"answer\(\) returns must be True or False"):
        tg.Match("white-lie", Vague, "halving", "predict").play()


def test_a_class_can_stand_for_a_scenario():
    assert tg.Match(tg.load_class("white-lie"), k=1, target="ABCDE").play().error == 0.2


def test_run_seeds_agents_that_ignore_their_seed(cli, tmp_path):
    (tmp_path / "dice.py").write_text(
        "import random, teachgym\nclass Dice(teachgym.Teacher):\n    def act(self, _): return random.randrange(10)"
    )
    arguments = "run", "white-lie", "--teacher", f"{tmp_path}/dice.py:Dice", "--episodes", 20, "--json"
    assert cli(*arguments).out == cli(*arguments).out != cli(*arguments, "--seed", 1).out
