"""A table of text, and how one is found among other rows."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import compress, islice, repeat, zip_longest
from operator import contains
from typing import NamedTuple, TypeVar

from racebayes.errors import InputError
from racebayes.text import key, unguard_formula


class Meaning(NamedTuple):
    """The field that a heading stands for. Of two columns for one field, the lower rank is used."""

    field: str
    rank: int = 0


Vocabulary = Callable[[str], Meaning | None]

Parsed = TypeVar("Parsed")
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


def each(parse: Callable[[str], Parsed], cells: list[str]) -> list[Parsed]:
    """Parse every cell, but each different text only once."""
    parsed = {cell: parse(cell) for cell in set(cells)}
    return list(map(parsed.__getitem__, cells))


def tidy(cell: str) -> str:
    return unguard_formula(" ".join(cell.split()))


def _are_tidy(cells: list[str]) -> bool:
    """One look at a whole column is far quicker than tidying each cell."""
    text = f"|{'|'.join(cells)}|"
    return text.isprintable() and not any(mess in text for mess in ("  ", " |", "| ", "|'"))


@dataclass(frozen=True)
class Table:
    """The rows under one header. A row may be shorter or longer than the header."""

    source: str
    titles: list[str]
    header: list[str]
    columns: dict[str, int]
    rows: list[list[str]]
    lines: list[int]

    @cached_property
    def _by_column(self) -> list[tuple[str, ...]]:
        return list(islice(zip_longest(*self.rows, fillvalue=""), len(self.header)))

    @cached_property
    def _tidied(self) -> dict[int, list[str]]:
        return {}

    def has(self, field: str) -> bool:
        return field in self.columns

    def column(self, field: str) -> list[str]:
        """The tidy cells of this field, or empty ones if there is none."""
        if not self.has(field):
            return [""] * len(self.rows)
        index = self.columns[field]
        if index not in self._tidied:
            cells = list(self._by_column[index]) if index < len(self._by_column) else [""] * len(self.rows)
            self._tidied[index] = cells if _are_tidy(cells) else each(tidy, cells)
        return self._tidied[index]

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
        if max(map(len, self.rows), default=0) <= width:
            return []
        return [i for i, row in enumerate(self.rows) if len(row) > width and "".join(row[width:]).strip()]

    def lacks(self, what: str, cure: str) -> InputError:
        found = ", ".join(filter(None, self.header))[:200]
        return InputError(f"{self.source} has no {what} column (found: {found}).\n{cure}")


def recognised(cells: Sequence[str], vocabulary: Vocabulary) -> int:
    """How many different fields these cells name."""
    return len({found.field for cell in cells[:100] if (found := vocabulary(cell[:80]))})


def find_tables(
    source: str, rows: list[list[str]], lines: Sequence[int], vocabulary: Vocabulary, title: str = ""
) -> Iterator[Table]:
    """The tables in some rows: one under the likeliest header, and one under each repeat of it."""
    kept = [row and (row[0].isalnum() or not _is_decoration(row)) for row in rows]
    rows, numbers = list(compress(rows, kept)), list(compress(lines, kept))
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
    return not row[0][:1].isalnum() and bool(_DECORATION.fullmatch("".join(row)))


def _joined(row: list[str]) -> str:
    return " ".join(" ".join(row).split())


def _repeats(rows: list[list[str]], first: int, vocabulary: Vocabulary) -> list[int]:
    column = next((i for i, cell in enumerate(rows[first]) if vocabulary(cell)), 0)
    holding = compress(range(len(rows)), map(contains, rows, repeat(rows[first][column])))
    return [i for i in holding if i > first and recognised(rows[i], vocabulary) >= 2]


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
