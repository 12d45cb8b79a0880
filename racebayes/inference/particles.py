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

    @property
    def effective_size(self) -> float:
        return float(1 / np.square(self.weights).sum())

    def expect(self, values: Array) -> float:
        return float((self.weights * values).sum())

    def update(self, state: State, log_likelihood: Array) -> "Cloud[State]":
        """The particles moved to `state`, and weighed by an observation."""
        peak = float(log_likelihood.max())
        weights = self.weights * np.exp(log_likelihood - peak, dtype=np.float64)
        total = weights.sum()
        if not total > 0:
            raise ConvergenceError("no particle can explain the data")
        return Cloud(state, weights / total, self.log_evidence + peak + float(np.log(total)))

    def sample(self, count: int, rng: np.random.Generator) -> State:
        """Equally likely particles."""
        chosen = systematic(self.weights, count, rng.random())
        return self.state._make(values[chosen] for values in self.state)

    def refreshed(self, count: int, rng: np.random.Generator) -> "Cloud[State]":
        """A cloud of `count` particles, resampled if a few of them carry most of the weight."""
        if count == len(self.weights) and self.effective_size > 0.6 * count:
            return self
        return Cloud(self.sample(count, rng), np.full(count, 1 / count), self.log_evidence)
