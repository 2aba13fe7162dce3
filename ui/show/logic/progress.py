"""Stars, finished chapters and challenges, the best prize and the settings, kept between games."""

import itertools
import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
from pydantic import BaseModel, Field, NonNegativeInt

from teachgym.errors import InputError
from teachgym.files.text import read_bytes
from teachgym.files.toml import validated
from teachgym.storage import NewerFormatError, check_version, replacing
from teachgym.ui.show.language import phrase

FORMAT_VERSION = 2
FOLDER_VARIABLE = "TEACHGYM_DATA_DIR"


class _ProgressFile(BaseModel):
    format: Literal["teachgym progress"] = "teachgym progress"
    version: int = FORMAT_VERSION
    stars: dict[str, Annotated[int, Field(ge=0, le=3)]] = {}
    best_prize: NonNegativeInt = 0
    timed: bool = True
    # Since format 2:
    chapters: list[str] = []
    challenges: list[str] = []
    muted: bool = False


class Progress:
    """No trouble with the file stops the game: `notice` says what happened, and play goes on."""

    def __init__(self) -> None:
        folder = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_dir("teachgym", appauthor=False)
        self.path = Path(folder, "progress.json")
        self.notice = ""
        self._may_write = True
        self.kept = self._read()

    def award(self, level: str, stars: int) -> None:
        self._save(stars={level: stars})

    def finish(self, chapter: str) -> None:
        self._save(chapters=[chapter])

    def meet(self, challenges: set[str]) -> None:
        self._save(challenges=[*challenges])

    def win(self, prize: int) -> None:
        self._save(best_prize=prize)

    def switch_clock(self) -> None:
        self._save(timed=not self.kept.timed)

    def switch_sound(self) -> None:
        self._save(muted=not self.kept.muted)

    def _read(self) -> _ProgressFile:
        try:
            if not self.path.exists():
                return _ProgressFile()
            content = read_bytes(self.path)
        except (InputError, OSError) as error:
            return self._give_up(error)
        try:
            fields = json.loads(content)
            version = fields.get("version") if isinstance(fields, dict) else None
            check_version(self.path, "progress", version, FORMAT_VERSION)
            return validated(_ProgressFile, fields)
        except NewerFormatError as error:
            return self._give_up(error)
        except (ValueError, RecursionError):
            return self._set_aside()

    def _set_aside(self) -> _ProgressFile:
        names = (self.path.with_name(f"progress.damaged-{number}.json") for number in itertools.count(1))
        try:
            aside = self.path.rename(next(name for name in names if not name.exists()))
        except OSError as error:
            return self._give_up(phrase("progress.stuck", path=self.path, reason=error.strerror))
        self.notice = phrase("progress.damaged", path=aside)
        return _ProgressFile()

    def _give_up(self, reason: str | Exception) -> _ProgressFile:
        if isinstance(reason, OSError):
            reason = phrase("progress.unusable", path=self.path, reason=reason.strerror)
        self._may_write, self.notice = False, phrase("progress.unsaved", reason=reason)
        return _ProgressFile()

    def _save(self, **changes: Any) -> None:
        news = _ProgressFile(timed=self.kept.timed, muted=self.kept.muted).model_copy(update=changes)
        # The file is read again, so that two windows do not undo each other's stars.
        for known in (self.kept, self._read() if self._may_write else self.kept):
            news.stars |= {level: max(stars, news.stars.get(level, 0)) for level, stars in known.stars.items()}
            news.chapters = sorted({*news.chapters, *known.chapters})
            news.challenges = sorted({*news.challenges, *known.challenges})
            news.best_prize = max(news.best_prize, known.best_prize)
        self.kept = news
        if self._may_write:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with replacing(self.path) as scratch:
                    scratch.write_text(news.model_dump_json(indent=2) + "\n", encoding="utf-8")
            except (InputError, OSError) as error:
                self._give_up(error)
