"""Reading a teacher's move out of free text."""

import contextlib
import json
import re
from collections.abc import Sequence

from teachgym.agent import action_of

_YES, _NO = "yes|true|positive|1", "no|false|negative|0"
_LINK = (
    r"(?:[\s:=,\"'`*_()\[\]>→\u2013\u2014\u2018\u2019\u201c\u201d-]|\b(?:is|as|an?|to|be|with|the|label(?:l?ed)?)\b)"
)
_MARKER = re.compile(r"<answer>|\\boxed\{|\b(?:move|answer|action)[\"'*_\s]{0,8}:", re.IGNORECASE)
_STOP = re.compile(r"\b(?:stop|done|pass)\b", re.IGNORECASE)
_DOUBT = re.compile(r"\b(?:not|never|cannot|or|if|unless|avoid|instead|rather)\b|n['\u2019]t\b|\?", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"\s*(?:[/|?]|or\b)", re.IGNORECASE)
_LONGEST_LINE = 2000


class UnreadableReplyError(ValueError):
    """The message tells the writer what to mend."""


class MoveReader:
    """Finds the one move in a reply. Where a reply could mean two things, it refuses rather than guess.

    `spellings` has each instance's names. No two instances may share one, whatever the case.
    """

    def __init__(self, spellings: Sequence[Sequence[str]]) -> None:
        self._stop = 2 * len(spellings)
        named = [(name, instance) for instance, names in enumerate(spellings) for name in names]
        self._named = sorted(named, key=lambda pair: -len(pair[0]))
        names = "|".join(f"({re.escape(name)})" for name, _ in self._named)
        word = rf"{_LINK}{{1,24}}?(?:(?P<yes>{_YES})|{_NO})(?![^\W_]|[.,]\d)"
        sign = r"[\s:]{0,2}(?:(?P<plus>\+)|[-\u2212])(?=[.!*`\"'}\s]*(?:$|<)|\s*[,;])"
        self._move = re.compile(rf"(?<![^\W_])(?<!\d[.,])(?<!\w['\u2019])(?:{names})(?:{word}|{sign})", re.IGNORECASE)

    def read(self, reply: str) -> int:
        """The action on the first line after the last marker, such as `Move:`, or else on the last line."""
        text = reply.rpartition("</think>")[2]
        markers = list(_MARKER.finditer(text))
        if markers:
            text = text[markers[-1].end() :]
        text = re.sub(r"\{[^{}]*\}", _object_on_one_line, text)
        lines = [line for line in text.splitlines() if re.search(r"\w", line) and not line.strip().startswith("```")]
        if not lines:
            raise UnreadableReplyError("it holds no move")
        return self._read_line(lines[0] if markers else lines[-1], marked=bool(markers))

    def _read_line(self, line: str, marked: bool) -> int:
        if len(line) > _LONGEST_LINE:
            raise UnreadableReplyError("the move is not on a line of its own")
        found = [move for move in self._move.finditer(line) if not _starts_with_article(move)]
        actions = set(map(self._action, found))
        if not found:
            found, actions = list(_STOP.finditer(line)), {self._stop}
        if not found:
            raise UnreadableReplyError("it does not end with an instance and a label, or with stop")
        # After a marked move, the rest of the line is commentary.
        before, after = line[: found[0].start()], line[found[0].end() :]
        if len(actions) > 1 or _ALTERNATIVE.match(after) or _DOUBT.search(before if marked else f"{before} {after}"):
            raise UnreadableReplyError("it does not settle on one move")
        return actions.pop()

    def _action(self, found: re.Match[str]) -> int:
        which = next(index for index, name in enumerate(found.groups()) if name is not None)
        return action_of(self._named[which][1], bool(found["yes"] or found["plus"]))


def _object_on_one_line(found: re.Match[str]) -> str:
    with contextlib.suppress(ValueError, KeyError, RecursionError):
        fields = json.loads(found[0])
        return f"{fields['instance']}: {fields['label']}"
    return " ".join(found[0].split())


def _starts_with_article(move: re.Match[str]) -> bool:
    """Whether this is English, as in "a true dilemma", rather than an instance called A."""
    before, after = move.string[: move.start()], move.string[move.end() :]
    beside = after + (before if move[0].startswith("a") else "")
    return bool(re.fullmatch(r"[aA]\s+\w+", move[0]) and re.search(r"\w", beside))
