"""Small readings of cells that several parts of the reader share."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from racebayes.units.times import parse_seconds

NOT_FINISHED = re.compile(
    r"\b(dn[fsq]|dsq|dq|disq\w*|ret|rtd|retired|wd|withdr\w+|dropped|otl|ootl|timed out|abd|cancell?ed|"
    r"abandon\w*|no show|scratched|did not \w+|non.?(finish|start)\w*|not (finish|start)\w*|deferred|"
    r"refunded|struck out)\b",
    re.IGNORECASE,
)
_WHOLE = re.compile(
    r"[=#T(]?(\d{1,7})(?:[.,]0*|st|nd|rd|th|er?|[º°ª=)]| ?/ ?[0-9]+| ?y(?:ears|rs)?| \(.*\))?"
)


def whole_number(cell: str) -> float:
    """Above zero, from 12, 12., 12th, =12 or 12/340. Otherwise NaN."""
    found = _WHOLE.fullmatch(cell)
    return (int(found[1]) or float("nan")) if found else float("nan")


def whole_numbers(cells: Sequence[str]) -> list[float]:
    """Of the cells that hold one."""
    return [number for number in map(whole_number, cells) if number > 0]


@lru_cache(200_000)
def seconds_in(cell: str) -> float:
    """NaN if it holds no time."""
    return parse_seconds(cell) or float("nan")


def rising(values: Sequence[float]) -> float:
    """The share of steps that do not go down."""
    return sum(b >= a for a, b in pairwise(values)) / (len(values) - 1) if len(values) > 1 else 1
