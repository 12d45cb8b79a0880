"""Seeded Monte Carlo. Every function takes its generator, so there is no global state."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from racebayes.arrays import Array


def systematic(weights: Array, count: int, offset: float = 0.5) -> Array:
    """Indices at evenly spaced points of the weights' CDF: a sample with the least noise."""
    cdf = weights.cumsum(dtype=np.float64)
    passed = np.floor(cdf / cdf[-1] * count + min(offset, 1 - 1e-9)).astype(np.intp)
    return np.repeat(np.arange(len(weights)), np.diff(passed, prepend=0))


def batches(count: int, width: int, values: int = 2_000_000) -> Iterator[slice]:
    """Slices of range(count), each few enough that rows of this width fit easily in memory."""
    size = max(values // max(width, 1), 1)
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def draw_from_rows(pmfs: Array, size: int, rng: np.random.Generator) -> Array:
    """`size` draws of an index from each row of probabilities."""
    cdfs = pmfs.cumsum(axis=1)
    return np.array([np.searchsorted(cdf, cdf[-1] * rng.random(size)) for cdf in cdfs])


def normal(rng: np.random.Generator, *shape: int) -> Array:
    """Standard normals in single precision, which halves the cost of a large simulation."""
    return rng.standard_normal(shape, dtype=np.float32)


def uniform(rng: np.random.Generator, *shape: int) -> Array:
    return rng.random(shape, dtype=np.float32)


def gumbel(rng: np.random.Generator, *shape: int) -> Array:
    return np.asarray(-np.log(-np.log(uniform(rng, *shape).clip(1e-8))))


class Dice:
    """Common random numbers: each of many players gets the same draws, whoever else is playing.

    A player's draws are a window into one long run of variates, which is also much quicker than
    making fresh ones.
    """

    _POOL = 2**18

    def __init__(self, players: int, draws: int, rng: np.random.Generator) -> None:
        self.players, self.draws = players, draws
        self._seed = int(rng.integers(2**62))
        self.uniform = uniform(rng, self._POOL + draws).clip(1e-7)
        self.normal = normal(rng, self._POOL + draws)

    def offsets(self, who: Array, *purpose: int) -> Array:
        """Where these players' windows start, for one purpose."""
        spots = np.random.default_rng([self._seed, *purpose]).random(self.players)
        return (spots[who] * self._POOL).astype(np.intp)

    @staticmethod
    def roll(pool: Array, offsets: Array, part: slice) -> Array:
        """One row of draws for each player."""
        return np.asarray(sliding_window_view(pool, part.stop - part.start)[offsets + part.start])
