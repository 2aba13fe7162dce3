"""Taking thoughts, JSON, tags, LaTeX and Markdown out of a reply, so that one small grammar can read the rest."""

import json
import re
from typing import Any

#: The words that introduce an answer, as in "Move: A: no".
MARKERS = "move|lesson|answer|action"

_THOUGHT = re.compile(r"<(?P<closes>/?)(?:think|thinking|reasoning)>")
_JSON = re.compile(r'(?:\[\s*+)?\{\s*+"[^"\n]{0,100}+"\s*+:')
_MOVE_KEY = re.compile(rf"(?:{MARKERS}|example)s?_?\d?$")
_OPENING = re.compile(rf"<(?:{MARKERS})>|\\boxed\b")
_CLOSING = re.compile(rf"</(?:{MARKERS})>|```[a-z]*+")
_LATEX = re.compile(r"\\(?:text[a-z]{0,2}\b|math(?:rm|bf|tt)\b|quad\b|[][(),;! ])")
_PUNCTUATION = str.maketrans(
    dict.fromkeys("*`\"'\u2018\u2019\u201c\u201d${}[]#", " ") | {"\uff1a": ":", "\uff0c": ",", "\u2212": "-"}
)


class UnreadableReplyError(ValueError):
    """The message tells the writer what to mend. It never quotes the reply."""


def unwrapped(reply: str) -> str:
    """What a reply says outside its thoughts, as `plain` lines. A tag, a box or a JSON key becomes a marker."""
    text = _json_in_words(_without_thoughts(reply.casefold()))
    text = _OPENING.sub("\nanswer: ", _CLOSING.sub("\n\n", text))
    return plain(_LATEX.sub(" ", text)).strip()


def plain(text: str) -> str:
    """In lower case, with no emphasis, quotes or brackets, and with single spaces."""
    return "\n".join(" ".join(line.split()) for line in text.casefold().translate(_PUNCTUATION).splitlines())


def _without_thoughts(text: str) -> str:
    if not (tags := list(_THOUGHT.finditer(text))):
        return text
    first, last = tags[0], tags[-1]
    if not last["closes"]:
        raise UnreadableReplyError("it ends in the middle of its thinking")
    # Some chat templates open the thought themselves, before the reply begins.
    return f"{'' if first['closes'] else text[: first.start()]}\n{text[last.end() :]}"


def _json_in_words(text: str) -> str:
    if not (found := _JSON.search(text)):
        return text
    try:
        value, end = _DECODER.raw_decode(text, found.start())
        return text[: found.start()] + _value_in_words(value) + text[end:]
    except (ValueError, RecursionError):
        raise UnreadableReplyError("its JSON is broken") from None


def _value_in_words(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_value_in_words, value)) if value else "stop"
    return str(value)


def _object_in_words(pairs: list[tuple[str, Any]]) -> str:
    """Its moves alone. Other fields, such as a reason, may weigh moves that it does not make."""
    fields = [(key, _value_in_words(value)) for key, value in pairs]
    moves = [value for key, value in fields if _MOVE_KEY.search(key)]
    instances, labels = ([value for key, value in fields if key == wanted] for wanted in ("instance", "label"))
    examples = [f"{instance}: {' or '.join(labels)}" for instance in instances]
    if moves:
        return "".join(f"\nanswer: {move}\n" for move in moves + examples)
    return ", ".join(examples or [f"{key}: {value if value.isalnum() else '?'}" for key, value in fields])


_DECODER = json.JSONDecoder(object_pairs_hook=_object_in_words, parse_int=str, strict=False)
