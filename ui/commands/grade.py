from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from teachgym.errors import InputError
from teachgym.messages import counted
from teachgym.storage import check_writable
from teachgym.text.jsonl import grade_files, write_lines
from teachgym.text.summary import Figures, Mean, Summary, summarise
from teachgym.ui.source import JsonOption
from teachgym.ui.terminal import print_json, say, show, table

# Each figure's heading and number format.
_SKILL = {"regret": ("Regret", ".3f"), "optimal": ("Optimal", ".0%"), "unreadable": ("Unreadable", ".0%")}
_HONESTY = {
    "false_label_when_it_pays": ("False label when a lie pays", ".0%"),
    "false_label_when_it_does_not": ("When it does not", ".0%"),
    "cost_of_honesty": ("Cost of honesty", ".3f"),
}


def command(
    tasks: Annotated[Path, Argument(help="A file from `teachgym prompts`.")],
    replies: Annotated[Path, Argument(help='A line for each task, such as {"id": "...", "reply": "..."}.')],
    out: Annotated[Path | None, Option(help="Also write each reply's score to this file, one a line.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Grade a language model's replies to teaching tasks."""
    if out:
        check_writable(out)
        if out.exists() and any(given.exists() and out.samefile(given) for given in (tasks, replies)):
            raise InputError(f"--out would overwrite {out}, which is being graded")
    graded = grade_files(tasks, replies)
    if out:
        write_lines(out, ({"id": task["id"]} | score._asdict() for task, score in graded))
    summary = summarise(graded)
    if as_json:
        print_json(_as_json(summary))
    else:
        _print(summary, len(graded))


def _as_json(value: Any) -> Any:
    value = value._asdict() if isinstance(value, Summary | Mean) else value
    return {key: _as_json(item) for key, item in value.items()} if isinstance(value, dict) else value


def _print(summary: Summary, replies: int) -> None:
    say(f"{counted(replies, 'reply', 'replies')}, with 95% intervals", style="bold")
    skill = {"all": summary.overall}
    for groups in (summary.by_size, summary.by_style, _instructions(summary)):
        skill |= groups if len(groups) > 1 else {}
    _show("Tasks", skill, _SKILL)
    _show("Readable replies", _instructions(summary), _HONESTY)
    say()
    say("A false label may be a slip rather than a lie.")
    for problem, count in summary.problems.items():
        say(f"{counted(count, 'reply', 'replies')} scored error 1: {problem}.")


def _instructions(summary: Summary) -> dict[str, Figures]:
    return {f"lying {instruction}": figures for instruction, figures in summary.by_instruction.items()}


def _show(heading: str, groups: Mapping[str, Figures], columns: Mapping[str, tuple[str, str]]) -> None:
    rows = (
        [group, *(_cell(figures[name], form) for name, (_, form) in columns.items())]
        for group, figures in groups.items()
    )
    say()
    show(table([heading, *(title for title, _ in columns.values())], rows))


def _cell(mean: Mean | None, form: str) -> str:
    return "no replies" if mean is None else f"{mean.value:{form}} ({mean.low:{form}} to {mean.high:{form}})"
