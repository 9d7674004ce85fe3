"""Regression onto word vectors.

A sparse fit gives each column a vector, so that a row's add up to its word's. Each dimension is its
own problem, solved by reweighted least squares, a column at a time. A residual under a threshold
counts as a square, and a larger one by its size.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import njit
from scipy import sparse

from restyle.io.progress import progress

LANES = 16  # Dimensions solved together: one cache line for each word.
THRESHOLDS = (1.0, 1e-3)  # First and last, as shares of the vectors' mean magnitude.
OVER_RELAXATION = 1.7  # Any step under twice the best one still lowers the objective.
RIDGE_THRESHOLD, RIDGE_SWEEPS = 2.0, 4


def least_deviations(
    matrix: sparse.csr_array, weights: np.ndarray, vectors: np.ndarray, sweeps: int, threads: int
) -> np.ndarray:
    """Minimise the L1 distance. The threshold shrinks, since plain L1 would trap the descent."""
    return _solve(matrix, weights, vectors, np.geomspace(*THRESHOLDS, sweeps), threads)


def ridge(
    matrix: sparse.csr_array, weights: np.ndarray, vectors: np.ndarray, penalty: float, threads: int
) -> np.ndarray:
    """Minimise Huber's loss, plus `penalty` times the squares of the fitted vectors."""
    thresholds = np.full(RIDGE_SWEEPS, RIDGE_THRESHOLD)
    return _solve(matrix, weights, vectors, thresholds, threads, penalty, relaxation=1)


def linear_map(chunks: Iterable[tuple[np.ndarray, np.ndarray]], penalty: float) -> np.ndarray:
    """Dense ridge regression, over chunks of inputs and targets."""
    gram = moments = np.zeros(())
    for inputs, targets in chunks:
        exact = inputs.astype(float)
        gram, moments = gram + exact.T @ exact, moments + exact.T @ targets
    return np.linalg.solve(gram + penalty * np.eye(len(gram)), moments).astype(np.float32)


def _solve(
    matrix: sparse.csr_array,
    weights: np.ndarray,
    vectors: np.ndarray,
    thresholds: np.ndarray,
    threads: int,
    penalty: float = 0,
    relaxation: float = OVER_RELAXATION,
) -> np.ndarray:
    """Sweep once for each threshold, with `LANES` dimensions on each thread."""
    rows = np.flatnonzero(weights)
    columns, own = matrix[rows].tocsc(), weights[rows].astype(np.float32)
    scale = max(1e-12, float(np.abs(vectors[rows[:10_000]]).mean()))

    def solve_lanes(first: int) -> np.ndarray:
        residuals = np.zeros((len(rows), LANES), np.float32)
        width = min(LANES, vectors.shape[1] - first)
        residuals[:, :width] = vectors[rows, first : first + width]
        fitted = np.zeros((matrix.shape[1], LANES), np.float32)
        for threshold in scale * thresholds:
            constants = np.array([threshold, penalty / threshold, relaxation], np.float32)
            _sweep(columns.indptr, columns.indices, columns.data, own, constants, residuals, fitted)
        return fitted[:, :width]

    firsts = range(0, vectors.shape[1], LANES)
    with ThreadPoolExecutor(threads) as pool:
        solved = progress(pool.map(solve_lanes, firsts), "fitting", total=len(firsts))
        return np.hstack(list(solved))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _sweep(
    starts: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    weights: np.ndarray,
    constants: np.ndarray,
    residuals: np.ndarray,
    fitted: np.ndarray,
) -> None:
    """Update each column's vector once, and keep `residuals` in step."""
    threshold, penalty, relaxation = constants[0], constants[1], constants[2]
    step, curvature = np.empty(LANES, np.float32), np.empty(LANES, np.float32)
    for column in range(len(fitted)):
        for k in range(LANES):
            step[k], curvature[k] = -penalty * fitted[column, k], penalty + 1e-30
        for at in range(starts[column], starts[column + 1]):
            word, repeats = np.uint32(words[at]), counts[at]
            weight = weights[word] * repeats
            for k in range(residuals.shape[1]):
                irls_weight = weight / max(abs(residuals[word, k]), threshold)
                step[k] += irls_weight * residuals[word, k]
                curvature[k] += irls_weight * repeats
        for k in range(LANES):
            step[k] *= relaxation / curvature[k]
            fitted[column, k] += step[k]
        for at in range(starts[column], starts[column + 1]):
            word, repeats = np.uint32(words[at]), counts[at]
            for k in range(residuals.shape[1]):
                residuals[word, k] -= repeats * step[k]
