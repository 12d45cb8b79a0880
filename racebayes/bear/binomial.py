"""Downey's binomial model: n runners could beat me, and each does so with probability p."""

from dataclasses import dataclass

import numpy as np
from scipy.special import xlog1py, xlogy

from racebayes.arrays import Array
from racebayes.bear.forecast import REPLICAS, STREAKS, Check, Forecast, pool_bound, trimmed
from racebayes.bear.rivals import Rivals
from racebayes.inference.counts import binomial_log_pmf, log_choose, mixture, tail_end
from racebayes.inference.grid import Grid, Posterior, Span

PUBLISHED_BOUND = 69
PUBLISHED_STEPS = 100
POINTS = 512


@dataclass(frozen=True)
class BinomialFit:
    posterior: Posterior
    forecast: Forecast


def infer(rivals: Rivals, max_n: int | None = None) -> Posterior:
    """The posterior of n and p under the published flat priors."""
    counts = rivals.counts

    def log_likelihood(n: Array, p: Array) -> Array:
        orders = sum(log_choose(n, k) for k in counts)
        behind = n * len(counts) - counts.sum()
        return np.asarray(orders + xlogy(counts.sum(), p) + xlog1py(behind, -p))

    return Grid(
        n=Span.bounded(rivals.seen(), pool_bound(rivals, PUBLISHED_BOUND, max_n), POINTS, step=1),
        p=Span.bounded(0, 1, POINTS, step=1 / round(PUBLISHED_STEPS * rivals.scale())),
    ).update(log_likelihood)


def chance_of_at_most(ahead: int, posterior: Posterior) -> float:
    """The chance that no more than this many runners finish ahead next time."""
    weights, cell = posterior.cells()
    return float(mixture(weights, binomial_log_pmf, np.arange(ahead + 1), cell["n"], cell["p"]).sum())


def fit(rivals: Rivals, rng: np.random.Generator, max_n: int | None = None) -> BinomialFit:
    """Infer n and p, and mix binomials over their posterior."""
    posterior = infer(rivals, max_n)
    weights, cell = posterior.cells()
    n, p = cell["n"], cell["p"]
    fewest = max(2 * int((n * p).min()) - tail_end((n * p).min(), (n * p).min()), 0)
    k = np.arange(fewest, min(int(n.max()), tail_end((n * p).max(), (n * p).max())) + 1)
    ahead = np.pad(mixture(weights, binomial_log_pmf, k, n, p), (fewest, 0))
    no_win = 1 - (1 - p) ** n

    drawn = posterior.sample(REPLICAS, rng)
    replicas = rng.binomial(drawn["n"].astype(int), drawn["p"], (rivals.starts, REPLICAS)).T
    forecast = Forecast(
        ahead=trimmed(ahead),
        p_win_within=(weights @ (1 - no_win[:, None] ** STREAKS)).clip(0, 1),
        parameters={"n": posterior.marginal("n"), "p": posterior.marginal("p")},
        log_evidence=posterior.log_evidence,
        check=Check.of(rivals, replicas),
    )
    return BinomialFit(posterior, forecast)
