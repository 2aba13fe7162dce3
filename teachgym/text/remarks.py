"""What may follow an answer.

The prompt asks for the answer last. There is no end to the ways of taking one back, so the only exception is a remark
made wholly of figures and of the phrases below, none of which can deny, doubt or replace it.
"""

import re

from teachgym.text.prompts import STORIES, TABLE

#: Stands in a remark for one of the answer's own examples.
OWN_EXAMPLE = "@"

_NOUNS = "|".join(f"{wording.row}s?|{wording.learner}" for wording in (TABLE, *STORIES))
_PHRASES = (
    f"{_NOUNS}|target|this|that|these examples|they|it|which|the|only|both|all|every|other|one|two|three|more",
    "and|so|with|because|since|together|therefore|explanation|is|are|worst(?:-case)?|optimal",
    f"(?:{OWN_EXAMPLE} )?(?:leaves?|leaving|removes|eliminates|(?:crosses|rules) out)",
    "left|remains?|remaining|falls?|picks|identifies|answers with|differs from the target on (?:the )?\\w++(?: alone)?",
    "(?:this|here) is my answer|(?:then|after that)(?: i)? stop|a lie|(?:lies|turns) left",
    # An error counts only with its size, as the word also means a mistake.
    "(?:final |gives an )?error(?=(?: is| of| ?[:=\u2248]) ?\\d)(?: of)?|no error",
    "good luck|thanks|thank you|done|(?:i )?hope (?:this|that|it) (?:helps|is correct)",
    "(?:let me know|feel free to ask) if you have any questions",
)
# The later phrases are longer, and begin with words of the earlier ones, so they are tried first.
_PHRASE = re.compile(rf"(?<!\w)(?:{'|'.join(reversed(_PHRASES))})(?!\w)")
_FIGURES = re.compile(r"[\d\s.,;:!()%/=+>\u2022\u2013\u2014\u2248-]*+")
_BREAKS_OFF = re.compile(r"(?:[a-z,:]|\.\.\.)\Z")


def harmless(remarks: str) -> bool:
    """`remarks` is `plain` text. If it breaks off in a sentence, the answer may have been a draft."""
    return bool(_FIGURES.fullmatch(_PHRASE.sub("", remarks))) and not _BREAKS_OFF.search(remarks)
