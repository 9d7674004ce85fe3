"""Fine-tune the classifier on labelled texts, within a budget counted in examples."""

import logging
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, normalize

from restyle.classifier.label_sets import indicators, labels_in
from restyle.classifier.network import ClassifierNetwork
from restyle.config.base import ClassifierTraining
from restyle.errors import UserError
from restyle.io.files import atomic, write_json
from restyle.nn.batching import shuffled_batches
from restyle.nn.checkpoints import Checkpoint
from restyle.nn.devices import device, mixed_precision
from restyle.nn.sampling import affordable, even_sample
from restyle.nn.training import fit

log = logging.getLogger(__name__)

CENTROID_ROWS = 2000


def train_classifier(
    texts: Sequence[str],
    labels: pd.Categorical,
    pretrained: Path,
    settings: ClassifierTraining,
    seed: int,
    output: Path,
    checkpoint: Checkpoint | None = None,
    separator: str = "",
) -> None:
    """Train a classifier, and save it with `training.json`: the losses, and notes for the user.

    With a `separator`, each of `labels` may list several.
    """
    torch.manual_seed(seed)
    cells, notes = np.asarray(labels, object), []
    labels = _rarest_labels(cells, separator) if separator else labels
    classes = list(labels.categories)
    network = ClassifierNetwork(
        pretrained, classes, settings.head, settings.max_tokens, settings.dropout, separator
    ).to(device())
    encoder = network.encoder
    encoder.body.get_input_embeddings().requires_grad_(not settings.freeze_embeddings)

    budget = affordable(settings.examples, texts)
    rows = even_sample(labels.codes, budget and max(budget, 10 * len(classes)), seed)
    if len(rows) < len(texts):
        notes.append(f"Trained on {len(rows)} of the {len(texts)} texts: the `examples` budget.")
    texts, class_ids = [texts[row] for row in rows], labels.codes[rows].astype(np.int64)
    windows, text_ids = encoder.windows(texts)
    if long := int((np.bincount(text_ids) > 1).sum()):
        notes.append(
            f"{long} texts are over {encoder.max_tokens} tokens, and were read in windows."
        )
    for note in notes:
        log.info(note)
    if encoder.unreadable(texts) > len(texts) / 2:
        raise UserError(
            f"The model '{settings.model}' cannot read the script that most of this text is in. "
            "Set the classifier's `model` to one for the language, or a multilingual one such as "
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    notes += filter(None, [encoder.warn_if_unreadable(texts)])
    if separator:
        _init_head_at_priors(network, texts, cells[rows], seed)
    elif settings.head == "cosine":
        _init_head_at_centroids(network, texts, class_ids, seed)

    # Each class weighs as much as its share of all the data, or with `balance` the same as any.
    shares = (
        np.ones(len(classes)) if settings.balance else np.bincount(labels.codes, None, len(classes))
    )
    sampled = np.bincount(class_ids[text_ids], minlength=len(classes)).clip(1)
    weights = torch.tensor(shares / shares.sum() * len(text_ids) / sampled).float().to(device())
    targets, cells = torch.from_numpy(class_ids[text_ids]).to(device()), cells[rows][text_ids]

    def loss_of(batch: np.ndarray) -> torch.Tensor:
        logits, wanted = network([windows[row] for row in batch]), targets[batch]
        smoothing = settings.label_smoothing
        if separator:
            marks = torch.from_numpy(indicators(cells[batch], classes, separator)).to(logits)
            marks = (1 - smoothing) * marks + smoothing / len(classes)
            losses = binary_cross_entropy_with_logits(logits, marks, reduction="none").sum(1)
        else:
            losses = cross_entropy(logits, wanted, label_smoothing=smoothing, reduction="none")
        return (losses * weights[wanted]).mean()

    lengths = [len(window) for window in windows]
    batches = shuffled_batches(lengths, settings.batch, _epochs(len(texts), budget, settings), seed)
    losses = fit(network, encoder.body, loss_of, batches, settings, seed, checkpoint, "classifier")
    with atomic(output) as folder:
        network.save(folder)
        write_json(folder / "training.json", {"losses": losses, "notes": notes})


def _rarest_labels(cells: np.ndarray, separator: str) -> pd.Categorical:
    """Each row's rarest label, by which it is sampled. The categories are all the labels."""
    lists = [labels_in(cell, separator) for cell in cells]
    counts = Counter(label for own in lists for label in own)
    return pd.Categorical([min(own, key=counts.__getitem__) for own in lists], sorted(counts))


def _epochs(rows: int, budget: int | None, settings: ClassifierTraining) -> int:
    """Choose enough epochs to reach `min_steps`, as far as the budget allows."""
    wanted = max(settings.epochs, -(-settings.min_steps // -(-rows // settings.batch)))
    return min(wanted, max(1, budget // rows)) if budget else wanted


def _init_head_at_centroids(
    network: ClassifierNetwork, texts: Sequence[str], class_ids: np.ndarray, seed: int
) -> None:
    """Begin as a nearest-centroid classifier, so that no steps go to undoing a random head."""
    rows = even_sample(class_ids, max(CENTROID_ROWS, 20 * len(network.classes)), seed)
    vectors = _embed(network, [texts[row] for row in rows])
    centroids = torch.zeros(network.head.weight.shape)
    centroids.index_add_(0, torch.from_numpy(class_ids[rows]), normalize(vectors))
    network.head.weight.data.copy_(normalize(centroids))
    network.head.bias.data.zero_()


def _init_head_at_priors(
    network: ClassifierNetwork, texts: Sequence[str], cells: np.ndarray, seed: int
) -> None:
    """Point each class away from the mean text, and start it at its share of the rows."""
    rows = np.random.default_rng(seed).permutation(len(texts))[: 2 * CENTROID_ROWS]
    vectors = _embed(network, [texts[row] for row in rows]).to(device())
    marks = torch.from_numpy(indicators(cells[rows], network.classes, network.separator)).to(
        vectors
    )
    head, seen = network.head, marks.any(0) & ~marks.all(0)
    with torch.no_grad():
        if network.kind == "cosine":
            head.weight[seen] = normalize((marks - marks.mean(0)).T @ normalize(vectors))[seen]
        head.bias.add_(marks.mean(0).logit(0.5 / len(rows)) - network.logits(vectors).mean(0))


def _embed(network: ClassifierNetwork, texts: Sequence[str]) -> torch.Tensor:
    with mixed_precision():
        return torch.from_numpy(network.eval().encoder.embed(texts))
