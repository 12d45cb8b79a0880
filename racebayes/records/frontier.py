"""The frontier model: a record falls when a year's best performance passes it.

In x = -log(time), a year's best is mu + sigma * Gumbel, and is seen only if it beats the record.
With h = (mu - record) / sigma, a share f of a year brings

    no record         with probability  exp(-f e^h)
    a gain of D       with density      f exp(g - f e^g) / sigma,  g = h - D / sigma,  and then h = g

Between years the frontier mu moves on by e^z sigmas, wobbles and sometimes jumps, while the margin
sigma shrinks. A particle filter follows these through the record's history. docs/records.md says
how the constants were chosen.
"""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from racebayes.arrays import Array
from racebayes.inference.particles import Cloud
from racebayes.inference.pmf import Pmf
from racebayes.inference.sampling import gumbel, normal, systematic, uniform
from racebayes.records.progression import Futures, Progression
from racebayes.units.dates import share_of_year

FEWEST = 2
PARTICLES = 60_000
DRAWS = 40_000
MEMORY = 40  # years, beyond which the past matters little and a quarter of the particles will do
WAR_YEARS = {*range(1914, 1919), *range(1940, 1946)}  # in which progress stood still


def _by_regime(*values: float) -> Array:
    return np.array(values, np.float32)


# fmt: off
REGIMES =                      ("fading", "steady", "stalled")
FIRST_SHARE =         _by_regime(   0.9,   0.01,   0.09)
FIRST_LOG_SIGMA =     _by_regime( -4.53,  -4.53,  -3.76)
FIRST_LOG_SIGMA_SD =  _by_regime(  0.84,   0.84,   0.49)
FIRST_H =             _by_regime( -1.18,  -1.18,  -1.47)
FIRST_H_SD =          _by_regime(   2.1,    2.1,   1.24)
PACE =                _by_regime(     1,   1.82,      0)  # times e^z
SHRINK =              _by_regime( 0.022,      0,      0)  # of log sigma, a year
WOBBLE =              _by_regime(  0.69,   0.69,   0.14)  # the sd of h, a year
JUMP_CHANCE =         _by_regime( 0.072,  0.084,  0.024)  # a new shoe, suit or talent
SWITCH = np.array([  # the yearly chance of going from each regime to each other
    [     0, 0.00066, 0.0015],
    [ 0.014,      0,      0],
    [ 0.047,      0,      0],
])
# fmt: on
JUMP = 1.5  # the mean of an exponential, in sigmas
SHRINK_SD = 0.02
USUAL_Z, FIRST_Z_SD, Z_ON_LOG_SIGMA = -1.77, 0.61, -0.74
Z_PULL, Z_SD, FASTEST_Z = 0.024, 0.1, 0.7


class State(NamedTuple):
    regime: Array
    log_sigma: Array
    h: Array
    z: Array


def start(count: int, rng: np.random.Generator) -> State:
    """The prior, on the day of a list's first record."""
    regime = systematic(FIRST_SHARE, count)
    log_sigma = FIRST_LOG_SIGMA[regime] + FIRST_LOG_SIGMA_SD[regime] * normal(rng, count)
    h = FIRST_H[regime] + FIRST_H_SD[regime] * normal(rng, count)
    z = USUAL_Z + FIRST_Z_SD * normal(rng, count) + Z_ON_LOG_SIGMA * (log_sigma - FIRST_LOG_SIGMA[0])
    return State(regime, log_sigma, h, z)


def step(state: State, rng: np.random.Generator) -> State:
    """From one year to the next."""
    regime, log_sigma, h, z = state
    count = len(h)
    dice = uniform(rng, count)
    regime, leaving = regime.copy(), np.flatnonzero(dice < SWITCH.sum(axis=1).max())
    moves = dice[leaving, None] < SWITCH.cumsum(axis=1)[regime[leaving]]
    regime[leaving] = np.where(moves[:, -1], moves.argmax(axis=1), regime[leaving])

    moving = PACE.take(regime) > 0
    z = np.minimum(z + moving * (Z_PULL * (USUAL_Z - z) + Z_SD * normal(rng, count)), FASTEST_Z)
    shrink = SHRINK.take(regime) + moving * (SHRINK_SD * normal(rng, count))
    h = h * np.exp(shrink) + PACE.take(regime) * np.exp(z) + WOBBLE.take(regime) * normal(rng, count)
    jumping = np.flatnonzero(uniform(rng, count) < JUMP_CHANCE.take(regime))
    h[jumping] += rng.exponential(JUMP, len(jumping))
    return State(regime, log_sigma - shrink, h, z)


def observe(state: State, gain: float, share: float) -> tuple[State, Array]:
    """The state after this share of a year has cut log time by `gain`, and the log likelihood."""
    g = state.h - gain * np.exp(-state.log_sigma) if gain else state.h
    log_likelihood = -share * np.exp(np.minimum(g, 30))
    if gain:
        log_likelihood += g - state.log_sigma + float(np.log(share))
    return state._replace(h=g), log_likelihood


def race(state: State, share: float, rng: np.random.Generator) -> tuple[State, Array]:
    """The state after this share of a simulated year, and the gain that it brought."""
    margin = np.maximum(state.h + float(np.log(share)) + gumbel(rng, len(state.h)), 0)
    return state._replace(h=state.h - margin), margin * np.exp(state.log_sigma)


@dataclass(frozen=True)
class Pulse:
    """The frontier in a runner's terms. `margin` and `pace`, a decade's progress, are in seconds."""

    p_record: float
    margin: Pmf
    pace: Pmf
    regimes: dict[str, float]


@dataclass(frozen=True)
class FrontierFit:
    """`history` is the chance of a record in each year, given the years before it."""

    progression: Progression
    cloud: Cloud[State]
    history: dict[int, float]

    def simulate(self, last_year: int, rng: np.random.Generator, draws: int | None = None) -> Futures:
        state, through = self.cloud.sample(draws or DRAWS, rng), self.progression.through
        years = self.progression.years_to(last_year)
        gains = np.zeros((len(years), len(state.h)), np.float32)
        for i, year in enumerate(years.tolist()):
            if year > through.year:
                state, gain = race(step(state, rng), 1, rng)
            else:
                state, gain = race(state, 1 - share_of_year(through), rng)
            gains[i] = gains[i - 1] + gain if i else gain
        return Futures(years, gains, self.progression.standing.seconds)

    def pulse(self, rng: np.random.Generator, draws: int | None = None) -> Pulse:
        """Over the twelve months after the data ends."""
        state, share = (self.cloud.sample(draws or DRAWS, rng), share_of_year(self.progression.through))
        state, early = race(state, max(1 - share, 1e-9), rng)
        state, late = race(step(state, rng), share, rng)
        gains, sigma = (early + late).astype(float), np.exp(state.log_sigma, dtype=float)
        yearly = PACE[state.regime] * np.exp(state.z) + JUMP_CHANCE[state.regime] * JUMP
        # A record, when one comes, beats the last by an exponential with mean sigma.
        margins = gains[gains > 0] if np.count_nonzero(gains) > 50 else rng.exponential(sigma)

        def seconds(gain: Array) -> Pmf:
            return Pmf.of(-self.progression.standing.seconds * np.expm1(-gain), continuous=True)

        shares = np.bincount(self.cloud.state.regime, self.cloud.weights, len(REGIMES))
        regimes = dict(zip(REGIMES, shares.tolist(), strict=True))
        return Pulse(float((gains > 0).mean()), seconds(margins), seconds(10 * yearly * sigma), regimes)


def fit(progression: Progression, rng: np.random.Generator, particles: int = PARTICLES) -> FrontierFit:
    return next(fit_each(progression, [progression.through], rng, particles))


def fit_each(
    progression: Progression, origins: Sequence[dt.date], rng: np.random.Generator, particles: int
) -> Iterator[FrontierFit]:
    """The fit as of each of these ascending dates, from one pass through the years."""
    first = progression.records[0]
    history: dict[int, float] = {}

    def size(year: int) -> int:
        return particles if year > origins[0].year - MEMORY else particles // 4

    def through(cloud: Cloud[State], past: Progression, year: int) -> Cloud[State]:
        """The cloud once it has seen as much of this year as `past` covers."""
        share = share_of_year(past.through) if year == past.through.year else 1
        if year == first.date.year:
            share = max(share - share_of_year(first.date), 0.02)
        elif year not in WAR_YEARS:
            cloud = cloud.refreshed(size(year), cloud.state.regime, rng)
            cloud = Cloud(step(cloud.state, rng), cloud.weights, cloud.log_evidence)
        history[year] = 1 - cloud.expect(np.exp(observe(cloud.state, 0, 1)[1]))
        return cloud.update(*observe(cloud.state, past.gains.get(year, 0), share))

    year = first.date.year
    cloud = Cloud.of(start(particles, rng))
    for origin in origins:
        past = progression.as_of(origin)
        while year < origin.year:
            cloud, year = through(cloud, past, year), year + 1
        yield FrontierFit(past, through(cloud, past, year), dict(history))
