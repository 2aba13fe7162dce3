"""Opening a user's file, which may be a table, a scenario, a record or quiz questions."""

import re
from pathlib import Path

from teachgym.errors import InputError
from teachgym.play.records import Record, load_record
from teachgym.scenario import Scenario, load_scenario
from teachgym.ui.show.logic.questions import Question, read_questions


def is_record(source: str | Path) -> bool:
    """A record may have any name, and is the only file of ours that begins as JSON."""
    try:
        with Path(source).open("rb") as file:
            return Path(source).suffix == ".json" or file.read(64).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    except OSError:
        return False


def open_record(path: str | Path) -> Record:
    record = load_record(path)
    if not record.episodes:
        raise InputError(f"{path} has no episodes")
    return record


def has_questions(source: str | Path) -> bool:
    try:
        with Path(source).open("rb") as file:
            return re.search(rb"(?m)^\W*\[\[\s*question\s*\]\]", file.read(2**16)) is not None
    except OSError:
        return False


def open_file(path: Path) -> Record | Scenario | list[Question]:
    if is_record(path):
        return open_record(path)
    return read_questions(path) if has_questions(path) else load_scenario(path)


def folder_entries(folder: Path) -> list[tuple[Path, bool]]:
    """What is in a folder, each with whether it is a folder too. Folders come first, and hidden names are left out."""
    try:
        entries = [(path, path.is_dir()) for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        raise InputError(f"cannot open {folder}: {error.strerror}") from None
    return sorted(entries, key=lambda entry: (not entry[1], entry[0].name.casefold()))
