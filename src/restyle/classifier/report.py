"""Write the classifier's HTML report."""

from pathlib import Path
from typing import Any

import pandas as pd

from restyle.classifier.label_sets import labels_in
from restyle.classifier.word_cloud import common_words
from restyle.reports.render import curve, write_report

MAX_CLASSES_DRAWN, MAX_CONFUSIONS, MAX_TEXTS, MAX_MISTAKES = 100, 1000, 20, 25


def classifier_report(
    name: str,
    metrics: dict[str, Any],
    train: pd.DataFrame,
    predictions: pd.DataFrame,
    losses: list[float],
    output: Path,
) -> None:
    wrong = predictions[predictions["label"] != predictions["predicted"]]
    wrong = wrong.sort_values("probability", ascending=False, kind="stable")
    involved = pd.concat([wrong["label"], wrong["predicted"]]).value_counts().index
    classes = list(dict.fromkeys([*involved, *predictions["label"]]))
    drawn = sorted(classes[:MAX_CLASSES_DRAWN], key=str.casefold)
    separator = metrics.get("label_separator")  # Then no one class is taken for another.
    pairs = wrong.head(0 if separator else len(wrong)).groupby(["label", "predicted"])
    commonest = pairs.size().sort_values(ascending=False, kind="stable").index[:MAX_CONFUSIONS]
    counts = {
        split: rows["label"].map(lambda cell: labels_in(cell, separator)).explode().value_counts()
        for split, rows in {"train": train, "test": predictions}.items()
    }
    sizes = pd.DataFrame(counts).fillna(0).astype(int).sort_index()
    words = common_words([*train["text"], *predictions["text"]])
    write_report(
        "classifier.html",
        output,
        name=name,
        metrics=metrics,
        sizes=list(sizes.sort_values("train", ascending=False, kind="stable").itertuples()),
        words=words[1::2][::-1] + words[::2],  # The commonest in the middle.
        losses=curve(losses),
        drawn=drawn,
        undrawn=len(classes) - len(drawn),
        cells=predictions.value_counts(["label", "predicted"]).to_dict(),
        confusions=[_confusion(pair, pairs.get_group(pair)) for pair in commonest],
        numbers={pair: number for number, pair in enumerate(commonest, 1)},
        unlisted=pairs.ngroups - len(commonest),
        wrong=len(wrong),
        mistakes=wrong.head(MAX_MISTAKES).to_dict("records"),
    )


def _confusion(pair: tuple[str, str], rows: pd.DataFrame) -> dict[str, Any]:
    shown = rows.head(MAX_TEXTS).to_dict("records")
    return {"label": pair[0], "predicted": pair[1], "count": len(rows), "rows": shown}
