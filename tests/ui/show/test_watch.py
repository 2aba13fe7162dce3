import json
import threading

import numpy as np
import pygame
import pytest

import teachgym as tg
from teachgym.envs.teach import TeachEnv
from teachgym.play.records import Record, save_record
from teachgym.rules.episode import Episode, Move
from teachgym.scenario.setting import setting
from teachgym.ui.show.logic.commentary import commentate, live, record_of
from teachgym.ui.show.logic.job import Job
from teachgym.ui.show.logic.seating import seated, seats
from teachgym.ui.show.paint.controls import Item
from teachgym.ui.show.screens import watch
from teachgym.ui.show.screens.friend import Friend


@pytest.mark.parametrize(
    ("scenario", "game", "learner", "view"),
    [
        ("thresholds", "query", "splitting", "line"),
        ("arcs", "teach", "halving", "circle"),
        ("rectangles", "teach", "worst-case", "grid"),
        ("disjunctions", "predict", "winnow", "weights"),
        ("two-bits", "predict", "soa", "table"),
    ],
)
def test_a_match_chosen_in_the_window_is_the_one_that_python_plays(play, scenario, game, learner, view):
    player = play(setting(scenario, k=3))
    player.click("Watch two agents", game, "seed +1")
    player.click(Item("learner", seats()[game][1].index(learner)), "Watch")
    assert player.screen.view == view
    while not player.screen.at_end:
        player.press("right")
        player.settle()
        assert not player.collisions()
    shown, expected = player.screen.slide.snapshot.episode, tg.Match(scenario, None, learner, game, k=3).play(1)
    assert (shown.moves, shown.error, shown.target, shown.over) == (
        expected.moves,
        expected.error,
        expected.target,
        True,
    )
    player.press("v")
    assert player.screen.view == "table"


def test_every_pair_on_offer_can_play():
    scenario = setting("thresholds", k=1, target=3)
    for game, (teachers, learners) in seats().items():
        for teacher in teachers or [None]:
            for learner in learners:
                assert seated(scenario, teacher, learner, game).play(0).over


def test_the_weights_on_show_are_the_learners_own():
    match = tg.Match("disjunctions", None, "winnow(alpha=3)", "predict", k=20)
    slides = commentate(record_of(match, 2))
    learner = tg.make_agent("winnow", match.scenario.concepts, alpha=3)
    for turn, example in enumerate(match.play(2).examples, 1):
        learner.learn(*example)
        assert np.array_equal(slides.slide(turn).snapshot.weights.now, learner.weights)
    assert learner.weights.max() > 1


def test_a_learner_that_does_not_bear_the_record_out_is_not_shown():
    record = record_of(tg.Match("disjunctions", None, "halving", "predict", k=20), 2)
    assert commentate(Record(record.scenario, "pac", "winnow", record.episodes)).slide(3).snapshot.weights is None


@pytest.mark.parametrize("label", ["{}:Agent", "optimal(learner='{}:Agent')", "not an agent(", "winnow(alpha=0)"])
def test_a_records_labels_load_no_code(tmp_path, label):
    module, sign = tmp_path / "agent.py", tmp_path / "loaded"
    module.write_text(f"open({str(sign)!r}, 'w').close()")
    record = record_of(tg.Match("white-lie", "random", "halving"), 0)
    slides = commentate(Record(record.scenario, label.format(module), label.format(module), record.episodes))
    assert slides.slide(slides.length - 1).snapshot.error == record.episodes[0].error
    assert not sign.exists()


def test_a_record_plays_even_if_its_label_names_a_learner_that_could_not_have_played_it():
    moves = (Move(0, True), Move(1, True))
    episode = Episode("teach", 1, moves, over=True, error=0.25, lies=1, answer=(True, True, False, False))
    slides = commentate(Record(setting("millionaire", k=2), "mine", "halving", (episode,)))
    assert [slides.slide(index).snapshot.error for index in range(slides.length)] == [None, None, 0.25, 0.25]


def test_a_forfeit_is_shown():
    forfeit = Episode("teach", 1, (Move(0, True), Move(1, True)), over=True, error=1.0, lies=1, forfeit=True)
    slides = commentate(Record(setting("millionaire", k=2), "mine", "worst-case", (forfeit,)))
    assert [slides.slide(index).snapshot.error for index in range(slides.length)] == [0.5, 0.5, 1, 1]
    assert "forfeits" in slides.slide(3).caption


def test_the_chooser_opens_a_table_and_a_dropped_record_plays(play, tmp_path, monkeypatch):
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/pets.csv").write_text("name,fur,wings\ncat,yes,no\nhen,no,yes\nbat,yes,yes\n")
    monkeypatch.chdir(tmp_path)
    player = play()
    player.press("d", "o", "down", "return", "return", "return", "9")
    assert player.screen.slides.title == "pets.csv"
    assert player.screen.slide.snapshot.error == 0
    match = tg.Match("intervals", "random")
    episodes = (match.play(0), match.play(1))
    save_record(Record(match.scenario, "random", "worst-case", episodes), tmp_path / "episodes")
    player.drop(tmp_path / "episodes")
    player.press("n", "9")
    assert player.screen.slide.snapshot.episode == episodes[1]


@pytest.mark.parametrize("content", ["name,a\nx,yes\ny,?\nz,no\n", json.dumps({"version": 99})])
def test_a_bad_file_gives_a_notice_and_play_goes_on(play, tmp_path, content):
    (tmp_path / "bad.csv").write_text(content)
    player = play()
    player.drop(tmp_path / "bad.csv")
    assert "bad.csv" in player.app.notice
    assert player.app.notice in player.text
    player.press("a")
    assert "Five short scenes" in player.text


@pytest.mark.parametrize(("score", "ending"), [("worst", "error 5/16."), ("mean", "on average.")])
def test_a_classroom_is_shown_with_the_error_that_the_rules_gave_it(score, ending):
    classroom = tg.Classroom(["halving", "candidate-elimination"], score)
    record = record_of(tg.Match("intervals", "pac", classroom, k=3), seed=1)
    slides = commentate(record)
    last = slides.slide(slides.length - 1)
    assert last.snapshot.error == record.episodes[0].error
    assert last.caption.endswith(ending)


def test_each_seat_describes_the_agent_that_is_chosen_or_pointed_at(play):
    player = play()
    player.click("Watch two agents", "predict")
    assert "probably approximately correct" in player.text
    player.hover(Item("learner", seats()["predict"][1].index("soa")))
    player.settle()
    assert "Standard Optimal Algorithm" in player.text
    assert not player.collisions()


def test_a_large_table_scrolls_by_wheel_keys_and_bar(play):
    concepts = tg.ConceptClass(np.random.default_rng(0).random((3000, 400)) < 0.5)
    player = play(setting(concepts=concepts, target=0, k=1))
    player.click("Watch two agents", "predict", "Watch", "Pause")
    first, *_, last = (f"row {row}\n" for row in player.screen.slide.snapshot.rivals)
    assert first in player.text
    player.post(pygame.MOUSEWHEEL, y=-1)
    assert first not in player.text
    player.press("end")
    assert last in player.text
    player.press("home")
    assert first in player.text
    bar = player.app.canvas.pixels(player.screen.controls._on_screen[-1][0].cut_right(6)[0])
    player.post(pygame.MOUSEBUTTONDOWN, pos=(bar.centerx, bar.bottom - 2), button=1)
    assert first not in player.text
    assert "columns 1 to" in player.text
    player.press("]", "]", "]", "]")
    assert "to 400 of 400" in player.text


def test_a_long_search_leaves_the_window_alive_and_can_be_cancelled(play, monkeypatch):
    started = threading.Event()

    def endless(*_):
        while True:
            started.set()
            threading.Event().wait(0.005)

    monkeypatch.setattr(watch, "record_of", endless)
    player = play()
    player.press("d")
    player.press("return", wait=False)
    job = player.app.waiting.job
    assert started.wait(60)
    before = pygame.image.tobytes(player.app.canvas.surface, "RGB")
    player.pass_time(1, wait=False)
    assert pygame.image.tobytes(player.app.canvas.surface, "RGB") != before
    player.press("escape", wait=False)
    job.thread.join(60)
    assert not job.thread.is_alive()
    assert isinstance(player.screen, watch.Watch)


def test_a_jobs_error_reaches_its_caller():
    assert isinstance(Job(lambda: 1 / 0).future.exception(60), ZeroDivisionError)


def test_a_learner_that_answers_by_chance_shows_its_chances_and_its_mean_error(play, tmp_path):
    save_record(record_of(tg.Match("white-lie", "optimal", "bayes(noise=0.05, answer='sample')"), 0), tmp_path / "r")
    player = play()
    player.drop(tmp_path / "r")
    assert player.screen.slide.snapshot.error == pytest.approx(13 / 30)
    player.press("9")
    player.settle()
    assert "error 0.2583 on average" in player.text
    assert "Learner\n21%\n88%" in player.text
    assert not player.collisions()


def test_a_hidden_learner_is_not_drawn_as_the_worst_case():
    env = TeachEnv("white-lie", k=2, learner=tg.Mixture(["halving", "bayes"]), views=["guesses"])
    env.reset(seed=0)
    env.step(1)
    slide = live(env.scenario, env.episode)
    assert (slide.snapshot.pick, slide.snapshot.error) == (None, None)
    assert slide.caption.startswith("The learner guesses yes. The teacher says: “Horse is right”.")


@pytest.mark.parametrize("source", ["white-lie", "thresholds", "arcs", "rectangles", "random-table"])
def test_every_mode_takes_labels_as_the_target_and_keeps_to_the_allowed_examples(play, source):
    n = tg.load_class(source).n_instances
    labels, allowed = [x % 3 != 1 for x in range(n)], [x % 2 == 1 for x in range(n)]
    scenario = setting(source, k=2, target=labels, allowed=allowed)
    assert isinstance(scenario.target, tuple)
    best = tg.solve(scenario.concepts, labels, 2, allowed=allowed).error
    player = play(scenario)
    for keys in ("a 0 9", "d return 9"):
        player.press(*keys.split())
        player.settle()
        assert player.screen.slide.snapshot.error == best
        assert not player.collisions()
        player.press("v", "escape", "escape")
    player.press("b", "t", "0")
    assert not {Item("statements", 0, 0), Item("statements", 0, 1)} & player.screen.controls.drawn.keys()
    while isinstance(player.screen, Friend):
        player.press(*["h"] * bool(player.screen.call.turns_left), "return")
    assert player.screen.grade.stars == 2
