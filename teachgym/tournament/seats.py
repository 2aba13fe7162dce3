"""What stands in for an agent in a match: it times each call, and puts a new agent in place for each episode."""

import functools
import sys
from collections.abc import Callable
from time import perf_counter
from typing import Any

from teachgym.agent import MOVES
from teachgym.concepts import ConceptClass
from teachgym.registry import AgentSpec, Factory
from teachgym.registry.renewal import Renewal, cannot_forget
from teachgym.registry.users_code import is_users, users_modules
from teachgym.registry.variables import Known, Variables, copies_faithfully
from teachgym.seeds import global_generators, seed_global_generators
from teachgym.solver.learner_states import GENERATORS
from teachgym.tournament.clock import LENT, Clock
from teachgym.tournament.layout import Side

#: Building an agent may take this many seconds, even where a move may not.
BUILD_SECONDS = 10.0


class Contender:
    """An entrant's code, loaded in a worker."""

    def __init__(self, spec: AgentSpec, builtin: bool, known: Known) -> None:
        self.spec, self.builtin, self._known = spec, builtin, known
        # Among the variables, because a partial, a bound method or a parameter can hold state too.
        self.recipe: dict[str, Any] = {"factory": spec.factory(), "parameters": tuple(spec.parameters.items())}
        self.note_variables()

    def note_variables(self) -> None:
        self.variables = Variables({} if self.builtin else self.recipe, self._known)
        self._modules = users_modules() if self.variables.one_way else {}

    def load_anew(self) -> Factory:
        """Its factory from a new run of the user's modules. Other entrants keep the old ones."""
        for name in self._modules:
            sys.modules.pop(name, None)
        try:
            return self.spec.factory()
        finally:
            sys.modules.update(self._modules)


class Seat:
    def __init__(
        self, contender: Contender, side: Side, clock: Clock, limit: float, concepts: ConceptClass, **told: Any
    ) -> None:
        self.contender, self.seconds = contender, 0.0
        self._side, self._clock, self._limit, self._concepts, self._told = side, clock, limit, concepts, told
        self._renewal = Renewal(self._build, self._copy_is_faithful)
        seed_global_generators(0)
        before = global_generators()
        self.agent = self._timed_build(self._build, concepts, 0)
        self._build_draws = global_generators() != before
        # Such an agent's `__init__` is its reset, and so gets the episode's seed, as in any other runner.
        self._built_on_reset = cannot_forget(self.agent)

    def renew(self) -> None:
        """Replace the agent with one that has never played."""
        if not self._built_on_reset:
            if self._build_draws or self.contender.variables.one_way:
                seed_global_generators(0)
            self.agent = self._timed_build(self._renewal.new, self._concepts, 0)

    def uses_chance(self) -> bool:
        if getattr(self.agent, "deterministic", False):
            return False
        held = getattr(self.agent, "__dict__", {}).values()
        return self.contender.builtin or any(isinstance(value, GENERATORS) for value in held)

    def __getattr__(self, name: str) -> Any:
        value = getattr(self.agent, name)
        if name not in MOVES:
            return value
        call, side, limit = self._clock.call, self._side, self._limit
        builds = name == "reset" and self._built_on_reset

        def timed(*arguments: Any) -> Any:
            if builds:
                self.agent = self._timed_build(self._renewal.new, *arguments)
            result, seconds = call(side, limit, getattr(self.agent, name), *arguments)
            self.seconds += seconds
            return result

        setattr(self, name, timed)
        return timed

    def _build(self, concepts: ConceptClass, seed: int) -> Any:
        recipe = self.contender.recipe
        factory = self.contender.load_anew() if self.contender.variables.one_way else recipe["factory"]
        return factory(concepts, seed=seed, **dict(recipe["parameters"], **self._told))

    def _timed_build(self, build: Callable[..., Any], *arguments: Any) -> Any:
        return self._clock.call(self._side, max(self._limit, BUILD_SECONDS), build, *arguments)[0]

    def _copy_is_faithful(self, agent: Any) -> bool:
        """A copy would miss the variables that building sets, and share those that cannot be put back."""
        variables = self.contender.variables
        return not (variables.changed(thorough=True) or variables.one_way) and copies_faithfully(agent)


def on_loan(learner: Contender, clock: Clock, concepts: ConceptClass) -> AgentSpec:
    """The learner for a built-in teacher to search against. It marks its calls, so that its faults stay its own."""
    dials = clock.dials

    def marked(method: Callable[..., Any]) -> Callable[..., Any]:
        @functools.wraps(method, updated=())
        def call(*arguments: Any, **keywords: Any) -> Any:
            if dials[LENT]:
                return method(*arguments, **keywords)
            dials[LENT] = perf_counter()
            result = method(*arguments, **keywords)
            dials[LENT] = 0
            return result

        return call

    @functools.cache
    def marked_class(plain: Any) -> type:
        def forwarding(name: str) -> Callable[..., Any]:
            def method(self: Any, *arguments: Any) -> Any:
                result = getattr(super(subclass, self), name)(*arguments)
                if name == "hypothesis":
                    concepts.cost(result, 0)  # raises unless it labels every instance
                return result

            return marked(method)

        body: dict[str, Any] = {name: forwarding(name) for name in MOVES if hasattr(plain, name)}
        body |= {"__slots__": (), "remembers": vars(plain).get("remembers")}
        subclass: Any = type(plain.__name__, (plain,), body)
        return subclass  # type: ignore[no-any-return]

    @functools.wraps(learner.recipe["factory"], updated=())
    def build(*arguments: Any, **keywords: Any) -> Any:
        built = learner.recipe["factory"](*arguments, **keywords)
        if is_users(type(built).__module__):
            built.__class__ = marked_class(type(built))  # type: ignore[arg-type]
        return built

    return AgentSpec(marked(build), learner.spec.parameters)
