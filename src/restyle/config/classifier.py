"""Settings for a classifier on a table. `config.yaml` says what each one does."""

from typing import Annotated

from pydantic import Field

from restyle.config.base import ClassifierTraining, Column, Entry, File, Seed, Settings


class TableFiles(Settings):
    table: File
    test: File | None = None
    text: Column = "text"
    label: Column = "label"
    header: bool = True
    label_separator: str | None = None  # "" says that labels which look like lists are not.

    def files(self) -> dict[str, File]:
        """Every file, by its config key."""
        return {"table": self.table} | ({"test": self.test} if self.test else {})


class Classification(ClassifierTraining):
    """What a preset gives, and what an entry may override."""

    seed: Seed
    holdout: Annotated[float, Field(gt=0, lt=1)]
    english_model: str
    multilingual_model: str

    def models(self) -> set[str]:
        auto = self.model == "auto"
        return {self.english_model, self.multilingual_model} if auto else {self.model}


class TableClassifier(TableFiles, Classification, Entry):
    pass
