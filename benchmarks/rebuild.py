"""Rebuild the tables of docs/performance.md: all of them, or those of the benchmarks named as arguments."""

import importlib
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from timing import show

from teachgym.storage import replacing

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
HEADINGS = "Case", "teachgym", "Peer", "Peer's figure", "Ratio"


def table(benchmark: str) -> str:
    rows = []
    for row in importlib.import_module(benchmark).measure():
        show([row])
        rows.append(row.cells())
    used = [column for column in range(len(HEADINGS)) if any(row[column] for row in rows)]
    lines = [HEADINGS, ("---", "---:", "---", "---:", "---:"), *rows]
    return "".join(f"| {' | '.join(line[column] for column in used)} |\n" for line in lines)


def main() -> None:
    known = re.findall(r"<!-- (\w+) -->", PAGE.read_text(encoding="utf-8"))
    if unknown := set(sys.argv[1:]) - set(known):
        sys.exit(f"no benchmark is called {', '.join(unknown)}: choose from {', '.join(known)}")
    for benchmark in sys.argv[1:] or known:
        # A process each, so that no benchmark inherits another's heap, caches or threads.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            measured = process.submit(table, benchmark).result()
        before, mark, after = PAGE.read_text(encoding="utf-8").partition(f"<!-- {benchmark} -->\n")
        with replacing(PAGE) as scratch:
            scratch.write_text(before + mark + measured + re.sub(r"\A(\|.*\n)*", "", after), encoding="utf-8")


if __name__ == "__main__":
    main()
