"""The levels of Be the friend. Each is an ordinary scenario file, and its number gives its place."""

from pathlib import Path

from teachgym.scenario import BUILTIN, Scenario, load_scenario
from teachgym.ui.show.logic.slides import ViewName

#: The levels whose classes are about what people wear.
PICTURED: dict[str, ViewName] = {"the-playwright": "portraits", "the-atlas": "portraits", "teach-nothing": "line-up"}


def level_files() -> list[Path]:
    return sorted((BUILTIN / "levels").glob("*.toml"))


def load_levels() -> list[Scenario]:
    return [load_scenario(path) for path in level_files()]


def level_key(name: str) -> str:
    """What progress is kept under: a level's name without its number, so that levels can be reordered."""
    return name.partition("-")[2]
