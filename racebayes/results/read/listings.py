"""One run of places, and the lists that make up one edition."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from racebayes.arrays import Floats, Ints
from racebayes.results.groups.codes import OLDEST, Kind, parse_division
from racebayes.results.groups.schemes import PRIME
from racebayes.results.read.sheet import Sheet
from racebayes.results.read.titles import Label
from racebayes.text import key

Kinds = set[tuple[str, int | str]]
"""Sexes, each with every age that its runners span, or with a code that gives none."""
Runner = frozenset[str]
"""The words of a name, whatever their case and order."""


@dataclass(eq=False)
class Listing:
    """`at` are its positions in `frame`, which has every finisher that was read."""

    frame: pd.DataFrame
    at: Ints
    sheet: Sheet
    year: int
    day: dt.date | None
    label: Label
    repeats: Ints = field(default_factory=lambda: np.array([], int))
    """The positions of runners who are also in a longer list of the same edition."""

    @property
    def source(self) -> str:
        return self.sheet.source

    def values(self, column: str) -> np.ndarray:
        return np.asarray(self.frame[column].to_numpy()[self.at])

    @cached_property
    def runners(self) -> list[Runner]:
        return [frozenset(map(key, name.split())) for name in self.values("name")]

    @cached_property
    def kinds(self) -> Kinds:
        kinds: Kinds = set()
        spans: dict[str, list[int]] = {}
        ages = np.nan_to_num(self.values("age")).astype(int).tolist()
        for sex, age, code in set(zip(self.values("sex"), ages, self.values("code"), strict=True)):
            division = parse_division(code)
            if age := age or division.low or division.high or PRIME * (division.kind is Kind.OPEN):
                spans.setdefault(sex, []).append(age)
            elif code:
                kinds.add((sex, code))
        spans = spans or ({} if kinds else {sex: [0, OLDEST] for sex in set(self.values("sex"))})
        return kinds | {(sex, age) for sex, ages in spans.items() for age in range(min(ages), max(ages) + 1)}


class Contest:
    """The lists of one edition, longest first, before its race is known."""

    def __init__(self, listings: Iterable[Listing]) -> None:
        self.listings = list(listings)
        self.main = self.listings[0]
        self.day = self.main.day
        self.label = self.main.label
        self.at: Ints = np.concatenate([listing.at for listing in self.listings])

    def add(self, other: "Contest") -> None:
        self.kinds |= other.kinds
        self.listings += other.listings
        self.day = self.day or other.day
        if other.label.metres and not self.label.metres:  # a prize list's own words must not rename it
            self.label = other.label
        self.at = np.concatenate([self.at, other.at])

    @cached_property
    def kinds(self) -> Kinds:
        return set().union(*(listing.kinds for listing in self.listings))

    @property
    def runners(self) -> list[Runner]:
        return [runner for listing in self.listings for runner in listing.runners]

    @property
    def seconds(self) -> Floats:
        return np.asarray(self.main.frame.seconds.to_numpy()[self.at])

    @property
    def first_place(self) -> float:
        """NaN if it has no places."""
        return float(np.fmin.reduce(self.main.frame.place.to_numpy()[self.at]))
