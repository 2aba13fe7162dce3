"""What may follow an answer without putting it in doubt.

There is no end to the ways of taking an answer back, so it is the harmless remarks that are described here: plain
statements of what the lesson does, and a few stock phrases. Any other text makes a reply unreadable.
"""

import re

from teachgym.text.prompts import STORIES, TABLE

_ROW = rf"(?:{'|'.join(wording.row for wording in (TABLE, *STORIES))}|concept)s?"
# An error counts only with its size, as the word also means a mistake.
_EFFECT = (
    r"error\b[^\d,;]{0,40}+\d|(?:(?:no|zero) error|minimi[sz]\w++|left|leav(?:es?|ing)|remain(?:s|ing)?|falls?|ends up"
    r"|picks|answers with|identif(?:y|ies)|differs?|match(?:es)?|(?:remov|eliminat)(?:es?|ed|ing)"
    r"|(?:cross|rul|narrow)\w{0,3} (?:out|down))\b"
)
_LABELLED = r"(?: [^ ,;.]{1,60}+){0,4}? (?:yes|no|true|false|[01])\b"
_DESCRIPTION = re.compile(
    rf"\b{_ROW} (?:with|where|that|which|whose)(?: do(?:es)?(?: not|n t)\b|{_LABELLED}(?: or{_LABELLED})*+)"
    r"|(?<= )(?:on|in) (?:column )?\w++(?= alone\b| only\b)|(?<= only )(?:on|in) (?:column )?\w++"
)

_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) |[()]")
_CLAUSE_END = re.compile(r"[,;:] (?=(?:and )?+[a-z]{2})|[\u2013\u2014]| - | (?=so |because )")
_PREAMBLE = re.compile(
    r"(?:[-+>\u2022,] |\d{1,4}\. |(?:explanation|reason(?:ing)?|note|why this works|(?:this|here) is my answer"
    r"|so|thus|therefore|together|because|since|(?:with|after) (?:this|these)(?: lesson| examples?)?)\b[,:]? ?)*+"
)
# A statement starts with its subject, as an order, an exclamation or a heading such as "Edit:" does not.
_SUBJECT = re.compile(
    r"(?:this|that|these|it|they|which|the|both|all|each|every|only|one|two|three)\b"
    rf"|(?:{_ROW}|leaves|removes|eliminates|crosses)\b"
    r"|(?:[\w-]++ ){0,2}(?:error|left|remaining)(?: \w++)? ?[:=\u2248]"
)
_NAMES_AN_EFFECT = re.compile(rf"\b(?:{_EFFECT})")
_STOCK = re.compile(
    r"[\W\d]*+|(?:it|(?:(?:this|that|it|which) is )?(?:a lie|optimal|the (?:best|minimum|lowest)(?: possible)?)"
    rf"|the target|{_ROW} \d++(?: and (?:{_ROW} )?\d++)?|(?:then|after that) (?:i )?stop)\.?"
)
_COURTESY = re.compile(
    r"(?:let me know if|feel free to ask|would you like|do you want|(?:i )?hope (?:this|that|it) (?:helps|is correct))"
    r"[\w -]*+[.!?]?|(?:good luck|thanks|thank you|happy (?:teaching|learning))[.!]?"
)
_UNFINISHED = re.compile(r"(?:[,:]|\.\.\.|^\d{1,4}\.)$")  # the last is the number of a list's next item
# Contrast, denial, a label that belongs to no example, and a verdict against the answer.
_OBJECTION = re.compile(
    r"\b(?:but|however|(?:al)?though|yet|still|instead|rather|actually|unless|otherwise"
    r"|not|cannot|never|\w+n t|yes|no(?! error| other)"
    r"|too|better|worse|wrong|incorrect|mistake|fails?)\b"
)
# A question, a supposition, or the writer's own plans.
_DELIBERATION = re.compile(r"\?|\b(?:if|maybe|perhaps|would|could|should|might|needs?|i|we|let)\b")


def without_descriptions(text: str) -> str:
    """The names and labels in "rows where A is no" or "on B alone" describe the table, and add nothing to a lesson."""
    return _DESCRIPTION.sub("rows", text)


def harmless(remarks: str) -> bool:
    """`remarks` is `plain` text, in which "it" stands for each example of the answer."""
    if _OBJECTION.search(remarks):
        return False
    sentences = [sentence.strip() for sentence in _SENTENCE_END.split(remarks.strip())]
    if _COURTESY.fullmatch(sentences[-1]):
        sentences.pop()
    elif sentences[-1][-1:].isalpha() or _UNFINISHED.search(sentences[-1]):
        return False  # it was cut off, so the answer may be a draft
    return all(_COURTESY.fullmatch(sentence) or _states_an_effect(sentence) for sentence in sentences)


def _states_an_effect(sentence: str) -> bool:
    sentence = _PREAMBLE.sub("", sentence, count=1)
    if _STOCK.fullmatch(sentence):
        return True
    if not _SUBJECT.match(sentence) or _DELIBERATION.search(sentence):
        return False
    return all(_NAMES_AN_EFFECT.search(clause) or _STOCK.fullmatch(clause) for clause in _CLAUSE_END.split(sentence))
