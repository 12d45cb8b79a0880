"""Users' text made plain for showing and for comparing."""

import re
import unicodedata
from collections.abc import Iterable

_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
)
_LEAST_LIKENESS = 40  # out of 100
_FORMULA = re.compile(r"'*[=+\-@]")
_FORMULA_ON_A_LINE = re.compile(rf"\n{_FORMULA.pattern}")
_NO_DECOMPOSITION = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
)


def printable(text: str) -> str:
    """Without terminal escape codes or invisible control characters."""
    return _UNSEEN.sub("", _ESCAPES.sub("", text)) if _UNSEEN.search(text) else text


def folded(text: str) -> str:
    """In lower case and without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_NO_DECOMPOSITION))
    return "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")


def key(text: str) -> str:
    """Only the folded letters and digits: equal for "O'Ward" and "o ward"."""
    return "".join(filter(str.isalnum, folded(text)))


def holds_formula(cells: Iterable[str]) -> bool:
    """Whether any may need `guard_formula`. One look at them all is far quicker than one at each."""
    return bool(_FORMULA_ON_A_LINE.search("\n" + "\n".join(cells)))


def guard_formula(cell: str) -> str:
    """With a leading apostrophe where a spreadsheet would run the text as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def unguard_formula(cell: str) -> str:
    """The inverse of `guard_formula`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def counted(count: int, noun: str, plural: str = "") -> str:
    """As in "1 edition" and "1,200 editions"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def nearest(wanted: str, choices: Iterable[str], most: int = 4) -> list[str]:
    """For "did you mean": the choices most like this text, best first."""
    from rapidfuzz import fuzz, process

    found = process.extract(
        wanted, list(choices), scorer=fuzz.ratio, processor=key, limit=most, score_cutoff=_LEAST_LIKENESS
    )
    return [choice for choice, _, _ in found]
