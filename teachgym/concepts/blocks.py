"""Working on a large table a few rows at a time."""

from collections.abc import Iterator


def blocks(rows: int, instances: int) -> Iterator[slice]:
    """Slices of the rows, small enough that what is computed for one stays in the cache."""
    step = max(1, 2**17 // max(1, instances))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))
