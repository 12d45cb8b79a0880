"""What a list says of its event's state: a Gaussian in each cell of `dynamics`, and the cells' chances.

This is the interacting multiple model filter of target tracking: a Kalman step for each cell
and sort of year, after which each cell's mixture is replaced by the Gaussian with the same moments.
A year known only to have had no record is met in the same way, by the moments of a truncated normal.

The last two axes of every array are the cell and the list, so that many lists can be filtered at once.
"""

from typing import NamedTuple

import numpy as np

from racebayes.arrays import Floats, Ints
from racebayes.inference.sampling import normal
from racebayes.records.dynamics import REGIME_OF_CELL, SCALE, Dynamics, States, by_cell
from racebayes.records.seasons import Season

LEVEL, PACE, STAR = range(3)
LEAST_CHANCE = 1e-9  # no cell is ever ruled out, since later years may call for it
GUMBEL_SCALE = np.sqrt(6) / np.pi  # in sds
LOG_ROOT_TAU = np.log(2 * np.pi) / 2


class Belief(NamedTuple):
    chance: Floats  # [cell, list]
    mean: Floats  # [part, cell, list], the parts being the level, the pace and the star
    covariance: Floats  # [part, part, cell, list]
    log_likelihood: Floats  # [list], of every year seen but the first


def first_belief(first_best: Floats, model: Dynamics) -> Belief:
    """At the end of each list's first year."""
    p = model.parameters
    chance = np.exp(-0.5 * (np.log(SCALE / by_cell(p, "first_scale")) / p.first_scale_spread) ** 2)
    regime_chance = np.array([1 - p.stalled_share, p.stalled_share])
    chance *= (regime_chance / np.bincount(REGIME_OF_CELL, chance))[REGIME_OF_CELL]

    star_sd = np.full_like(SCALE, p.star_sd / np.sqrt(1 - p.star_kept**2))
    mean = np.array([p.first_level * model.swing, by_cell(p, "first_pace") * SCALE, np.zeros_like(SCALE)])
    sd = np.array([p.first_level_sd * model.swing, by_cell(p, "first_pace_sd") * SCALE, star_sd])
    covariance = np.eye(3)[..., None] * sd**2

    chance, mean, covariance = (np.stack([each] * len(first_best), -1) for each in (chance, mean, covariance))
    mean[LEVEL] += first_best
    return Belief(chance, mean, covariance, np.zeros(len(first_best)))


def after_season(belief: Belief, season: Season, model: Dynamics) -> Belief:
    """The belief a year on."""
    updated = _observed(_drifted(_cells_mixed(belief, model), model), season, model)
    return Belief(*(np.where(season.held, new, old) for new, old in zip(updated, belief, strict=True)))


def _cells_mixed(belief: Belief, model: Dynamics) -> Belief:
    """The event may have changed cell, so each cell's Gaussian takes in some of its neighbours'."""
    moves = model.transitions
    chance = moves @ belief.chance
    mean = moves @ (belief.chance * belief.mean) / chance
    squares = moves @ (belief.chance * (belief.covariance + _outer(belief.mean))) / chance
    return Belief(chance, mean, squares - _outer(mean), belief.log_likelihood)


def _drifted(belief: Belief, model: Dynamics) -> Belief:
    """Kalman's prediction, but for the level's own step, which depends on the sort of year."""
    p = model.parameters

    def carried(parts: Floats) -> Floats:
        level, pace, star = parts
        return np.array([level + pace, model.pace_kept[:, None] * pace, p.star_kept * star])

    covariance = carried(carried(belief.covariance).swapaxes(0, 1))
    covariance[PACE, PACE] += p.pace_sd**2
    covariance[STAR, STAR] += p.star_sd**2
    return belief._replace(mean=carried(belief.mean), covariance=covariance)


def _observed(belief: Belief, season: Season, model: Dynamics) -> Belief:
    """Kalman's update under each sort of year, weighed by how well each explains the season."""
    step_variance = model.step_sd[..., None] ** 2  # [sort, cell, 1]
    # The best of a share f of a season is expected to fall short of the whole's by -log f Gumbel scales.
    shortfall = -np.log(season.share) * GUMBEL_SCALE * model.swing[:, None]

    with_best = belief.covariance[:, LEVEL] + belief.covariance[:, STAR]  # each part's covariance with it
    with_best = np.repeat(with_best[:, None], len(step_variance), axis=1)  # [part, sort, cell, list]
    with_best[LEVEL] += step_variance
    expected = belief.mean[LEVEL] + belief.mean[STAR] + model.noise_mean[..., None] - shortfall
    sd = np.sqrt(with_best[LEVEL] + with_best[STAR] + model.noise_sd[..., None] ** 2 + shortfall**2)
    log_fit, surprise, explained = _evidence((season.score - expected) / sd, sd, season)

    log_fit += np.log(model.sort_chance)[..., None]
    log_cell_fit = log_sum(log_fit)
    sort_chance = np.exp(log_fit - log_cell_fit)
    log_chance = np.log(belief.chance) + log_cell_fit
    log_likelihood = log_sum(log_chance)

    gain = with_best / sd
    shift = (sort_chance * surprise * gain).sum(axis=1)
    # Each sort's own Gaussian narrows, and the spread between the sorts' means widens their mixture.
    change = np.einsum("iscl,jscl->ijcl", sort_chance * (surprise**2 - explained) * gain, gain)
    covariance = belief.covariance + change - _outer(shift)
    covariance[LEVEL, LEVEL] += (sort_chance * step_variance).sum(axis=0)
    chance = np.maximum(np.exp(log_chance - log_likelihood), LEAST_CHANCE)
    return Belief(chance, belief.mean + shift, covariance, belief.log_likelihood + log_likelihood)


def _evidence(z: Floats, sd: Floats, season: Season) -> tuple[Floats, Floats, Floats]:
    """For a best that was z sds above its mean, or else somewhere below that: the log likelihood, the
    best's new mean in sds, and the share of its variance that is gone."""
    from scipy.special import log_ndtr  # slow to load, and the straight line does without it

    log_density, log_below = -0.5 * z**2 - LOG_ROOT_TAU, log_ndtr(z)
    mills = np.exp(log_density - log_below)
    return (
        np.where(season.known, log_density - np.log(sd), log_below),
        np.where(season.known, z, -mills),
        np.where(season.known, 1, mills * (mills + z)),
    )


def _outer(parts: Floats) -> Floats:
    return parts[:, None] * parts


def log_sum(logs: Floats) -> Floats:
    """Over the first axis. On arrays this small, scipy's logsumexp is mostly overhead."""
    peak = logs.max(axis=0)
    return np.asarray(peak + np.log(np.exp(logs - peak).sum(axis=0)))


def draw_states(belief: Belief, cell: Ints, column: Ints, rng: np.random.Generator) -> States:
    """A state from the Gaussian of each of these cells and lists."""
    variances, axes = np.linalg.eigh(belief.covariance.T)
    root = (axes * np.sqrt(variances.clip(0))[..., None, :])[column, cell]  # [draw, part, axis]
    scatter = np.einsum("dpa,ad->pd", root, normal(rng, 3, len(cell)))
    return States(cell, *belief.mean[:, cell, column] + scatter)
