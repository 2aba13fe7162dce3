import itertools
import json

import matplotlib as mpl
import pytest

import teachgym as tg
from teachgym.measures import LearnerCurves, analysis
from teachgym.ui.text import error_text


def values(rows, key):
    return [row[key]["value"] for row in rows]


def test_json_holds_every_measure(cli):
    status, out, _ = cli("analyze", "white-lie", "--json")
    found = json.loads(out)
    assert (status, found["proven"], found["target_name"]) == (0, True, "ABCDE")
    dimensions = {name: bounds["value"] for name, bounds in found["dimensions"].items()}
    assert dimensions == {"teaching": 3, "recursive": 2, "vc": 2, "littlestone": 2}
    assert found["teaching_dimensions"] == [3, 1, 2, 2, 2, 2]
    assert values(found["target_errors"], "honest") == [0.6, 0.6, 0.2, 0]
    assert values(found["target_errors"], "with_lies") == [0.6, 0.2, 0.2, 0]
    assert values(found["class_errors"], "with_lies") == [0.8, 0.4, 0.2, 0]
    assert [(lie["target"], lie["k"], lie["examples"]) for lie in found["paying_lies"]] == [(0, 1, [[0, False]])]


@pytest.mark.parametrize(
    ("arguments", "said", "unsaid"),
    [
        (["white-lie"], "A lie pays for 1 of 6 targets.", "range"),
        (["millionaire-2"], "A lie never pays.", "range"),
        (["monomials-empty", "-k", 2], "The table stops at k = 2", "A lie never pays."),
        (["white-lie", "--max-lies", 0], "3/5", "With lies"),
        (["intervals", "--time-limit", 0], "1 to 7", "never pays"),
    ],
)
def test_the_summary_claims_only_what_was_proven(cli, arguments, said, unsaid):
    status, out, _ = cli("analyze", *arguments)
    assert status == 0
    assert said in out
    assert unsaid not in out


def test_ctrl_c_prints_and_draws_what_is_known(cli, monkeypatch, tmp_path):
    def interrupted(concepts):
        raise KeyboardInterrupt
        yield

    monkeypatch.setattr(analysis, "_SHORTEST_TURN", 600)  # even if it has to compile
    monkeypatch.setattr(analysis, "vc_search", interrupted)
    status, out, _ = cli("analyze", "intervals", "--json", "--plot", tmp_path / "cut.pdf")
    found = json.loads(out)
    assert (status, found["proven"]) == (130, False)
    assert found["dimensions"]["littlestone"]["value"] == 6
    assert found["dimensions"]["vc"] == {"value": None, "lower": 1, "upper": 6}
    assert (tmp_path / "cut.pdf").read_bytes().startswith(b"%PDF")


def test_names_stay_text_in_the_terminal_and_the_plot(cli, tmp_path):
    name = r"$\nope_$[red]"
    (tmp_path / "$a^$.csv").write_text(f"name,a,b\n{name},1,0\nplain,0,1\nother,1,1\n")
    with mpl.rc_context({"text.usetex": True}):
        status, out, _ = cli("analyze", tmp_path / "$a^$.csv", "--target", name, "--plot", tmp_path / "plot.svg")
    assert status == 0
    assert f"Target {name}" in out
    assert f"Target {name}" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--plot", "a.txt"], "must end in"), (["--plot", "no/a.png"], "missing"), (["--time-limit", -1], "seconds")],
)
def test_bad_options_are_refused_before_any_work(cli, arguments, cause):
    status, out, err = cli("analyze", "white-lie", *arguments)
    assert (status, out) == (2, "")
    assert cause in err


def test_a_learners_curves_are_its_exact_errors(cli, tmp_path):
    arguments = "analyze", "white-lie", "--learner", "bayes(noise=0.05)", "-k", 2
    found = json.loads(cli(*arguments, "--json", "--plot", tmp_path / "curves.png").out)
    assert values(found["target_errors"], "honest") == pytest.approx([13 / 30, 17 / 60, 481 / 3810])
    assert values(found["target_errors"], "with_lies") == pytest.approx([13 / 30, 31 / 120, 481 / 3810])
    assert [count["value"] for count in found["lying_targets_by_k"]] == [0, 1, 0]
    assert (tmp_path / "curves.png").exists()
    assert cli(*arguments).out.count("a lie pays") == 1


def test_without_a_target_a_learners_curves_are_for_the_worst_one():
    concepts = tg.families.random_table(12, 6, seed=1)
    curves, expected = LearnerCurves(concepts, "worst-case", k=3), tg.measures.error_curve(concepts, None, 3)
    assert not curves.proven
    list(curves.run())
    assert curves.bounds[:, 1].T.tolist() == [list(expected)] * 2


def test_a_learners_curves_cut_short_have_a_lower_bound_at_every_k_and_no_lie_at_0():
    curves = LearnerCurves(tg.families.powerset(6), "bayes", k=3)
    for _ in itertools.islice(curves.run(), 9):
        pass
    assert (curves.bounds[:, :, 0] > 0).all()
    assert curves.lying_targets[0].tolist() == [0, 0]


def test_an_error_within_rounding_of_nothing_is_written_as_0():
    concepts = tg.load_class("white-lie")
    assert [error_text(concepts, error) for error in (1e-17, 0.2, 0.25)] == ["0", "1/5", "0.25"]


def test_labels_and_allowed_examples_are_used(cli):
    found = json.loads(cli("analyze", "white-lie", "--allowed", "positive", "-k", 1, "--json").out)
    assert values(found["target_errors"], "with_lies") == [0.6, 0.6]
    found = json.loads(cli("analyze", "millionaire", "--target", "1,1,0,0", "-k", 1, "--json").out)
    assert values(found["target_errors"], "honest") == [0.75, 0.25]


def test_solve_takes_a_learner(cli):
    found = json.loads(cli("solve", "white-lie", "--learner", "bayes(noise=0.05)", "--json").out)
    assert (found["error"], found["honest"]["error"]) == pytest.approx((31 / 120, 17 / 60))
    assert "No lie does better" in cli("solve", "white-lie", "--learner", "halving").out
    assert "noise must be" in cli("solve", "white-lie", "--learner", "bayes(noise=2)").err
