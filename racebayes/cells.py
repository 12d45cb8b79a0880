"""A column of text. Most repeat a few texts, so work is done once for each text, not for each row."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import Any, overload

import numpy as np
from numpy.typing import DTypeLike, NDArray

from racebayes.arrays import Ints, Texts


class Cells(Sequence[str]):
    """`distinct` has each text once, in order of first appearance, and each row's `number` indexes it."""

    def __init__(self, distinct: list[str], number: Ints) -> None:
        self.distinct = distinct
        self.number = number

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Cells":
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        number = np.fromiter(map(numbers.__getitem__, cells), np.intp)
        return cls(list(numbers), number)

    @classmethod
    def empty(cls, rows: int) -> "Cells":
        return cls([""] if rows else [], np.zeros(rows, np.intp))

    def parsed(self, parse: Callable[[str], object], dtype: DTypeLike) -> NDArray[Any]:
        """What each row's text means."""
        return np.fromiter(map(parse, self.distinct), dtype, len(self.distinct))[self.number]

    def rewritten(self, rewrite: Callable[[str], str]) -> "Cells":
        return self.respelt(list(map(rewrite, self.distinct)))

    def respelt(self, texts: list[str]) -> "Cells":
        """With these in place of `distinct`. Some may now be the same."""
        if texts == self.distinct:
            return self
        merged = Cells.of(texts)
        return Cells(merged.distinct, merged.number[self.number])

    def only(self, rows: Ints) -> "Cells":
        kept = self.number[rows]
        first_row = np.full(len(self.distinct), len(kept))
        np.minimum.at(first_row, kept, np.arange(len(kept)))
        old_numbers = kept[np.sort(first_row[first_row < len(kept)])]
        new_number = np.empty(len(self.distinct), np.intp)
        new_number[old_numbers] = np.arange(len(old_numbers))
        return Cells([self.distinct[old] for old in old_numbers.tolist()], new_number[kept])

    def counts(self) -> Counter[str]:
        return Counter(dict(zip(self.distinct, np.bincount(self.number).tolist(), strict=True)))

    def array(self) -> Texts:
        """A new one, with a text for each row."""
        return np.array(self.distinct, object)[self.number]

    @cached_property
    def _listed(self) -> list[str]:
        listed: list[str] = self.array().tolist()
        return listed

    def __len__(self) -> int:
        return len(self.number)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    @overload
    def __getitem__(self, rows: int) -> str: ...

    @overload
    def __getitem__(self, rows: slice) -> list[str]: ...

    def __getitem__(self, rows: int | slice) -> str | list[str]:
        if isinstance(rows, slice):
            return [self.distinct[number] for number in self.number[rows].tolist()]
        return self.distinct[int(self.number[rows])]
