"""Simulated race days, in which form and turnout carry over from year to year."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.logistic import sigmoid
from racebayes.inference.sampling import Dice, batches
from racebayes.race.model import form, turnout
from racebayes.race.model.contenders import Contest
from racebayes.race.model.field import Field
from racebayes.race.model.runners import Runners

DRAWS = 2000
# A day's luck is logistic, in units of form.NOISE. On a bad day it is wider, and slower.
LUCK = 0.55
BAD_DAY, BAD_DAY_LUCK, BAD_DAY_COST = 0.06, 2.5, 4.0
_BIRTH, _FORM, _DRIFT, _LUCK, _START = range(5)


def chance_under(gap: Array, looseness: Array) -> Array:
    """The chance that a day's luck, in log time, is less than `gap`."""
    z = gap / (form.NOISE * looseness).astype(np.float32)
    return (1 - BAD_DAY) * sigmoid(z / LUCK) + BAD_DAY * sigmoid((z - BAD_DAY_COST) / BAD_DAY_LUCK)


def lucks(uniform: Array) -> Array:
    """Draws of a day's luck, as `chance_under` has it."""
    logistic, bad = np.log(uniform / (1 - uniform)), uniform[::-1] < BAD_DAY
    return np.asarray(form.NOISE * np.where(bad, BAD_DAY_COST + BAD_DAY_LUCK * logistic, LUCK * logistic))


@dataclass(frozen=True)
class Day:
    """`[runner, draw]` arrays of log time for one year, without strangers who are yet to arrive.

    `time` is `expected` plus `luck`, and infinite for one who stays away.
    """

    year: int
    part: slice
    band: Array
    expected: Array
    luck: Array
    time: Array


def race_days(field: Field, runners: Runners, who: Array, last_year: int, dice: Dice) -> Iterator[Day]:
    """For a batch of draws at a time, every year in order. `who` is one sex, in order of arrival."""
    some, years = runners.take(who), range(field.next_year, last_year + 1)
    scheme = field.schemes[some.sex[0]]
    bands, by_age = scheme.band(np.arange(128)).astype(np.int8), field.turnout.by_age(scheme.edges)
    arrived = {year: int(np.searchsorted(some.arrival, year, "right")) for year in years}
    luck_pool, points = lucks(dice.uniform), (dice.uniform * some.births.shape[1]).astype(np.intp)
    first_point = np.arange(len(who))[:, None] * some.births.shape[1]
    offsets = {
        (purpose, year): dice.offsets(
            (some.ticket if purpose == _START else who)[: arrived[year]], purpose, year
        )
        for purpose in (_DRIFT, _LUCK, _START)
        for year in years
    }
    birth_offsets, form_offsets = dice.offsets(who, _BIRTH), dice.offsets(who, _FORM)
    columns = some.mean, np.sqrt(some.variance), some.looseness, some.leaning, *some.window.T
    mean, sd, looseness, leaning, low, high = (each.astype(np.float32)[:, None] for each in columns)

    for part in batches(dice.draws, min(len(who), 3000), 150_000):
        born = some.births.astype(np.intp).take(
            first_point + dice.roll(points, birth_offsets, part), mode="clip"
        )
        level = mean + sd * dice.roll(dice.normal, form_offsets, part)
        missed, habit = (each.astype(np.float32)[:, None] + 0 * level for each in (some.missed, some.habit))
        for year in years:
            n = arrived[year]
            age, ticket = year - born[:n], dice.roll(dice.uniform, offsets[_START, year], part)
            free, due = some.due[:n, None] < year, some.due[:n, None] == year
            chance = field.turnout.chance(leaning[:n] + by_age.take(age, mode="clip"), missed[:n], habit[:n])
            ran = (ticket >= low[:n] * due) & (ticket < chance * free + high[:n] * due)
            expected = level[:n] + form.slowing(age)
            luck = looseness[:n] * dice.roll(luck_pool, offsets[_LUCK, year], part)
            yield Day(year, part, bands.take(age, mode="clip"), expected, luck, _only(ran, expected + luck))
            if year < last_year:
                level[:n] += form.DRIFT * looseness[:n] * dice.roll(dice.normal, offsets[_DRIFT, year], part)
                level[:n] += np.float32(form.RUST) * (~ran & (missed[:n] < form.RUSTY_EDITIONS))
                missed[:n], habit[:n] = turnout.after_edition(missed[:n], habit[:n], ran)


def _only(keep: Array, log_times: Array) -> Array:
    """Infinite where not kept. Dividing by zero does that several times faster than choosing."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.maximum(log_times, np.float32(1e-6)) / keep)


class Targets:
    """The times to beat on one day, for a win and for a podium. An overall prize counts as a win."""

    def __init__(self, day: Day, contests: Mapping[int | None, Contest], remove_overall: int) -> None:
        self.day, self.contests = day, contests
        self.overall = _fastest(day.time[contests[None].rows], remove_overall + 1) if remove_overall else None
        self.fronts = {
            band: _fastest(_only(day.band[each.rows] == band, day.time[each.rows]), remove_overall + 5)
            for band, each in contests.items()
            if band is not None
        }

    def in_band(self, band: int, own: Array) -> tuple[Array, Array]:
        """For runners whose own simulated times are `own`, and so must be left out of the field."""
        front = self.fronts[band]
        rest = front if self.overall is None else _after(front, self.overall[-2])
        win = np.where(own == rest[0], rest[1], rest[0])
        podium = np.where((own == rest[0]) | (own == rest[1]) | (own == rest[2]), rest[3], rest[2])
        if self.overall is not None:
            # Without one of the prize-winners, the next runner overall would leave instead.
            prized = np.any([own == time for time in self.overall[:-1]], axis=0)
            rest = _after(front, self.overall[-1])
            win, podium = np.where(prized, rest[0], win), np.where(prized, rest[2], podium)
        backstop = self.contests[band].backstop
        return np.minimum(win, backstop), np.minimum(podium, backstop)

    def of(self, who: Array) -> tuple[Array, Array]:
        """For these runners, in whichever group each draw puts them."""
        bands, own = self.day.band[who], self.day.time[who]
        targets = np.zeros((2, *own.shape), np.float32)
        lowest, highest = bands.min(axis=1), bands.max(axis=1)
        for band in self.fronts:
            if len(rows := np.flatnonzero((lowest <= band) & (band <= highest))):
                targets[:, rows] = np.where(
                    bands[rows] == band, self.in_band(band, own[rows]), targets[:, rows]
                )
        return targets[0], targets[1]


def _fastest(times: Array, count: int) -> Array:
    """The first `count` times in each draw, infinite where too few start."""
    by_draw = np.full((times.shape[1], max(len(times), count)), np.inf, np.float32)
    by_draw[:, : len(times)] = times.T
    by_draw.sort(axis=1)
    return np.ascontiguousarray(by_draw[:, :count].T)


def _after(front: Array, cutoff: Array) -> Array:
    return np.sort(_only(front > cutoff, front), axis=0)
