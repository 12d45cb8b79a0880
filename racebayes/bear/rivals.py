"""A runner's history: how many finished ahead each year and, if known, who."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from racebayes.arrays import Array

PUBLISHED_RIVALS = 15


@dataclass(frozen=True)
class Rivals:
    """`ahead` maps each year run to those who finished ahead. It is None with places alone."""

    years: Array
    counts: Array
    ahead: Mapping[int, Sequence[str]] | None = None

    @classmethod
    def named(cls, ahead: Mapping[int, Sequence[str]]) -> "Rivals":
        years = sorted(ahead)
        return cls(np.array(years), np.array([len(ahead[year]) for year in years]), ahead)

    @classmethod
    def from_places(cls, places: Sequence[int]) -> "Rivals":
        return cls(np.arange(1, len(places) + 1), np.array(places) - 1)

    @property
    def starts(self) -> int:
        return len(self.years)

    @cached_property
    def tally(self) -> dict[str, int]:
        """How often each rival finished ahead, most often first."""
        times = Counter(name for names in (self.ahead or {}).values() for name in names)
        return dict(sorted(times.items(), key=lambda item: (-item[1], item[0])))

    def seen(self) -> int:
        """The fewest runners that could have given this history."""
        return max(len(self.tally), int(self.counts.max()))

    def scale(self) -> float:
        """How far to stretch the published grids, which were made for 15 rivals."""
        return max(self.seen() / PUBLISHED_RIVALS, 1)

    def first(self, starts: int) -> "Rivals":
        if self.ahead is None:
            return Rivals(self.years[:starts], self.counts[:starts])
        return Rivals.named({year: self.ahead[year] for year in self.years[:starts].tolist()})
