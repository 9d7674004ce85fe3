"""Time the classifier beside the transformers Trainer and pipeline, on one model, in one run.

    python benchmarks/classifier.py train.csv --text text --label category

Every time includes loading the model and tokenising; training includes saving it too.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import torch
import transformers

from restyle import Classifier
from restyle.classifier.train import train_classifier
from restyle.config.base import File
from restyle.config.load import load_config
from restyle.hardware import device
from restyle.pretrained import locate
from restyle.tables import read_labelled


def train_peer(
    model: Path, texts: list[str], labels: pd.Categorical, output: Path, **options: object
) -> None:
    """As the tutorials set it up: dynamic padding, batch 32, and defaults for the rest."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(model)
    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        model, num_labels=len(labels.categories)
    )
    ids = tokenizer(texts, truncation=True)["input_ids"]
    rows = [{"input_ids": i, "label": int(code)} for i, code in zip(ids, labels.codes, strict=True)]
    settings = transformers.TrainingArguments(
        output,
        per_device_train_batch_size=32,
        num_train_epochs=1,
        save_strategy="no",
        disable_tqdm=True,
        use_cpu=device().type == "cpu",
        **options,
    )
    trainer = transformers.Trainer(
        network, settings, train_dataset=rows, processing_class=tokenizer
    )
    trainer.remove_callback(transformers.PrinterCallback)
    trainer.train()
    trainer.save_model()


def predict_peer(model: Path, texts: list[str], **options: object) -> None:
    transformers.pipeline("text-classification", str(model), **options)(texts, batch_size=32)


def compare(title: str, rows: int, runs: dict[str, Callable[[], object]]) -> None:
    print(f"\n| {title} | Rows a second | Our speed-up |\n|---|---|---|")
    seconds = []
    for name, run in runs.items():
        started = time.perf_counter()
        run()
        seconds.append(time.perf_counter() - started)
        print(f"| {name} | {rows / seconds[-1]:.0f} | {seconds[-1] / seconds[0]:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("table")
    parser.add_argument("--text", default="text")
    parser.add_argument("--label", default="label")
    parser.add_argument("--rows", type=int, default=4000)
    given = parser.parse_args()

    table = read_labelled(File(path=given.table), given.text, given.label)
    table = table.sample(min(given.rows, len(table)), random_state=0)
    texts, labels = list(table["text"]), pd.Categorical(table["label"])
    settings = load_config({"classification": {"epochs": 1, "min_steps": 0}}).classifiers["demo"]
    model = locate(settings.english_model)[0]
    print(f"{settings.english_model}, {len(texts)} rows, on {device()}")
    tuned = {"bf16": True, "train_sampling_strategy": "group_by_length"}

    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        train_peer(model, texts[:32], labels[:32], theirs)  # Neither side pays for first imports.
        predict_peer(theirs, texts[:32])
        training = {
            "restyle": lambda: train_classifier(texts, labels, model, settings, 0, ours),
            "Trainer": lambda: train_peer(model, texts, labels, theirs),
            "Trainer, bfloat16 and grouped": lambda: train_peer(
                model, texts, labels, theirs, **tuned
            ),
        }
        compare("Training, one epoch", len(texts), training)
        by_length = sorted(texts, key=len)
        prediction = {
            "restyle": lambda: Classifier.load(ours).classify(texts),
            "pipeline": lambda: predict_peer(theirs, texts),
            "pipeline, bfloat16 and sorted": lambda: predict_peer(
                theirs, by_length, dtype=torch.bfloat16
            ),
        }
        compare("Prediction", len(texts), prediction)


if __name__ == "__main__":
    main()
