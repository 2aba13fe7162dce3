"""Taking thoughts, JSON, tags, LaTeX, Markdown and emoji out of a reply, so that one small grammar reads the rest."""

import json
import re
from typing import Any

#: The words that introduce an answer, as in "Move: A: no".
MARKERS = "move|lesson|answer|action"

_THOUGHT = re.compile(r"<(?P<closes>/?)(?:think|thinking|reasoning)>")
_JSON = re.compile(r'(?:\[\s*+)?\{\s*+"[^"\n]{0,100}+"\s*+:')
_MOVE_KEY = re.compile(rf"(?:{MARKERS}|example)s?_?\d?$")
_BARE_EXAMPLE = re.compile(r"\w++: (?:yes|no)")
_OPENING = re.compile(rf"<(?:{MARKERS})>|\\boxed\b")
_END_TOKEN = r"</s>|<eos>|<end_of_turn>|<[|\uff5c](?:im_end|end|eot)[\w\u2581]{0,20}+[|\uff5c]>"
_CLOSING = re.compile(rf"</(?:{MARKERS})>|```[a-z]*+|{_END_TOKEN}")
_WRAPPED = re.compile(r"<(\w[^<>\n]{0,60}+)>|(?<!\w)_++|(?<!_)_++(?!\w)")
# Crosses, bans, question marks and thumbs down say something about the answer, so they stay.
_EMOJI = (
    r"(?:(?![\u2612\u26d4\u2715-\u2718\u274c\u274e\u2753\u2754\U0001f44e\U0001f6ab\U0001f914])"
    r"[ \u200d\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff])"
)
_DECORATION = re.compile(rf"^{_EMOJI}++|(?<!{_EMOJI}){_EMOJI}++$", re.MULTILINE)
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
    text = plain(_LATEX.sub(" ", text))
    return (text if text.isascii() else _DECORATION.sub("", text)).strip()


def plain(text: str) -> str:
    """In lower case, with no emphasis, quotes or brackets, and with single spaces."""
    text = text.casefold().translate(_PUNCTUATION)
    if "<" in text or "_" in text:
        text = _WRAPPED.sub(r" \1 ", text)
    return "\n".join(" ".join(line.split()) for line in text.splitlines())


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
    return "null" if value is None else str(value)


def _object_in_words(pairs: list[tuple[str, Any]]) -> str:
    """Its moves alone. Other fields, such as a reason, may weigh moves that it does not make."""
    fields = [(key, _value_in_words(value)) for key, value in pairs]
    moves = [value for key, value in fields if _MOVE_KEY.search(key) or _BARE_EXAMPLE.fullmatch(value)]
    instances, labels = ([value for key, value in fields if key == wanted] for wanted in ("instance", "label"))
    examples = [f"{instance}: {' or '.join(labels)}" for instance in instances]
    if moves:
        return "".join(f"\nanswer: {move}\n" for move in moves + examples)
    return ", ".join(examples or [f"{key}: {value if value.isalnum() else '?'}" for key, value in fields])


_DECODER = json.JSONDecoder(object_pairs_hook=_object_in_words, parse_int=str, strict=False)
