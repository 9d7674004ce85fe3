"""A stored classifier: its encoder on the engine, and its head in NumPy."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from restyle.classifier.label_sets import DEFAULT_THRESHOLD, choose
from restyle.io.manifest import open_model
from restyle.nn.engine.encoder import open_encoder
from restyle.nn.pooling import Pooling

COSINE_SCALE = 16
POOLING = {"cosine": Pooling(("mean",)), "linear": Pooling(("cls",))}  # For each kind of head.


class TrainedClassifier:
    def __init__(self, path: str | Path) -> None:
        folder, manifest = open_model(path, "classifier")
        self.classes: list[str] = manifest["classes"]
        self.separator: str = manifest.get("separator", "")  # If a text may have several labels.
        self.thresholds = np.array(manifest.get("thresholds", DEFAULT_THRESHOLD))
        self.cosine, head = manifest["head"] == "cosine", load_file(folder / "head.safetensors")
        self.weights = COSINE_SCALE * _units(head["weight"]) if self.cosine else head["weight"]
        self.bias = head["bias"]
        self.encoder = open_encoder(folder, manifest["max_tokens"], POOLING[manifest["head"]])

    def probabilities(self, texts: Sequence[str], label: str | None = None) -> np.ndarray:
        """Return the probabilities, with a row for each text and a column for each class."""
        vectors = self.encoder.embed(texts, label)
        # Not `@`, whose rounding depends on the number of rows, and which starts more threads.
        logits = np.einsum("tw,cw->tc", _units(vectors) if self.cosine else vectors, self.weights)
        logits = logits + self.bias
        if self.separator:
            return np.exp(-np.logaddexp(0, -logits))
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def decide(self, probabilities: np.ndarray) -> np.ndarray:
        """Mark each row's labels: its likeliest class, or those that reach their thresholds."""
        return choose(probabilities, self.thresholds if self.separator else np.inf)


def _units(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
