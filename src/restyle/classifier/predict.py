"""`restyle.Classifier`: label new text, or a whole table, with a trained classifier."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Self, overload

from restyle.classifier.trained import TrainedClassifier
from restyle.config.base import Column
from restyle.errors import UserError
from restyle.io.manifest import open_model

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

TABLE_CHUNK = 20_000  # Rows at a time, since each prediction holds a number for every class.


@dataclass(frozen=True)
class Prediction:
    text: str
    label: str | None  # The likeliest of `labels`. None for blank text.
    labels: list[str]  # Likeliest first. There is one, unless the table had a `label_separator`.
    probabilities: dict[str, float]
    _separator: str = field(default="", repr=False)

    def __str__(self) -> str:
        return self._separator.join(self.labels)


class Classifier:
    """Threads may share one. They take turns, since each call uses every core."""

    def __init__(self, network: TrainedClassifier, table: dict) -> None:
        self.network, self.classes, self.separator = network, network.classes, network.separator
        self._layout = table  # How the training table was laid out.
        self._lock = Lock()

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a result folder, or the `model/` folder from one."""
        return cls(TrainedClassifier(path), open_model(path, "classifier")[1].get("table", {}))

    @overload
    def classify(self, text: str) -> Prediction: ...
    @overload
    def classify(self, text: list[str]) -> list[Prediction]: ...
    def classify(self, text: str | list[str]) -> Prediction | list[Prediction]:
        """Label one text, or each of a list. Long text is read whole, in windows."""
        texts = [text] if isinstance(text, str) else list(text)
        filled = [each.strip() for each in texts if each.strip()]
        with self._lock:
            self.network.encoder.warn_if_unreadable(filled)
            probabilities = self.network.probabilities(filled, "classifying")
        rows = zip(
            probabilities.astype(float).round(6), self.network.decide(probabilities), strict=True
        )
        found = [
            self._prediction(each, *next(rows)) if each.strip() else Prediction(each, None, [], {})
            for each in texts
        ]
        return found[0] if isinstance(text, str) else found

    def _prediction(self, text: str, row: "np.ndarray", marks: "np.ndarray") -> Prediction:
        probabilities = dict(zip(self.classes, row.tolist(), strict=True))
        labels = sorted(
            compress(self.classes, marks.tolist()), key=lambda name: -probabilities[name]
        )
        return Prediction(text, labels[0], labels, probabilities, self.separator)

    def classify_table(
        self,
        path: str | Path,
        text: Column | None = None,
        header: bool | None = None,
        encoding: str = "utf-8",
        sheet: str | None = None,
    ) -> "pd.DataFrame":
        """The table with `label` and `probability` added; `predicted_label` and so on if it has
        those names already. `text` and `header` default to the training table's.
        """
        from restyle.io.table_reader import read_column  # pandas is slow to import.
        from restyle.io.table_writer import with_columns

        if text is None and "text" not in self._layout:
            raise UserError("This model was not trained on a table, so name the text column.")
        if header is None:
            header = isinstance(text, str) or self._layout.get("header", True)
        column = self._layout["text"] if text is None else text
        (table, cells), labels, probabilities = (
            read_column(path, column, header, encoding, sheet),
            [],
            [],
        )
        for start in range(0, len(cells), TABLE_CHUNK):
            for found in self.classify(cells[start : start + TABLE_CHUNK]):
                labels.append(str(found))
                probabilities.append(max(found.probabilities.values(), default=None))
        return with_columns(table, {"label": labels, "probability": probabilities}, "predicted_")
