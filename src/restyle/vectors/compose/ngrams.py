"""Find words' character n-grams, each as a 64-bit hash."""

from collections.abc import Sequence

import numpy as np

LONGEST = 6
MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def ngram_hashes(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """Every n-gram of 2 to `LONGEST` characters, with a word's two ends marked, and whose it is."""
    text = "".join(f" {word} " for word in words).encode("utf-32-le", "surrogatepass")
    letters = np.frombuffer(text, np.uint32).astype(np.uint64) + np.uint64(1)
    owners = np.repeat(np.arange(len(words), dtype=np.int32), [len(word) + 2 for word in words])
    hashes, found, whose = letters, [], []
    for extra in range(1, LONGEST):
        hashes = hashes[:-1] * MULTIPLIER + letters[extra:]
        inside = owners[:-extra] == owners[extra:]
        found.append(hashes[inside])
        whose.append(owners[extra:][inside])
    return np.concatenate(found), np.concatenate(whose)


def known_ngrams(words: Sequence[str], known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each n-gram of `words` that is among the sorted `known`: its word, and its place."""
    hashes, owners = ngram_hashes(words)
    places = known.searchsorted(hashes).clip(max=len(known) - 1)
    found = known[places] == hashes
    return owners[found], places[found]
