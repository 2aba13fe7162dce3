from teachgym.agent import ActiveLearner, Adversary, Learner
from teachgym.registry import AgentSpec, registered_agents, summary_of
from teachgym.scenario import builtin_scenarios
from teachgym.ui.source import JsonOption
from teachgym.ui.terminal import print_json, say, styled

_ROLES = ((ActiveLearner, "active learner"), (Learner, "learner"), (Adversary, "adversary"), (object, "teacher"))


def command(as_json: JsonOption = False) -> None:
    """List the scenarios, the agents and the example tournaments."""
    from teachgym.tournament import builtin_tournaments

    scenarios, tournaments = builtin_scenarios(), builtin_tournaments()
    agents = {name: _describe(name) for name in registered_agents()}
    if as_json:
        print_json({"scenarios": scenarios, "agents": agents, "tournaments": tournaments})
        return
    described = {name: f"{agent['role']:16}{agent['summary']}" for name, agent in agents.items()}
    width = max(map(len, scenarios | described | tournaments))
    for heading, entries in (("Scenarios", scenarios), ("Agents", described), ("Tournaments", tournaments)):
        say(heading, style="bold")
        for name, about in entries.items():
            say(styled(f"  {name:{width}}  ", "cyan"), about)


def _describe(name: str) -> dict[str, str]:
    factory = AgentSpec(name).factory()
    role = next(role for base, role in _ROLES if base in getattr(factory, "__mro__", [object]))
    return {"role": role, "summary": summary_of(name)}
