"""What every bear model gives: a forecast for next time, and whether the model fits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import comb

import numpy as np

from racebayes.arrays import Array
from racebayes.bear.rivals import Rivals
from racebayes.errors import InputError
from racebayes.inference.counts import stack
from racebayes.inference.pmf import Pmf

STARTS_AHEAD = 10
STREAKS = np.arange(1, STARTS_AHEAD + 1)
REPLICAS = 2000
TOO_RARE = 0.01


@dataclass(frozen=True)
class Check:
    """The share of histories from the fitted model with as much spread, or trend, as the real one."""

    spread: float
    trend: float

    @classmethod
    def of(cls, rivals: Rivals, replicas: Array) -> "Check":
        """A posterior predictive check. `replicas` has one simulated history in each row."""
        counts = np.vstack([rivals.counts, replicas])
        level = counts.mean(axis=1) + 0.5
        spread = counts.var(axis=1) / level
        trend = np.abs(counts @ (rivals.years - rivals.years.mean())) / np.sqrt(level)
        return cls(*(float((each[1:] >= each[0] - 1e-9).mean()) for each in (spread, trend)))

    @property
    def fits(self) -> bool:
        return min(self.spread, self.trend) >= TOO_RARE


@dataclass(frozen=True)
class Forecast:
    """`ahead[k]` is the chance of k runners ahead; `p_win_within[i]`, of a win in i + 1 starts."""

    ahead: Array
    p_win_within: Array
    parameters: Mapping[str, Pmf]
    log_evidence: float
    check: Check
    rival_chances: Mapping[str, float] = field(default_factory=dict)

    @property
    def p_win(self) -> float:
        return float(self.ahead[0])

    @property
    def p_podium(self) -> float:
        return min(float(self.ahead[:3].sum()), 1)

    @property
    def runners_ahead(self) -> Pmf:
        return Pmf(np.arange(len(self.ahead)), self.ahead)


def trimmed(ahead: Array) -> Array:
    """Without the far tail, and scaled to sum to one."""
    ahead = ahead / ahead.sum()
    return np.asarray(stack([ahead[: int(np.searchsorted(ahead.cumsum(), 1 - 1e-12)) + 1]], 3)[0])


def win_within(streaks: Array) -> Array:
    """P(a win in N starts), by inclusion and exclusion from P(j wins running), j = 1, 2, ..."""
    signed = [[-((-1) ** j) * comb(starts, j) for j in STREAKS.tolist()] for starts in STREAKS]
    return np.maximum.accumulate((np.array(signed) @ streaks).clip(0, 1))


def log_never_ahead(a: Array, b: Array) -> Array:
    """log E[(1 - p)^j] for p ~ Beta(a, b), with j = 1, 2, ... along a new last axis."""
    a, b = a[..., None], b[..., None]
    return np.asarray(np.log((b + STREAKS - 1) / (a + b + STREAKS - 1)).cumsum(axis=-1))


def pool_bound(rivals: Rivals, published: int, asked: int | None) -> int:
    """The largest n that the prior allows."""
    if asked is not None and asked < rivals.seen():
        raise InputError(f"--max-n must be at least {rivals.seen()}: that many have beaten you.")
    return round(published * rivals.scale()) if asked is None else asked
