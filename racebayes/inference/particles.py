"""A particle filter for any state-space model.

A model's state is a named tuple of arrays with one entry for each particle. The model moves the
state and gives log likelihoods; the cloud keeps the weights and resamples.
"""

from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from racebayes.arrays import Array
from racebayes.errors import ConvergenceError
from racebayes.inference.sampling import systematic

State = TypeVar("State", bound=NamedTuple)
RESERVED = 0.2  # the share of the particles kept for an unlikely stratum
MOST_BOOST = 100


@dataclass(frozen=True)
class Cloud(Generic[State]):
    """Weighted particles, and the log evidence of all that they have been weighed by."""

    state: State
    weights: Array
    log_evidence: float = 0.0

    @classmethod
    def of(cls, state: State) -> "Cloud[State]":
        count = len(state[0])
        return cls(state, np.full(count, 1 / count))

    def expect(self, values: Array) -> float:
        return float((self.weights * values).sum())

    def update(self, state: State, log_likelihood: Array) -> "Cloud[State]":
        """The particles moved to `state`, and weighed by an observation."""
        peak = float(log_likelihood.max())
        weights = self.weights * np.exp((log_likelihood - peak).clip(-80))
        total = weights.sum()
        if not (np.isfinite(peak) and total > 0):
            raise ConvergenceError("no particle can explain the data")
        return Cloud(state, weights / total, self.log_evidence + peak + float(np.log(total)))

    def sample(self, count: int, rng: np.random.Generator) -> State:
        """Equally likely particles."""
        return self._take(systematic(self.weights, count, rng.random()))

    def refreshed(self, count: int, strata: Array, rng: np.random.Generator) -> "Cloud[State]":
        """A cloud of `count` particles, resampled if a few of them carry most of the weight.

        An unlikely stratum gets more than its share of particles, each with less weight, so that it
        is still there when later data turn out to favour it.
        """
        boost = (
            (RESERVED / np.bincount(strata, self.weights).clip(RESERVED / MOST_BOOST)).clip(1).take(strata)
        )
        wanted = self.weights * boost
        if count == len(wanted) and wanted.sum() ** 2 > 0.6 * count * (wanted @ wanted):
            return self
        chosen = systematic(wanted, count, rng.random())
        weights = 1 / boost[chosen]
        return Cloud(self._take(chosen), weights / weights.sum(), self.log_evidence)

    def _take(self, chosen: Array) -> State:
        return self.state._make(values.take(chosen) for values in self.state)
