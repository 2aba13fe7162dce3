"""An episode between two agents, move by move."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from teachgym.agent import Chances, hypothesis_of
from teachgym.errors import InputError, TimeLimitError
from teachgym.play.match import Match
from teachgym.play.records import Record
from teachgym.registry import WORST_CASE, AgentSpec, registered_agents
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.scenes import teaching_view
from teachgym.ui.show.logic.slides import Slide, Slideshow
from teachgym.ui.show.logic.snapshot import Snapshot, Weights
from teachgym.ui.show.logic.wording import sentences, yes_no

_MOST_RETRACED = 2**24  # moves times the size of a learner's state


class _Mind(NamedTuple):
    """A learner after some moves."""

    #: For each instance, its answer or its chance of a yes.
    answer: Chances
    weights: Weights | None


def record_of(match: Match, seed: int) -> Record:
    match.seeds_global_generators = True  # as in a tournament, so that its episodes play again
    return Record(match.scenario, *match.labels, (match.play(seed),))


def commentate(record: Record, number: int = 0) -> Slideshow:
    """The slideshow of one of a record's episodes."""
    scenario, episode = record.scenario, record.episodes[number]
    minds = _retraced(record.learner, scenario, episode)
    moves, worst_case = len(episode.moves), is_scored_by_worst_case(episode)

    @lru_cache(maxsize=4)
    def slide(index: int) -> Slide:
        count = min(index, moves)
        mind = minds[count] if minds else None
        answer = tuple(mind.answer.tolist()) if mind and not worst_case else None
        if count < moves:
            so_far = Episode(episode.game, episode.target, episode.moves[:count], False, None, answer=answer)
        else:
            so_far = replace(episode, over=index > moves, answer=episode.answer or answer)
        snapshot = Snapshot(scenario, so_far, worst_case, mind.weights if mind else None)
        return describe(snapshot, moving=0 < index <= moves)

    slide(0).snapshot.prepare()
    seats = (("commentary.teacher", record.teacher), ("commentary.learner", record.learner))
    details = [phrase(f"games.{episode.game}.name"), *(phrase(seat, name=name) for seat, name in seats if name)]
    if len(record.episodes) > 1:
        details.append(phrase("commentary.episode", number=number + 1, total=len(record.episodes)))
    view = teaching_view(scenario)
    if minds and minds[0].weights and view == "table" and scenario.concepts.features is not None:
        view = "weights"
    return Slideshow(translated(scenario.title), "  ·  ".join(details), moves + 2, slide, view)


def is_scored_by_worst_case(episode: Episode) -> bool:
    """In Teach, an episode with neither answer nor error has a learner that is hidden, or has not been asked yet."""
    return episode.answer is None and (
        episode.game == "query" or (episode.game == "teach" and episode.error is not None)
    )


def live(scenario: Scenario, episode: Episode) -> Slide:
    """An environment's state. It does not say who is learning, so any weights are those of an onlooking Winnow."""
    minds = (
        _minds(built_in_learner("winnow", scenario), phrase("commentary.onlooker"), episode)
        if scenario.view == "weights"
        else []
    )
    snapshot = Snapshot(scenario, episode, is_scored_by_worst_case(episode), minds[-1].weights if minds else None)
    return describe(snapshot, moving=bool(episode.moves))


def describe(snapshot: Snapshot, moving: bool) -> Slide:
    episode, k = snapshot.episode, snapshot.scenario.k or 0
    if episode.over or episode.forfeit:
        return Slide(snapshot, phrase("commentary.result"), _outcome(snapshot), moving)
    if not episode.moves:
        rules = phrase(f"games.{episode.game}.rules", count=k)
        return Slide(snapshot, phrase(f"games.{episode.game}.name"), sentences(rules, wording.worst_pick(snapshot)))
    text = sentences(_event(snapshot), wording.effect(snapshot), _standing(snapshot))
    return Slide(snapshot, phrase("commentary.turn", number=len(episode.moves), total=k), text, moving)


def _event(snapshot: Snapshot) -> str:
    scenario, game, move = snapshot.scenario, snapshot.episode.game, snapshot.moves[-1]
    values = {
        "subject": wording.mention(scenario, move.instance),
        "statement": wording.statement(scenario, move),
        "label": yes_no(move.label),
        "prediction": yes_no(bool(move.prediction)),
    }
    if game == "predict":
        return phrase("commentary.right" if move.prediction == move.label else "commentary.mistake", **values)
    if game == "query":
        return phrase("commentary.asks", **values)
    guess = "" if move.prediction is None else phrase("commentary.guess", **values)
    return sentences(guess, phrase("commentary.lies" if snapshot.is_lie(move) else "commentary.says", **values))


def _standing(snapshot: Snapshot) -> str:
    if snapshot.episode.answer is None or snapshot.error is None:
        return wording.worst_pick(snapshot)
    return phrase(
        "commentary.expected" if snapshot.by_chance else "commentary.standing", error=wording.error_of(snapshot)
    )


def _outcome(snapshot: Snapshot) -> str:
    episode = snapshot.episode
    if episode.forfeit:
        return phrase("commentary.forfeit")
    if episode.game == "predict":
        return phrase("commentary.mistakes", count=episode.mistakes, rounds=len(episode.moves))
    return sentences(phrase("commentary.left", count=len(snapshot.left)), _standing(snapshot))


def built_in_learner(label: str, scenario: Scenario) -> Any:
    """The learner that a label names, or None. A label may come from anyone's file, so it must never load code."""
    try:
        spec = AgentSpec.of(label)
        # Text in a parameter could name an agent's file, though not in those of bayes.
        harmless = spec.source == "bayes" or all(
            isinstance(value, int | float | None) for value in spec.parameters.values()
        )
        if spec.source in registered_agents() and spec.source != WORST_CASE and harmless:
            learner = spec.build(scenario.concepts, 0)
            return learner if hasattr(learner, "learn") and (learner.deterministic or spec.source == "bayes") else None
    except InputError:
        pass
    return None


def _retraced(label: str, scenario: Scenario, episode: Episode) -> list[_Mind]:
    """The learner's state before each move and after the last, if it can be rebuilt and bears the episode out."""
    learner = built_in_learner(label, scenario)
    if episode.game != "teach" and not hasattr(learner, "weights"):
        return []
    try:
        minds = _minds(learner, label, episode)
    except (InputError, TimeLimitError):
        return []
    if not minds or (episode.answer is not None and not np.allclose(minds[-1].answer, episode.answer)):
        return []
    predicted = zip(minds, episode.moves, strict=False)
    return minds if all(move.prediction in (None, mind.answer[move.instance]) for mind, move in predicted) else []


def _minds(learner: Any, owner: str, episode: Episode) -> list[_Mind]:
    if learner is None:
        return []
    linear = hasattr(learner, "weights")
    if len(episode.moves) * (learner.concepts.n_instances + (len(learner.weights) if linear else 0)) > _MOST_RETRACED:
        return []
    minds: list[_Mind] = []
    for turn in range(len(episode.moves) + 1):
        if turn and not (episode.forfeit and turn == len(episode.moves)):
            learner.learn(*episode.moves[turn - 1][:2])
        weights = None
        if linear:
            now, earlier = np.array(learner.weights), minds[-1].weights if minds else None
            weights = Weights(owner, now, earlier.now if earlier else now, learner.threshold)
        minds.append(_Mind(hypothesis_of(learner) if learner.deterministic else learner.probabilities(), weights))
    return minds
