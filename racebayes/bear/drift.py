"""For places that wander or improve: an overdispersed count whose mean takes a random walk.

k ~ NegativeBinomial(mean e^level, sd of the rate = spread * mean), and each year the level moves by
Normal(0, wander). The level is filtered on a grid for every pair of spread and wander.
"""

import numpy as np

from racebayes.arrays import Array
from racebayes.bear.forecast import REPLICAS, STARTS_AHEAD, Check, Forecast, trimmed
from racebayes.bear.rivals import Rivals
from racebayes.inference.counts import mixture, negative_binomial_log_pmf
from racebayes.inference.grid import Grid
from racebayes.inference.pmf import Pmf

SPREADS = np.geomspace(0.06, 1, 10)  # both flat in the logarithm
WANDERS = np.geomspace(0.04, 1.4, 12)
FIRST_LEVEL = (1.5, 2.5)  # the mean and sd of its prior: from a win to thousands ahead
LEVEL_STEP = 0.05
_SHAPES = 1 / SPREADS[:, None] ** 2


def fit(rivals: Rivals, rng: np.random.Generator) -> Forecast:
    """Filter the level through the years, and step it on to the next start."""
    low, high = np.log(rivals.counts.min() + 0.5) - 4, np.log(rivals.counts.max() + 1) + 2
    levels = np.arange(low, high, LEVEL_STEP)
    step = _steps(levels)

    def chance_of(k: int) -> Array:
        return np.exp(negative_binomial_log_pmf(np.array(k), np.exp(levels), _SHAPES))

    # belief[wander, spread, level]
    start = np.exp(-0.5 * ((levels - FIRST_LEVEL[0]) / FIRST_LEVEL[1]) ** 2)
    belief = np.tile(start / start.sum(), (len(WANDERS), len(SPREADS), 1))
    log_likelihood = np.zeros(belief.shape[:2])
    gaps = np.diff(rivals.years, append=rivals.years[-1] + 1)
    for count, gap in zip(rivals.counts, gaps, strict=True):
        belief = belief * chance_of(count) + 1e-300
        log_likelihood += np.log(belief.sum(axis=2))
        belief /= belief.sum(axis=2, keepdims=True)
        for _ in range(gap):
            belief = belief @ step
    posterior = Grid(wander=WANDERS, spread=SPREADS).update(lambda **_: log_likelihood)
    belief *= posterior.probabilities[..., None]

    next_time = belief.sum(axis=0)
    no_win = []
    for _ in range(STARTS_AHEAD):
        belief = (belief * (1 - chance_of(0))) @ step
        no_win.append(belief.sum())
    return Forecast(
        ahead=_ahead(next_time, levels),
        p_win_within=(1 - np.array(no_win)).clip(0, 1),
        parameters={
            "expected_ahead": Pmf(np.exp(levels), next_time.sum(axis=0), continuous=True),
            "spread": posterior.distribution(posterior["spread"]),
            "wander": posterior.distribution(posterior["wander"]),
        },
        log_evidence=posterior.log_evidence,
        check=Check.of(rivals, _replicas(rivals, rng, **posterior.sample(REPLICAS, rng))),
    )


def _steps(levels: Array) -> Array:
    """For each wander, a year's transition matrix."""
    kernel = np.exp(-0.5 * ((levels[:, None] - levels) / WANDERS[:, None, None]) ** 2)
    kernel[kernel < 1e-100] = 0  # subnormal numbers are very slow to multiply
    return np.asarray(kernel / kernel.sum(axis=2, keepdims=True))


def _ahead(belief: Array, levels: Array) -> Array:
    spread, level = np.nonzero(belief > 1e-10)
    weights, means, shapes = belief[spread, level], np.exp(levels[level]), _SHAPES[spread, 0]
    largest = Pmf.of(means * (1 + 12 * SPREADS[spread]), weights).quantile(1 - 1e-6)
    # A long tail is smooth, so it is computed at a thousand counts and filled in between.
    k = np.unique(np.geomspace(1, largest + 30, 1000).round()) - 1
    chances = mixture(weights, negative_binomial_log_pmf, k, means, shapes)
    return trimmed(np.interp(np.arange(k[-1] + 1), k, chances))


def _replicas(rivals: Rivals, rng: np.random.Generator, wander: Array, spread: Array) -> Array:
    """Histories that wander about the real one's average level."""
    gaps = np.diff(rivals.years, prepend=rivals.years[0])
    walk = rng.normal(0, wander[:, None] * np.sqrt(gaps)).cumsum(axis=1)
    means = np.exp(walk) / np.exp(walk).mean(axis=1, keepdims=True) * (rivals.counts.mean() + 0.01)
    shape = 1 / spread[:, None] ** 2
    return np.asarray(rng.poisson(rng.gamma(shape, means / shape)))
