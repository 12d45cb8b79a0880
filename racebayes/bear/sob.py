"""Downey's SOB model: to displace me, a runner must Show up, Outrun me and Be in my age group.

S ~ Beta(2, 1), O ~ Beta(3, 1) and B ~ Beta(1, 1), whose product is exactly Beta(1, 3). A runner who
beat me in c of T years then has Beta(1 + c, 3 + T - c), where c is 0 for those never seen.
"""

from dataclasses import dataclass

import numpy as np

from racebayes import limits
from racebayes.arrays import Array
from racebayes.bear.forecast import (
    REPLICAS,
    Check,
    Forecast,
    log_never_ahead,
    pool_bound,
    trimmed,
    win_within,
)
from racebayes.bear.rivals import Rivals
from racebayes.errors import InputError
from racebayes.inference.counts import binomial_pmf, poisson_binomial_pmf, stack
from racebayes.inference.grid import Grid, Span
from racebayes.inference.sampling import batches, draw_from_rows, systematic

PUBLISHED_BOUND = 34
FACTORS = {"Shows up": (2, 1), "Outruns me": (3, 1), "Is in my group": (1, 1)}
PRIOR = (1, 3)
POINTS = 256


@dataclass(frozen=True)
class SobFit:
    """`ahead_given_n` has a row P(k | n) for each value of the parameter n."""

    ahead_given_n: Array
    forecast: Forecast


def fit(
    rivals: Rivals, rng: np.random.Generator, max_n: int | None = None, draws: int | None = None
) -> SobFit:
    """Update a flat prior on n with the yearly counts. P(k | n) is exact, unless `draws` is given."""
    tally = rivals.tally
    sizes = Span.bounded(len(tally), pool_bound(rivals, PUBLISHED_BOUND, max_n), POINTS, step=1)
    unseen = sizes.values().astype(int) - len(tally)
    beat_me = np.array([*tally.values(), 0])  # the last entry stands for anyone never seen
    a, b = PRIOR[0] + beat_me, PRIOR[1] + rivals.starts - beat_me

    pmfs = _exact(a / (a + b), unseen) if draws is None else _simulated(a, b, unseen, draws, rng)
    given_n = stack(pmfs, int(rivals.counts.max()) + 1)
    # The floor keeps a count that no n explains from wiping out the posterior; the check reports it.
    log_likelihood = np.log(given_n[:, rivals.counts].clip(1e-300)).sum(axis=1)
    posterior = Grid(n=len(tally) + unseen).update(lambda n: log_likelihood)
    ahead = trimmed(posterior.probabilities @ given_n)

    never = log_never_ahead(a, b)
    streaks = posterior.probabilities @ np.exp(never[:-1].sum(axis=0) + unseen[:, None] * never[-1])
    no_win = 1 - win_within(streaks)
    drawn = systematic(posterior.probabilities, REPLICAS)
    forecast = Forecast(
        ahead=ahead,
        # The first start is the forecast's own, so that a simulated answer agrees with itself.
        p_win_within=1 - (1 - ahead[0]) * no_win / max(no_win[0], 1e-300),
        parameters={"n": posterior.marginal("n")},
        log_evidence=posterior.log_evidence,
        check=Check.of(rivals, draw_from_rows(given_n[drawn], rivals.starts, rng)),
        rival_chances=dict(zip(tally, (a / (a + b)).tolist(), strict=False)),
    )
    return SobFit(given_n, forecast)


def _exact(means: Array, unseen: Array) -> list[Array]:
    """In one year a runner with a Beta chance is a coin with its mean, so k is Poisson-binomial."""
    chances, sizes = np.unique(means[:-1], return_counts=True)
    known = poisson_binomial_pmf(sizes, chances)
    return [np.convolve(known, binomial_pmf(count, means[-1])) for count in unseen]


def _simulated(a: Array, b: Array, unseen: Array, draws: int, rng: np.random.Generator) -> list[Array]:
    """Draw each runner's chance, then whether they beat me. A larger pool extends a smaller one."""
    seen, pool = len(a) - 1, len(a) - 1 + int(unseen[-1])
    if draws * pool > limits.SIMULATED_VALUES:
        raise InputError(
            f"With up to {pool:,} runners the limit for --draws is "
            f"{limits.SIMULATED_VALUES // pool:,}.\nLeave it out for the exact answer."
        )
    runner = np.arange(pool).clip(max=seen)
    frequencies = np.zeros((len(unseen), pool + 1))
    for part in batches(draws, pool):
        shape = (part.stop - part.start, pool)
        beaten = rng.random(shape) < rng.beta(a[runner], b[runner], shape)
        among_first = np.pad(beaten, ((0, 0), (1, 0))).cumsum(axis=1)
        frequencies += [np.bincount(among_first[:, seen + n], minlength=pool + 1) for n in unseen]
    return list(frequencies / draws)
