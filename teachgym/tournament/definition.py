"""What a tournament file says."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictInt

from teachgym.errors import InputError
from teachgym.files.toml import read_toml, validated
from teachgym.messages import suggestion
from teachgym.rules.episode import GameName
from teachgym.scenario import BUILTIN
from teachgym.scenario.setting import MAX_TURNS

#: As a target: the one that each scenario names.
SCENARIOS_OWN = "scenario"


def _listed(given: Any) -> Any:
    """One entry stands for a list of one, and a mapping from labels to entries for a list of labelled ones."""
    if isinstance(given, Mapping) and "name" not in given:
        return [{**as_table(entry), "label": label} for label, entry in given.items()]
    return list(given) if isinstance(given, list | tuple | range) else [given]


def as_table(entry: Any) -> dict[str, Any]:
    return dict(entry) if isinstance(entry, Mapping) else {"name": entry}


_MAY_BE_ARRAY = BeforeValidator(lambda given: given.tolist() if hasattr(given, "tolist") else given)
_Entries = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]
_Turns = Annotated[StrictInt, Field(ge=0, le=MAX_TURNS)]
_Seconds = Annotated[float, Field(strict=True, ge=0, le=10**6)]


class Conditions(BaseModel):
    """What can be said for all scenarios, or for one."""

    model_config = ConfigDict(extra="forbid", frozen=True)
    k: Annotated[list[_Turns], BeforeValidator(_listed), Field(min_length=1)] | None = None
    #: By default it is drawn, unless the scenario's own is labels that no row has.
    target: Annotated[StrictInt | str | list[bool] | None, _MAY_BE_ARRAY] = None
    allowed: Annotated[Literal["positive"] | list[bool] | list[list[bool]] | None, _MAY_BE_ARRAY] = None
    max_lies: Annotated[StrictInt, Field(ge=0)] | None = None


class _TournamentFile(Conditions):
    title: str = "Tournament"
    game: GameName = "teach"
    seed: StrictInt = 0
    #: For each scenario, k, teacher and learner.
    episodes: Annotated[StrictInt, Field(ge=1)] = 100
    scenarios: _Entries
    teachers: _Entries | None = None
    learners: _Entries | None = None
    #: For one move.
    time_limit: Annotated[_Seconds, Field(gt=0)] = 10.0
    #: For proving one target's optimum. 0 leaves regret blank.
    regret_time_limit: _Seconds = 5.0
    #: Further files that agents read.
    files: Annotated[list[str | Path], BeforeValidator(_listed)] = []


class Tournament(_TournamentFile):
    """The fields of a tournament file. Agents may also be classes or factories, and scenarios loaded classes."""

    #: What relative paths start from.
    folder: Path = Path()

    def __init__(self, *, folder: str | os.PathLike[str] = ".", **fields: Any) -> None:
        checked: dict[str, Any] = dict(validated(_TournamentFile, fields), folder=Path(folder).resolve())
        super().__init__(**checked)


def builtin_tournaments() -> dict[str, str]:
    """The title of each built-in tournament, by name."""
    return {name: read_toml(path, _TournamentFile).title for name, path in _builtin_files().items()}


def load_tournament(source: str | os.PathLike[str] | Tournament) -> Tournament:
    if isinstance(source, Tournament):
        return source
    path, builtin = Path(source), _builtin_files()
    located(Path(), path)
    if not path.is_file() and str(source) in builtin:
        path = builtin[str(source)]
    elif not path.exists() and not path.suffix:
        raise InputError(f"no tournament or file is named {str(source)!r}: {suggestion(str(source), builtin)}")
    stated = read_toml(path, _TournamentFile).model_dump(exclude_unset=True)
    return Tournament(folder=path.parent, **{"title": path.stem} | stated)


def located(folder: Path, typed: str | os.PathLike[str]) -> Path:
    """A path from a tournament file, which may have been written on Windows."""
    try:
        path = (folder / os.path.expanduser(os.fspath(typed).replace("\\", "/"))).resolve()  # noqa: PTH111
        with contextlib.suppress(FileNotFoundError):
            path.stat()  # raises if the system cannot have such a file
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot use the path {os.fspath(typed)!r}: {getattr(error, 'strerror', error)}") from None
    return path


def _builtin_files() -> dict[str, Path]:
    return {path.stem: path for path in sorted((BUILTIN / "tournaments").glob("*.toml"))}
