"""Rule `test_classifier`: convert the classifier into `model/`, and score and report on that."""

from pathlib import Path
from typing import Any

import pandas as pd

from restyle.classifier.evaluate import evaluate
from restyle.classifier.label_sets import best_thresholds, indicators
from restyle.classifier.report import classifier_report
from restyle.classifier.trained import TrainedClassifier
from restyle.io.files import atomic, read_json, write_json
from restyle.io.manifest import amend_manifest
from restyle.io.table_writer import write_csv
from restyle.nn.conversion import convert_encoder


def test_classifier(
    name: str,
    layout: dict[str, Any],
    seed: int,
    *,
    classifier: Path,
    train: Path,
    test: Path,
    summary: Path,
    model: Path,
    metrics: Path,
    predictions: Path,
    report: Path,
) -> None:
    """Convert `classifier`, score it on the test split, and write the last four paths.

    `layout` has the table's `text` and `header` settings, which the model keeps as its defaults.
    """
    split, training = read_json(summary), read_json(classifier / "training.json")
    train_rows, test_rows = pd.read_parquet(train), pd.read_parquet(test)
    with atomic(model) as folder:
        convert_encoder(classifier, folder, keep_weights=True)
        amend_manifest(folder, table=layout)
        if (network := TrainedClassifier(folder)).separator:
            dev = train_rows[train_rows["dev"]]
            truth = indicators(dev["label"], network.classes, network.separator)
            found = network.probabilities(list(dev["text"]), "thresholds") if len(dev) else truth
            network.thresholds = best_thresholds(found, truth)
            amend_manifest(folder, thresholds=network.thresholds.tolist())
    figures, predicted = evaluate(network, train_rows, test_rows, seed)
    if network.separator:
        figures["label_separator"] = network.separator
        figures["thresholds"] = dict(zip(network.classes, network.thresholds.tolist(), strict=True))
    figures |= {"model": split["model"], "notes": split["notes"] + training["notes"]}
    write_csv(predicted, predictions)
    classifier_report(name, figures, train_rows, predicted, training["losses"], report)
    write_json(metrics, figures)
