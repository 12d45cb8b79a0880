"""Distances, in metres, and the marks that are given as speeds or paces."""

import re

from racebayes.errors import InputError, quoted
from racebayes.units.times import parse_seconds

MILE = 1609.344
MPH = MILE / 3600
KMH = 1000 / 3600
_UNITS = {"k": 1000, "mi": MILE, "y": 0.9144, "m": 1}
_NAMED = {"half": 21097.5, "marathon": 42195.0, "mile": MILE, "km": 1000.0, "mi": MILE, "k": 1000.0}
_MEASURE = (
    r"(\d{1,3}(?:,\d{3})+|\d{1,7}(?:[.,]\d{1,9})?)[ -]?"
    r"(k(?:ms?|ilomet(?:er|re)s?)?|mi(?:le[rs]?)?|y(?:ds?|ards?)?|m(?:et(?:er|re)s?)?)"
)
_IN_TEXT = re.compile(rf"(?<![a-z\d.,]){_MEASURE}(?![a-z\d])|(half|marathon)(?![a-z])")


def parse_distance(text: str) -> float | None:
    """From 5k, 10 km, 1609.344m, 26.2mi, mile, half or marathon."""
    text = re.sub(r"^half.?marathon$", "half", text.strip().lower())
    measure = re.fullmatch(_MEASURE, text)
    return (_metres(measure[1], measure[2]) or None) if measure else _NAMED.get(text)


def distance_in(text: str) -> float | None:
    """The race distance that a title or file name mentions. There, 5M is five miles."""
    found = _IN_TEXT.search(text.lower())
    if not found:
        return None
    if found[3]:
        return _NAMED[found[3]]
    metres = _metres(found[1], found[2])
    return (metres * MILE if found[2] == "m" and metres <= 100 else metres) or None


def _metres(number: str, unit: str) -> float:
    number = number.replace(",", "" if re.fullmatch(r"\d+(,\d{3})+", number) else ".")
    return float(number) * next(size for start, size in _UNITS.items() if unit.startswith(start))


def parse_pace(text: str) -> float:
    """The speed, in metres a second, of a pace such as 2:48/km or 4:30/mi."""
    time, _, per = text.partition("/")
    seconds, metres = parse_seconds(time), parse_distance(per)
    if not seconds or not metres:
        raise InputError(f"--pace {quoted(text)} is not a pace.\nWrite it as 2:48/km or 4:30/mi.")
    return metres / seconds


def require_distance(text: str) -> float:
    metres = parse_distance(text)
    if metres is None:
        raise InputError(
            f"--distance {quoted(text)} is not a distance.\n"
            "Give its unit, as in 400m, 10k or 26.2mi, or say mile, half or marathon."
        )
    return metres
