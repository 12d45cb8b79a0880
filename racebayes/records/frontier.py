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
from racebayes.inference.sampling import Noise, systematic
from racebayes.records.progression import Futures, Progression
from racebayes.units.dates import share_of_year

FEWEST = 2
WORK = 5_400_000  # particles times years
QUICK_PARTICLES = 20_000  # for a summary, or a glance back
MOST_PARTICLES = 160_000
DRAWS = 24_000
MEMORY, THINNING = 50, 6  # beyond this many years the past matters little, and fewer particles will do
WAR_YEARS = {*range(1914, 1919), *range(1940, 1946)}  # in which progress stood still


def _by_regime(*values: float) -> Array:
    return np.array(values, np.float32)


# fmt: off
REGIMES =                      ("fading", "steady", "stalled")
FIRST_SHARE =         _by_regime(  0.86,   0.07,   0.07)
FIRST_LOG_SIGMA =     _by_regime(  -4.7,   -4.7,  -3.21)
FIRST_LOG_SIGMA_SD =  _by_regime(  0.94,   0.94,   0.54)
FIRST_H =             _by_regime( -0.54,  -0.54,  -1.14)
FIRST_H_SD =          _by_regime(  2.07,   2.07,   1.01)
PACE =                _by_regime(     1,   1.61,      0)  # times e^z
SHRINK =              _by_regime( 0.023,      0,      0)  # of log sigma, a year
WOBBLE =              _by_regime(  0.75,   0.75,   0.23)  # the sd of h, a year
Z_SD =                _by_regime(  0.24,   0.12,      0)  # a year
JUMP_CHANCE =         _by_regime( 0.033,    0.1,  0.016)  # a new shoe, suit or talent
SWITCH = np.array([  # the yearly chance of going from each regime to each other
    [     0,  0.002,  0.002],
    [ 0.036,      0,      0],
    [ 0.057,      0,      0],
])
# fmt: on
HASTE = 0.45  # the power of the pace, over e^-6 a year, in the chance of leaving steady
JUMP_SCALE, JUMP_TAIL = 4.76, 4.21  # of a Lomax distribution, in sigmas
SHRINK_PULL, SHRINK_SD = 0.0049, 0.04  # margins above e^-5 shrink faster
WIDEST_LOG_SIGMA = -2.9
USUAL_Z, Z_PULL, FASTEST_Z = -1.47, 0.027, -0.46
FIRST_Z_SD, Z_ON_LOG_SIGMA = 0.39, -0.58


class State(NamedTuple):
    regime: Array
    log_sigma: Array
    h: Array
    z: Array


def start(count: int, noise: Noise) -> State:
    """The prior, on the day of a list's first record."""
    regime = systematic(FIRST_SHARE, count)
    log_sigma = FIRST_LOG_SIGMA[regime] + FIRST_LOG_SIGMA_SD[regime] * noise.normal(count)
    log_sigma = np.minimum(log_sigma, WIDEST_LOG_SIGMA)
    h = FIRST_H[regime] + FIRST_H_SD[regime] * noise.normal(count)
    z = USUAL_Z + FIRST_Z_SD * noise.normal(count) + Z_ON_LOG_SIGMA * (log_sigma - FIRST_LOG_SIGMA[0])
    return State(regime, log_sigma, h, z)


def drift(state: State, noise: Noise) -> State:
    """From one year to the next, but for any jump."""
    regime, log_sigma, h, z = _switched(state, noise), *state[1:]
    count, pace = len(h), PACE.take(regime)
    moving = pace > 0
    z = np.minimum(z + moving * Z_PULL * (USUAL_Z - z) + Z_SD.take(regime) * noise.normal(count), FASTEST_Z)
    shrink = SHRINK.take(regime) + moving * (SHRINK_PULL * (log_sigma + 5) + SHRINK_SD * noise.normal(count))
    h = h * np.exp(shrink) + pace * np.exp(z) + WOBBLE.take(regime) * noise.normal(count)
    return State(regime, log_sigma - shrink, h, z)


def _switched(state: State, noise: Noise) -> Array:
    regime, dice = state.regime.copy(), noise.uniform(len(state.h)).copy()
    steady = np.flatnonzero(regime == REGIMES.index("steady"))
    # The quicker steady progress is, the sooner it ends.
    dice[steady] *= np.exp(-HASTE * (state.log_sigma[steady] + state.z[steady] + 6))
    leaving = np.flatnonzero(dice < SWITCH.sum(axis=1).take(regime))
    regime[leaving] = (dice[leaving, None] < SWITCH.cumsum(axis=1)[regime[leaving]]).argmax(axis=1)
    return regime


def jump(state: State, noise: Noise) -> State:
    h, jumping = state.h.copy(), np.flatnonzero(noise.uniform(len(state.h)) < JUMP_CHANCE.take(state.regime))
    h[jumping] += JUMP_SCALE * noise.rng.pareto(JUMP_TAIL, len(jumping))
    return state._replace(h=h)


def step(state: State, noise: Noise) -> State:
    return jump(drift(state, noise), noise)


def observe(state: State, gain: float, share: float) -> tuple[State, Array]:
    """The state after this share of a year has cut log time by `gain`, and the log likelihood."""
    g = state.h - gain * np.exp(-state.log_sigma) if gain else state.h
    log_likelihood = -share * np.exp(g.clip(-60, 30))
    if gain:
        log_likelihood += g - state.log_sigma + float(np.log(share))
    return state._replace(h=g), log_likelihood


def jump_and_observe(state: State, gain: float, share: float, noise: Noise) -> tuple[State, Array]:
    """The same in distribution as `jump` and then `observe`, for a year with a record.

    Blind jumps would leave a handful of particles to explain a huge record. So each particle weighs no
    jump against one of the size that the record calls for, and takes one or the other.
    """
    plain, log_likelihood = observe(state, gain, share)
    chance, count = JUMP_CHANCE.take(state.regime), len(state.h)
    g = -noise.gumbel(count) - float(np.log(share))  # drawn from the likelihood itself
    size = g - plain.h
    density = JUMP_TAIL / JUMP_SCALE * np.exp(-(JUMP_TAIL + 1) * np.log(1 + np.abs(size) / JUMP_SCALE))
    jumped = chance * (size > 0) * density * np.exp(-state.log_sigma)
    either = jumped + (1 - chance) * np.exp(log_likelihood.clip(-70))
    return plain._replace(h=plain.h + size * (noise.uniform(count) * either < jumped)), np.log(either)


def race(state: State, share: float, noise: Noise) -> tuple[State, Array]:
    """The state after this share of a simulated year, and the gain that it brought."""
    margin = np.maximum(state.h + float(np.log(share)) + noise.gumbel(len(state.h)), 0)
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
        years, noise = self.progression.years_to(last_year), Noise(len(state.h), rng)
        gains = np.zeros((len(years), len(state.h)), np.float32)
        for i, year in enumerate(years.tolist()):
            if year > through.year:
                state, gain = race(step(state, noise), 1, noise)
            else:
                state, gain = race(state, 1 - share_of_year(through), noise)
            gains[i] = gains[i - 1] + gain if i else gain
        return Futures(years, gains, self.progression.standing.seconds)

    def pulse(self, rng: np.random.Generator, draws: int | None = None) -> Pulse:
        """Over the twelve months after the data ends."""
        state, share = (self.cloud.sample(draws or DRAWS, rng), share_of_year(self.progression.through))
        noise = Noise(len(state.h), rng)
        state, early = race(state, max(1 - share, 1e-9), noise)
        state, late = race(step(state, noise), share, noise)
        gains, sigma = (early + late).astype(float), np.exp(state.log_sigma, dtype=float)
        yearly = PACE[state.regime] * np.exp(state.z) + JUMP_CHANCE[state.regime] * JUMP_SCALE / (
            JUMP_TAIL - 1
        )
        # A record, when one comes, beats the last by an exponential with mean sigma.
        margins = gains[gains > 0] if np.count_nonzero(gains) > 50 else rng.exponential(sigma)

        def seconds(gain: Array) -> Pmf:
            return Pmf.of(-self.progression.standing.seconds * np.expm1(-gain), continuous=True)

        shares = np.bincount(self.cloud.state.regime, self.cloud.weights, len(REGIMES))
        regimes = dict(zip(REGIMES, shares.tolist(), strict=True))
        return Pulse(float((gains > 0).mean()), seconds(margins), seconds(10 * yearly * sigma), regimes)


def fit(progression: Progression, rng: np.random.Generator, particles: int | None = None) -> FrontierFit:
    """By default a shorter history gets more particles, for the same work."""
    years = progression.through.year - progression.records[0].date.year + 1
    particles = particles or min(
        int(WORK / (min(years, MEMORY) + max(years - MEMORY, 0) / THINNING)), MOST_PARTICLES
    )
    return next(fit_each(progression, [progression.through], rng, particles))


def fit_each(
    progression: Progression, origins: Sequence[dt.date], rng: np.random.Generator, particles: int
) -> Iterator[FrontierFit]:
    """The fit as of each of these ascending dates, from one pass through the years."""
    first, noise = progression.records[0], Noise(particles, rng)
    history: dict[int, float] = {}

    def size(year: int) -> int:
        return particles if year > origins[0].year - MEMORY else particles // THINNING

    def through(cloud: Cloud[State], past: Progression, year: int) -> Cloud[State]:
        """The cloud once it has seen as much of this year as `past` covers."""
        share = share_of_year(past.through) if year == past.through.year else 1
        gain, moves = past.gains.get(year, 0), year > first.date.year and year not in WAR_YEARS
        if year == first.date.year:
            share = max(share - share_of_year(first.date), 0.02)
        if moves:
            cloud = cloud.refreshed(size(year), cloud.state.regime, rng)
        state = drift(cloud.state, noise) if moves else cloud.state
        few = State._make(values[:: len(values) // 2000 + 1] for values in state)
        quiet = np.exp(observe(jump(few, noise) if moves else few, 0, 1)[1])
        history[year] = 1 - float(
            np.average(quiet, weights=cloud.weights[:: len(state.h) // 2000 + 1] + 1e-300)
        )
        if moves and gain:
            return cloud.update(*jump_and_observe(state, gain, share, noise))
        return cloud.update(*observe(jump(state, noise) if moves else state, gain, share))

    year = first.date.year
    cloud = Cloud.of(start(particles, noise))
    for origin in origins:
        past = progression.as_of(origin)
        while year < origin.year:
            cloud, year = through(cloud, past, year), year + 1
        yield FrontierFit(past, through(cloud, past, year), dict(history))
