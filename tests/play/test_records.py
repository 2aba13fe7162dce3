import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import teachgym as tg
from teachgym.storage import replacing
from teachgym.ui.text import episode_lines

SAMPLE = Path(__file__).parents[1] / "samples" / "record-v1.json"


def test_the_first_format_opens():
    record = tg.load_record(SAMPLE)
    assert (record.teacher, record.learner, record.scenario.k) == ("optimal", "worst-case", 1)
    assert record.scenario.concepts.digest == tg.load_class("white-lie").digest
    assert list(record.scenario.concepts.names) == ["ABCDE", "BCDE", "AB", "AC", "AD", "AE"]
    assert record.episodes == (tg.Episode("teach", 0, ((0, False, None),), True, 0.2, lies=1),)


@pytest.mark.parametrize("game", ["teach", "query", "predict"])
def test_a_record_holds_the_class_and_the_episodes_whole(game, tmp_path):
    rng = np.random.default_rng(0)
    names = [f"é=<{row}>" for row in range(9)]
    concepts = tg.ConceptClass(rng.random((9, 7)) < 0.5, rng.random(7), names=names, features=rng.random((7, 2)))
    match = tg.Match(concepts=concepts, k=3, game=game, learner="halving")
    record = tg.Record(match.scenario, "a", "b", tuple(match.play(seed) for seed in range(3)))
    tg.save_record(record, tmp_path / "r.json")
    loaded = tg.load_record(tmp_path / "r.json")
    assert (loaded.scenario.concepts.digest, list(loaded.scenario.concepts.names)) == (concepts.digest, names)
    assert replace(loaded, scenario=replace(loaded.scenario, concepts=concepts)) == record


def test_the_second_format_opens():
    record = tg.load_record(SAMPLE.with_name("record-v2.json"))
    labels, (episode,) = (False, True, True, False, True), record.episodes
    assert (record.scenario.target, record.scenario.allowed) == (labels, (False, True) * 5)
    assert (episode.target, episode.moves, episode.member) == (labels, ((1, True, False),), 0)
    assert episode.answer == pytest.approx((2 / 3, 1, 2 / 3, 2 / 3, 2 / 3))


def test_a_newer_format_is_refused_by_name(tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | {"version": 3}))
    with pytest.raises(tg.InputError, match="record format 3"):
        tg.load_record(tmp_path / "r.json")


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    (tmp_path / "r").write_text("old")

    def interrupted():
        with replacing(tmp_path / "r") as scratch:
            scratch.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def places(node):
    keys = node.keys() if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    return [place for key in keys for place in ((node, key), *places(node[key]))]


junk = st.sampled_from(
    [None, True, False, -1, 0, 2, 10**30, 0.5, float("nan"), "", "query", [], {}, [[1, 1], [1, 0]], [0]]
)


@settings(max_examples=600)
@given(st.data())
def test_a_damaged_record_gives_a_usable_one_or_a_clear_error(tmp_path_factory, data):
    fields = json.loads(SAMPLE.read_text())
    holder, key = data.draw(st.sampled_from(places(fields)))
    holder[key] = data.draw(junk)
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(fields)[: data.draw(st.sampled_from([None] * 9 + [200]))])
    try:
        record = tg.load_record(path)
    except tg.InputError as error:
        message = str(error)
    else:
        assert all(episode_lines(record.scenario, episode) for episode in record.episodes)
        return
    assert "damaged.json" in message
