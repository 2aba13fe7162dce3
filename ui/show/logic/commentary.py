"""An episode between two agents, move by move."""

from dataclasses import replace
from functools import lru_cache

from teachgym.play.match import Match
from teachgym.play.records import Record
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.show.language import phrase, translated
from teachgym.ui.show.logic import wording
from teachgym.ui.show.logic.rebuilt_learner import built_in_learner, opinions_of, retraced
from teachgym.ui.show.logic.scenes import teaching_view
from teachgym.ui.show.logic.slides import Slide, Slideshow
from teachgym.ui.show.logic.snapshot import Snapshot
from teachgym.ui.show.logic.wording import sentences, yes_no


def record_of(match: Match, seed: int) -> Record:
    match.seeds_global_generators = True  # as in a tournament, so that its episodes play again
    return Record(match.scenario, *match.labels, (match.play(seed),))


def commentate(record: Record, number: int = 0) -> Slideshow:
    """The slideshow of one of a record's episodes."""
    scenario, episode = record.scenario, record.episodes[number]
    opinions = retraced(record.learner, scenario, episode)
    moves, worst_case = len(episode.moves), _is_scored_by_worst_case(episode)

    @lru_cache(maxsize=4)
    def slide(index: int) -> Slide:
        count = min(index, moves)
        opinion = opinions[count] if opinions else None
        answer = tuple(opinion.answer.tolist()) if opinion and not worst_case else None
        if count < moves:
            so_far = Episode(episode.game, episode.target, episode.moves[:count], False, None, answer=answer)
        else:
            so_far = replace(episode, over=index > moves, answer=episode.answer or answer)
        snapshot = Snapshot(scenario, so_far, worst_case, opinion.weights if opinion else None)
        return _describe(snapshot, moving=0 < index <= moves)

    slide(0).snapshot.prepare()
    seats = (("commentary.teacher", record.teacher), ("commentary.learner", record.learner))
    details = [phrase(f"games.{episode.game}.name"), *(phrase(seat, name=name) for seat, name in seats if name)]
    if len(record.episodes) > 1:
        details.append(phrase("commentary.episode", number=number + 1, total=len(record.episodes)))
    view = teaching_view(scenario)
    if opinions and opinions[0].weights and view == "table" and scenario.concepts.features is not None:
        view = "weights"
    return Slideshow(translated(scenario.title), "  ·  ".join(details), moves + 2, slide, view)


def _is_scored_by_worst_case(episode: Episode) -> bool:
    """In Teach, an episode with neither answer nor error has a learner that is hidden, or has not been asked yet."""
    return episode.answer is None and (
        episode.game == "query" or (episode.game == "teach" and episode.error is not None)
    )


def live(scenario: Scenario, episode: Episode) -> Slide:
    """An environment's state. It does not say who is learning, so any weights are those of an onlooking Winnow."""
    weights = None
    if scenario.view == "weights":
        opinions = opinions_of(built_in_learner("winnow", scenario), phrase("commentary.onlooker"), episode)
        weights = opinions[-1].weights if opinions else None
    snapshot = Snapshot(scenario, episode, _is_scored_by_worst_case(episode), weights)
    return _describe(snapshot, moving=bool(episode.moves))


def _describe(snapshot: Snapshot, moving: bool) -> Slide:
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
    key = "commentary.expected" if snapshot.error_is_a_mean else "commentary.standing"
    return phrase(key, error=wording.error_of(snapshot))


def _outcome(snapshot: Snapshot) -> str:
    episode = snapshot.episode
    if episode.forfeit:
        return phrase("commentary.forfeit")
    if episode.game == "predict":
        return phrase("commentary.mistakes", count=episode.mistakes, rounds=len(episode.moves))
    return sentences(phrase("commentary.left", count=len(snapshot.left)), _standing(snapshot))
