"""Rule `fit_pieces`: fit word-piece vectors that add up to the vectors of whole words.

The pieces' vectors E' minimise the frequency-weighted sum of |E - T E'|, as in section 4.2 of arXiv
2010.11869. Their sum is a poor guess at an unknown word, so a `Composer` is fitted for those.
"""

from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from tokenizers import Tokenizer

from restyle.config.vectors import PieceFitting
from restyle.io.files import atomic, link_or_copy, link_tree, write_json
from restyle.io.weights import save_weights
from restyle.nn.cores import real_cores
from restyle.vectors.compose.fit import fit_composer
from restyle.vectors.regression import least_deviations
from restyle.vectors.store import Table, save_table
from restyle.vectors.text_format import write_text_vectors

MAX_HELD_OUT = 5000


def fit_pieces(
    vectors: Path,
    split: Path,
    settings: PieceFitting,
    threads: int,
    *,
    model: Path,
    embeddings: Path,
    metrics: Path,
    text: Path,
) -> None:
    """Fit the pieces in `split`, which `split_words` wrote, and write the last four paths."""
    matrix, frequencies = sparse.load_npz(split / "matrix.npz"), np.load(split / "frequencies.npy")
    table, threads, sizes = Table(vectors), real_cores(threads), matrix.sum(1)
    weights = (frequencies + settings.smoothing) * (sizes > 0)
    pieces = least_deviations(matrix, weights, table.matrix, settings.sweeps, threads)
    trained, held = weights @ matrix > 0, held_out(matrix, frequencies, settings)
    composer = fit_composer(table, frequencies > 0, sizes > 1, held, settings.seed, threads)
    figures: dict[str, Any] = {
        "words": len(sizes),
        "unspellable_words": int((sizes == 0).sum()),
        "pieces": len(trained),
        "trained_pieces": int(trained.sum()),
        "objective": objective(matrix, frequencies, table.matrix, pieces),
    }
    if len(held):
        composed = composer.compose([table.words[row] for row in held])
        figures["held_out"] = held_out_errors(composed, table.matrix[held])
    tokenizer = Tokenizer.from_file(str(split / "tokenizer.json"))
    names = [str(tokenizer.id_to_token(row)) for row in np.flatnonzero(trained).tolist()]
    with atomic(model) as folder:
        link_tree(vectors, folder)
        link_or_copy(split / "tokenizer.json", folder / "tokenizer.json")
        save_table(folder / "pieces", names, pieces[trained])
        composer.save(folder)
    with atomic(embeddings) as partial:
        save_weights({"embeddings": pieces, "trained": trained}, partial)
    write_json(metrics, figures)
    write_text_vectors(names, pieces[trained], text)


def held_out(
    matrix: sparse.csr_array, frequencies: np.ndarray, settings: PieceFitting
) -> np.ndarray:
    """Draw some of the corpus's words that have several pieces, to test on."""
    several = np.flatnonzero((matrix.sum(1) > 1) & (frequencies > 0))
    count = min(MAX_HELD_OUT, int(settings.holdout * len(several)))
    return np.sort(np.random.default_rng(settings.seed).permutation(several)[:count])


def objective(
    matrix: sparse.csr_array, frequencies: np.ndarray, vectors: np.ndarray, pieces: np.ndarray
) -> float:
    """The L1 distance from a word to the sum of its pieces, averaged over the corpus's tokens."""
    rows = np.flatnonzero(frequencies * matrix.sum(1))
    distances = np.abs(vectors[rows] - matrix[rows] @ pieces).sum(1)
    return round(float(np.average(distances, weights=frequencies[rows])), 5)


def held_out_errors(predicted: np.ndarray, targets: np.ndarray) -> dict[str, float]:
    norms = np.linalg.norm(predicted, axis=1) * np.linalg.norm(targets, axis=1)
    figures = {
        "l1": np.abs(predicted - targets).sum(1),
        "l1_of_zeros": np.abs(targets).sum(1),
        "cosine": (predicted * targets).sum(1) / norms.clip(1e-12),
    }
    return {"words": len(targets)} | {k: round(float(v.mean()), 4) for k, v in figures.items()}
