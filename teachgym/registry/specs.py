"""Finding an agent by name, import path or file, without the core importing any."""

import ast
import importlib
import inspect
import sys
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

from teachgym.agent import MOVES, Agent
from teachgym.concepts import ConceptClass, check_class
from teachgym.errors import InputError
from teachgym.messages import suggestion

WORST_CASE = "worst-case"

Factory = Callable[..., Any]


@dataclass(frozen=True)
class AgentSpec:
    """How to build an agent. `source` is a registered name, "package.module:Class", "file.py:Class" or a factory."""

    source: str | Factory
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(agent: "AgentLike") -> "AgentSpec":
        """Read a source, text such as "splitting(epsilon=0.01)", or a mapping of `name` and parameters."""
        if isinstance(agent, AgentSpec):
            return agent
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
        listed = ", ".join(f"{key}={value!r}" for key, value in sorted(self.parameters.items()))
        return f"{name}({listed})" if listed else name

    def using(self, **parameters: Any) -> "AgentSpec":
        return AgentSpec(self.source, {**self.parameters, **parameters})

    def against(self, learner: "AgentSpec") -> "AgentSpec":
        """This teacher, told its opponent if it takes `learner=` and has none yet."""
        if "learner" in self.parameters or "learner" not in inspect.signature(self.factory()).parameters:
            return self
        return self.using(learner=learner if learner.parameters else learner.source)

    def factory(self) -> Factory:
        if not isinstance(self.source, str):
            return self.source
        place, _, attribute = registered_agents().get(self.source, self.source).rpartition(":")
        if not place:
            raise unknown_agent(self.source)
        factory: Factory | None = getattr(_load(place), attribute, None)
        if not callable(factory):
            raise InputError(f"{place} has no agent class called {attribute!r}")
        return factory

    def checked_factory(self) -> Factory:
        """Its factory, if that takes a concept class, a seed and these parameters."""
        factory = self.factory()
        try:
            inspect.signature(factory).bind(None, seed=0, **self.parameters)
        except TypeError as error:
            hint = "" if self.parameters else "; a class needs `def __init__(self, concepts, seed=None)`"
            raise InputError(f"cannot build the agent {self} from (concepts, seed=...): {error}{hint}") from None
        if isinstance(factory, type):
            _check_signatures(factory)
        return factory

    def builder(self) -> Factory:
        """`build`, for many calls. It keeps to the code that is loaded now."""
        return partial(self.checked_factory(), **self.parameters)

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


def unknown_agent(name: str) -> InputError:
    hint = "name its class too, as in file.py:Class" if ".py" in name else suggestion(name, registered_agents())
    return InputError(f"unknown agent {name!r}: {hint}")


def require_methods(agent: Any, spec: AgentSpec, seat: str, *methods: str) -> None:
    for method in methods:
        if not hasattr(agent, method):
            raise InputError(f"{spec} cannot be {seat}: it has no {method}() method")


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


def _load(place: str) -> ModuleType:
    try:
        return _load_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
    except SystemExit:
        raise InputError(f"cannot load agents from {place}: it calls exit() when imported") from None
    except Exception as error:
        raise InputError(f"cannot load agents from {place}: {type(error).__name__}: {error}") from error


def _load_file(path: Path) -> ModuleType:
    source = path.read_bytes()
    # Named by place and content, so that an edited file loads anew and its classes still pickle.
    name = f"teachgym_agent_file_{zlib.crc32(bytes(path.resolve()) + source):08x}"
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        # Last, so that its neighbours can be imported but hide nothing.
        sys.path += {str(path.resolve().parent)} - set(sys.path)
        try:
            exec(compile(source, module.__file__, "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
