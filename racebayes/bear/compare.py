"""The four models side by side, and how well each predicted a year from the years before it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from racebayes.bear import binomial, drift, recapture, sob
from racebayes.bear.forecast import Forecast
from racebayes.bear.rivals import Rivals

Model = Callable[[Rivals, np.random.Generator], Forecast]
MODELS: Mapping[str, Model] = {
    "binomial": lambda rivals, rng: binomial.fit(rivals, rng).forecast,
    "sob": lambda rivals, rng: sob.fit(rivals, rng).forecast,
    "recapture": recapture.fit,
    "drift": drift.fit,
}
YEARS_SCORED = 10
_SMALLEST_CHANCE = 1e-12  # forecasts are cut off about here


@dataclass(frozen=True)
class Trial:
    """`predicted` is the chance that the model gave to each year's count, beforehand."""

    forecast: Forecast
    predicted: dict[int, float]

    @property
    def log_score(self) -> float | None:
        """The mean log of those chances: higher is better."""
        chances = np.array(list(self.predicted.values()))
        return float(np.log(chances.clip(_SMALLEST_CHANCE)).mean()) if len(chances) else None


def trial(model: Model, rivals: Rivals, rng: np.random.Generator) -> Trial:
    predicted = {}
    for start in range(max(rivals.starts - YEARS_SCORED, 1), rivals.starts):
        ahead, count = model(rivals.first(start), rng).ahead, rivals.counts[start]
        predicted[int(rivals.years[start])] = float(ahead[count]) if count < len(ahead) else 0.0
    return Trial(model(rivals, rng), predicted)
