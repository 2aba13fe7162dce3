"""An agent's lifetime, which is the same in every runner, environment and search."""

from functools import partial
from typing import Any

from teachgym.agent import Agent, declared, is_builtin
from teachgym.concepts import ConceptClass
from teachgym.errors import InputError
from teachgym.registry.specs import AgentLike, AgentSpec


class Seat:
    """Holds the agent that plays one side through a run of episodes.

    An agent whose class has a `reset` of its own is built once for the run, and reset before each episode. Any other is
    built anew for each episode, because an inherited `reset` knows nothing of what the subclass keeps.
    """

    def __init__(
        self, agent: AgentLike, concepts: ConceptClass, seed: int = 0, opponent: AgentSpec | None = None
    ) -> None:
        self.spec = AgentSpec.of(agent)
        #: Whether none of the user's code plays here. A built-in teacher stays so when told of a user's learner.
        self.builtin, self.guard = self.spec.is_builtin, self.spec.guard
        self._build = (self.spec if opponent is None else self.spec.against(opponent)).builder()
        self.agent: Any = self.guard.build(partial(self._build, concepts, seed=seed))
        self._lasts = "reset" in vars(type(self.agent)) or is_builtin(self.agent)
        self.deterministic = bool(declared(self.agent, "deterministic"))

    @staticmethod
    def holding(agent: Any, concepts: ConceptClass) -> "Seat":
        """For an agent that the user has built. It is only ever reset."""
        seat = Seat(lambda concepts, seed: agent, concepts)
        seat.spec, seat.builtin, seat._lasts = AgentSpec(type(agent)), is_builtin(agent), True
        return seat

    def require(self, role: str, *methods: str) -> None:
        for method in methods:
            if not hasattr(self.agent, method):
                raise InputError(f"{self.spec} cannot be {role}: it has no {method}() method")

    def begin_run(self, concepts: ConceptClass, seed: int) -> None:
        """Start a further run. A built-in agent stays, since all that it keeps is work that it need not redo."""
        if self._lasts and not self.builtin:
            self.agent = self.guard.build(partial(self._build, concepts, seed=seed))

    def begin_episode(self, concepts: ConceptClass, seed: int) -> Any:
        """The agent, ready to play."""
        if not self._lasts:
            self.agent = agent = self.guard.build(partial(self._build, concepts, seed=seed))
            # `Agent.__init__` has reset it. Doing so again would undo the rest of its set-up.
            if isinstance(agent, Agent) and getattr(agent, "seed", None) == seed and hasattr(agent, "concepts"):
                return agent
        if hasattr(self.agent, "reset"):
            self.guard.call(self.agent.reset, concepts, seed)
        return self.agent
