"""Fine-tune the classifier on labelled texts, within a budget counted in examples."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, normalize

from restyle.batching import shuffled_batches
from restyle.checkpoints import Checkpoint
from restyle.classifier.network import ClassifierNetwork
from restyle.config.base import ClassifierTraining
from restyle.files import atomic, write_json
from restyle.hardware import device, mixed_precision
from restyle.sampling import even_sample
from restyle.training import fit

log = logging.getLogger(__name__)

CENTROID_ROWS = 2000


def train_classifier(
    texts: Sequence[str],
    labels: Sequence[str],
    classes: Sequence[str],
    pretrained: Path,
    settings: ClassifierTraining,
    seed: int,
    output: Path,
    checkpoint: Checkpoint | None = None,
) -> None:
    torch.manual_seed(seed)
    network = ClassifierNetwork(
        pretrained, classes, settings.head, settings.max_tokens, settings.dropout
    ).to(device())
    network.encoder.body.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)

    number_of = {name: number for number, name in enumerate(classes)}
    numbers = np.array([number_of[label] for label in labels])
    rows = even_sample(numbers, settings.examples, seed)
    log.info("training on %d texts", len(rows))
    texts, numbers = [texts[row] for row in rows], numbers[rows]
    if settings.head == "cosine":
        _start_at_centroids(network, texts, numbers, seed)

    windows, owners = network.encoder.windows(texts)
    targets = torch.from_numpy(numbers[owners]).to(device())
    counts = torch.bincount(targets, minlength=len(classes)).clamp(min=1)
    weights = counts.sum() / (len(classes) * counts) if settings.balance else counts**0

    def loss_of(batch: np.ndarray) -> torch.Tensor:
        logits, wanted = network([windows[row] for row in batch]), targets[batch]
        smoothing = settings.label_smoothing
        losses = cross_entropy(logits, wanted, label_smoothing=smoothing, reduction="none")
        return (losses * weights[wanted]).mean()

    lengths = [len(window) for window in windows]
    batches = shuffled_batches(lengths, settings.batch, _epochs(len(texts), settings), seed)
    body = network.encoder.body
    losses = fit(network, body, loss_of, batches, settings, seed, checkpoint, "classifier")
    with atomic(output) as folder:
        network.save(folder)
        write_json(folder / "losses.json", losses)


def _epochs(rows: int, settings: ClassifierTraining) -> int:
    wanted = max(settings.epochs, -(-settings.min_steps // -(-rows // settings.batch)))
    return min(wanted, max(1, settings.examples // rows)) if settings.examples else wanted


def _start_at_centroids(
    network: ClassifierNetwork, texts: Sequence[str], numbers: np.ndarray, seed: int
) -> None:
    """Begin as a nearest-centroid classifier, so that no steps go to undoing a random head."""
    rows = even_sample(numbers, max(CENTROID_ROWS, 20 * len(network.classes)), seed)
    with mixed_precision():
        vectors = network.eval().encoder.embed([texts[row] for row in rows])
    centroids = torch.zeros(network.head.weight.shape)
    centroids.index_add_(0, torch.from_numpy(numbers[rows]), normalize(torch.from_numpy(vectors)))
    network.head.weight.data.copy_(normalize(centroids))
    network.head.bias.data.zero_()
