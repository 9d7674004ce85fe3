"""`Composer`: blend a word's character n-grams with the known words that are spelt like it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file

from restyle.io.weights import save_weights
from restyle.vectors.compose.ngrams import known_ngrams
from restyle.vectors.compose.spelling import MAX_LETTERS, SpellingIndex, likeness
from restyle.vectors.store import Table

FILE = "composer.safetensors"
SHARPNESS = 3  # A neighbour counts as this power of its trust.
CHUNK = 500


class Evidence(NamedTuple):
    """What is known of some words. All but the first field have a row for each neighbour."""

    guesses: np.ndarray  # The sum of each word's n-grams.
    owners: np.ndarray
    features: np.ndarray
    vectors: np.ndarray
    neighbour_guesses: np.ndarray


@dataclass
class Composer:
    table: Table
    spelling: SpellingIndex
    hashes: np.ndarray  # Of the n-grams, sorted.
    ngrams: np.ndarray  # Their vectors.
    trust: np.ndarray  # Weights from a neighbour's features to how far to move towards it.
    blend: np.ndarray  # A linear map from `summary` to the composed vector.

    @classmethod
    def load(cls, folder: Path, table: Table) -> Self:
        return cls(table, SpellingIndex(table.rows), **load_file(folder / FILE))

    def save(self, folder: Path) -> None:
        names = ("hashes", "ngrams", "trust", "blend")
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in names}
        save_weights(arrays, folder / FILE)

    def compose(self, words: Sequence[str]) -> np.ndarray:
        words = list(map(self.spelling.folded, words))
        chunks = (words[start : start + CHUNK] for start in range(0, len(words), CHUNK))
        return np.vstack([self.summary(self.evidence(own)) @ self.blend for own in chunks])

    def can_read(self, word: str) -> bool:
        """Whether it is short enough for a word, and has a known n-gram."""
        short = len(word) <= MAX_LETTERS
        return short and len(known_ngrams([self.spelling.folded(word)], self.hashes)[0]) > 0

    def evidence(self, words: Sequence[str]) -> Evidence:
        near = list(map(self.spelling.neighbours, words))
        pairs = [(word, other) for word, own in zip(words, near, strict=True) for other in own]
        owners = np.repeat(np.arange(len(words)), list(map(len, near)))
        rows = np.array([self.spelling.rows[other] for _, other in pairs], int)
        guesses, vectors = self._guesses(words), self.table.matrix[rows]
        lengths = np.linalg.norm(guesses, axis=1).clip(1e-12)
        cosines = np.einsum("ij,ij->i", self.table.units(rows), guesses[owners]) / lengths[owners]
        sizes = self.table.norms[rows] / self.table.norms.mean()
        rarity, ones = np.log1p(rows) / np.log1p(len(self.table.words)), np.ones(len(rows))
        plain = np.column_stack([likeness(pairs), cosines, sizes, rarity, ones]).astype(np.float32)
        first, second = np.triu_indices(plain.shape[1])
        theirs = self._guesses([other for _, other in pairs])
        return Evidence(guesses, owners, plain[:, first] * plain[:, second], vectors, theirs)

    def summary(self, evidence: Evidence) -> np.ndarray:
        """Each word's guess and its neighbours' mean vector and guess, plain and times their trust.

        With the last, the blend can form analogies: `walk`, less its n-grams, plus `walked`'s.
        """
        owners, count = evidence.owners, len(evidence.guesses)
        trust = (evidence.features @ self.trust).clip(1e-3, 1)[:, None]
        columns = [np.ones_like(trust), trust, evidence.vectors, evidence.neighbour_guesses]
        sums = _sum_by(owners, trust**SHARPNESS * np.hstack(columns), count)
        mean_trust, means = np.hsplit(sums[:, 1:] / sums[:, :1].clip(1e-12), [1])
        parts = np.hstack([evidence.guesses, means, np.ones_like(mean_trust)])
        return np.hstack([parts, mean_trust * parts])

    def _guesses(self, words: Sequence[str]) -> np.ndarray:
        owners, places = known_ngrams(words, self.hashes)
        return _sum_by(owners, self.ngrams[places], len(words))


def _sum_by(owners: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    from scipy import sparse  # It is slow to import, and known words do without it.

    ones = np.ones(len(owners), np.float32)
    return sparse.csr_array((ones, (owners, np.arange(len(owners)))), (count, len(owners))) @ rows
