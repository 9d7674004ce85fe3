"""Fit a `Composer`: the n-grams' vectors, and then their blend on words that they have not seen."""

import numpy as np
from scipy import sparse

from restyle.vectors.compose.composer import CHUNK, Composer, Evidence
from restyle.vectors.compose.ngrams import known_ngrams, ngram_hashes
from restyle.vectors.compose.spelling import SpellingIndex
from restyle.vectors.regression import linear_map, ridge
from restyle.vectors.store import Table

MAX_WORDS, MAX_NGRAMS, BLEND_WORDS = 400_000, 300_000, 15_000
OUTSIDE_CORPUS = 0.5  # The weight of a word that the corpus lacks.
NGRAM_PENALTY, TRUST_PENALTY, BLEND_PENALTY = 20.0, 1.0, 60.0


def fit_composer(
    table: Table, in_corpus: np.ndarray, rare: np.ndarray, held: np.ndarray, seed: int, threads: int
) -> Composer:
    """The first two arrays mark words. The rows in `held` are hidden from it altogether."""
    hidden, words = set(held.tolist()), table.words[:MAX_WORDS]
    spelling = SpellingIndex({word: row for word, row in table.rows.items() if row not in hidden})
    shown = np.random.default_rng(seed).permutation(np.setdiff1d(range(len(table.words)), held))
    # The blend learns from the words that are most like the unknown ones that users will ask for.
    taught = shown[np.argsort(~(rare & in_corpus)[shown], kind="stable")]
    taught = taught[: min(BLEND_WORDS, -(-len(shown) // 4))]
    hashes, matrix = _ngram_matrix(words)

    def fit_ngrams(without: np.ndarray) -> np.ndarray:
        weights = np.where(in_corpus, 1, OUTSIDE_CORPUS)
        weights[without] = 0
        found = ridge(matrix, weights[: len(words)], table.matrix, NGRAM_PENALTY, threads)
        return found[np.argsort(hashes)]

    unset, ngrams = np.zeros(0), fit_ngrams(np.r_[held, taught])
    composer = Composer(table, spelling, np.sort(hashes), ngrams, trust=unset, blend=unset)
    found = [
        (composer.evidence([table.words[row] for row in own]), table.matrix[own])
        for own in np.array_split(taught, -(-len(taught) // CHUNK))
    ]
    composer.trust = linear_map(((e.features, _best_trust(e, t)) for e, t in found), TRUST_PENALTY)
    composer.blend = linear_map(((composer.summary(e), t) for e, t in found), BLEND_PENALTY)
    composer.ngrams = fit_ngrams(held)
    return composer


def _ngram_matrix(words: list[str]) -> tuple[np.ndarray, sparse.csr_array]:
    """The commonest n-grams, in that order, and how often each word has each."""
    hashes, counts = np.unique(ngram_hashes(words)[0], return_counts=True)
    commonest = hashes[np.argsort(-counts, kind="stable")[:MAX_NGRAMS]]
    order = np.argsort(commonest).astype(np.int32)
    owners, places = known_ngrams(words, commonest[order])
    cells = (np.ones(len(owners), np.float32), (owners, order[places]))
    return commonest, sparse.csr_array(cells, (len(words), len(commonest)))


def _best_trust(evidence: Evidence, truth: np.ndarray) -> np.ndarray:
    """The share of the way from a word's guess to each neighbour that comes nearest the truth."""
    way = evidence.vectors - evidence.guesses[evidence.owners]
    wanted = (truth - evidence.guesses)[evidence.owners]
    return ((way * wanted).sum(1) / (way * way).sum(1).clip(1e-12)).clip(-1, 2)
