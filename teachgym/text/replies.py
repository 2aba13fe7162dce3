"""Reading a teacher's moves out of a reply. What could mean two things is refused.

The patterns work on `plain` text. Each repeat in them is bounded or never gives back, so reading takes linear time.
"""

import itertools
import re
from collections.abc import Sequence

from teachgym.agent import action_of, example_of
from teachgym.text.markup import MARKERS, UnreadableReplyError, plain, unwrapped
from teachgym.text.remarks import harmless, without_descriptions

_YES = ("yes", "true", "positive", "1", "+")
_LABEL = r"(?:yes|no|true|false|positive|negative|(?<!-)[01])(?![\w/]|[.,]\d)"
_LINK = r"(?:[ :=,(>\u2192\u2013\u2014-]|\b(?:is|as|an?|to|be|with|the|label(?:l?ed)?)\b){1,24}?"
_SIGN = r"[+-](?= ?(?:[,;.)]|$))"
_VERB = r"(?:(?:i|we) (?:will |ll )?)?(?:show|label|teach|play|choose) "
_BULLET = r"(?:[-+>\u2022]|\d{1,4}[.)]|(?:example|move|step) \d{1,4} ?:) "

_SENTENCE_START = r"(?:^(?:[-+>\u2022] )?|(?<=[.!] )(?<!e\.g\. ))"
# In "Move: action: yes" the second word is an instance.
_MARKER = re.compile(
    rf"{_SENTENCE_START}(?:(?:final )?(?:{MARKERS})(?: ?:(?! ?{_LABEL} ?(?:[.,]|$)) ?|$))++", re.MULTILINE
)
_LEAD_IN = "so|thus|therefore|here|this|is|s|my|our|the|final|best|optimal"
_MARKER_IN_PROSE = re.compile(
    rf"{_SENTENCE_START}(?:(?:{_LEAD_IN}),? ){{1,6}}(?:{MARKERS}|reply)(?: is\b ?:?| ?:) ?(?:(?:{MARKERS}) ?: ?)?",
    re.MULTILINE,
)
_BULLETED = re.compile(_BULLET)
_COMMENT = re.compile(r" ?(?:$|[.!](?: |$)|\(|[-\u2013\u2014] |,? ?(?=(?:because|since|which)\b))", re.MULTILINE)
_NOTHING = re.compile(rf"\A\s*+\(?(?:none|nothing|no examples?)\)?(?={_COMMENT.pattern})", re.MULTILINE)
_DISOWNING = re.compile(r"\b(?:could|would|might|not|never|\w+n t)\b[^.,;:\n]{0,80}+:\s*+\Z")
_STRAY_LABEL = re.compile(rf"\b(?:yes|no|true|false|positive|negative)\b|[:=] ?{_LABEL}")
_STOP = re.compile(r"\bstop\b")

_NO_ANSWER = "it has no answer in the form asked for, with the instances' own names"
_UNSETTLED = "it does not settle on one answer"
_GOES_ON = "what follows its answer may take it back"


class Reader:
    """Reads replies that call the instances by `names`, in any case."""

    def __init__(self, names: Sequence[str]) -> None:
        self._instances = {plain(name): instance for instance, name in enumerate(names)}
        self._stop = 2 * len(names)
        longest_first = "|".join(map(re.escape, sorted(self._instances, key=len, reverse=True)))
        # "A true teacher" and "a negative example" are English, even if an instance is called A.
        name = rf"(?!a (?:true|false|positive|negative)\b)(?>(?P<name>{longest_first})(?!\w))"
        example = rf"{name}(?:{_LINK}(?P<label>{_LABEL})|(?: ?: ?)?(?P<sign>{_SIGN}))"
        move = (
            rf"(?:\( ?)??(?:{_VERB})??(?:(?:instance|example) ?:? )??{example}(?: example)?(?: ?\))?"
            r"|(?:i (?:will |ll )?)?stop\b"
        )
        misnamed = rf"\w++ ?(?:[:=]| as) ?{_LABEL}(?! [a-z])"
        self._first_move = re.compile(rf"(?:{_BULLET})?(?:{move})")
        self._next_move = re.compile(rf"(?: ?[,;] ?| )(?:and )?(?:then )?(?:{move})")
        self._opening = re.compile(rf"\s*+(?:{_BULLET})?(?:{move}|{misnamed})", re.MULTILINE)
        self._mention = re.compile(rf"(?<!\w){example}", re.MULTILINE)
        # Before another word, "a", "I" and the end of "you'd" are English.
        self._named = re.compile(rf"(?<!\w)(?![ai] \w|(?<=you )d ){name}")

    def move(self, reply: str) -> int:
        """The one action of a turn."""
        actions = self._actions(reply)
        if len(actions) > 1:
            raise UnreadableReplyError("it holds more than one move")
        return actions[0]

    def lesson(self, reply: str) -> list[int]:
        """The examples of a whole lesson, as actions."""
        actions = self._actions(reply)
        examples = actions[:-1] if actions[-1] == self._stop else actions
        if self._stop in examples:
            raise UnreadableReplyError("it goes on after a stop")
        return examples

    def _actions(self, reply: str) -> list[int]:
        text = unwrapped(reply)
        parts = _MARKER.split(text)
        # "So the answer is" marks one too, but after a true marker only if moves follow it.
        in_prose = _MARKER_IN_PROSE.split(parts[-1])
        if len(parts) == 1 or (len(in_prose) > 1 and self._opening.match(in_prose[-1])):
            parts[-1:] = in_prose
        if len(parts) == 1:
            return self._unmarked(text)
        *earlier, last = (_NOTHING.sub("stop", answer) for answer in parts[1:])
        actions, remarks = self._marked(last)
        drafts = (self._marked(answer)[0] for answer in earlier if self._opening.match(answer))
        if _DISOWNING.search(parts[-2][-100:]) or any(draft != actions for draft in drafts):
            raise UnreadableReplyError(_UNSETTLED)
        if remarks and not harmless(self._without_examples(actions, without_descriptions(remarks))):
            raise UnreadableReplyError(_GOES_ON)
        return self._with_any_stop(actions, remarks)

    def _marked(self, text: str) -> tuple[list[int], str]:
        """The moves on a marker's own line or, if that is empty, in the list below it; and all that follows them."""
        own, *below = text.split("\n")
        lines, rest = ([own], below) if own else _first_list(below)
        actions, comments = self._listed(lines)
        # A comment beside a move needs no full stop to count as finished.
        return actions, "\n".join([f"{comment.rstrip('.')}." for comment in comments if comment] + rest)

    def _unmarked(self, text: str) -> list[int]:
        """With no marker, the moves are the whole reply or its last line, and carry no comment."""
        lines, rest = _first_list(text.split("\n"))
        before = ""
        if rest or not self._opening.match(text):
            before, _, last = text.rpartition("\n")
            lines = [last]
            # A line under a heading, or an item of a list, may be a step of the reasoning.
            if (before and not before.rstrip().endswith((".", "!"))) or _BULLETED.match(last):
                raise UnreadableReplyError(_NO_ANSWER)
        actions, comments = self._listed(lines)
        if any(comments):
            raise UnreadableReplyError(_NO_ANSWER)
        if _STRAY_LABEL.search(self._without_examples(actions, before)):
            raise UnreadableReplyError(_UNSETTLED)
        return self._with_any_stop(actions, before)

    def _listed(self, lines: list[str]) -> tuple[list[int], list[str]]:
        """The moves on lines that each hold some, and the comments that follow them."""
        if not lines:
            raise UnreadableReplyError(_NO_ANSWER)
        actions, comments = [], []
        for number, line in enumerate(lines, 1):
            line = line.rstrip(",; ") if number < len(lines) else line
            end, pattern = 0, self._first_move
            while move := pattern.match(line, end):
                actions.append(self._action(move))
                end, pattern = move.end(), self._next_move
            if not end or not (comment := _COMMENT.match(line, end)):
                raise UnreadableReplyError(_NO_ANSWER)
            comments.append(line[comment.end() :])
        return actions, comments

    def _without_examples(self, actions: list[int], prose: str) -> str:
        """`prose` with "it" for each example. It may name no example or instance but those of `actions`."""
        examples = set(map(self._action, self._mention.finditer(prose)))
        prose = self._mention.sub("it", prose)
        instances = {self._instances[name] for name in self._named.findall(prose)}
        if examples.difference(actions) or instances.difference(example_of(action)[0] for action in actions):
            raise UnreadableReplyError(_UNSETTLED)
        return prose

    def _with_any_stop(self, actions: list[int], prose: str) -> list[int]:
        """A stop in the prose beside an answer is one more move."""
        return [*actions, self._stop] if self._stop not in actions and _STOP.search(prose) else actions

    def _action(self, move: re.Match[str]) -> int:
        if move["name"] is None:
            return self._stop
        return action_of(self._instances[move["name"]], (move["label"] or move["sign"]) in _YES)


def _first_list(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines of the first list, and those after it. It runs as far as its bullets do, or else to a blank line."""
    lines = list(itertools.dropwhile(lambda line: not line, lines))
    bulleted = bool(lines and _BULLETED.match(lines[0]))
    listed = list(itertools.takewhile(lambda line: (not line or _BULLETED.match(line)) if bulleted else line, lines))
    return list(filter(None, listed)), lines[len(listed) :]
