import inspect

from teachgym.agent import ActiveLearner, Adversary, Learner
from teachgym.registry import AgentSpec, registered_agents
from teachgym.scenario import builtin_scenarios
from teachgym.ui.source import JsonOption
from teachgym.ui.terminal import print_json, say, styled

_ROLES = ((ActiveLearner, "active learner"), (Learner, "learner"), (Adversary, "adversary"), (object, "teacher"))


def command(as_json: JsonOption = False) -> None:
    """List the scenarios and the agents."""
    scenarios = builtin_scenarios()
    agents = {name: _describe(name) for name in registered_agents()}
    if as_json:
        print_json({"scenarios": scenarios, "agents": agents})
        return
    width = max(map(len, scenarios | agents))
    say("Scenarios", style="bold")
    for name, title in scenarios.items():
        say(styled(f"  {name:{width}}  ", "cyan"), title)
    say()
    say("Agents", style="bold")
    for name, agent in agents.items():
        say(styled(f"  {name:{width}}  ", "cyan"), styled(f"{agent['role']:16}", "dim"), agent["summary"])


def _describe(name: str) -> dict[str, str]:
    factory = AgentSpec(name).factory()
    role = next(role for base, role in _ROLES if base in getattr(factory, "__mro__", [object]))
    return {"role": role, "summary": (inspect.getdoc(factory) or "").partition("\n")[0]}
