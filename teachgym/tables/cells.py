"""What the text of one cell can mean."""

import re
import unicodedata
from decimal import Decimal

# Kinds are bits, so that a column's kinds are the union of its cells'. A dash or a dot is a blank that shows.
BLANK, DASH, MISSING, YES, NO, CROSS, TICK, WHOLE, MEASURE, TEXT = (1 << place for place in range(10))
GAP = BLANK | DASH
ANSWER = YES | NO | CROSS | TICK
OTHER = WHOLE | MEASURE | TEXT

# Stands in for a workbook's formula that was saved with no value. It is spelt as a formula's error is.
UNSAVED = "#UNSAVED!"
CROSSES = "x\u00d7✗✘✕✖❌"
# The spellings that go together: yeses, then noes.
_PAIRS = [
    ("1", "0"),
    ("y", "n"),
    ("t", "f"),
    ("true wahr vrai verdadero vero waar verdadeiro", "false falsch faux falso onwaar"),
    ("yes ja oui si sí sì", "no nein nee non"),
]
_KINDS = {
    "": BLANK,
    **dict.fromkeys("-.\u2013\u2014", DASH),
    **dict.fromkeys(["?", "na", "n/a", "n.a", "nan", "null", "<na>", "\\n"], MISSING),
    **dict.fromkeys(CROSSES, CROSS),
    **dict.fromkeys("✓✔✅☑☒√•●*+", TICK),
    "☐": NO,
    **{word: kind for pair in _PAIRS for words, kind in zip(pair, (YES, NO), strict=True) for word in words.split()},
}
_STYLES = {word: " ".join(pair) for pair in _PAIRS for words in pair for word in words.split()}

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe0f\ufeff]"
)
_NUMBER = re.compile(r"[+-]?(\d{1,40}[.,]?\d{0,40}|[.,]\d{1,40})(e[+-]?\d{1,2})?", re.ASCII)
_MEASUREMENT = re.compile(r"[-+($€£ ]*\d[\d.,/:' e+-]*(t[\d:.+z-]+)?[ %)$€£]*|[+-]?inf")
_RANGE = re.compile(r"\d+ ?- ?\d+|\d+\+")
_FORMULA_ERROR = re.compile(r"#[a-z/0_]+[!?]|#n/?[av]|#{3,}")


def visible(text: str) -> str:
    """Without escape codes and other characters that a terminal would obey or hide."""
    return _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    """A name as the user sees it: on one line, with single spaces."""
    if text.isascii() and text.isprintable() and "  " not in text:  # the short way, for a million names
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", visible(text)).split())


def value(text: str) -> str:
    """What cells that mean the same share: `Red` and `red`, or `4` and `4.0`."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    if folded[-2:-1].isalpha():
        folded = folded.removesuffix(".")
    if _NUMBER.fullmatch(folded) and (number := Decimal(folded.replace(",", "."))) == int(number):
        return str(int(number))
    return folded


def kind(text: str) -> int:
    """The kind of a tidied cell."""
    if text.isascii() and text[:1].isalpha() and text != "inf":  # the short way, for a million names
        return _KINDS.get(text.lower().removesuffix("."), TEXT)
    meant = text if text.isascii() and text.isdecimal() and text[0] != "0" else value(text)
    if meant in _KINDS:
        return _KINDS[meant]
    if _NUMBER.fullmatch(meant):
        return WHOLE if meant.removeprefix("-").isdecimal() else MEASURE
    if _FORMULA_ERROR.fullmatch(meant):
        return MISSING
    return MEASURE if _MEASUREMENT.fullmatch(meant) and not _RANGE.fullmatch(meant) else TEXT


def style(text: str) -> str:
    """What `y` shares with `N` but not with `1`."""
    meant = value(text)
    return _STYLES.get(meant, meant)
