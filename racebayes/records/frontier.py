"""The frontier model, filtered through a list and simulated on. `dynamics` has the model itself.

Its constants are in percent of a time. Other marks have a *size*: the percent of the mark that is worth one
percent of a time. The list is filtered at each of several sizes, which are weighed by its likelihood.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from racebayes.arrays import Floats
from racebayes.inference.pmf import Pmf
from racebayes.inference.sampling import systematic
from racebayes.records.belief import Belief, after_season, draw_states, first_belief, log_sum
from racebayes.records.dynamics import REGIME_OF_CELL, REGIMES, Dynamics, States, next_year, rest_of_year
from racebayes.records.measure import Measure
from racebayes.records.parameters import FITTED, FrontierParameters
from racebayes.records.progression import Futures, Progression
from racebayes.records.seasons import (
    PERCENT,
    Season,
    score_of,
    score_to_beat,
    season_of,
    season_share,
    years_of,
)

FEWEST = 1
DRAWS = 24_000
RAREST = 0.005  # the least share of the draws that can describe a record's margin
DECADE = 10
# Equally likely beforehand, and centred on 2, since a jump or a throw goes as the square of a speed.
SIZES = np.geomspace(1, 4, 5)


@dataclass(frozen=True)
class Pulse:
    """The next twelve months in a fan's terms. `margin` and `pace`, a decade's progress, are in marks."""

    p_record: float
    margin: Pmf
    pace: Pmf
    regimes: dict[str, float]


@dataclass(frozen=True)
class FrontierFit:
    """The belief has a column for each size."""

    progression: Progression
    model: Dynamics
    belief: Belief

    def simulate(self, last_year: int, rng: np.random.Generator, draws: int | None = None) -> Futures:
        progression = self.progression
        years = progression.years_to(last_year)
        states, size = self._draw(draws or DRAWS, rng)
        gains = np.empty((len(years), len(size)), np.float32)
        so_far = np.zeros(len(size))
        for row, year in enumerate(years):
            if year == progression.through.year:
                best = rest_of_year(states, 1 - season_share(progression), rng)
            else:
                states, best = next_year(states, self.model, rng)
            gains[row] = so_far = np.maximum(so_far, self._gain(best * size))
        return Futures(years, gains, progression.standing.value, progression.measure)

    def pulse(self, rng: np.random.Generator, draws: int | None = None) -> Pulse:
        measure, record = self.progression.measure, self.progression.standing.value
        states, size = self._draw(draws or DRAWS, rng)
        later, next_best = next_year(states, self.model, rng)
        # Twelve months make one season: this year's with the chance that its best is to come, or the next.
        still_to_come = rest_of_year(states, 1 - season_share(self.progression), rng)
        gains = self._gain(np.where(np.isfinite(still_to_come), still_to_come, next_best) * size)

        # Where hardly a draw is a record, the best draws stand in: a tail's excesses change slowly.
        least = measure.least_gain(record)
        bar = min(least, float(np.quantile(gains, 1 - RAREST)))
        margins = gains[gains >= bar] - bar + least

        for _ in range(DECADE - 1):
            later, _ = next_year(later, self.model, rng)
        progress = (later.level - states.level) * size / PERCENT

        def in_marks(gains: Floats) -> Pmf:
            return Pmf.of(measure.sign * (measure.improved(record, gains) - record), continuous=True)

        shares = np.bincount(REGIME_OF_CELL, self.belief.chance @ self.size_chance).tolist()
        regimes = dict(zip(REGIMES, shares, strict=True))
        return Pulse(float((gains >= least).mean()), in_marks(margins), in_marks(progress), regimes)

    @property
    def size_chance(self) -> Floats:
        return _size_chance(self.belief, self.progression, self.progression.through.year)

    @cached_property
    def history(self) -> dict[int, float]:
        """The chance of a record in each year after the first record's, given the years before it."""
        progression, measure = self.progression, self.progression.measure
        whole_years = _beliefs(progression, self.model) or {progression.through.year: self.belief}
        chances = {}
        for year, belief in whole_years.items():
            if record := progression.record_in(year):
                quiet = Season(score_to_beat(record.value, measure) / sizes_of(measure), known=False)
                log_stands = after_season(belief, quiet, self.model).log_likelihood - belief.log_likelihood
                chances[year + 1] = 1 - float(np.exp(log_stands) @ _size_chance(belief, progression, year))
        return chances

    def _draw(self, draws: int, rng: np.random.Generator) -> tuple[States, Floats]:
        """States, and the size that each is in."""
        chance = self.belief.chance * self.size_chance
        cell, column = np.unravel_index(systematic(chance.ravel(), draws, rng.random()), chance.shape)
        return draw_states(self.belief, cell, column, rng), sizes_of(self.progression.measure)[column]

    def _gain(self, score: Floats) -> Floats:
        """On the standing record."""
        return (score - score_of(self.progression.standing.value, self.progression.measure)) / PERCENT


def fit(
    progression: Progression, rng: np.random.Generator | None = None, parameters: FrontierParameters = FITTED
) -> FrontierFit:
    """The filter is deterministic: it draws nothing from `rng`."""
    return next(fit_each(progression, [progression.through], parameters))


def fit_each(
    progression: Progression, origins: Sequence[dt.date], parameters: FrontierParameters = FITTED
) -> Iterator[FrontierFit]:
    """The fit as of each of these dates, from one pass through the whole years that they share."""
    model = Dynamics.of(parameters)
    beliefs = _beliefs(progression, model)
    for origin in origins:
        past = progression.as_of(origin)
        before = beliefs.get(past.through.year - 1)
        yield FrontierFit(past, model, _a_year_on(before, past, past.through.year, model))


def sizes_of(measure: Measure) -> Floats:
    return np.ones(1) if measure.is_time else SIZES


def _size_chance(belief: Belief, progression: Progression, year: int) -> Floats:
    """At this year's end. The filter's likelihood is of scores divided by the size, hence the Jacobian."""
    densities = sum(each <= year for each in progression.yearly_bests) - 1
    logs = belief.log_likelihood - densities * np.log(sizes_of(progression.measure))
    return np.asarray(np.exp(logs - log_sum(logs)))


def _beliefs(progression: Progression, model: Dynamics) -> dict[int, Belief]:
    """At the end of each year but the list's last."""
    beliefs: dict[int, Belief] = {}
    for year in years_of(progression)[:-1]:
        beliefs[year] = _a_year_on(beliefs.get(year - 1), progression, year, model)
    return beliefs


def _a_year_on(before: Belief | None, progression: Progression, year: int, model: Dynamics) -> Belief:
    season = season_of(progression, year)
    scores = season.score / sizes_of(progression.measure)
    if before is None:
        return first_belief(scores, model)
    return after_season(before, season._replace(score=scores), model)
