"""Simulated race days, in which form and turnout carry over from one edition to the next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from racebayes.arrays import Flags, Floats, Ints
from racebayes.inference.sampling import batches
from racebayes.race.model.contest import Contest, fastest, times_to_beat
from racebayes.race.model.dice import Dice, Roll
from racebayes.race.model.lineup import Runners
from racebayes.race.model.luck import drawn_luck
from racebayes.race.model.parameters import Parameters
from racebayes.race.model.terms import Terms
from racebayes.results.groups.placing import PODIUM
from racebayes.results.people.births import POINTS, age_at

BATCH = 250_000  # runners times draws
_EVERYONE = np.zeros(1, int)


class Futures:
    """For some runners and a part of the draws, what lasts from one edition to the next."""

    def __init__(self, numbers: Ints, dice: Dice, part: slice, p: Parameters) -> None:
        """`numbers` are in order."""
        self.numbers, self.dice, self.part, self.p = numbers, dice, part, p
        self.birth = (dice.uniform(numbers, Roll.BIRTH, 0, part) * POINTS).astype(np.int8)
        self.form = np.zeros(self.birth.shape, np.float32)  # less its mean
        self.variance = np.zeros(len(numbers))
        self.ticket = dice.exponential(numbers, Roll.TICKET, 0, part)

    def times(self, runners: Runners, step: int) -> Floats:
        """`[runner, draw]`, should they start. Form walks on by as much as its variance has grown."""
        who, times, rows = runners.number, runners.times, np.searchsorted(self.numbers, runners.number)
        growth = np.maximum(times.variance - self.variance[rows], 0)
        self.form[rows] += _column(np.sqrt(growth)) * self.dice.normal(who, Roll.FORM, step, self.part)
        self.variance[rows] += growth
        kind = self.dice.uniform(who, Roll.KIND_OF_DAY, step, self.part)
        luck = drawn_luck(times, kind, self.dice.normal(who, Roll.LUCK, step, self.part), self.p.luck)
        return np.asarray(_column(times.mean) + self.form[rows] + luck)

    def starts(self, runners: Runners, size: Floats) -> Flags:
        """A runner starts if their ticket is under their hazard, which the day's `size` multiplies."""
        with np.errstate(divide="ignore"):  # a listed runner's is infinite
            hazard = -np.log1p(-runners.start)
        return np.asarray(self.ticket[np.searchsorted(self.numbers, runners.number)] < _column(hazard) * size)

    def pass_time(self, years: float, step: int) -> None:
        """Some keep their ticket, so who came last time tends to come again. No one's own chance changes."""
        carry = self.p.turnout.carry * self.p.turnout.retention**years
        kept = self.dice.uniform(self.numbers, Roll.CARRY, step, self.part) < carry
        self.ticket = np.where(
            kept, self.ticket, self.dice.exponential(self.numbers, Roll.TICKET, step, self.part)
        )

    def cells(self, runners: Runners, terms: Terms) -> Ints:
        """`[runner, draw]`: each runner has one birth in each draw."""
        by_birth = terms.cells.band(age_at(runners.births, terms.when)).astype(np.int8)
        cell = by_birth[:, :1].repeat(self.birth.shape[1], axis=1)
        unsure = np.flatnonzero(by_birth[:, 0] != by_birth[:, -1])
        birth = self.birth[np.searchsorted(self.numbers, runners.number[unsure])]
        cell[unsure] = by_birth.take(birth + POINTS * unsure[:, None])
        return cell


@dataclass(frozen=True)
class Day:
    """One edition in a part of the draws. The first three are `[named runner, draw]`."""

    cell: Ints
    time: Floats
    started: Flags
    to_beat: Floats  # [win or podium, cell, draw]

    def targets(self, cell: Ints) -> Floats:
        """`[win or podium, runner, draw]`: the slowest time that does it. A winner's is their own."""
        draws = cell.shape[1]
        at = cell.astype(np.int32) * draws + np.arange(draws, dtype=np.int32)
        return np.asarray(self.to_beat.reshape(2, -1).take(at, axis=1))


def race_days(
    contests: Sequence[Contest], visitor: bool, dice: Dice, p: Parameters
) -> Iterator[tuple[slice, Iterator[Day]]]:
    """For each part of the draws, the editions in order. A `visitor` is one only at the first."""
    numbers = np.unique(np.concatenate([contest.named.number for contest in contests]))

    def days(futures: Futures) -> Iterator[Day]:
        for step, contest in enumerate(contests):
            if step:
                futures.pass_time(contest.terms.when - contests[step - 1].terms.when, step)
            yield _race_day(contest, visitor and not step, futures, step)

    for part in batches(dice.draws, len(numbers), BATCH):
        yield part, days(Futures(numbers, dice, part, p))


def _race_day(contest: Contest, visitor: bool, futures: Futures, step: int) -> Day:
    dice, part, terms = futures.dice, futures.part, contest.terms
    depth = PODIUM + terms.prizes  # nobody further back in a cell can bear on a podium
    size = terms.size(dice.normal(_EVERYONE, Roll.SIZE, step, part), visitor, futures.p.turnout)
    cell, time = futures.cells(contest.named, terms), futures.times(contest.named, step)
    started = futures.starts(contest.named, size)

    fronts, lowest_cell, highest_cell = {}, cell.min(axis=1), cell.max(axis=1)
    for number, crowd in contest.crowds.items():
        # The crowd's finishers are a Poisson process, with its curve as the cumulative rate.
        places = number * depth + np.arange(depth)
        from_crowd = crowd.time_at(dice.exponential(places, Roll.CROWD, step, part).cumsum(axis=0) / size)
        rows = np.flatnonzero((lowest_cell <= number) & (number <= highest_cell))
        by_name = np.where((cell[rows] == number) & started[rows], time[rows], np.inf)
        fronts[number] = fastest(np.concatenate([by_name, from_crowd.astype(np.float32)]), depth)

    to_beat = times_to_beat(terms, terms.scheme, fronts)
    if terms.regrouping:
        regrouped = dice.uniform(_EVERYONE, Roll.GROUPS, step, part) < terms.regrouping.chance
        to_beat = np.where(regrouped, times_to_beat(terms, terms.regrouping.scheme, fronts), to_beat)
    return Day(cell, time, started, to_beat)


def _column(values: Floats) -> Floats:
    return values.astype(np.float32)[:, None]
