"""An episode between two agents, move by move."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from teachgym.agent import hypothesis_of
from teachgym.errors import InputError, TimeLimitError
from teachgym.messages import counted
from teachgym.play.match import Match
from teachgym.play.records import Record
from teachgym.registry import WORST_CASE, AgentSpec, registered_agents
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.reel import Beat, Reel
from teachgym.ui.show.logic.scenes import teaching_view
from teachgym.ui.show.logic.snapshot import Labels, Snapshot, Weights
from teachgym.ui.text import outcome_text, yes_no

_MOST_RETRACED = 2**24  # moves times the size of a learner's state
_RULES = {
    "teach": "The teacher knows the target, and may show {turns}.",
    "query": "The target is hidden from the learner, who may ask for {turns}.",
    "predict": "The target is hidden from the learner, who must predict {turns}. Each mistake counts.",
}


class _Mind(NamedTuple):
    """A learner after some moves."""

    hypothesis: Labels
    weights: Weights | None


def record_of(match: Match, seed: int) -> Record:
    match.seeds_global_generators = True  # as in a tournament, so that its episodes play again
    return Record(match.scenario, *match.labels, (match.play(seed),))


def commentate(record: Record, number: int = 0) -> Reel:
    """The reel of one of a record's episodes."""
    scenario, episode = record.scenario, record.episodes[number]
    minds = _retraced(record.learner, scenario, episode)
    moves, worst_case = len(episode.moves), is_scored_by_worst_case(episode)

    @lru_cache(maxsize=4)
    def beat(index: int) -> Beat:
        count = min(index, moves)
        mind = minds[count] if minds else None
        answer = tuple(mind.hypothesis.tolist()) if mind and not worst_case else None
        if count < moves:
            so_far = Episode(episode.game, episode.target, episode.moves[:count], False, None, answer=answer)
        else:
            so_far = replace(episode, over=index > moves, answer=episode.answer or answer)
        snapshot = Snapshot(scenario, so_far, worst_case, mind.weights if mind else None)
        return describe(snapshot, moving=0 < index <= moves)

    beat(0).snapshot.prepare()
    seats = [f"{seat}: {name}" for seat, name in (("teacher", record.teacher), ("learner", record.learner)) if name]
    place = [f"episode {number + 1:,} of {len(record.episodes):,}"] if len(record.episodes) > 1 else []
    view = teaching_view(scenario)
    if minds and minds[0].weights and view == "table" and scenario.concepts.features is not None:
        view = "weights"
    return Reel(scenario.title, "  ·  ".join([episode.game.capitalize(), *seats, *place]), moves + 2, beat, view)


def is_scored_by_worst_case(episode: Episode) -> bool:
    return episode.game != "predict" and episode.answer is None


def live(scenario: Scenario, episode: Episode) -> Beat:
    """An environment's state. It does not say who is learning, so any weights are those of an onlooking Winnow."""
    minds = (
        _minds(built_in_learner("winnow", scenario), "An onlooking Winnow", episode)
        if scenario.view == "weights"
        else []
    )
    snapshot = Snapshot(scenario, episode, is_scored_by_worst_case(episode), minds[-1].weights if minds else None)
    return describe(snapshot, moving=bool(episode.moves))


def describe(snapshot: Snapshot, moving: bool) -> Beat:
    scenario, episode, k = snapshot.scenario, snapshot.episode, snapshot.scenario.k or 0
    if episode.over or episode.forfeit:
        return Beat(snapshot, "The result", f"{outcome_text(scenario, episode)}.", moving)
    if not episode.moves:
        rules = _RULES[episode.game].format(turns=counted(k, "example" if episode.game == "teach" else "label"))
        return Beat(snapshot, episode.game.capitalize(), f"{rules} {wording.worst_pick(snapshot)}")
    move = episode.moves[-1]
    about, label = wording.mention(scenario, move.instance), yes_no(move.label)
    if move.prediction is not None:
        mistake = move.prediction != move.label
        event = f"For {about} the learner predicts {yes_no(move.prediction)}"
        event += f", but it is a {label}: a mistake." if mistake else ", and is right."
    elif episode.game == "query":
        event = f"The learner asks about {about}, and hears {label}."
    else:
        event = f"The teacher {'lies' if snapshot.is_lie(move) else 'says'}: “{wording.statement(scenario, move)}”."
    standing = wording.worst_pick(snapshot)
    if episode.answer is not None and snapshot.error is not None:
        standing = f"The learner's answer now has error {wording.error_of(snapshot)}."
    return Beat(
        snapshot, f"Turn {len(episode.moves):,} of {k:,}", f"{event} {wording.effect(snapshot)} {standing}", moving
    )


def built_in_learner(label: str, scenario: Scenario) -> Any:
    """The learner that a label names, or None. A label may come from anyone's file, so it must never load code."""
    try:
        spec = AgentSpec.of(label)
        numbers_only = all(isinstance(value, int | float | None) for value in spec.parameters.values())
        if spec.source in registered_agents() and spec.source != WORST_CASE and numbers_only:
            learner = spec.build(scenario.concepts, 0)
            return learner if hasattr(learner, "learn") and learner.deterministic else None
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
    if not minds or (episode.answer is not None and tuple(minds[-1].hypothesis.tolist()) != episode.answer):
        return []
    predicted = zip(minds, episode.moves, strict=False)
    return minds if all(move.prediction in (None, mind.hypothesis[move.instance]) for mind, move in predicted) else []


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
        minds.append(_Mind(hypothesis_of(learner), weights))
    return minds
