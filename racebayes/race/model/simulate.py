"""Simulated race days, in which form and turnout carry over from year to year."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.logistic import sigmoid
from racebayes.inference.sampling import Dice, batches
from racebayes.race.groups import Scheme
from racebayes.race.model import form, turnout
from racebayes.race.model.field import STRANGER, Field, Runners

DRAWS = 4000
# A day's luck is logistic, in units of form.NOISE. On a bad day it is wider, and slower.
LUCK = 0.55
BAD_DAY, BAD_DAY_LUCK, BAD_DAY_COST = 0.06, 2.5, 4.0
DEPTH = 9  # runners expected ahead, beyond which nobody matters to a podium
NEGLIGIBLE = 2e-4
_BIRTH, _FORM, _DRIFT, _LUCK, _START = range(5)


def chance_under(gap: Array, looseness: Array) -> Array:
    """The chance that a day's luck, in log time, is less than `gap`."""
    z = gap / (form.NOISE * looseness).astype(np.float32)
    return (1 - BAD_DAY) * sigmoid(z / LUCK) + BAD_DAY * sigmoid((z - BAD_DAY_COST) / BAD_DAY_LUCK)


def lucks(uniform: Array) -> Array:
    """Draws of a day's luck, as `chance_under` has it."""
    logistic, bad = np.log(uniform / (1 - uniform)), uniform[::-1] < BAD_DAY
    return form.NOISE * np.where(bad, BAD_DAY_COST + BAD_DAY_LUCK * logistic, LUCK * logistic)


@dataclass(frozen=True)
class Day:
    """`[runner, draw]` arrays for one year. `time` is log time, and infinite for one who stays away."""

    year: int
    part: slice
    band: Array
    expected: Array
    luck: Array
    time: Array


def race_days(field: Field, runners: Runners, who: Array, last_year: int, dice: Dice) -> Iterator[Day]:
    """For a batch of draws at a time, every year in order. Those in `who` must be of one sex."""
    some = runners.take(who)
    bands = field.schemes[some.sex[0]].band(np.arange(256)).astype(np.int8)
    by_age = field.turnout.by_age(field.schemes[some.sex[0]].edges)
    years = range(field.next_year, last_year + 1)
    first = [dice.offsets(who, purpose) for purpose in (_BIRTH, _FORM)]
    yearly = [
        (
            dice.offsets(who, _DRIFT, year),
            dice.offsets(who, _LUCK, year),
            dice.offsets(some.ticket, _START, year),
        )
        for year in years
    ]
    luck_pool = lucks(dice.uniform)
    mean, sd, looseness, leaning, low, high = (
        each.astype(np.float32)[:, None]
        for each in (
            some.mean,
            np.sqrt(some.variance),
            some.looseness,
            some.leaning,
            *some.window.T,
        )
    )
    for part in batches(dice.draws, len(who), 250_000):
        points = (dice.roll(dice.uniform, first[0], part) * some.births.shape[1]).astype(np.intp)
        born = np.take_along_axis(some.births, points.clip(max=some.births.shape[1] - 1), axis=1)
        level = mean + sd * dice.roll(dice.normal, first[1], part)
        missed, habit = (each.astype(np.float32)[:, None] for each in (some.missed, some.habit))
        for year, (drift, luck, start) in zip(years, yearly, strict=True):
            if year > field.next_year:
                moving = ((some.person != STRANGER) | (some.due < year))[:, None]
                level += moving * form.DRIFT * looseness * dice.roll(dice.normal, drift, part)
            ticket = dice.roll(dice.uniform, start, part)
            free, due = (some.due < year)[:, None], (some.due == year)[:, None]
            age = year - born
            upper = (
                field.turnout.chance(leaning + by_age.take(age, mode="clip"), missed, habit) * free
                + high * due
            )
            ran = (ticket >= low * due) & (ticket < upper)
            expected = level + form.slowing(age)
            on_the_day = looseness * dice.roll(luck_pool, luck, part)
            time = np.where(ran, expected + on_the_day, np.inf)
            yield Day(year, part, bands.take(age, mode="clip"), expected, on_the_day, time)
            if year < last_year:
                level += np.float32(form.RUST) * (~ran & (missed < form.RUSTY_EDITIONS))
                missed, habit = turnout.after_edition(missed, habit, ran)


class Targets:
    """The times to beat on one day, for a win and for a podium. An overall prize counts as a win."""

    def __init__(self, day: Day, remove_overall: int) -> None:
        self.day, self.removed = day, remove_overall
        self.overall = _fastest(day.time, remove_overall + 1) if remove_overall else None

    def in_band(self, band: int, own: Array) -> tuple[Array, Array]:
        """For runners whose own simulated times are `own`, and so must be left out of the field."""
        member = self.day.band == band
        rows = member.any(axis=1)
        front = _fastest(np.where(member[rows], self.day.time[rows], np.inf), self.removed + 5)
        rest = front if self.overall is None else _after(front, self.overall[-2])
        win, podium = (np.where(own <= rest[0], rest[1], rest[0]), np.where(own <= rest[2], rest[3], rest[2]))
        if self.overall is None:
            return win, podium
        # Without one of the prize-winners, the next runner overall would leave instead.
        prized, rest = own <= self.overall[-2], _after(front, self.overall[-1])
        return np.where(prized, rest[0], win), np.where(prized, rest[2], podium)

    def of(self, who: Array) -> tuple[Array, Array]:
        """For these runners, in whichever group each draw puts them."""
        bands, own = self.day.band[who], self.day.time[who]
        targets = np.zeros((2, *own.shape), np.float32)
        lowest, highest = bands.min(axis=1), bands.max(axis=1)
        for band in range(lowest.min(), highest.max() + 1):
            rows = np.flatnonzero((lowest <= band) & (band <= highest))
            if len(rows):
                found = self.in_band(band, own[rows])
                targets[:, rows] = np.where(bands[rows] == band, found, targets[:, rows])
        return targets[0], targets[1]


def _fastest(times: Array, count: int) -> Array:
    """The first `count` times in each draw, infinite where too few start."""
    by_draw = np.full((times.shape[1], max(len(times), count)), np.inf, np.float32)
    by_draw[:, : len(times)] = times.T
    by_draw.sort(axis=1)
    return np.ascontiguousarray(by_draw[:, :count].T)


def _after(front: Array, cutoff: Array) -> Array:
    return np.sort(np.where(front > cutoff, front, np.inf), axis=0)


def outline(field: Field, runners: Runners, year: int) -> tuple[Array, Array, Array]:
    """Without simulating: roughly each runner's log time in that year, its sd, and their turnout."""
    ahead = (year - np.where(runners.person == STRANGER, runners.due, field.next_year)).clip(0)
    age = year - runners.births[:, runners.births.shape[1] // 2]
    centre = runners.mean + form.slowing(age)
    sd = np.sqrt(runners.variance + (form.NOISE**2 + form.DRIFT**2 * ahead) * runners.looseness**2)
    by_age = field.turnout.by_age(()).take(age, mode="clip")
    booked = runners.due >= field.next_year
    missed = np.where(booked, (year - runners.due - 1).clip(0), runners.missed + ahead)
    usual = field.turnout.chance(runners.leaning + by_age, missed, runners.habit)
    share = np.diff(runners.window)[:, 0]
    arrived = np.where(runners.person == STRANGER, share, 1)
    return (centre, sd, np.select([runners.due > year, runners.due == year], [0, share], arrived * usual))


def band_shares(scheme: Scheme, births: Array, year: int, band: int) -> Array:
    low, high = scheme.ages(band)
    return np.asarray(((births <= year - low) & (births >= year - high)).mean(axis=1))


def contenders(field: Field, runners: Runners, sex: str, wanted: dict[int, set[int]]) -> Array:
    """Who could bear on a podium, in the bands wanted in each year. The rest need not be simulated."""
    among = np.flatnonzero(runners.sex == sex)
    some, scheme = runners.take(among), field.schemes[sex]
    matter = np.zeros(len(among), bool)
    for year, bands in wanted.items():
        centre, sd, starts = outline(field, some, year)
        youngest, oldest = (scheme.band(year - some.births[:, end]) for end in (-1, 0))
        fields = [np.flatnonzero((youngest <= band) & (band <= oldest)) for band in bands]
        shares = [
            band_shares(scheme, some.births[rows], year, band)
            for rows, band in zip(fields, bands, strict=True)
        ]
        if field.remove_overall:
            fields, shares = [*fields, np.arange(len(among))], [*shares, np.ones(len(among))]
        for rows, share in zip(fields, shares, strict=True):
            order = centre[rows].argsort()
            depth = np.searchsorted((starts[rows] * share)[order].cumsum(), DEPTH + field.remove_overall)
            cutoff = centre[rows][order[depth]] if depth < len(rows) else np.inf
            within = sigmoid(1.8 * (cutoff - centre[rows]) / sd[rows])
            # Known runners are kept even if unlikely to come, for their own chances' sake.
            weight = np.where(some.person[rows] == STRANGER, starts[rows], np.maximum(starts[rows], 0.02))
            matter[rows] |= within * weight * share > NEGLIGIBLE * 10
    return among[matter]
