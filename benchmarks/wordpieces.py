"""Word pieces beside the recipe of arXiv 2010.11869, which here gets a sparse T.

python benchmarks/wordpieces.py VECTORS CORPUS MISSPELLINGS

MISSPELLINGS has lines of `recieve->receive`, as codespell's `dictionary.txt` does.
"""

import random
import tempfile
import time
from pathlib import Path

import numpy as np
import typer
from common import build, heading, row
from scipy import sparse

from restyle import Vectors
from restyle.config.load import load_config
from restyle.io.files import read_json
from restyle.vectors.steps.fit_pieces import held_out, held_out_errors, objective
from restyle.vectors.store import Table

STEPS, BATCH, RATE = 10_000, 5000, 1e-4
COMMON, QUERIES = 10_000, 500


def reference(matrix: sparse.csr_array, frequencies: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """SGD on the summed L1 loss from U[0, 1), with words drawn by frequency and repeats as one."""
    rng, matrix = np.random.default_rng(0), matrix.minimum(1)
    pieces = rng.random((matrix.shape[1], vectors.shape[1]), np.float32)
    bounds = frequencies.cumsum()
    for _ in range(STEPS):
        rows = bounds.searchsorted(rng.integers(bounds[-1], size=BATCH), side="right")
        batch = matrix[rows]
        pieces += RATE * (batch.T @ np.sign(vectors[rows] - batch @ pieces))
    return pieces


def originals(result: Path, misspellings: Path) -> None:
    """How often an unknown form of a common word has that word among its first five neighbours."""
    vectors = Vectors.load(result)
    common = {word for word in vectors.words[:COMMON] if word.isalpha() and len(word) > 3}
    listed = [line.split("->") for line in misspellings.read_text("utf-8").splitlines()]
    regular = [word for word in sorted(common) if not word.endswith(("s", "y", "ed", "ing"))]
    inflected = [(w.removesuffix("e") + end, w) for w in regular for end in ("ed", "ing")]
    inflected += [(word + "s", word) for word in regular]
    heading("Unknown forms", "Found in the first five, %")
    for name, pairs in {"Misspellings": listed, "Regular inflections": inflected}.items():
        pairs = [(form, word) for form, word in pairs if word in common and form not in vectors]
        forms, words = zip(*random.Random(0).sample(pairs, QUERIES), strict=True)
        found = zip(vectors.similar(list(forms), top=5), words, strict=True)
        row(name, 100 * sum(word in each.words for each, word in found) / QUERIES)


def main(vectors: Path, corpus: Path, misspellings: Path) -> None:
    config = {"vectors": {"given": {"pretrained": str(vectors.resolve())}}}
    config["wordpieces"] = {"fit": {"vectors": "given", "corpus": str(corpus.resolve())}}
    with tempfile.TemporaryDirectory() as name:
        folder, result = Path(name), Path(name, "results/wordpieces/fit")
        run = build(folder, config, "results/wordpieces/fit/vectors.txt")
        ours = read_json(result / "metrics.json")
        heading(f"{ours['words']} words", "Cost", "Objective", "Held-out words")
        row("restyle, from the files", run, ours["objective"], ours["held_out"])

        matrix = sparse.load_npz(result / "work/split/matrix.npz")
        frequencies = np.load(result / "work/split/frequencies.npy")
        table, started = Table(result / "model").matrix, time.perf_counter()
        loss = objective(matrix, frequencies, table, reference(matrix, frequencies, table))
        seconds = time.perf_counter() - started
        held = held_out(matrix, frequencies, load_config(config).wordpieces["fit"])
        frequencies[held] = 0
        predicted = matrix[held] @ reference(matrix, frequencies, table)
        row(
            "The recipe, one fit", f"{seconds:.0f} s", loss, held_out_errors(predicted, table[held])
        )
        originals(result, misspellings)


if __name__ == "__main__":
    typer.run(main)
