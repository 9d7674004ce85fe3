"""Choosing rows within a budget."""

import numpy as np


def even_sample(groups: np.ndarray, budget: int | None, seed: int) -> np.ndarray:
    """At most `budget` row numbers, from each group in turn so that rare groups stay whole."""
    if budget is None or len(groups) <= budget:
        return np.arange(len(groups))
    order = np.random.default_rng(seed).permutation(len(groups))
    order = order[np.argsort(groups[order], kind="stable")]
    turn = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return np.sort(order[np.argsort(turn, kind="stable")[:budget]])
