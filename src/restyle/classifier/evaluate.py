"""Score the classifier on the test split, beside a character n-gram baseline."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from restyle.classifier.label_sets import choose, indicators, labels_in
from restyle.classifier.trained import TrainedClassifier
from restyle.nn.sampling import even_sample

BASELINE_ROWS = 100_000


def evaluate(
    network: TrainedClassifier, train: pd.DataFrame, test: pd.DataFrame, seed: int
) -> tuple[dict[str, Any], pd.DataFrame]:
    """Return the figures for `metrics.json`, and the rows of `predictions.csv`."""
    probabilities = network.probabilities(list(test["text"]), "testing")
    predicted = _cells(network.decide(probabilities), network)
    table = test.assign(
        predicted=predicted, probability=probabilities.max(1).astype(float).round(4)
    )
    metrics, baseline = (
        _metrics(test["label"], own, network.separator)
        for own in (predicted, baseline_predictions(train, test["text"], network, seed))
    )
    return metrics | {
        "classes": network.classes,
        "train_rows": len(train),
        "test_rows": len(test),
        "baseline": {name: baseline[name] for name in ("accuracy", "macro_f1")},
    }, table


def baseline_predictions(
    train: pd.DataFrame, texts: Sequence[str], network: TrainedClassifier, seed: int
) -> list[str]:
    """Predict with a linear SVM on TF-IDF of 1 to 4 characters, which suits any script."""
    train = train.iloc[even_sample(pd.factorize(train["label"])[0], BASELINE_ROWS, seed)]
    vectors = TfidfVectorizer(
        analyzer="char", ngram_range=(1, 4), sublinear_tf=True, max_features=200_000
    )
    if not network.separator:
        model = make_pipeline(vectors, LinearSVC(random_state=0))
        return list(model.fit(train["text"], train["label"]).predict(texts))
    each_class = OneVsRestClassifier(LinearSVC(C=0.1, class_weight="balanced", random_state=0))
    truth = indicators(train["label"], network.classes, network.separator)
    model = make_pipeline(vectors, each_class).fit(train["text"], truth)
    return _cells(choose(model.decision_function(texts), 0), network)


def _cells(marks: np.ndarray, network: TrainedClassifier) -> list[str]:
    return [network.separator.join(compress(network.classes, row)) for row in marks]


def _metrics(truth: pd.Series, predicted: list[str], separator: str) -> dict[str, Any]:
    """Compute the share of rows that are wholly right, and F1 for each class in `truth`."""
    wanted, found = ([set(labels_in(c, separator)) for c in own] for own in (truth, predicted))
    right = list(map(set.intersection, wanted, found))
    counts = {"rows": wanted, "found": found, "right": right}
    tally = pd.DataFrame({k: pd.Series(own).explode().value_counts() for k, own in counts.items()})
    tally = tally.dropna(subset="rows").fillna(0).sort_index()
    per_class = pd.DataFrame(
        {
            "precision": tally["right"] / tally["found"].clip(1),
            "recall": tally["right"] / tally["rows"],
            "f1": 2 * tally["right"] / (tally["found"] + tally["rows"]),
            "rows": tally["rows"].astype(int),
        }
    )
    return {
        "accuracy": round(float((truth == predicted).mean()), 4),
        "macro_f1": round(float(per_class["f1"].mean()), 4),
        "per_class": per_class.round(4).to_dict("index"),
    }
