"""`init`: hide some of a corpus's words from pretrained vectors, add them back, and compare.

python benchmarks/new_words.py VECTORS CORPUS
"""

import tempfile
from pathlib import Path

import numpy as np
import typer
from common import build, heading, row

from restyle.io.files import read_json
from restyle.vectors.steps.extend_vectors import extend_vectors
from restyle.vectors.store import Table, save_table

BANDS = [(5, 20), (20, 100), (100, 2000)]  # A word's count in the corpus.
HIDDEN, FOUND, TRUE = 300, 10, 50


def main(vectors: Path, corpus: Path) -> None:
    entries = {"given": {"pretrained": str(vectors.resolve())}}
    entries["more"] = {"corpus": str(corpus.resolve()), "init": "given"}
    with tempfile.TemporaryDirectory() as name:
        folder, work = Path(name), Path(name, "results/vectors/more/work")
        run = build(folder, {"vectors": entries}, "results/vectors/more/vectors.txt")
        print(f"From the files: {run}")
        given = Table(work.parents[1] / "given/work/pretrained")
        vocabulary = read_json(work / "vocabulary.json")
        counts = dict(zip(vocabulary["words"], vocabulary["counts"], strict=True))
        uses, rng = np.array([counts.get(w, 0) for w in given.words]), np.random.default_rng(0)
        bands = [
            rng.permutation(np.flatnonzero((a <= uses) & (uses < b)))[:HIDDEN] for a, b in BANDS
        ]
        kept = np.setdiff1d(range(len(uses)), np.concatenate(bands))
        save_table(folder / "fewer", [given.words[each] for each in kept], given.matrix[kept])
        extend_vectors(folder / "fewer", work / "vocabulary.json", work / "pairs", folder / "again")
        fewer, again = Table(folder / "fewer"), Table(folder / "again")

        heading("Uses", "Cosine", f"Of {FOUND} neighbours, among the true {TRUE}")
        for band, rows in zip(BANDS, bands, strict=True):
            placed, truth = (
                again.units([again.rows[given.words[r]] for r in rows]),
                given.units(rows),
            )
            found = fewer.nearest(placed, [[]] * len(rows), FOUND)
            right = fewer.nearest(truth, [[]] * len(rows), TRUE)
            shared = [np.isin(a, b).sum() for (a, _), (b, _) in zip(found, right, strict=True)]
            row(band, float((placed * truth).sum(1).mean()), float(np.mean(shared)))


if __name__ == "__main__":
    typer.run(main)
