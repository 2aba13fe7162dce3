"""The built-in agents that Watch offers, and a match between two of them."""

import inspect

from teachgym.agent import ActiveLearner, Adversary, Learner, Teacher
from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import InputError
from teachgym.play.match import Match
from teachgym.registry import WORST_CASE, AgentSpec, registered_agents
from teachgym.registry.specs import Factory
from teachgym.rules.episode import GameName
from teachgym.scenario import Scenario


def seated(scenario: Scenario, teacher: str | None, learner: str, game: GameName) -> Match:
    """A match between built-in agents. A list has no place for parameters, so this sets those that a pair needs."""
    student = AgentSpec(learner)
    if "one_hot" in inspect.signature(student.factory()).parameters:
        try:
            student.build(scenario.concepts)
        except InputError:
            student = student.using(one_hot=True)
    return Match(scenario, AgentSpec(teacher).offered(fallback=True) if teacher else None, student, game)


def _needs_no_parameters(agent: Factory) -> bool:
    _, *parameters = inspect.signature(agent).parameters.values()
    return all(given.default is not given.empty or given.kind is given.VAR_KEYWORD for given in parameters)


def seats() -> dict[GameName, tuple[list[str], list[str]]]:
    """For each game, the built-in agents that can be its teacher and its learner."""
    factories = {name: AgentSpec(name).factory() for name in registered_agents()}
    classes = {name: agent for name, agent in factories.items() if _needs_no_parameters(agent)}

    def named(role: type) -> list[str]:
        return [name for name, agent in classes.items() if isinstance(agent, type) and issubclass(agent, role)]

    askers = named(ActiveLearner)
    fair = [name for name in named(Learner) if name != WORST_CASE]
    return {
        "teach": (named(Teacher), named(Learner)),
        "query": ([], askers + [name for name in fair if name not in askers]),
        "predict": ([BY_WEIGHT, *named(Adversary)], fair),
    }
