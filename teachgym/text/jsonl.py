"""Files of tasks and of replies: one JSON object a line."""

import json
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from teachgym.errors import InputError
from teachgym.files.text import read_text
from teachgym.storage import replacing
from teachgym.text.scoring import score
from teachgym.text.summary import Graded
from teachgym.text.tasks import checked_task

_MOST_FAULTS = 20

Line = Mapping[str, Any]


def write_lines(path: Path, lines: Iterable[Line]) -> None:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)


def grade_files(tasks_path: Path, replies_path: Path) -> list[Graded]:
    """In the order of the tasks. Each needs exactly one reply, since grading only some would bias the figures."""
    tasks, replies = _by_id(tasks_path, checked_task), _by_id(replies_path, _check_reply)
    _refuse(
        [f"{replies_path}, line {at}: no task has the id {id!r}" for id, (at, _) in replies.items() if id not in tasks]
        + [f"{tasks_path}, line {at}: no reply has the id {id!r}" for id, (at, _) in tasks.items() if id not in replies]
    )
    return [Graded(task, score(replies[id][1]["reply"], task)) for id, (_, task) in tasks.items()]


def _check_reply(line: Line) -> Line:
    if not isinstance(line.get("reply"), str):
        raise InputError('it needs a "reply" that is text; write "" where the model gave none')
    return line


def _by_id(path: Path, checked: Callable[[Line], Line]) -> dict[str, tuple[int, Line]]:
    """Each id's line number and object."""
    lines: dict[str, tuple[int, Line]] = {}
    faults = []
    # Not `splitlines`, which also splits at characters that JSON allows in a string.
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = checked(_parsed(text))
            if line["id"] in lines:
                raise InputError(f"the id {line['id']!r} is already on line {lines[line['id']][0]}")
            lines[line["id"]] = number, line
        except InputError as fault:
            faults.append(f"{path}, line {number}: {fault}")
    _refuse(faults or ([] if lines else [f"{path} is empty"]))
    return lines


def _parsed(text: str) -> Line:
    try:
        line = json.loads(text.removeprefix("\ufeff"))  # files that were joined may each have begun with one
    except json.JSONDecodeError as error:
        raise InputError(f"it is not one whole JSON object ({error.msg}: column {error.colno})") from None
    except (ValueError, RecursionError):
        raise InputError("it holds a number too long, or nesting too deep, to read") from None
    if not isinstance(line, dict):
        raise InputError("it is not a JSON object: write one object a line, with no list around them")
    if not isinstance(line.get("id"), str):
        raise InputError('it needs an "id" that is text')
    return line


def _refuse(faults: list[str]) -> None:
    if faults:
        more = [f"and {len(faults) - _MOST_FAULTS:,} more"] if len(faults) > _MOST_FAULTS else []
        raise InputError("\n".join(faults[:_MOST_FAULTS] + more))
