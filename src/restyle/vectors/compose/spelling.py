"""Find the known words that are spelt like a given one, and measure how alike they are."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

MIN_PART = 3  # Letters in a known word that starts or ends another.
ALPHABETICAL = 8  # Words on each side, in sorted order.
LETTERS = 26  # The commonest, which edits may add.
MAX_LETTERS = 100  # In a word.
VOWELS = str.maketrans("", "", "aeiouy-")


class SpellingIndex:
    def __init__(self, rows: Mapping[str, int]) -> None:
        """`rows` has each known word's row, commonest first."""
        self.rows, self.in_order = rows, sorted(rows)
        letters = Counter("".join(islice(rows, 10_000)))
        self.letters = [letter for letter, _ in letters.most_common(LETTERS)]
        self.cased = any(map(str.isupper, letters))

    def folded(self, word: str) -> str:
        """The word in lower case, unless the known words have capitals."""
        return word if self.cased else word.lower()

    def neighbours(self, word: str) -> list[str]:
        """Other words: those that start or end it, are an edit away, or sort next to it."""
        if len(word) > MAX_LETTERS:
            return []
        place, cuts = bisect(self.in_order, word), range(MIN_PART, len(word))
        found = {*(word[:cut] for cut in cuts), *(word[-cut:] for cut in cuts), *self._edits(word)}
        found.update(self.in_order[max(0, place - ALPHABETICAL) : place + ALPHABETICAL])
        return sorted((found & self.rows.keys()) - {word})

    def _edits(self, word: str) -> Iterator[str]:
        for cut in range(len(word) + 1):
            start, rest, after = word[:cut], word[cut:], word[cut + 1 :]
            yield from (start + after, start + after[:1] + rest[:1] + after[1:])
            yield from [start + letter + end for letter in self.letters for end in (rest, after)]


def likeness(pairs: list[tuple[str, str]]) -> np.ndarray:
    """A row of features for each word and neighbour."""

    def features(word: str, other: str) -> tuple[int, ...]:
        start, end = Prefix.similarity(word, other), Postfix.similarity(word, other)
        shared = min(start + end, len(word), len(other))
        plural = word == other + "s" or other == word + "s"
        consonants = word.translate(VOWELS) == other.translate(VOWELS)
        own, theirs = len(word) - shared, len(other) - shared
        contained, one_letter = theirs == 0, max(own, theirs) < 2
        return start, end, shared, own, theirs, contained, one_letter, plural, consonants

    return np.log1p(np.array([features(*pair) for pair in pairs], np.float32).reshape(-1, 9))
