"""A tournament with its files read: all that a worker needs, and what a resumed run must agree with."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from math import prod
from typing import Any, NamedTuple, TypeVar

from teachgym.envs.predict import BY_WEIGHT
from teachgym.errors import InputError
from teachgym.files.toml import validated
from teachgym.play.breaches import Side
from teachgym.play.match import DEFAULT_AGENTS
from teachgym.registry.fingerprint import digest
from teachgym.scenario import RANDOM, Scenario, builtin_scenarios, load_class, load_scenario
from teachgym.scenario.setting import setting, turns
from teachgym.tables.options import OPTION_NAMES
from teachgym.tournament.definition import SCENARIOS_OWN, Conditions, Tournament, as_table, located
from teachgym.tournament.entrants import Entrant, checked_label, enter, refuse_entrants
from teachgym.tournament.layout import Event, Layout
from teachgym.tournament.sources import Sources, files_at
from teachgym.tournament.store import FORMAT_VERSION

MAX_EPISODES = 10**9
MAX_PAIRINGS = 10**6
RELEASE = "teachgym's version"  # the first of the ingredients


class Stage(NamedTuple):
    label: str
    #: With the tournament's target and lie limit, and its lowest k.
    scenario: Scenario
    ks: tuple[int, ...]
    #: What a command would call it; None if no name or path can.
    source: str | None


@dataclass(frozen=True)
class Plan:
    title: str
    layout: Layout
    stages: list[Stage]
    entrants: dict[Side, list[Entrant]]
    sources: Sources
    time_limit: float
    regret_time_limit: float
    #: Whatever decides the results, by a name that a message can use: a value, or the digest of a long one.
    ingredients: dict[str, str]


def plan_of(tournament: Tournament) -> Plan:
    default_teacher, default_learner = DEFAULT_AGENTS[tournament.game]
    if default_teacher is None and tournament.teachers:
        raise InputError("Query has no teachers: the learner asks, and the target's labels answer")
    entries = {
        Side.TEACHER: tournament.teachers or list(filter(None, [default_teacher])),
        Side.LEARNER: tournament.learners or [default_learner],
    }
    _check_size(len(tournament.scenarios) * prod(len(side) or 1 for side in entries.values()), tournament.episodes)
    sources, entrants, complaints = Sources(), {side: list[Entrant]() for side in entries}, []
    for side in entries:
        for entry in entries[side]:
            try:
                entrants[side].append(enter(entry, tournament.folder, sources))
            except InputError as error:
                complaints.append(str(error))
        entrants[side] = _sorted(f"{side.name.lower()}s", entrants[side])
    refuse_entrants(complaints)
    stages = _sorted("scenarios", [_stage(entry, tournament) for entry in tournament.scenarios])
    teachers, learners = entrants.values()
    layout = Layout(
        tournament.game,
        tournament.seed,
        tournament.episodes,
        tuple(Event(s.label, s.ks, s.scenario.concepts.n_concepts if s.scenario.target is None else 1) for s in stages),
        tuple(one.label for one in teachers) or ("",),
        tuple(one.label for one in learners),
        adversaries=tuple(one.label for one in teachers if tournament.game == "predict" and one.text != BY_WEIGHT),
        optimal=next((index for index, one in enumerate(teachers) if one.text == "optimal"), None),
    )
    _check_size(layout.n_pairings, layout.episodes)
    ingredients = defaultdict[str, str](str)
    for name, value in _ingredients(tournament, stages, entrants, sources):
        ingredients[name] += value  # two files of one agent may share a name
    limits = tournament.time_limit, tournament.regret_time_limit
    return Plan(tournament.title, layout, stages, entrants, sources, *limits, dict(ingredients))


def _check_size(pairings: int, episodes: int) -> None:
    if pairings > MAX_PAIRINGS:
        raise InputError(f"this makes {pairings:,} pairings, counting each k; the limit is {MAX_PAIRINGS:,}")
    if pairings * episodes > MAX_EPISODES:
        raise InputError(f"this makes {pairings * episodes:,} episodes or more; the limit is {MAX_EPISODES:,} in all")


_Labelled = TypeVar("_Labelled", Entrant, Stage)


def _sorted(kind: str, entries: Sequence[_Labelled]) -> list[_Labelled]:
    by_label: dict[str, _Labelled] = {}
    for entry in entries:
        if by_label.setdefault(entry.label, entry) is not entry:
            raise InputError(f"two {kind} are called {entry.label!r}: label one, as in {{name = ..., label = ...}}")
    return [by_label[label] for label in sorted(by_label)]


def _stage(entry: Any, tournament: Tournament) -> Stage:
    table = as_table(entry)
    if "name" not in table:
        raise InputError(f"a scenario given as a table needs a `name`: {entry!r}")
    name, label = table.pop("name"), table.pop("label", None)
    options = {option: table.pop(option) for option in OPTION_NAMES if option in table}
    source = None
    if isinstance(name, str | os.PathLike):
        path = located(tournament.folder, name)
        builtin = not (path.suffix or path.is_file()) or name in builtin_scenarios()
        source = os.fspath(name) if builtin else str(path)
        scenario = load_scenario(source, **options)
    else:
        scenario = load_scenario(name) if isinstance(name, Scenario) else setting(concepts=load_class(name, **options))
    label = checked_label((os.fspath(name) if source else scenario.name) if label is None else label)
    try:
        shared = {field: getattr(tournament, field) for field in Conditions.model_fields}
        conditions = validated(Conditions, shared | table)
        ks = tuple(sorted(set(conditions.k or [turns(scenario)])))
        target = conditions.target
        if target is None and not isinstance(scenario.target, tuple):
            target = RANDOM
        target = None if target == SCENARIOS_OWN else target
        scenario = setting(scenario, k=ks[0], target=target, max_lies=conditions.max_lies, allowed=conditions.allowed)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    nameable = not (options or conditions.allowed or isinstance(conditions.target, list))
    # A worker may be on another system, which cannot unpickle this one's paths.
    return Stage(label, replace(scenario, files=()), ks, source if nameable else None)


def _ingredients(
    tournament: Tournament, stages: list[Stage], entrants: dict[Side, list[Entrant]], sources: Sources
) -> Iterator[tuple[str, str]]:
    yield RELEASE, f"{version('teachgym')}, with results in format {FORMAT_VERSION}"
    for name in ("game", "seed", "episodes", "time_limit", "regret_time_limit"):
        yield name, str(getattr(tournament, name))
    for side, listed in entrants.items():
        yield f"{side.name.lower()}s", str([entrant.label for entrant in listed])
        yield from (pair for entrant in listed for pair in entrant.digests)
    yield "files", str(sorted(map(str, tournament.files)))
    for typed in tournament.files:
        yield from ((f"the file {typed}", digest(sources.add(p))) for p in files_at(located(tournament.folder, typed)))
    yield "scenarios", str([stage.label for stage in stages])
    for label, scenario, ks, _ in stages:
        # A built-in family spells its names out on demand, and there may be a million.
        names = [one for one in (scenario.concepts.names, scenario.concepts.instance_names) if isinstance(one, tuple)]
        yield f"the table of {label}", digest(f"{scenario.concepts.digest}{names!a}".encode())
        yield f"k for {label}", str(list(ks))
        for name in ("target", "allowed", "max_lies"):
            value = getattr(scenario, name)
            yield f"{name} for {label}", digest(repr(value).encode()) if isinstance(value, tuple) else str(value)
