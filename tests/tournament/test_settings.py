"""Tournaments on real data, against hidden learners, and across systems."""

import pickle
import pickletools

import numpy as np
import pytest
from tournament_files import column, episodes

import teachgym as tg
from teachgym.envs.teach import TeachEnv
from teachgym.tournament.plan import plan_of
from teachgym.ui.report.episodes import for_powershell

CONCEPTS = tg.ConceptClass(np.random.default_rng(0).random((12, 7)) < 0.5)
LABELS, ALLOWED = [1, 1, 1, 0, 0, 0, 1], [0, 1, 0, 1, 0, 1, 1]


@pytest.mark.parametrize("teachers", [["optimal", "random"], ["random"]])
def test_labels_that_are_no_row_and_allowed_examples(tmp_path, teachers):
    scenario = TeachEnv(concepts=CONCEPTS, k=2, target=LABELS).scenario
    fields = {
        "scenarios": scenario,
        "teachers": teachers,
        "learners": ["worst-case", "bayes(noise=0.1)"],
        "episodes": 5,
    }
    results = tg.run_tournament(tg.Tournament(**fields, allowed=np.array(ALLOWED, bool)), tmp_path, workers=1)
    optima = [tg.solve_against(CONCEPTS, LABELS, 2, one, allowed=ALLOWED).error for one in fields["learners"]]
    assert optima[1] > tg.solve_against(CONCEPTS, LABELS, 2, fields["learners"][1]).error
    for standing in results.teachers:
        assert standing.mean_error - standing.regret == pytest.approx(np.mean(optima))
    assert set(column(episodes(tmp_path), "target")) == {""}
    assert tg.load_results(tmp_path).pairings == results.pairings
    with pytest.raises(tg.InputError, match="allowed for table has changed"):
        tg.run_tournament(tg.Tournament(**fields), tmp_path)


@pytest.mark.parametrize("teachers", [["optimal"], ["pac"]])
def test_luck_against_a_drawn_learner_is_neither_regret_nor_a_broken_proof(tmp_path, teachers):
    learners = {"hidden": tg.Mixture(["halving", "candidate-elimination"]), "drawing": "random-consistent"}
    tournament = tg.Tournament(scenarios=CONCEPTS, k=[0, 2], teachers=teachers, learners=learners, episodes=60)
    results = tg.run_tournament(tournament, tmp_path, workers=1)
    assert [(one.regret, one.forfeits, one.breaches) for one in results.learners] == [(None, 0, ())] * 2
    assert not any(result.beat_optimum or result.unproven for result in results.pairings.values())


@pytest.mark.parametrize(
    ("learner", "exact"),
    [("bayes(noise=0.1)", True), ("random-consistent", False), (tg.Mixture(["halving", "bayes"]), False)],
)
def test_an_expected_error_is_exact_and_a_drawn_one_is_not(learner, exact):
    match = tg.Match(CONCEPTS, "greedy", learner, k=1)
    assert match.deterministic == exact
    assert not exact or len({match.play(seed, 0) for seed in range(9)}) == 1


def test_a_teacher_sees_a_hidden_learners_guesses():
    episode = tg.Match(CONCEPTS, "pac", tg.Mixture(["halving", "winnow"]), k=2).play()
    assert None not in [move.prediction for move in episode.moves]


def test_a_plan_holds_no_path_of_this_system(tmp_path):
    np.save(tmp_path / "table.npy", CONCEPTS.matrix)
    teacher = {"name": "policy", "path": tmp_path / "table.npy"}
    plan = plan_of(tg.Tournament(scenarios=tmp_path / "table.npy", k=1, teachers=[teacher]))
    (entrant,), _ = plan.entrants.values()
    named = {
        argument for packed in (pickle.dumps(plan), entrant.packed) for _, argument, _ in pickletools.genops(packed)
    }
    assert "PurePosixPath" in named
    assert named.isdisjoint({"PosixPath", "WindowsPath"})
    assert entrant.spec("").parameters["path"].is_file()


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("--teacher", "--teacher"),
        ("f(a=1)", "'f(a=1)'"),
        ("it's $(x)", "'it''s $(x)'"),
        ("a\u2019b", "'a\u2019\u2019b'"),
    ],
)
def test_commands_are_quoted_for_powershell(word, quoted):
    assert for_powershell(word) == quoted


def test_a_forfeit_for_an_example_that_is_not_allowed_says_so(tmp_path):
    class First(tg.Teacher):
        def act(self, observation):
            return int(observation["target"][0])

    tournament = tg.Tournament(scenarios=CONCEPTS, k=2, teachers=First, allowed=[*map(bool, ALLOWED)], episodes=2)
    tg.run_tournament(tournament, tmp_path, workers=1)
    assert column(episodes(tmp_path), "reason") == ["showed an example that is not allowed"] * 2
