"""Finding and loading agents: built-in ones by name, and users' from their files."""

from teachgym.registry.seat import Seat
from teachgym.registry.specs import WORST_CASE, AgentLike, AgentSpec, make_agent, registered_agents, summary_of

__all__ = ["WORST_CASE", "AgentLike", "AgentSpec", "Seat", "make_agent", "registered_agents", "summary_of"]
