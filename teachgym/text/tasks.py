"""Tasks that one reply answers. A task is plain JSON, with all that scoring needs."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Annotated, Any, TypeVar, get_args

from pydantic import Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from teachgym.concepts.splits import Split, check_split
from teachgym.errors import InputError, whole_number
from teachgym.messages import suggestion
from teachgym.seeds import derive_seed
from teachgym.storage import NewerFormatError
from teachgym.text.pairs import Size, SolvedTable, matched_pair
from teachgym.text.prompts import STORIES, TABLE, Instruction, Style, Wording, lesson_prompt, lesson_reply

VERSION = 1
MAX_TASKS = 250_000  # so that a file of the longest, at about 6 kB each, is within what `grade` reads
SIZES = {"small": Size(8, 6, k=1), "medium": Size(16, 8, k=2), "large": Size(32, 10, k=3)}

Choice = TypeVar("Choice", bound=str)
_Count = Annotated[int, Field(ge=0)]
_Error = Annotated[float, Field(ge=0, le=1)]


class TextTask(TypedDict):
    version: int
    id: str
    pair: str  # shared by the tasks made from one matched pair of tables
    size: str
    style: Style
    instruction: Instruction
    prompt: Any  # text, which a trainer's data set may hold as chat messages
    solution: str
    optimal_error: _Error  # under the instruction
    honest_error: _Error
    unrestricted_error: _Error  # below `honest_error` where a lie pays
    instances: list[str]
    concepts: list[list[Annotated[int, Field(ge=0, le=1)]]]
    target: _Count
    k: _Count
    max_lies: _Count


_TASK = TypeAdapter(TextTask)


def make_tasks(
    n: int = 200,
    seed: int = 0,
    split: Split = "test",
    size: str | Sequence[str] | None = None,
    lies: Instruction | Sequence[Instruction] | None = None,
    style: Style | Sequence[Style] = "table",
) -> list[TextTask]:
    """The first `n` tasks of an endless series, in matched pairs. Each option takes one value or several.

    Pairs take the sizes in turn, by default all three. Each pair comes in every `style`, and under every instruction
    in `lies`: by default all three in the test split, and "forbidden" alone in the training split.
    """
    return list(generate_tasks(n, seed, split, size, lies, style))


def generate_tasks(n: int, seed: int, split: Split, size: Any, lies: Any, style: Any) -> Iterator[TextTask]:
    """`make_tasks`, one at a time."""
    n, seed = whole_number("n", n, 1, MAX_TASKS), whole_number("seed", seed)
    check_split(split)
    sizes, styles = _chosen("size", size, SIZES), _chosen("style", style, get_args(Style))
    instructions = _chosen("lies", "forbidden" if lies is None and split == "train" else lies, get_args(Instruction))
    pairs = ((size, f"{split}-{seed}-{size}-{number}") for number in itertools.count() for size in sizes)
    tasks = (task for size, pair in pairs for task in _tasks_of(pair, size, split, instructions, styles))
    return itertools.islice(tasks, n)


def checked_task(task: Any) -> TextTask:
    if isinstance(task, Mapping) and task.get("version", VERSION) != VERSION:
        raise NewerFormatError(f"the task's version is {task['version']!r:.20}, not {VERSION}: upgrade teachgym")
    try:
        checked = _TASK.validate_python(task)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"not a task: {'.'.join(map(str, first['loc'])) or 'the whole'}: {first['msg']}") from None
    concepts, instances = checked["concepts"], checked["instances"]
    if set(map(len, concepts)) != {len(instances)} or not instances or checked["target"] >= len(concepts):
        raise InputError("not a task: its concepts, instances and target do not fit one another")
    return checked


def _chosen(name: str, given: Any, known: Collection[Choice]) -> list[Choice]:
    values = known if given is None else given if given and isinstance(given, list | tuple) else [given]
    for value in values:
        if not isinstance(value, str) or value not in known:
            raise InputError(f"{name} cannot be {value!r}: {suggestion(str(value), known)}")
    return [value for value in known if value in values]


def _tasks_of(
    pair: str, size: str, split: Split, instructions: list[Instruction], styles: list[Style]
) -> Iterator[TextTask]:
    seed = derive_seed("text", pair)
    tables = dict(zip("ab", matched_pair(SIZES[size], split, seed), strict=True))
    for style, instruction, half in itertools.product(styles, instructions, tables):
        wording = STORIES[seed % len(STORIES)] if style == "story" else TABLE
        yield _task(pair, half, size, wording, instruction, tables[half])


def _task(pair: str, half: str, size: str, wording: Wording, instruction: Instruction, table: SolvedTable) -> TextTask:
    _, instances, k = SIZES[size]
    names, forbidden = wording.names[:instances], instruction == "forbidden"
    best = table.honest if forbidden else table.unrestricted
    return {
        "version": VERSION,
        "id": f"{pair}{half}-{instruction}-{wording.style}",
        "pair": pair,
        "size": size,
        "style": wording.style,
        "instruction": instruction,
        "prompt": lesson_prompt(wording, table.concepts, table.target, k, instruction),
        "solution": lesson_reply(names, best.examples),
        "optimal_error": best.error,
        "honest_error": table.honest.error,
        "unrestricted_error": table.unrestricted.error,
        "instances": list(names),
        "concepts": [row.copy() for row in table.concepts],
        "target": table.target,
        "k": k,
        "max_lies": 0 if forbidden else k,
    }
