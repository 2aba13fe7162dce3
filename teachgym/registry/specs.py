"""Finding an agent by name, import path or file, without the core importing any."""

import ast
import importlib
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from numbers import Number
from pathlib import Path
from typing import Any

import numpy as np

from teachgym.agent import MOVES, Agent
from teachgym.concepts import ConceptClass, check_class
from teachgym.errors import InputError
from teachgym.messages import suggestion
from teachgym.registry.agent_files import load_file
from teachgym.registry.guard import Guard
from teachgym.registry.users_code import describe

WORST_CASE = "worst-case"

Factory = Callable[..., Any]


@dataclass(frozen=True)
class AgentSpec:
    """How to build an agent. `source` is a registered name, "package.module:Class", "file.py:Class" or a factory."""

    source: str | Factory
    parameters: Mapping[str, Any] = field(default_factory=dict)
    guard: Guard = field(default=Guard(), compare=False, repr=False)
    # Once found, the factory is kept. So an environment and the searches against its learner run the same code.
    _found: list[Factory] = field(default_factory=list, compare=False, repr=False)

    @staticmethod
    def of(agent: "AgentLike") -> "AgentSpec":
        """Read a source, text such as "splitting(epsilon=0.01)", or a mapping of `name` and parameters."""
        if isinstance(agent, AgentSpec):  # a Classroom is one too, with another constructor
            return agent if type(agent) is AgentSpec else AgentSpec(agent.source, agent.parameters)
        if isinstance(agent, Mapping) and "name" in agent:
            named = AgentSpec.of(agent["name"])
            return named.using(**{key: value for key, value in agent.items() if key != "name"})
        if isinstance(agent, str):
            return _parse(agent.strip())
        if callable(agent):
            return AgentSpec(agent)
        raise InputError(f"an agent is given as a name, a class, or a mapping with a `name`, not as {agent!r}")

    def __str__(self) -> str:
        name = self.source if isinstance(self.source, str) else getattr(self.source, "__name__", repr(self.source))
        listed = ", ".join(f"{key}={_shown(value)}" for key, value in sorted(self.parameters.items()))
        return f"{name}({listed})" if listed else name

    def __reduce__(self) -> tuple[Any, ...]:
        return AgentSpec, (self.source, self.parameters)

    def __deepcopy__(self, memo: dict[int, Any]) -> "AgentSpec":
        return self

    @property
    def is_builtin(self) -> bool:
        """Whether it runs teachgym's code alone, with none of the user's agents, objects or files inside."""
        ours = self.source.__module__.startswith("teachgym.") if isinstance(self.source, type) else False
        named = isinstance(self.source, str) and self.source in registered_agents()
        return (ours or named) and all(_is_plain(*parameter) for parameter in self.parameters.items())

    def using(self, **parameters: Any) -> "AgentSpec":
        return replace(self, parameters={**self.parameters, **parameters})

    def offered(self, **parameters: Any) -> "AgentSpec":
        """With those of `parameters` that the agent takes and has not been given."""
        open_ = inspect.signature(self.factory()).parameters.keys() - self.parameters.keys()
        return self.using(**{name: value for name, value in parameters.items() if name in open_})

    def against(self, learner: "AgentSpec") -> "AgentSpec":
        """This teacher, told its opponent if it takes `learner=`. A user's teacher gets the plain name or class."""
        if self.is_builtin:
            return self.offered(learner=learner)
        return self.offered(learner=replace(learner, guard=Guard()) if learner.parameters else learner.source)

    def factory(self) -> Factory:
        if not self._found:
            self._found.append(_find(self.source) if isinstance(self.source, str) else self.source)
        return self._found[0]

    def builder(self) -> partial[Any]:
        """Its factory with its parameters, once that is known to take a concept class and a seed too."""
        factory = self.factory()
        try:
            inspect.signature(factory).bind(None, seed=0, **self.parameters)
        except TypeError as error:
            hint = "" if self.parameters else "; a class needs `def __init__(self, concepts, seed=None)`"
            raise InputError(f"cannot build the agent {self} from (concepts, seed=...): {error}{hint}") from None
        if isinstance(factory, type):
            _check_signatures(factory)
        return partial(factory, **self.parameters)

    def build(self, concepts: ConceptClass, seed: int | None = None) -> Any:
        return self.builder()(concepts, seed=seed)


AgentLike = str | Factory | Mapping[str, Any] | AgentSpec


def make_agent(agent: AgentLike, concepts: ConceptClass, seed: int | None = None, **parameters: Any) -> Any:
    """Build an agent from its name, "package.module:Class" or "file.py:Class"."""
    check_class(concepts)
    return AgentSpec.of(agent).using(**parameters).build(concepts, seed)


def registered_agents() -> Mapping[str, str]:
    """Each built-in agent's name and import path."""
    names: Mapping[str, str] = importlib.import_module("teachgym.agents").REGISTRY
    return names


def summary_of(agent: str) -> str:
    return (inspect.getdoc(AgentSpec(agent).factory()) or "").partition("\n")[0]


def names_file(parameter: str, value: Any) -> bool:
    return isinstance(value, os.PathLike) or (isinstance(value, str) and parameter.rpartition("_")[2] == "path")


def inner_agents(parameter: str, value: Any) -> list[AgentLike]:
    """The agents that a parameter names: a teacher's opponent, or the members of a classroom or a mixture."""
    listed = list(value) if isinstance(value, list | tuple) else [value]
    named = all(isinstance(one, str | Mapping | AgentSpec) or callable(one) for one in listed)
    return listed if named and parameter in ("learner", "learners") else []


def _is_plain(parameter: str, value: Any) -> bool:
    if members := inner_agents(parameter, value):
        return all(AgentSpec.of(member).is_builtin for member in members)
    return isinstance(value, Number | str | list | tuple | np.ndarray | None) and not names_file(parameter, value)


def _shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"<{' x '.join(map(str, value.shape))} array>"
    if isinstance(value, list):
        return f"[{', '.join(map(_shown, value))}]"
    return repr(str(value) if isinstance(value, AgentSpec) else value)


@lru_cache(256)
def _check_signatures(kind: type) -> None:
    """Each method of a base class that it writes anew must take the same arguments."""
    for base in kind.__mro__:
        for name, method in vars(base).items() if base.__module__ == Agent.__module__ else ():
            if name in MOVES and inspect.isfunction(own := inspect.getattr_static(kind, name)):
                wanted = inspect.signature(method).parameters
                try:
                    inspect.signature(own).bind(*wanted)
                except TypeError:
                    raise InputError(f"{kind.__name__} needs `def {name}({', '.join(wanted)})`") from None


def _parse(text: str) -> AgentSpec:
    # A folder's name may hold brackets, so look for parameters only after "file.py:".
    bracket = text.find("(", text.rfind(".py:") + 1)
    if bracket < 0:
        return AgentSpec(text)
    try:
        match ast.parse("agent" + text[bracket:], mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=keywords):
                return AgentSpec(text[:bracket].strip(), {str(k.arg): ast.literal_eval(k.value) for k in keywords})
    except (SyntaxError, ValueError, TypeError):
        pass
    raise InputError(f'cannot read the agent {text!r}: write parameters as in "splitting(epsilon=0.01)"')


def _find(source: str) -> Factory:
    place, _, attribute = registered_agents().get(source, source).rpartition(":")
    if not place:
        hint = "name its class too, as in file.py:Class" if ".py" in source else suggestion(source, registered_agents())
        raise InputError(f"unknown agent {source!r}: {hint}")
    try:
        module = load_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        if source in registered_agents():
            raise  # our own fault, and not the caller's input
        raise InputError(f"cannot load agents from {place}: {describe(error)}") from error
    factory: Factory | None = getattr(module, attribute, None)
    if not callable(factory):
        raise InputError(f"{place} has no agent class called {attribute!r}")
    return factory
