"""A table of text, and how one is found among other rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from racebayes.errors import InputError
from racebayes.text import key, unguard_formula


class Meaning(NamedTuple):
    """The field that a heading stands for. Of two columns for one field, the lower rank is used."""

    field: str
    rank: int = 0


Vocabulary = Callable[[str], Meaning | None]

HEADER_SEARCH = 200
_DECORATION = re.compile(r"[\s\-=_*+|:~]*|```\w*")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def vocabulary(**headings: str) -> Vocabulary:
    """From each field's headings, best first and each as one word: date="date racedate year"."""
    known = {
        word: Meaning(field, rank)
        for field, words in headings.items()
        for rank, word in enumerate(words.split())
    }

    @lru_cache(4096)
    def meaning(heading: str) -> Meaning | None:
        return known.get(key(heading)) or known.get(key(_BRACKETS.sub("", heading)))

    return meaning


def tidy(cell: str) -> str:
    return unguard_formula(" ".join(cell.split()))


@dataclass(frozen=True)
class Table:
    """The rows under one header. A row may be shorter or longer than the header."""

    source: str
    titles: list[str]
    header: list[str]
    columns: dict[str, int]
    rows: list[list[str]]
    lines: list[int]

    def has(self, field: str) -> bool:
        return field in self.columns

    def column(self, field: str) -> list[str]:
        """The tidy cells of this field, or empty ones if there is none."""
        if not self.has(field):
            return [""] * len(self.rows)
        index = self.columns[field]
        cells = [row[index] if index < len(row) else "" for row in self.rows]
        tidied = {cell: tidy(cell) for cell in set(cells)}
        return [tidied[cell] for cell in cells]

    def text(self, row: int) -> str:
        return _joined(self.rows[row])

    def where(self, row: int) -> str:
        return f"{self.source}, line {self.lines[row]}"

    def only(self, rows: list[int]) -> "Table":
        if len(rows) == len(self.rows):
            return self
        return replace(self, rows=[self.rows[i] for i in rows], lines=[self.lines[i] for i in rows])

    def overfull(self) -> list[int]:
        """The rows with a value beyond the header's last column."""
        width = len(self.header)
        return [i for i, row in enumerate(self.rows) if len(row) > width and "".join(row[width:]).strip()]

    def require(self, *fields: str, cure: str) -> None:
        for field in fields:
            if not self.has(field):
                found = ", ".join(filter(None, self.header))[:200]
                raise InputError(f"{self.source} has no {field} column (found: {found}).\n{cure}")


def recognised(cells: Sequence[str], vocabulary: Vocabulary) -> int:
    """How many different fields these cells name."""
    return len({found.field for cell in cells[:100] if (found := vocabulary(cell[:80]))})


def find_tables(
    source: str, rows: list[list[str]], lines: Sequence[int], vocabulary: Vocabulary, title: str = ""
) -> Iterator[Table]:
    """The tables in some rows: one under the likeliest header, and one under each repeat of it."""
    kept = [i for i, row in enumerate(rows) if not _is_decoration(row)]
    rows, numbers = [rows[i] for i in kept], [lines[i] for i in kept]
    scores = [recognised(row, vocabulary) for row in rows[:HEADER_SEARCH]]
    if not rows:
        return
    if not max(scores):
        scores = [sum(map(bool, row)) for row in rows[:HEADER_SEARCH]]
    first = scores.index(max(scores))
    starts = [first, *_repeats(rows, first, vocabulary)]
    tops = [0, *(_top_of_titles(rows, start) for start in starts[1:])]
    for top, start, end in zip(tops, starts, [*tops[1:], len(rows)], strict=True):
        header = _header(rows[start], rows[start - 1] if start else [], vocabulary)
        titles = [text for text in (title, *map(_joined, rows[top:start])) if text]
        known = sorted((found, i) for i, name in enumerate(header) if (found := vocabulary(name)))
        columns = {found.field: i for found, i in reversed(known)}
        yield Table(source, titles, header, columns, rows[start + 1 : end], numbers[start + 1 : end])


def _is_decoration(row: list[str]) -> bool:
    return not (row and row[0][:1].isalnum()) and bool(_DECORATION.fullmatch("".join(row)))


def _joined(row: list[str]) -> str:
    return " ".join(" ".join(row).split())


def _repeats(rows: list[list[str]], first: int, vocabulary: Vocabulary) -> list[int]:
    column = next((i for i, cell in enumerate(rows[first]) if vocabulary(cell)), 0)
    heading = rows[first][column]
    return [
        i
        for i, row in enumerate(rows[first + 1 :], first + 1)
        if column < len(row) and row[column] == heading and recognised(row, vocabulary) >= 2
    ]


def _top_of_titles(rows: list[list[str]], start: int) -> int:
    """The first of the one-cell rows just above a header."""
    while len({cell for cell in rows[start - 1] if cell.strip()}) == 1:
        start -= 1
    return start


def _header(row: list[str], above: list[str], vocabulary: Vocabulary) -> list[str]:
    """The headings, completed from the row above where that tells two alike apart."""
    header = [tidy(cell) for cell in row]
    while header and not header[-1]:
        header.pop()
    completed = [tidy(f"{upper} {lower}") for upper, lower in zip(above, header, strict=False)]
    return [
        completed[i]
        if i < len(completed) and header.count(heading) > 1 and vocabulary(completed[i])
        else heading
        for i, heading in enumerate(header)
    ]
