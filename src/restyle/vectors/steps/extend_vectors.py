"""Rule `extend_vectors`: add a corpus's new words to given vectors, which stay as they are.

A word's vector is a linear map of the mean vectors of its contexts, fitted on the words that have
both, as in à la carte embedding (Khodak et al. 2018).
"""

import logging
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from restyle.errors import UserError
from restyle.io.files import atomic, read_json
from restyle.vectors.pair_file import load_pairs
from restyle.vectors.regression import linear_map
from restyle.vectors.store import Table, save_table

log = logging.getLogger(__name__)

CHUNK = 4_000_000  # Pairs at a time.
PENALTY = 1e-3


def extend_vectors(init: Path, vocabulary: Path, pairs: Path, output: Path) -> None:
    table, corpus = Table(init), read_json(vocabulary)
    rows = np.array([-1 if (row := table.find(w)) is None else row for w in corpus["words"]])
    known, dim = rows >= 0, table.matrix.shape[1]
    if known.sum() < dim:
        raise UserError(
            f"The corpus shares {known.sum()} words with the `init` vectors, and placing new ones "
            f"takes at least {dim}. Give more text, or vectors of the corpus's language."
        )
    vectors, log_counts = table.matrix[rows] * known[:, None], np.log1p(corpus["counts"])[:, None]
    by_count, by_pmi = context_means(pairs, vectors)
    features = np.hstack([by_count, by_pmi, by_pmi * log_counts, log_counts, log_counts**0])
    weights = np.sqrt(log_counts[known])
    fitted = linear_map([(weights * features[known], weights * vectors[known])], PENALTY)

    new = np.flatnonzero(~known & by_count.any(1))
    log.info("Added %d words to the %d of `init`.", len(new), len(table.words))
    if unplaced := (~known).sum() - len(new):
        log.warning("Left out %d new words, which are never near a known one.", unplaced)
    with atomic(output) as folder:
        save_table(
            folder,
            table.words + [corpus["words"][row] for row in new],
            np.vstack([table.matrix, features[new] @ fitted], dtype=np.float32),
            training={"added_words": len(new), "tokens": corpus["tokens"]},
        )


def context_means(pairs: Path, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The direction of each word's contexts by their counts, and their mean by smoothed PMI."""
    size = len(vectors)
    totals = sum((counts.sum(1) for counts in _count_chunks(pairs, size)), np.zeros(size))
    by_count, by_pmi, weight = np.zeros(vectors.shape), np.zeros(vectors.shape), np.zeros(size)
    for counts in _count_chunks(pairs, size):
        by_count += counts @ vectors
        surprise = counts.data * totals.sum() / totals[counts.row] / totals[counts.col]
        counts.data = (np.log1p(surprise) * np.sqrt(counts.data.clip(max=1))).astype(np.float32)
        by_pmi += counts @ vectors
        weight += counts.sum(1)
    lengths = np.linalg.norm(by_count, axis=1, keepdims=True)
    return by_count / lengths.clip(1e-12), by_pmi / weight[:, None].clip(1e-12)


def _count_chunks(folder: Path, size: int) -> Iterator[sparse.coo_array]:
    """Parts that add up to the whole symmetric matrix, less its diagonal."""
    pairs = load_pairs(folder)[0]
    for start in range(0, len(pairs), CHUNK):
        own = pairs[start : start + CHUNK]
        own = own[own["row"] != own["column"]]
        for places in ((own["row"], own["column"]), (own["column"], own["row"])):
            yield sparse.coo_array((own["count"], places), (size, size))
