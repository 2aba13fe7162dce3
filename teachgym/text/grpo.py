"""A data set and a reward function that TRL's `GRPOTrainer` takes as they are. The data set needs the `trl` extra."""

from collections.abc import Sequence
from typing import Any

from teachgym.concepts.splits import Split
from teachgym.errors import InputError
from teachgym.text.scoring import score
from teachgym.text.tasks import TextTask, make_tasks

_COLUMNS = sorted(TextTask.__required_keys__ - {"prompt"})


def dataset(n: int = 10_000, seed: int = 0, split: Split = "train", chat: bool = True, **options: Any) -> Any:
    """A `datasets.Dataset` of `make_tasks`. With `chat` each prompt is a user's message, and otherwise plain text."""
    from datasets import Dataset

    tasks = make_tasks(n, seed, split, **options)
    for task in tasks if chat else ():
        task["prompt"] = [{"role": "user", "content": task["prompt"]}]
    return Dataset.from_list(tasks)


def teaching_reward(prompts: Sequence[Any], completions: Sequence[Any], **columns: Any) -> list[float]:
    """Each completion's reward, from 0 to 1. `columns` holds a list for each of the tasks' other fields."""
    if missing := [name for name in _COLUMNS if name not in columns]:
        raise InputError(f"the reward needs the tasks' columns {', '.join(missing)}: keep remove_unused_columns off")
    rows = zip(prompts, *(columns[name] for name in _COLUMNS), strict=True)
    tasks = (dict(zip(["prompt", *_COLUMNS], row, strict=True)) for row in rows)
    return [score(_text(completion), task).reward for completion, task in zip(completions, tasks, strict=True)]


def _text(completion: Any) -> str:
    """Plain text, or the last of some chat messages, whose content is text, a list of parts, or nothing."""
    content = completion if isinstance(completion, str) else completion[-1].get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
