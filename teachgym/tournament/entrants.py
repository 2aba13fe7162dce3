"""An entry of `teachers` or `learners`, packed so that any worker can build it."""

import importlib.util
import os
import pickle
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from teachgym.errors import InputError
from teachgym.registry import AgentSpec, registered_agents
from teachgym.registry.fingerprint import digest, fingerprint
from teachgym.registry.specs import inner_agents, names_file
from teachgym.registry.users_code import without_addresses
from teachgym.tournament.definition import as_table, located
from teachgym.tournament.packing import pack
from teachgym.tournament.sources import Sources, files_at, placed


@dataclass(frozen=True)
class Entrant:
    label: str
    #: Whether it runs none of the user's code.
    builtin: bool
    #: What `--teacher` or `--learner` would call it; None if no text can.
    text: str | None
    packed: bytes
    #: Of each thing that it is made from, by a name that a message can use.
    digests: list[tuple[str, str]]

    def spec(self, prefix: str) -> AgentSpec:
        """Its specification in a worker. This may run the user's code."""
        return _moved(pickle.loads(self.packed), lambda path: placed(prefix, path), Path)


def enter(entry: Any, folder: Path, sources: Sources) -> Entrant:
    """Its files join `sources`."""
    table = as_table(entry)
    label = table.pop("label", None)
    if isinstance(table.get("parameters"), dict):
        table.update(table.pop("parameters"))
    typed = AgentSpec.of(table)
    label = _default_label(typed) if label is None else checked_label(label)
    spec = _moved(typed, lambda path: located(folder, path).as_posix())
    files = set(_files(spec, folder, sources))
    try:
        # File names stand for themselves here, so that the whole folder can be moved.
        own_digest, modules = fingerprint(_moved(spec, os.path.basename))
        packed = pickle.dumps(spec) if _text(spec) else pack(spec)
    except (pickle.PicklingError, TypeError, AttributeError, ValueError) as error:
        raise InputError(f"{label} cannot be sent to a worker: {error}") from None
    files |= sources.add_modules(modules, folder)
    digests = [(f"the agent {label}", own_digest)]
    digests += [(f"{path.name}, a file of {label},", digest(sources.add(path))) for path in sorted(files)]
    if isinstance(spec.source, str) and not files:
        digests.append((f"the installed source of {label}", _installed_digest(spec.source)))
    return Entrant(label, spec.is_builtin, _text(spec), packed, digests)


def refuse_entrants(complaints: list[str]) -> None:
    """All at once, or whoever runs a class's tournament would need a try for each broken file."""
    if len(complaints) > 1:
        raise InputError("\n  - ".join([f"{len(complaints)} entrants cannot play:", *complaints]))
    if complaints:
        raise InputError(complaints[0])


def checked_label(label: Any) -> str:
    if not isinstance(label, str) or not label.strip():
        raise InputError(f"a label must be some text, not {label!r}")
    return label


def _default_label(spec: AgentSpec) -> str:
    source = getattr(spec.source, "func", spec.source)  # a partial
    return without_addresses(str(AgentSpec(source, spec.parameters)))


def _script(spec: AgentSpec) -> str | None:
    place = spec.source.rpartition(":")[0] if isinstance(spec.source, str) else ""
    return place if place.endswith(".py") else None


def _moved(spec: AgentSpec, move: Callable[[str], str], as_path: type[PurePath] = PurePosixPath) -> AgentSpec:
    """`spec` with each file that it names put through `move`. A pure path unpickles on a worker of any system."""
    parameters = dict(sorted(spec.parameters.items()))

    def inner(agent: Any) -> Any:
        moved = agent if callable(agent) else _moved(AgentSpec.of(agent), move, as_path)
        return str(moved) if isinstance(agent, str) else moved

    for name, value in parameters.items():
        if names_file(name, value):
            parameters[name] = move(value) if isinstance(value, str) else as_path(move(os.fspath(value)))
        elif members := inner_agents(name, value):
            parameters[name] = list(map(inner, members)) if isinstance(value, list | tuple) else inner(value)
    script = _script(spec)
    return AgentSpec(move(script) + str(spec.source)[len(script) :] if script else spec.source, parameters)


def _files(spec: AgentSpec, folder: Path, sources: Sources) -> Iterator[Path]:
    if script := _script(spec):
        yield from sources.add_script(Path(script))
    elif isinstance(spec.source, str) and ":" in spec.source:
        yield from sources.add_modules([spec.source.rpartition(":")[0]], folder)
    for name, value in spec.parameters.items():
        if names_file(name, value):
            yield from files_at(Path(value)) if Path(value).exists() else ()  # it may be one to write
        for member in inner_agents(name, value):
            yield from _files(AgentSpec.of(member), folder, sources)


def _installed_digest(source: str) -> str:
    try:
        found = importlib.util.find_spec(registered_agents().get(source, source).rpartition(":")[0])
    except (ImportError, ValueError):
        found = None  # a worker will say so
    return digest(Path(found.origin).read_bytes()) if found and found.has_location and found.origin else ""


def _text(spec: AgentSpec) -> str | None:
    try:
        return str(spec) if isinstance(spec.source, str) and AgentSpec.of(str(spec)) == spec else None
    except ValueError:
        return None
