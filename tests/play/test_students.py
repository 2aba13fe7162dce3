"""Agents as students write them get, from every runner, the score that a plain loop gives them."""

import itertools
import json
import shutil
import tempfile
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tournament_files import SAMPLES, column, episodes

import reference
import teachgym as tg
from teachgym.envs.teach import TeachEnv
from teachgym.registry import AgentSpec
from teachgym.seeds import derive_seed
from teachgym.ui.report.standings import notes, ranked_sides, standings_table

TEACHERS = "SlowCoin Exploring Shuffled OwnGenerator DrawsTwice Planner Cached Plain Shy Delegating".split()  # noqa: SIM905
SEARCHABLE = "SharedNotes Contrary Sceptic Eager Closure FitsWhenAsked ArrayView Recent Smoothed".split()  # noqa: SIM905
WITH_LIBRARIES = ["Neighbour", "Stump"]
TORCH = [pytest.param(name, marks=pytest.mark.training) for name in ("Network", "RandomNetwork")]
CONCEPTS = tg.ConceptClass(np.random.default_rng(1).random((9, 5)) < 0.5)


def teacher(name, folder=SAMPLES / "students"):
    return f"{folder}/teachers.py:{name}"


def learner(name, folder=SAMPLES / "students"):
    return f"{folder}/learners.py:{name}"


@pytest.fixture
def own_copy(tmp_path):
    """For agents that change their module, which lasts as long as the process."""
    return shutil.copytree(SAMPLES / "students", tmp_path / "students")


def error_after(pupil, concepts, target, examples, seed=0):
    built = tg.make_agent(pupil, concepts, seed)
    for example in examples:
        built.learn(*example)
    answer = built.probabilities() if hasattr(built, "probabilities") else built.hypothesis()
    return np.abs(np.asarray(answer, float) - concepts.matrix[target]).mean()


def plain_loop(tutor, pupil, concepts, k, seed, target):
    """Newly built agents, and no runner: the error and the examples."""
    tutor = tg.make_agent(AgentSpec.of(tutor).against(AgentSpec.of(pupil)), concepts, derive_seed(seed, "player"))
    lax = not getattr(AgentSpec.of(pupil).factory(), "needs_version_space", True)
    env = TeachEnv(concepts=concepts, k=k, target=target, learner="perceptron" if lax else "worst-case")
    (observation, _), over = env.reset(), False
    while not over:
        observation, _, over, _, _ = env.step(tutor.act(observation))
    pupils_seed = int(np.random.default_rng(derive_seed(seed, "environment")).bit_generator.random_raw(2)[1])
    return error_after(pupil, concepts, target, env.episode.examples, pupils_seed), env.episode.examples


class Logged(gym.Wrapper):
    def __init__(self, env):
        super().__init__(env)
        self.log = []

    def step(self, action):
        step = self.env.step(action)
        self.log += [self.unwrapped.episode] * step[2]
        return step


def compare_runners(cli, folder, tutor, pupil, concepts, seed):
    np.save(folder / "table.npy", concepts.matrix)
    match = tg.Match(concepts, tutor, pupil, k=2)
    played = list(match.episodes(10, seed))
    assert match.breaches() == []
    for number, episode in enumerate(played):
        error, examples = plain_loop(tutor, pupil, concepts, 2, derive_seed(seed, number), episode.target)
        assert (episode.error, episode.examples) == (pytest.approx(error), examples)
    options = "--teacher", tutor, "--learner", pupil, "-k", 2, "--episodes", 10, "--seed", seed
    printed = json.loads(cli("run", folder / "table.npy", *options, "--json", "--record", folder / "run.json").out)
    assert (list(tg.load_record(folder / "run.json").episodes), printed["notes"]) == (played, [])
    if not pupil.endswith(("Guessing", "RandomNetwork")):  # these have no optimum to set an episode beside
        env = Logged(TeachEnv(concepts=concepts, k=2, learner=pupil))
        assert tg.evaluate(tutor, env, 10, seed).breaches == ()
        assert env.log[:10] == played


def compare_tournament(folder, tutors, pupils, concepts, seed=0, workers=1, count=9):
    fields = {"teachers": tutors, "learners": pupils, "episodes": count, "seed": seed, "regret_time_limit": 0}
    results = tg.run_tournament(tg.Tournament(scenarios=concepts, k=2, **fields), folder / f"out{workers}", workers)
    rows = episodes(results.folder)
    assert len(rows) == len(tutors) * len(pupils) * count
    for row in rows:
        error, examples = plain_loop(row["teacher"], row["learner"], concepts, 2, int(row["seed"]), int(row["target"]))
        assert (float(row["error"]), int(row["moves"]), row["status"]) == (pytest.approx(error), len(examples), "ok")
    assert [one.label for one in results.teachers + results.learners if one.breaches] == []
    return rows


@pytest.mark.parametrize("name", TEACHERS)
def test_each_teacher_in_each_runner(cli, tmp_path, name):
    compare_runners(cli, tmp_path, teacher(name), "halving", CONCEPTS, seed=3)


@pytest.mark.parametrize("name", [*SEARCHABLE, *WITH_LIBRARIES, "Guessing", *TORCH])
def test_each_learner_in_each_runner(cli, tmp_path, name):
    compare_runners(cli, tmp_path, teacher("Shuffled"), learner(name), CONCEPTS, seed=4)


def test_each_agent_in_a_tournament(tmp_path):
    compare_tournament(tmp_path / "a", [*map(teacher, TEACHERS)], ["halving"], CONCEPTS)
    compare_tournament(tmp_path / "b", ["pac"], [*map(learner, [*SEARCHABLE, *WITH_LIBRARIES, "Guessing"])], CONCEPTS)


@pytest.mark.training
def test_torch_learners_in_a_tournament(tmp_path):
    compare_tournament(tmp_path, ["pac"], [learner("Network"), learner("RandomNetwork")], CONCEPTS)


@settings(max_examples=2)
@given(seed=st.integers(0, 2**32))
def test_agents_that_keep_the_contract_play_alike_in_every_runner_and_on_any_workers(cli, seed):
    rng = np.random.default_rng(seed)
    concepts = tg.ConceptClass(rng.random((8, 5)) < 0.5)
    tutors = [teacher(name) for name in rng.choice(TEACHERS, 2, replace=False)]
    pupils = [learner(rng.choice(SEARCHABLE)), learner("Guessing")]
    with tempfile.TemporaryDirectory() as name:
        for tutor, pupil in itertools.product(tutors, pupils):
            compare_runners(cli, Path(name), tutor, pupil, concepts, seed)
        one, two = (compare_tournament(Path(name), tutors, pupils, concepts, seed, workers, 70) for workers in (1, 2))
    assert one == two


@pytest.mark.parametrize("name", [*SEARCHABLE, *WITH_LIBRARIES, "Misdeclared", TORCH[0]])
def test_a_search_agrees_with_playing_every_lesson_to_a_new_learner(name):
    concepts, pupil = tg.ConceptClass(CONCEPTS.matrix[:, :4]), learner(name)
    k, examples = 3 if name in SEARCHABLE else 2, list(itertools.product(range(4), (False, True)))
    lessons = [lesson for size in range(k + 1) for lesson in itertools.product(examples, repeat=size)]
    if tg.make_agent(pupil, concepts).needs_version_space:
        lessons = [lesson for lesson in lessons if reference.consistent(concepts, lesson)]
    for target, max_lies in ((0, None), (5, 0)):
        legal = [lesson for lesson in lessons if max_lies is None or not reference.lies(concepts, target, lesson)]
        found = tg.solve_against(concepts, target, k, pupil, max_lies)
        assert found.optimal
        assert found.error == pytest.approx(min(error_after(pupil, concepts, target, lesson) for lesson in legal))
        assert tg.Match(concepts, "optimal", pupil, k=k, max_lies=max_lies).play(0, target).error == found.error


def test_a_false_declaration_is_reported_and_not_believed(caplog):
    found, right = (tg.solve_against(CONCEPTS, 0, 3, learner(name)) for name in ("Misdeclared", "Recent"))
    assert found == right
    assert "Misdeclared declares remembers = 'examples', but answers differently" in caplog.text


@pytest.mark.parametrize("name", ["Hoarding", "Guessing", TORCH[1]])
def test_no_optimum_is_claimed_for_a_learner_that_gives_two_answers(own_copy, name):
    with pytest.raises(tg.InputError, match="is random, or keeps something"):
        tg.solve_against(CONCEPTS, 0, 2, learner(name, own_copy))


@pytest.mark.parametrize("name", ["Closure", "ArrayView", "FitsWhenAsked"])
def test_the_digit_seven_can_be_taught_in_three_examples(name):
    assert tg.solve_against(tg.load_class("digits"), 7, 3, learner(name)).error == 0
    result = tg.evaluate("optimal", TeachEnv("digits", k=3, target=7, learner=learner(name)), episodes=2)
    assert (result.mean_error, result.mean_regret) == (0, 0)


def test_an_overridden_predict_is_what_is_scored():
    assert tg.Match("digits", "teaching-set", learner("Contrary"), k=7, target=3).play().error == 1


def test_a_coin_tossed_while_building_is_tossed_for_each_episode():
    errors = [episode.error for episode in tg.Match("white-lie", teacher("SlowCoin")).episodes(200)]
    assert np.mean(errors) == pytest.approx(0.4, abs=0.05)


def test_a_rare_failure_is_within_the_interval():
    for seed in range(20):
        low, high = tg.evaluate(teacher("RarelySilent"), "white-lie", 20, seed).interval
        assert low <= 0.008 <= high


def test_notes_in_a_helper_module_last_for_one_episode(cli):
    options = "-k", 4, "--teacher", "teaching-set", "--learner", learner("SharedNotes"), "--target", "random"
    printed = json.loads(cli("run", "millionaire-2", *options, "--episodes", 12, "--json").out)
    concepts = tg.load_class("millionaire-2")
    for episode in printed["episodes"]:
        assert episode["error"] == error_after(
            options[5], concepts, episode["target"], tg.teaching_set(concepts, episode["target"])
        )
    assert printed["notes"] == []


@pytest.mark.parametrize("name", ["ModuleGenerator", "SeededOnce", "RoundRobin"])
def test_a_teacher_that_breaks_the_contract_gets_its_true_score_and_is_marked(cli, own_copy, name):
    options = "--teacher", teacher(name, own_copy), "--target", "random", "--episodes", 2000
    printed = json.loads(cli("run", "subset-trap", *options, "--json").out)
    assert printed["mean_error"] == pytest.approx(23 / 45, abs=0.03)
    env = TeachEnv("animals", k=2)
    assert f"{name} is not reproducible" in str(tg.evaluate(teacher(name, own_copy), env, 20))
    assert f"{name} is not reproducible" in cli("run", "animals", "-k", 2, *options[:2], "--episodes", 20).out


def test_a_tournament_marks_what_is_neither_exact_nor_reproducible(tmp_path):
    names = ["ModuleGenerator", "SeededOnce", "Boastful", "Exploring", "Planner"]
    tournament = tg.Tournament(scenarios="subset-trap", teachers={name: teacher(name) for name in names}, episodes=3001)
    results = tg.run_tournament(tournament, tmp_path, workers=2)
    standings = {one.label: one for one in results.teachers}
    for name in names[:2]:
        assert standings[name].breaches == ("not reproducible",)
        assert standings[name].expected_error.estimate == pytest.approx(23 / 45, abs=0.02)
    assert [standings[name].breaches for name in names[2:]] == [("not deterministic",), (), ()]
    assert [name for name in names if _is_exact(standings[name])] == ["Planner"]
    rows = {row["Teacher"]: [*row.values()] for row in standings_table(results, ranked_sides(results)[0])}
    assert rows["Planner"][2:4] == [f"= {standings['Planner'].expected_error.estimate:.3f}", ""]
    assert "SeededOnce (not reproducible)" in rows
    assert any(note.startswith("Boastful is not deterministic") for note in notes(results))


def _is_exact(standing):
    return standing.expected_error.low == standing.expected_error.high


def test_no_regret_is_given_against_a_learner_that_breaks_the_contract(tmp_path):
    pupils = {name: learner(name) for name in ("Hoarding", "Guessing", "SharedNotes", "FitsWhenAsked")}
    tournament = tg.Tournament(scenarios=CONCEPTS, k=2, teachers=["optimal", "pac"], learners=pupils, episodes=18)
    results = tg.run_tournament(tournament, tmp_path, workers=1)
    standings = {one.label: one for one in results.learners}
    assert {name: one.breaches for name, one in standings.items() if one.breaches} == {
        "Hoarding": ("not reproducible",)
    }
    assert [one.breaches for one in results.teachers] == [(), ()]
    assert any(note.startswith("optimal cannot be exact against Guessing") for note in notes(results))
    assert [name for name in pupils if standings[name].regret is None] == ["Hoarding", "Guessing"]
    for name in ("SharedNotes", "FitsWhenAsked"):
        rows = episodes(tmp_path, teacher="optimal", learner=name)
        best = [tg.solve_against(CONCEPTS, int(target), 2, pupils[name]).error for target in column(rows, "target")]
        assert [*map(float, column(rows, "error"))] == best


def test_a_lesson_cut_short_against_a_users_learner_is_not_called_proven(cli):
    options = "--teacher", "optimal(time_limit=0)", "--learner", learner("Closure"), "--target", 8, "-k", 1
    assert (
        "In 1 episode, optimal(time_limit=0) played a lesson that is not proven" in cli("run", "digits", *options).out
    )


def test_a_learner_is_asked_once_unless_the_reward_is_dense():
    class Counted(tg.Learner):
        asked = 0

        def learn(self, instance, label):
            pass

        def hypothesis(self):
            self.asked += 1
            return self.concepts.matrix[0]

    for reward, asked in (("sparse", 1), ("dense", 3)):
        env = TeachEnv("white-lie", k=3, learner=Counted, reward=reward)
        env.reset()
        for action in (1, 3, 5):
            env.step(action)
        assert env.learner.asked == asked


def test_an_error_below_the_optimum_is_a_broken_proof():
    class Lucky(tg.Learner):
        knows = False

        def learn(self, instance, label):
            pass

        def predict(self, instance):
            return Lucky.knows

    env = tg.RecordRegret(TeachEnv("white-lie", learner=Lucky))
    env.reset()
    Lucky.knows = True
    with pytest.raises(tg.BrokenProofError, match="error 0, below the proven 1"):
        env.step(1)
