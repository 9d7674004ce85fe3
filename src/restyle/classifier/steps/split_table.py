"""Rule `split_table`: split the user's table into train and test rows that share no text."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from restyle.classifier.auto_model import choose_model
from restyle.classifier.label_sets import likely_list
from restyle.config.classifier import TableFiles
from restyle.errors import UserError
from restyle.io.case_folding import fold
from restyle.io.files import write_json
from restyle.io.table_reader import read_labelled
from restyle.io.table_writer import write_parquet

log = logging.getLogger(__name__)

MAX_CLASSES = 10_000
DEV_SHARE, MIN_DEV, MAX_DEV = 0.1, 100, 4000  # The training rows that choose thresholds.


class Splits(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame
    notes: list[str]  # What the user should know about their table.


def split_table(
    files: TableFiles,
    holdout: float,
    model: str,
    choices: Sequence[str],
    seed: int,
    train: Path,
    test: Path,
    summary: Path,
) -> None:
    """Write the two splits, and a summary with the chosen model and notes on the table.

    `choices` are the English and the multilingual model, for `model: auto`.
    """
    splits = split_rows(files, holdout, seed)
    write_parquet(splits.train, train)
    write_parquet(splits.test, test)
    chosen = choose_model(list(splits.train["text"]), model, *choices)
    write_json(summary, {"model": chosen, "notes": splits.notes})


def split_rows(files: TableFiles, holdout: float, seed: int) -> Splits:
    """Read the table, and hold out test rows unless a `test` table is given."""
    layout = (files.text, files.label, files.header, files.label_separator)
    rows = read_labelled(files.table, *layout)
    notes, counts = list(rows.attrs["notes"]), rows["label"].value_counts()

    def note(message: str) -> None:
        log.warning(message)
        notes.append(message)

    if files.label_separator is None and (found := likely_list(counts.index)):
        raise UserError(
            f"{files.table}: the label '{found[0][:80]}' looks like a list. For several labels a "
            f'row, set `label_separator: "{found[1]}"`. If it is one class, set it to "".'
        )
    if not 2 <= len(counts) <= MAX_CLASSES:
        raise UserError(
            f"{files.table}: the column '{files.label}' has {len(counts)} different labels, but a "
            f"classifier takes from 2 to {MAX_CLASSES:,}. Is it the right `label` column?"
        )
    keys = rows["text"].map(fold)
    if files.test:
        test = read_labelled(files.test, *layout)
        notes += test.attrs["notes"]
        spelling = {fold(label): label for label in counts.index}
        test["label"] = [spelling.get(fold(label), label) for label in test["label"]]
        train = rows[~keys.isin(test["text"].map(fold))]
        if left := rows.index.nunique() - train.index.nunique():
            note(f"Left {left} rows out of training: their text is in the test.")
    else:
        held = keys.isin(_held_out_texts(keys, rows["label"], holdout, seed))
        train, test = rows[~held], rows[held]

    if test.empty or train["label"].nunique() < 2:
        raise UserError(
            f"{files.table} leaves {len(train)} rows to train on and {len(test)} to test on. Give "
            "several different texts for each class, and check that `label` is the right column."
        )
    if single := sorted(counts.index[counts == 1]):
        note(f"These classes have a single row, so expect little of them: {_list_briefly(single)}.")
    if unseen := sorted(set(test["label"]) - set(train["label"])):
        listed = _list_briefly(unseen)
        note(f"These classes have no training row, so the test counts them wrong: {listed}.")
    if separator := files.label_separator:
        dev = _dev_rows(train, seed)
        train, test = (_joined(own, separator) for own in (train, test))
        train["dev"] = train.index.isin(dev)
    return Splits(train, test, notes)


def _dev_rows(train: pd.DataFrame, seed: int) -> pd.Index:
    """The lines to choose thresholds on. A small table has none to spare."""
    keys, size = train["text"].map(fold), train.index.nunique()
    if size * DEV_SHARE < MIN_DEV:
        return train.index[:0]
    share = min(DEV_SHARE, MAX_DEV / size)
    return train.index[keys.isin(_held_out_texts(keys, train["label"], share, seed))]


def _joined(rows: pd.DataFrame, separator: str) -> pd.DataFrame:
    """A row for each line again, with its distinct labels in order."""
    joins = {"text": "first", "label": lambda labels: separator.join(sorted(set(labels)))}
    return rows.groupby(level=0).agg(joins)


def _held_out_texts(keys: pd.Series, labels: pd.Series, share: float, seed: int) -> list[str]:
    """Draw that share of each class's distinct texts. A class's last text stays in training."""
    rng, sizes = np.random.default_rng(seed), labels.map(labels.value_counts())
    # A text with several labels goes with the rarest, which could least spare it.
    texts = pd.DataFrame({"key": keys, "label": labels}).iloc[np.argsort(sizes, kind="stable")]
    held: list[str] = []
    for _, own in texts.drop_duplicates("key").groupby("label")["key"]:
        count = min(len(own) - 1, max(1, round(share * len(own))))
        held += list(own.iloc[rng.permutation(len(own))[:count]])
    return held


def _list_briefly(names: list[str]) -> str:
    return ", ".join(names[:20]) + (f" and {len(names) - 20} more" if len(names) > 20 else "")
