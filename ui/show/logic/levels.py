"""The levels of Be the friend. Each is an ordinary scenario file, and its number gives its place."""

from teachgym.scenario import BUILTIN, Scenario, load_scenario


def load_levels() -> list[Scenario]:
    return [load_scenario(path) for path in sorted((BUILTIN / "levels").glob("*.toml"))]


def level_key(level: Scenario) -> str:
    """The name that progress is kept under. It has no number, so that levels can be reordered."""
    return level.name.partition("-")[2]
