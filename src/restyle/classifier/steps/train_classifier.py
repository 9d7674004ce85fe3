"""Rule `train_classifier`: fine-tune a classifier on a table's training split."""

from pathlib import Path

import pandas as pd

from restyle.classifier.train import train_classifier as train_on_texts
from restyle.config.base import ClassifierTraining
from restyle.nn.checkpoints import Checkpoint


def train_classifier(
    train: Path,
    pretrained: Path,
    settings: ClassifierTraining,
    separator: str | None,
    seed: int,
    output: Path,
    checkpoint: Checkpoint,
) -> None:
    rows = pd.read_parquet(train)
    rows = rows[~rows["dev"]] if separator else rows
    texts, labels = list(rows["text"]), pd.Categorical(rows["label"])
    train_on_texts(texts, labels, pretrained, settings, seed, output, checkpoint, separator or "")
