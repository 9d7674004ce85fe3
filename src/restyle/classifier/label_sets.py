"""Several labels a row: tell them by their cells, mark them in a matrix, and choose them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

SEPARATORS = ";|,"
DEFAULT_THRESHOLD = 0.3
THRESHOLDS = np.arange(5, 96, 2.5) / 100
MIN_ROWS = 30  # Dev rows of a class, for it to get a threshold of its own.


def labels_in(cell: str, separator: str | None) -> list[str]:
    """The labels in a tidy cell."""
    return cell.split(separator) if separator else [cell]


def likely_list(cells: Collection[str]) -> tuple[str, str] | None:
    """One of the distinct cells, and its separator, if each of its parts is also in another."""
    for separator in SEPARATORS:
        parts = {cell: {part.strip("[]'\" ") for part in cell.split(separator)} for cell in cells}
        uses = Counter(part for own in parts.values() for part in own)
        for cell, own in parts.items():
            if len(own) > 1 and all(uses[part] > 1 for part in own):
                return cell, separator
    return None


def indicators(cells: Iterable[str], classes: Sequence[str], separator: str | None) -> np.ndarray:
    """A row for each cell, which is true in its classes' columns."""
    columns = {name: column for column, name in enumerate(classes)}
    rows = [[columns[x] for x in labels_in(cell, separator) if x in columns] for cell in cells]
    marks = np.zeros((len(rows), len(classes)), bool)
    for row, own in zip(marks, rows, strict=True):
        row[own] = True
    return marks


def choose(scores: np.ndarray, thresholds: np.ndarray | float) -> np.ndarray:
    """Mark the classes that reach their thresholds or, in a row where none does, the best."""
    marks = scores >= thresholds
    empty = np.flatnonzero(~marks.any(1))
    marks[empty, scores[empty].argmax(1)] = True
    return marks


def best_thresholds(probabilities: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Each class's threshold with the best F1. Rare classes share the one with the best mean F1."""
    if not len(truth):
        return np.full(truth.shape[1], DEFAULT_THRESHOLD)

    def f1(marks: np.ndarray) -> np.ndarray:
        return 2 * (marks & truth).sum(0) / (marks.sum(0) + truth.sum(0)).clip(1)

    scores = np.array([f1(probabilities >= threshold) for threshold in THRESHOLDS])
    scores -= 1e-6 * abs(THRESHOLDS - DEFAULT_THRESHOLD)[:, None]  # To break ties.
    best = np.where(truth.sum(0) >= MIN_ROWS, scores.argmax(0), scores.mean(1).argmax())
    return THRESHOLDS[best]
