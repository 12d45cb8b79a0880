"""Capture-recapture with unequal chances (model Mh): SOB with its prior learned from the data.

Each of n runners beats me with chance p ~ Beta(mean m, concentration c). The priors are 1/n, flat
in m and flat in log c. The likelihood is that of who was seen in which years.
"""

import numpy as np
from scipy.special import betaln, expit, gammaln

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
from racebayes.inference.counts import poisson_binomial_pmf, stack
from racebayes.inference.grid import Grid, Posterior, Span
from racebayes.inference.sampling import draw_from_rows, systematic

BOUND = 200
CONCENTRATION = (2, 100)
LOGIT_RANGE = (-12.0, 8.0)
REPRESENTATIVES = 200


def log_likelihood(rivals: Rivals, n: Array, m: Array, c: Array) -> Array:
    """Of the capture histories: n! / (n - seen)! times each runner's Beta-binomial term."""
    sizes, seen = _groups(rivals)[1], rivals.seen()
    history = betaln(*_betas(rivals, m, c)) - betaln(m * c, (1 - m) * c)[..., None]
    orders = gammaln(n + 1) - gammaln(n - seen + 1)
    return np.asarray(orders + history[..., 1:] @ sizes[1:] + (n - seen) * history[..., 0])


def infer(rivals: Rivals, max_n: int | None = None) -> Posterior:
    sizes = np.arange(max(rivals.seen(), 1), pool_bound(rivals, BOUND, max_n) + 1)
    scale = np.ptp(LOGIT_RANGE) / np.mean(1 / sizes)  # makes the prior sum to one

    def log_density(n: Array, logit_m: Array, log_c: Array) -> Array:
        m = expit(logit_m)
        log_prior = np.log(scale * m * (1 - m) / n)
        return np.asarray(log_prior + log_likelihood(rivals, n, m, np.exp(log_c)))

    return Grid(
        n=Span.bounded(sizes[0], sizes[-1], 200, step=1),
        logit_m=Span.bounded(*LOGIT_RANGE, 100),
        log_c=Span.bounded(np.log(CONCENTRATION[0]), np.log(CONCENTRATION[1]), 10),
    ).update(log_density)


def in_brief(rivals: Rivals, max_n: int) -> tuple[float, float]:
    """Only the mean of n and the chance of a win."""
    posterior = infer(rivals, max_n)
    return posterior.marginal("n").mean(), posterior.expect(np.exp(_log_win(rivals, posterior)))


def fit(rivals: Rivals, rng: np.random.Generator, max_n: int | None = None) -> Forecast:
    """Infer n, m and c, and from them each rival's chance of beating me again."""
    posterior = infer(rivals, max_n)
    m, c = expit(posterior["logit_m"]), np.exp(posterior["log_c"])
    (times, sizes), (a, b) = _groups(rivals), _betas(rivals, m, c)
    means = a / (a + b)

    # In order of their chance of a win, a few evenly spaced cells stand for them all.
    order = _log_win(rivals, posterior).argsort(axis=None)
    chosen = order[systematic(posterior.probabilities.ravel()[order], REPRESENTATIVES)]
    n_at, m_at, c_at = np.unravel_index(chosen, posterior.probabilities.shape)
    groups = np.tile(sizes, (REPRESENTATIVES, 1))
    groups[:, 0] = posterior.axes["n"][n_at] - rivals.seen()
    pmfs = stack(list(map(poisson_binomial_pmf, groups, means[0, m_at, c_at])))
    never = log_never_ahead(a[0, m_at, c_at], b[0, m_at, c_at])

    chances = {count: posterior.expect(means[..., i]) for i, count in enumerate(times.tolist())}
    replicas = draw_from_rows(pmfs, rivals.starts * REPLICAS // REPRESENTATIVES, rng)
    return Forecast(
        ahead=trimmed(pmfs.mean(axis=0)),
        p_win_within=win_within(np.exp((groups[..., None] * never).sum(axis=1)).mean(axis=0)),
        parameters={
            "n": posterior.marginal("n"),
            "m": posterior.distribution(m),
            "c": posterior.distribution(c),
        },
        log_evidence=posterior.log_evidence,
        check=Check.of(rivals, replicas.reshape(-1, rivals.starts)),
        rival_chances={name: chances[count] for name, count in rivals.tally.items()},
    )


def _groups(rivals: Rivals) -> tuple[Array, Array]:
    """Each number of times that anyone beat me, and how many did. The first, 0, is the unseen."""
    return np.unique([0, *rivals.tally.values()], return_counts=True)


def _betas(rivals: Rivals, m: Array, c: Array) -> tuple[Array, Array]:
    """The posterior of p for each group, along a new last axis."""
    times = _groups(rivals)[0]
    return (m * c)[..., None] + times, ((1 - m) * c)[..., None] + rivals.starts - times


def _log_win(rivals: Rivals, posterior: Posterior) -> Array:
    a, b = _betas(rivals, expit(posterior["logit_m"]), np.exp(posterior["log_c"]))
    behind, unseen = np.log(b / (a + b)), posterior["n"] - rivals.seen()
    return np.asarray(behind[..., 1:] @ _groups(rivals)[1][1:] + unseen * behind[..., 0])
