"""Finding and loading agents: built-in ones by name, and users' from their files."""

from teachgym.registry.seat import Seat
from teachgym.registry.specs import (
    WORST_CASE,
    AgentLike,
    AgentSpec,
    Factory,
    make_agent,
    registered_agents,
    summary_of,
    unknown_agent,
)

__all__ = [
    "WORST_CASE",
    "AgentLike",
    "AgentSpec",
    "Factory",
    "Seat",
    "make_agent",
    "registered_agents",
    "summary_of",
    "unknown_agent",
]
