"""A record's learner, rebuilt from its name and taught again, to show what it believed after each move."""

from typing import Any, NamedTuple

import numpy as np

from teachgym.agent import Chances, hypothesis_of
from teachgym.errors import InputError, TimeLimitError
from teachgym.registry import WORST_CASE, AgentSpec, registered_agents
from teachgym.rules.episode import Episode
from teachgym.scenario import Scenario
from teachgym.ui.show.logic.snapshot import Weights

_MOST_RETRACED = 2**24  # moves times the size of a learner's state


class Opinion(NamedTuple):
    """A learner after some moves."""

    #: For each instance, its answer or its chance of a yes.
    answer: Chances
    weights: Weights | None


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


def retraced(label: str, scenario: Scenario, episode: Episode) -> list[Opinion]:
    """The learner's state before each move and after the last, if it can be rebuilt and bears the episode out."""
    learner = built_in_learner(label, scenario)
    if episode.game != "teach" and not hasattr(learner, "weights"):
        return []
    try:
        opinions = opinions_of(learner, label, episode)
    except (InputError, TimeLimitError):
        return []
    if not opinions or (episode.answer is not None and not np.allclose(opinions[-1].answer, episode.answer)):
        return []
    predicted = zip(opinions, episode.moves, strict=False)
    return (
        opinions if all(move.prediction in (None, opinion.answer[move.instance]) for opinion, move in predicted) else []
    )


def opinions_of(learner: Any, owner: str, episode: Episode) -> list[Opinion]:
    if learner is None:
        return []
    linear = hasattr(learner, "weights")
    if len(episode.moves) * (learner.concepts.n_instances + (len(learner.weights) if linear else 0)) > _MOST_RETRACED:
        return []
    opinions: list[Opinion] = []
    for turn in range(len(episode.moves) + 1):
        if turn and not (episode.forfeit and turn == len(episode.moves)):
            learner.learn(*episode.moves[turn - 1][:2])
        weights = None
        if linear:
            now, earlier = np.array(learner.weights), opinions[-1].weights if opinions else None
            weights = Weights(owner, now, earlier.now if earlier else now, learner.threshold)
        opinions.append(Opinion(hypothesis_of(learner) if learner.deterministic else learner.probabilities(), weights))
    return opinions
