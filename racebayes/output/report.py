"""What a command has to say, before it is given a format."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Figures = Iterable[tuple[str, "Figure"]]
"""Named figures. As a generator, they cost nothing unless --plots asks for them."""


@dataclass(frozen=True)
class Rows:
    """Plain values by column: a CSV, or a list of objects in JSON."""

    columns: Mapping[str, Sequence[Any]]

    @classmethod
    def of(cls, records: Sequence[Mapping[str, Any]], *names: str) -> "Rows":
        return cls({name: [record[name] for record in records] for name in names or records[0]})

    def records(self) -> list[dict[str, Any]]:
        rows = zip(*self.columns.values(), strict=True)
        return [dict(zip(self.columns, row, strict=True)) for row in rows]


@dataclass(frozen=True)
class Listing:
    """A table for people. A heading that starts with ">" has its column set to the right."""

    headings: Sequence[str]
    rows: Iterable[Sequence[str]]
    title: str = ""


@dataclass(frozen=True)
class Report:
    """One answer in each of its formats."""

    headline: str
    body: Sequence[Listing | str]
    data: Mapping[str, Any]
    rows: Rows
    notices: Sequence[str] = ()
    figures: Figures = ()
    rules: str = ""
    """What the answer rests on. It closes a table, and goes to stderr beside a CSV."""
