"""Which spellings could be one person's, and how likely a stranger is to have the same one.

Candidates come from sorted neighbourhoods (Hernández and Stolfo, "The merge/purge problem for large
databases", 1995), so the work grows with the names, not with their pairs.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd
from nicknames import NickNamer
from rapidfuzz import process
from rapidfuzz.distance import OSA, Postfix, Prefix

from racebayes.arrays import Flags, Floats, Ints, Texts
from racebayes.cells import Cells
from racebayes.results.people.names import SYLLABIC, plain_names
from racebayes.results.people.parameters import Parameters

WINDOW = 3  # neighbours on each side
MOST_EDITS = 2
LONGEST_WORD = "U16"  # no more of a word is needed to find its neighbours
SMALLEST_POOL = 2000  # a small race's names are taken as drawn from at least this many

# In a shorter word, a slip or a cut makes another name.
SHORTEST_FORENAME = 3
SHORTEST_SURNAME = 4
LETTERS_FOR_A_BIG_SLIP = 3  # more than that
SHORT_SYLLABIC_NAME = 3  # characters

Variants = tuple[Ints, Ints, Floats]
"""Pairs of spellings, and the chance that one person would be entered as both."""


@dataclass(frozen=True)
class Words:
    """The forenames or surnames of some spellings, as indices into the sorted distinct `words`."""

    index: Ints
    words: Texts
    lengths: Ints
    """This and the rest are by spelling."""
    from_the_end: Ints
    """Its word's rank, if all are read backwards."""
    letters_used: Ints
    """As bits."""

    @classmethod
    def of(cls, words: Texts) -> "Words":
        number, distinct = pd.factorize(words)
        forwards = np.array(distinct, LONGEST_WORD)
        backwards = np.array([word[::-1] for word in distinct.tolist()], LONGEST_WORD)
        lengths = np.fromiter(map(len, distinct.tolist()), int)
        letters = forwards.view(np.uint32).reshape(len(distinct), -1)
        used = np.bitwise_or.reduce(np.uint32(1) << letters % 32, axis=1)
        order = forwards.argsort(kind="stable")
        rank, from_the_end = order.argsort(), backwards.argsort(kind="stable").argsort()
        return cls(rank[number], distinct[order], lengths[number], from_the_end[number], used[number])

    def neighbours(self, block: Ints) -> tuple[Ints, Ints]:
        """Pairs of spellings in one block whose words start or end alike. One slip leaves an end whole."""
        # No two spellings have both words the same, so these sorts have no ties.
        orders = (np.argsort(block * len(self.words) + rank) for rank in (self.index, self.from_the_end))
        return _near_in(block, orders)

    def slips(self, one: Ints, other: Ints, shortest: int) -> Ints:
        """The edits between each pair's words. It is 0 where they are too many for the shorter one."""
        allowed = (self.lengths >= shortest).astype(np.int8)
        allowed += self.lengths >= shortest + LETTERS_FOR_A_BIG_SLIP
        allowed = np.minimum(allowed[one], allowed[other])
        # An edit changes at most two of the letters used, and those are far cheaper to count.
        used = self.letters_used
        close = np.flatnonzero(np.bitwise_count(used[one] ^ used[other]) <= 2 * allowed)
        close = close[abs(self.lengths[one[close]] - self.lengths[other[close]]) <= allowed[close]]
        edits = np.zeros(len(one), np.int16)
        edits[close] = self.compare(OSA.distance, one[close], other[close]).clip(max=MOST_EDITS + 1)
        return edits * (edits <= allowed)

    def shorter(self, one: Ints, other: Ints) -> Ints:
        return np.minimum(self.lengths[one], self.lengths[other])

    def compare(self, scorer: Callable[..., int], one: Ints, other: Ints) -> Ints:
        words, other_words = (self.words[self.index[each]].tolist() for each in (one, other))
        return np.asarray(process.cpdist(words, other_words, scorer=scorer)).astype(int)

    def shared_with(self, other: "Words") -> tuple[Ints, Ints]:
        """Each spelling's word as an index into the other's words, or -1, and the same the other way."""
        here = pd.Index(self.words, dtype="object").get_indexer(pd.Index(other.words, dtype="object"))
        there = np.full(len(self.words), -1)
        there[here[here >= 0]] = np.flatnonzero(here >= 0)
        return there[self.index], here[other.index]


@dataclass(frozen=True)
class Spellings:
    """The distinct plain names. `of_row` indexes them, and is -1 for a row with no real name."""

    of_row: Ints
    first: Words
    last: Words
    several_surnames: Flags
    syllabic: Flags

    @classmethod
    def of(cls, names: Cells, anonymous: Flags) -> "Spellings":
        """Names that differ only in their spaces are one spelling."""
        plain = np.array(plain_names(names.distinct), object)
        plain[names.number[anonymous]] = ""
        unspaced = np.array([name.replace(" ", "") or None for name in plain.tolist()], object)
        of_name = pd.factorize(unspaced)[0]
        is_new = of_name > np.maximum.accumulate(np.append(-1, of_name[:-1]))
        first, last, several_surnames, syllabic = _parts(plain[is_new].tolist())
        return cls(of_name[names.number], Words.of(first), Words.of(last), several_surnames, syllabic)

    def __len__(self) -> int:
        return len(self.syllabic)

    def expected_namesakes(self) -> Floats:
        """How many other people would have each name, if forenames and surnames paired at random."""
        first, last = self.first.index, self.last.index
        sharing = (np.bincount(first)[first] - 1) * (np.bincount(last)[last] - 1)
        return np.asarray(sharing / max(len(self), SMALLEST_POOL))

    def variants(self, p: Parameters) -> Variants:
        """Each pair once, with its likeliest explanation."""
        found = [self._surnames(p), self._forenames(p), self._nicknames(p), self._swapped(p)]
        one, other, chance = map(np.concatenate, zip(*found, strict=True))
        possible = np.flatnonzero((chance > 0) & (other >= 0) & (one != other) & ~self.syllabic[one])
        order = possible[np.argsort(-chance[possible], kind="stable")]
        pair = np.minimum(one, other)[order] * len(self) + np.maximum(one, other)[order]
        best = order[~pd.Index(pair).duplicated()]
        return one[best], other[best], chance[best]

    def _surnames(self, p: Parameters) -> Variants:
        one, other = self.last.neighbours(self.first.index)
        double = self.several_surnames[one] | self.several_surnames[other]
        edits = self.last.slips(one, other, SHORTEST_SURNAME)
        hopeful = np.flatnonzero(double | (edits > 0))
        one, other, edits, double = one[hopeful], other[hopeful], edits[hopeful], double[hopeful]
        chance = np.select([edits == 1, edits == 2], [p.slip, p.big_slip])
        shorter = self.last.shorter(one, other)
        # One of two surnames, or a middle name, may be left off.
        long = np.flatnonzero(double & (shorter >= SHORTEST_SURNAME))
        start, end = (
            self.last.compare(side.similarity, one[long], other[long]) for side in (Prefix, Postfix)
        )
        chance[long[np.maximum(start, end) == shorter[long]]] = p.part_name
        return one, other, chance

    def _forenames(self, p: Parameters) -> Variants:
        one, other = self.first.neighbours(self.last.index)
        initial = np.array(self.first.words, "U1").view(np.uint32)[self.first.index]
        same_initial = initial[one] == initial[other]
        edits = self.first.slips(one, other, SHORTEST_FORENAME)
        hopeful = np.flatnonzero(same_initial | (edits > 0))
        one, other, edits, same_initial = one[hopeful], other[hopeful], edits[hopeful], same_initial[hopeful]
        shorter = self.first.shorter(one, other)
        cut_short = same_initial & (self.first.compare(Prefix.similarity, one, other) == shorter)
        ways = [
            cut_short & (shorter >= SHORTEST_FORENAME),
            cut_short,
            edits == 1,
            (edits == 2) & same_initial,
        ]
        return one, other, np.select(ways, [p.nickname, p.initial, p.slip, p.big_slip])

    def _nicknames(self, p: Parameters) -> Variants:
        namer = NickNamer()
        number = {word: i for i, word in enumerate(self.first.words)}
        formal = [
            (number[short], number[full])
            for short in number
            for full in sorted(namer.canonicals_of(short))
            if full in number
        ]
        nicknamed = pd.DataFrame({"short": self.first.index}).reset_index(names="spelling")
        nicknamed = nicknamed.merge(pd.DataFrame(formal, columns=["short", "full"], dtype=int))
        one = nicknamed.spelling.to_numpy()
        return one, self._find(nicknamed.full.to_numpy(), self.last.index[one]), np.full(len(one), p.nickname)

    def _swapped(self, p: Parameters) -> Variants:
        as_surname, as_forename = self.first.shared_with(self.last)
        other = self._find(as_forename, as_surname)
        return np.arange(len(self)), other, np.full(len(self), p.swapped)

    def _find(self, first: Ints, last: Ints) -> Ints:
        """The spellings made of these words, or -1."""
        found = self._by_words.get_indexer(pd.Index(first * len(self.last.words) + last))
        return np.where((first >= 0) & (last >= 0), found, -1)

    @cached_property
    def _by_words(self) -> pd.Index:
        index: pd.Index = pd.Index(self.first.index * len(self.last.words) + self.last.index)
        return index


def _parts(names: list[str]) -> tuple[Texts, Texts, Flags, Flags]:
    """Forenames; surnames, run together; whether there are several; and whether the name is syllabic."""
    parts = np.fromiter(chain.from_iterable(name.partition(" ") for name in names), object, 3 * len(names))
    first, last = parts[0::3], parts[2::3]
    syllabic = ~np.fromiter(map(str.isascii, names), bool)
    for i in np.flatnonzero(syllabic).tolist():
        syllabic[i] = bool(SYLLABIC.search(names[i]))
        if syllabic[i]:
            first[i], last[i] = _syllabic_parts(names[i])
    several = np.array([" " in surname for surname in last.tolist()], bool)
    last[several] = [surname.replace(" ", "") for surname in last[several]]
    lone = last == ""  # one word is a surname
    first[lone], last[lone] = "", first[lone]
    return first, last, several, syllabic


def _syllabic_parts(name: str) -> tuple[str, str]:
    """The surname comes first: one character of a short name, and two of a longer one."""
    name = name.replace(" ", "")
    cut = 1 if len(name) <= SHORT_SYLLABIC_NAME else 2
    return name[cut:] or name, name[:cut] if name[cut:] else ""


def neighbours(block: Ints, *keys: Ints | Floats) -> tuple[Ints, Ints]:
    """Pairs within one block that are close together under any of these sort keys. A pair may recur."""
    spans = (np.ptp(each) + 1 if len(each) else 0 for each in keys)
    orders = (np.argsort(block * span + each, kind="stable") for span, each in zip(spans, keys, strict=True))
    return _near_in(block, orders)


def _near_in(block: Ints, orders: Iterable[Ints]) -> tuple[Ints, Ints]:
    ones, others = [], []
    for order in orders:
        blocks = block[order]
        for gap in range(1, WINDOW + 1):
            together = np.flatnonzero(blocks[:-gap] == blocks[gap:])
            ones.append(order[together])
            others.append(order[together + gap])
    return np.concatenate(ones), np.concatenate(others)


def distinct_pairs(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Each pair once, whichever way round, and nothing paired with itself."""
    low, high = np.minimum(one, other), np.maximum(one, other)
    distinct = ~pd.Index(low * (high.max(initial=0) + 1) + high).duplicated() & (low != high)
    return one[distinct], other[distinct]
