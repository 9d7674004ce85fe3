"""What the routes return, for the OpenAPI schema. `records.py` makes the answers themselves."""

from typing import Literal

from pydantic import BaseModel, ConfigDict


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Error(Answer):
    detail: str


class Model(Answer):
    name: str
    kind: Literal["rewriter", "classifier", "vectors", "dictionary"]
    styles: list[str] = []
    targets: list[str] = []
    """The styles that a rewriter can write."""
    methods: list[str] = []
    """A rewriter's search methods."""
    classes: list[str] = []
    label_separator: str = ""
    """Set if a classifier gives several labels."""
    pieces: bool = False
    """Whether vectors have word pieces."""


class Span(Answer):
    start: int
    """In Unicode code points of the source, from 0."""
    end: int


class Edit(Span):
    text: str


class Sentence(Span):
    confidence: float
    status: Literal["rewritten", "kept", "failed"]


class Output(Answer):
    source: str
    output: str
    confidence: float
    """The chance that the output is right as it stands."""


class Candidate(Output):
    edits: list[Edit]
    sentences: list[Sentence]


class Rewrite(Candidate):
    alternatives: list[Candidate] = []


class Check(Output):
    style: float
    content: float
    grammar: float


class Prediction(Answer):
    text: str
    label: str | None
    """The likeliest of `labels`. Null for blank text."""
    labels: list[str]
    probabilities: dict[str, float]


class Neighbours(Answer):
    query: str
    words: list[str]
    scores: list[float]


class Sense(Answer):
    pos: str
    definition: str
    origin: str


class Matches(Neighbours):
    senses: list[Sense]


class Preview(Answer):
    columns: list[str]
    rows: int
    first_rows: list[list[str]]
