"""Which spellings could be one person's, and how likely a stranger is to have the same one.

Candidates come from sorted neighbourhoods, so the work grows with the names, not with their pairs.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from nicknames import NickNamer
from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from racebayes.arrays import Array
from racebayes.text import folded

# The chance that a second entry by one person differs from the first in each way.
NICKNAME, SLIP, BIG_SLIP, INITIAL, PART_NAME, SWAPPED = 0.02, 0.03, 0.001, 0.005, 0.001, 0.005
_WINDOW = 3
_TITLES = re.compile(r"(?m)^(?:dr|mr|mrs|ms|miss|prof|rev|fr) (?=\S+ \S)| (?:jr|sr|jnr|snr|ii|iii|iv)$")
_PLACEHOLDER = re.compile(
    r"(?i)\W*|(unknown|anonymous|anon|no name|name withheld|n\.n\.)"
    r"( (runner|athlete|unknown|participant|male|female|#?\d+))*"
)


def placeholders(rows: pd.DataFrame) -> Array:
    """Rows that name nobody: "Unknown", or any lone word that one edition uses again and again."""
    names = rows.name.unique().tolist()
    lone = rows.loc[rows.name.isin([name for name in names if " " not in name]), ["year", "name"]]
    repeated = lone.name[lone.groupby(["year", "name"]).name.transform("size") >= 5]
    return rows.name.isin([*filter(_PLACEHOLDER.fullmatch, names), *repeated]).to_numpy()


def plain_names(names: Sequence[str]) -> list[str]:
    """In lower case, without accents, titles, middle initials or punctuation, and with Mac as Mc."""
    text = "\n".join(map(folded, names)) + "\n"
    text = re.sub(r"\([^()\n]*\)|['’‘`´]", "", text)
    text = re.sub(r"[^\w\n]+", " ", text).replace(" \n", "\n").replace("\n ", "\n").lstrip(" ")
    text = re.sub(r" (ma?c|o) (?=\S)", r" \1", _TITLES.sub("", text)).replace(" mac", " mc")
    return re.sub(r" \w(?= )", "", text).split("\n")[:-1]


@dataclass(frozen=True)
class Spellings:
    """The distinct plain names. `of_row` indexes them, and is -1 for a row with no real name."""

    of_row: Array
    first: Array
    last: Array
    several_words: Array

    @classmethod
    def of(cls, names: "pd.Series[str]", anonymous: Array) -> "Spellings":
        of_row, written = pd.factorize(names.where(~anonymous, ""))
        plain = plain_names(written.tolist())
        joined = np.array([name.replace(" ", "") for name in plain], object)
        joined[joined == ""] = None
        of_written = pd.factorize(joined)[0]
        codes, examples = np.unique(of_written, return_index=True)
        parts = [plain[i].partition(" ") for i in examples[codes >= 0].tolist()]
        return cls(
            of_written[of_row],
            np.array([first if last else "" for first, _, last in parts], object),
            np.array([last.replace(" ", "") or first for first, _, last in parts], object),
            np.array([" " in last for _, _, last in parts], bool),
        )

    def expected_namesakes(self) -> Array:
        """How many other people would have each name, if first and last names paired at random."""
        first, last = pd.factorize(self.first)[0], pd.factorize(self.last)[0]
        sharing = (np.bincount(first)[first] - 1) * (np.bincount(last)[last] - 1)
        return np.asarray(sharing / max(len(first), 2000))

    def variants(self) -> tuple[Array, Array, Array]:
        """Pairs of spellings, and the chance that one person would be entered as both."""
        found = [self._surnames(), self._forenames(), self._nicknames(), self._swapped()]
        one, other, chance = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(-chance, kind="stable")
        pair = np.minimum(one, other) * len(self.first) + np.maximum(one, other)
        best = order[np.unique(pair[order], return_index=True)[1]]
        best = best[(chance[best] > 0) & (one[best] != other[best])]
        return one[best], other[best], chance[best]

    def _surnames(self) -> tuple[Array, Array, Array]:
        """One slip leaves the start or the end of a name whole, so sort by each."""
        ranks, words = pd.factorize(self.last, sort=True)
        backwards = pd.factorize(np.array([word[::-1] for word in words], object), sort=True)[0][ranks]
        one, other = neighbours(pd.factorize(self.first)[0], ranks, backwards)
        a, b = self.last[one], self.last[other]
        length = np.array([len(word) for word in words], int)[ranks]
        shorter, edits = np.minimum(length[one], length[other]), _compare(OSA.distance, a, b)
        chance = np.select([(edits == 1) & (shorter >= 4), (edits == 2) & (shorter >= 7)], [SLIP, BIG_SLIP])
        long = np.flatnonzero((self.several_words[one] | self.several_words[other]) & (shorter >= 4))
        shared = np.maximum(*(_compare(end.similarity, a[long], b[long]) for end in (Prefix, Postfix)))
        chance[long[shared == shorter[long]]] = PART_NAME
        return one, other, chance

    def _forenames(self) -> tuple[Array, Array, Array]:
        ranks, words = pd.factorize(self.first, sort=True)
        backwards = pd.factorize(np.array([word[::-1] for word in words], object), sort=True)[0][ranks]
        one, other = neighbours(pd.factorize(self.last)[0], ranks, backwards)
        a, b = self.first[one], self.first[other]
        length = np.array([len(word) for word in words], int)[ranks]
        shorter, edits = np.minimum(length[one], length[other]), _compare(OSA.distance, a, b)
        shared = _compare(Prefix.similarity, a, b)
        ways = [
            (shared == shorter) & (shorter >= 3),
            (shared == shorter) & (shorter >= 1),
            (edits == 1) & (shorter >= 3),
            (edits == 2) & (shorter >= 6) & (shared >= 1),
        ]
        return one, other, np.select(ways, [NICKNAME, INITIAL, SLIP, BIG_SLIP])

    def _nicknames(self) -> tuple[Array, Array, Array]:
        namer = NickNamer()
        formal = {word: namer.canonicals_of(word) for word in set(self.first)}
        index = {name: i for i, name in enumerate(zip(self.first, self.last, strict=True))}
        pairs = [
            (i, index[full, last])
            for (first, last), i in index.items()
            for full in formal[first]
            if (full, last) in index
        ]
        return _with_chance(pairs, NICKNAME)

    def _swapped(self) -> tuple[Array, Array, Array]:
        swapped = pd.Index(self.first + self.last).get_indexer(pd.Index(self.last + self.first))
        return _with_chance([(i, j) for i, j in enumerate(swapped.tolist()) if j >= 0], SWAPPED)


def neighbours(block: Array, *orders: Array) -> tuple[Array, Array]:
    """Pairs within one block that are close together under any of these sort keys, each once."""
    pairs = []
    for keys in orders:
        order = np.lexsort((keys, block))
        for gap in range(1, _WINDOW + 1):
            together = block[order[:-gap]] == block[order[gap:]]
            one, other = order[:-gap][together], order[gap:][together]
            pairs.append(np.minimum(one, other) * len(block) + np.maximum(one, other))
    return np.divmod(pd.unique(np.concatenate(pairs)), max(len(block), 1))


def _compare(scorer: Any, a: Array, b: Array) -> Array:
    return np.asarray(process.cpdist(a.tolist(), b.tolist(), scorer=scorer)).astype(int)


def _with_chance(pairs: list[tuple[int, int]], chance: float) -> tuple[Array, Array, Array]:
    one, other = np.array(pairs, int).reshape(-1, 2).T
    return one, other, np.full(len(one), chance)
