"""Targets that are no row, allowed examples and pools of classifiers, through each way in."""

import json

import gymnasium as gym
import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import teachgym as tg
from teachgym.ui.source import SourceOptions

LABELS = (True, False, False, True)
TABLE = '[concepts]\ninstances = ["A", "B", "C", "D"]\nrows = ["A", "AB", "CD", "ACD"]\n'
ONLY_B_AND_C = (False, False, True, True, True, True, False, False)


def scenario_with(folder, fields):
    (folder / "mine.toml").write_text(f"k = 1\n{fields}\n{TABLE}")
    return tg.load_scenario(folder / "mine.toml")


@pytest.mark.parametrize("target", ["[1, 0, 0, 1]", "[true, false, false, true]", '["D", "A"]'])
def test_labels_in_a_scenario_file(tmp_path, target):
    assert scenario_with(tmp_path, f"target = {target}").target == LABELS


def test_labels_that_a_row_has_are_that_row(tmp_path):
    assert scenario_with(tmp_path, 'target = ["C", "D"]').target == 2


@pytest.mark.parametrize(
    "text",
    [
        "1\n0\n0\n1\n",
        "label\r\n1.0\r\n0.0\r\n0.0\r\n1.0\r\n",
        "1;0;0;1",
        "id,y\nw,1\nx,0\ny,0\nz,1\n",
        "id,y\nD,yes\nB,no\nA,yes\nC,no\n",
        "B,A,D,C\n0,1,1,0",
    ],
)
def test_labels_in_a_file_of_their_own(tmp_path, text):
    (tmp_path / "truth.csv").write_text(text)
    scenario = scenario_with(tmp_path, 'target = { file = "truth.csv" }')
    assert (scenario.target, scenario.files[-1].name) == (LABELS, "truth.csv")


@pytest.mark.parametrize(
    ("allowed", "expected"),
    [
        ('"positive"', (False, True) * 4),
        ('["B", "C"]', ONLY_B_AND_C),
        ("[0, 1, 1, 0]", ONLY_B_AND_C),
        ("[[0, 0], [1, 1], [1, 1], [0, 0]]", ONLY_B_AND_C),
        ("[1, 1, 1, 1]", None),
    ],
)
def test_allowed_in_a_scenario_file(tmp_path, allowed, expected):
    assert scenario_with(tmp_path, f"allowed = {allowed}").allowed == expected


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("target = [1, 0]", "target: it has 2 cells for 4 instances"),
        ("target = [1, -1, -1, 1]", "target: a cell is 1 or 0"),
        ('target = ["A", "E"]', "target: unknown instance 'E'"),
        ("target = [[1, 0], [1]]", "each label of the target"),
        ('target = { file = "absent.csv" }', "absent.csv"),
        ('target = { file = "words.csv" }', "one row or one column of yeses and noes"),
        ('allowed = "negative"', "allowed must be"),
        ("allowed = [[1, 0], [1, 1]]", "allowed must be a bool for each of the 4 instances"),
    ],
)
def test_bad_labels_and_masks_are_refused_by_name(tmp_path, fields, message):
    (tmp_path / "words.csv").write_text("id,y\nA,sick\nB,well\nC,well\nD,sick\n")
    with pytest.raises(tg.InputError, match=message):
        scenario_with(tmp_path, fields)


@pytest.mark.parametrize(
    ("ids", "message"),
    [("D C B AA", "unknown instance in .* 'AA'"), ("d c b a", "'d': did you mean 'D'"), ("D C B", "has nothing for A")],
)
def test_a_file_that_names_some_instances_is_never_read_by_position(tmp_path, ids, message):
    (tmp_path / "truth.csv").write_text("id,y\n" + "".join(f"{name},{i % 2}\n" for i, name in enumerate(ids.split())))
    with pytest.raises(tg.InputError, match=message):
        scenario_with(tmp_path, 'target = { file = "truth.csv" }')


def test_the_command_lines_options(tmp_path):
    source, truth = str(scenario_with(tmp_path, "").files[0]), tmp_path / "truth.csv"
    truth.write_text("1\n0\n0\n1\n")
    assert {SourceOptions(target=typed).load(source).target for typed in ("1,0,0,1", "A, D", str(truth))} == {LABELS}
    assert SourceOptions(allowed="B,C").load(source).allowed == ONLY_B_AND_C
    held = SourceOptions(held_out="A,D", allowed="positive").load(source)
    assert held.concepts.units.tolist() == [1, 0, 0, 1]
    assert np.flatnonzero(held.allowed).tolist() == [3, 5]
    for options, message in [
        (SourceOptions(held_out="A,E"), "--held-out: unknown instance 'E'"),
        (SourceOptions(allowed="absent.csv"), "--allowed: no file or instance is named 'absent.csv'"),
        (SourceOptions(allowed=""), "--allowed: no file or instance"),
        (SourceOptions(target="1,0"), "--target: it has 2 cells for 4 instances"),
    ]:
        with pytest.raises(tg.InputError, match=message):
            options.load(source)


def test_an_episode_is_recorded_whole(tmp_path):
    scenario = scenario_with(tmp_path, 'target = ["A", "D"]\nallowed = ["B", "C"]')
    env = gym.make("teachgym/Teach-v0", scenario=scenario, learner=tg.Mixture(["bayes"]), views="guesses")
    assert env.reset(seed=0)[0]["action_mask"].tolist() == [*ONLY_B_AND_C, True]
    env.step(2)
    episode = env.unwrapped.episode
    assert (episode.target, episode.member, episode.answer) == (LABELS, 0, pytest.approx((2 / 3, 0, 2 / 3, 2 / 3)))
    tg.save_record(tg.Record(scenario, "me", "mixture", (episode,)), tmp_path / "record.json")
    record = tg.load_record(tmp_path / "record.json")
    assert (record.episodes, record.scenario.target, record.scenario.allowed) == ((episode,), LABELS, ONLY_B_AND_C)
    fields = json.loads((tmp_path / "record.json").read_text())
    (tmp_path / "record.json").write_text(json.dumps(fields | {"allowed": [True]}))
    with pytest.raises(tg.InputError, match="damaged: allowed"):
        tg.load_record(tmp_path / "record.json")


def test_the_duel(tmp_path):
    duel = tg.duel_env(scenario_with(tmp_path, ""), target=LABELS, allowed=[0, 1, 1, 0])
    duel.reset(seed=0)
    duel.step(2)
    duel.step(2)
    assert duel.rewards["teacher_0"] == -2 / 4
    duel.reset()
    duel.step(1)
    assert duel.infos["teacher_0"]["forfeit"]


@pytest.mark.parametrize("game", ["Query", "Predict"])
@pytest.mark.parametrize(
    ("fields", "message"), [("target = [1, 0, 0, 1]", "must be a row"), ("allowed = ['A']", "for Teach")]
)
def test_the_other_games_refuse_both(tmp_path, game, fields, message):
    with pytest.raises(tg.InputError, match=message):
        gym.make(f"teachgym/{game}-v0", scenario=scenario_with(tmp_path, fields))


def test_a_class_from_classifiers():
    points = np.array([[0.0, 1], [1, 0], [2, 1], [3, 0]])
    tree = DecisionTreeClassifier().fit(points, ["low", "low", "high", "high"])
    concepts = tg.ConceptClass.from_classifiers({"tree": tree}, points, positive="high")
    assert (concepts.matrix.tolist(), list(concepts.names)) == ([[False, False, True, True]], ["tree"])
    concepts = tg.ConceptClass.from_classifiers((lambda x, j=j: x[:, j] > 0 for j in range(2)), points, [0, 0, 1, 1])
    assert concepts.matrix.astype(int).tolist() == [[0, 1, 1, 1], [1, 0, 1, 0]]
    assert (concepts.features.tolist(), concepts.total_units) == (points.tolist(), 2)
    for arguments, named, message in [
        (([tree], points), {}, "classifier 0 predicts 'low', 'high': say with positive="),
        (([DecisionTreeClassifier().fit(points, [-1, 1, 1, 1])], points[1:]), {}, "predicts -1, 1"),
        (([tree], points), {"positive": "hihg"}, "no classifier predicts positive='hihg'"),
        ((tree, points), {}, "a list of at least one"),
        (([tree, 3], points), {"positive": "low"}, "classifier 1 has no predict"),
        (([lambda x: x], points), {}, "one class for each point"),
        (([tree], points[0]), {}, "a vector for each instance"),
    ]:
        with pytest.raises(tg.InputError, match=message):
            tg.ConceptClass.from_classifiers(*arguments, **named)
