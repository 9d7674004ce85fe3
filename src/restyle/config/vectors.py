"""Settings for word vectors and word pieces. `config.yaml` says what each one does."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from restyle.config.base import Entry, File, Files, Seed, Settings, Share, numbered


class Tokenising(Settings):
    corpus: Files = []
    tokens: Literal["words", "spaces"]
    lowercase: bool


class Vocabulary(Tokenising):
    boundary: Literal["line", "paragraph"]
    min_count: PositiveInt
    max_words: PositiveInt | None


class Counting(Settings):
    window: Annotated[int, Field(ge=1, le=1000)]
    distance_weighting: bool
    memory_mb: Annotated[int, Field(ge=1)]


class GloveTraining(Settings):
    seed: Seed
    dim: Annotated[int, Field(ge=1, le=4096)]
    epochs: PositiveInt
    x_max: PositiveFloat
    alpha: NonNegativeFloat
    rate: PositiveFloat


class Benchmarks(Settings):
    similarity: Files
    analogies: Files


class Glove(Vocabulary, Counting, GloveTraining, Benchmarks):
    """What a preset gives, and what an entry may override."""


class WordVectors(Glove, Entry):
    pretrained: File | None = None
    init: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if bool(self.corpus) == bool(self.pretrained):
            raise ValueError("give either a `corpus` to train on, or `pretrained` vectors.")
        if self.init and not self.corpus:
            raise ValueError("`init` needs a `corpus`, whose words it adds.")
        return self

    def word_vectors(self) -> list[str | None]:
        return [self.init]

    def files(self) -> dict[str, File]:
        own = {"pretrained": self.pretrained} if self.pretrained else {}
        return own | numbered(self, "corpus", "similarity", "analogies")


class PieceFitting(Settings):
    seed: Seed
    sweeps: PositiveInt
    smoothing: NonNegativeFloat
    holdout: Share


class Pieces(Tokenising, PieceFitting):
    """What a preset gives, and what an entry may override."""

    tokenizer: str


class WordPieces(Pieces, Entry):
    vectors: str
    corpus: Annotated[Files, Field(min_length=1)]

    def files(self) -> dict[str, File]:
        return numbered(self, "corpus")

    def models(self) -> set[str]:
        return {self.tokenizer}

    def word_vectors(self) -> list[str | None]:
        return [self.vectors]
