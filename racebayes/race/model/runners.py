"""Everyone who might run, as arrays."""

from dataclasses import dataclass, fields, replace

import numpy as np

from racebayes.arrays import Array

STRANGER = -1  # as a person
CERTAIN = 30.0  # in log odds


@dataclass(frozen=True)
class Runners:
    """One entry in each array for every runner.

    Form is Normal(mean, variance) at the next edition. Up to the year `due`, a runner starts only
    then, and only if the uniform draw that `ticket` names falls in `window`. After it, turnout
    follows the regression.
    """

    person: Array
    sex: Array
    births: Array
    mean: Array
    variance: Array
    looseness: Array
    leaning: Array
    missed: Array
    habit: Array
    due: Array
    window: Array
    ticket: Array

    def __len__(self) -> int:
        return len(self.person)

    @property
    def arrival(self) -> Array:
        """The year in which a stranger may first come, and 0 for the known."""
        return np.asarray(self.due * (self.person == STRANGER))

    def take(self, which: Array) -> "Runners":
        return Runners(**{name: values[which] for name, values in vars(self).items()})

    def always_starting(self, who: int) -> "Runners":
        chosen = np.arange(len(self)) == who
        return replace(self, leaning=np.where(chosen, CERTAIN, self.leaning), due=self.due * ~chosen)

    @classmethod
    def joined(cls, *parts: "Runners") -> "Runners":
        """Tickets are renumbered so that no two parts share one."""
        starts = np.cumsum([0, *(part.ticket.max(initial=-1) + 1 for part in parts)])
        parts = tuple(
            replace(part, ticket=part.ticket + start) for part, start in zip(parts, starts, strict=False)
        )
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))
