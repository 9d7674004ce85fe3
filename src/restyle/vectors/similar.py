"""`restyle.Vectors`: look up a word's vector, its neighbours and analogies."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self, overload

import numpy as np

from restyle.errors import UserError
from restyle.io.manifest import open_model
from restyle.vectors.compose.composer import FILE, Composer
from restyle.vectors.corrections import corrections, original
from restyle.vectors.store import Table

SIGNS = {"+": 1, "-": -1, "−": -1}
SUGGESTED_FROM = 100_000  # The commonest words.
ORIGINAL_WEIGHT = 1.5  # Beside a composed vector's 1.


class UnknownWord(UserError):
    """A word that has no vector. The message suggests other spellings."""


@dataclass(frozen=True)
class Neighbours:
    query: str
    words: list[str]
    scores: list[float]  # Cosines.


class Vectors:
    def __init__(self, folder: Path) -> None:
        self._folder, self._table = folder, Table(folder)
        self._pieces = Table(folder / "pieces") if (folder / "pieces").exists() else None
        self.words, self.dim = self._table.words, self._table.matrix.shape[1]

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open a result folder of vectors or word pieces, or the `model/` folder from one."""
        return cls(open_model(path, "vectors")[0])

    def __contains__(self, word: str) -> bool:
        return self._table.find(word) is not None

    def vector(self, word: str) -> np.ndarray:
        """The word's own vector or, with word pieces, one composed from its spelling."""
        if (row := self._table.find(word)) is not None:
            return self._table.matrix[row].copy()
        if self._pieces and word in self._pieces.rows:
            return self._pieces.matrix[self._pieces.rows[word]].copy()
        if self._composer and self._composer.can_read(word):
            return self._composer.compose([word])[0]
        if self._pieces and (rows := self._piece_rows(word, self._pieces)):
            return self._pieces.matrix[rows].sum(0)
        near = corrections(word.lower(), self.words[:SUGGESTED_FROM])[:3]
        hint = f" Did you mean: {', '.join(near)}?" if near else ""
        raise UnknownWord(f"'{word[:50]}' is not in the vocabulary.{hint}")

    @overload
    def similar(self, query: str, top: int = ..., pieces: bool = ...) -> Neighbours: ...
    @overload
    def similar(self, query: list[str], top: int = ..., pieces: bool = ...) -> list[Neighbours]: ...
    def similar(
        self, query: str | list[str], top: int = 10, pieces: bool = False
    ) -> Neighbours | list[Neighbours]:
        """The words nearest to a word, or to a sum such as `king - man + woman`, bar its own.

        With `pieces`, the answers are word pieces.
        """
        table = self._pieces if pieces else self._table
        if table is None:
            raise UserError("These vectors have no word pieces. Name a result in wordpieces/.")
        if top < 1:
            raise UserError("Ask for one neighbour or more.")
        queries = [query] if isinstance(query, str) else list(query)
        terms = [self._terms(each) for each in queries]
        sums = np.zeros((len(queries), self.dim), np.float32)
        for total, own in zip(sums, terms, strict=True):
            for sign, word in own:
                total += sign * self._direction(word)
        excluded = [[row for _, w in own if (row := table.find(w)) is not None] for own in terms]
        nearest, answers = table.nearest(sums, excluded, top), []
        for each, own, (rows, scores) in zip(queries, terms, nearest, strict=True):
            words, cosines = [table.words[row] for row in rows], scores.astype(float).round(4)
            neighbours = Neighbours(each, words, cosines.tolist())
            answers.append(neighbours if own else Neighbours(each, [], []))
        return answers[0] if isinstance(query, str) else answers

    def analogy(self, a: str, b: str, c: str, top: int = 10) -> Neighbours:
        """`a` is to `b` as `c` is to what?"""
        return self.similar(f"{b} - {a} + {c}", top)

    def _direction(self, word: str) -> np.ndarray:
        """The word's unit vector. A composed one is turned towards the word that was likely meant.

        Corpora put their misspellings among other rare words, and so would the composer alone.
        """
        found = _unit(self.vector(word))
        if word not in self and self._pieces and word not in self._pieces.rows and self._composer:
            row = original(self._composer.spelling.folded(word), self._table)
            if row is not None:
                return _unit(found + ORIGINAL_WEIGHT * _unit(self._table.matrix[row]))
        return found

    def _terms(self, query: str) -> list[tuple[int, str]]:
        """Parse a query into (sign, word) pairs."""
        if query in self:  # It may be a sign, or hold spaces.
            return [(1, query)]
        words = query.split()
        signed = zip(["+", *words], words, strict=False)
        return [(SIGNS.get(before, 1), word) for before, word in signed if word not in SIGNS]

    def _piece_rows(self, word: str, pieces: Table) -> list[int]:
        """Return the rows of a word's pieces, or no rows if one of them is untrained."""
        from restyle.vectors.word_pieces import piece_ids

        names = list(map(self._tokenizer.id_to_token, piece_ids(self._tokenizer, [word])[0]))
        return [pieces.rows[name] for name in names] if set(names) <= pieces.rows.keys() else []

    @cached_property
    def _composer(self) -> Composer | None:
        return Composer.load(self._folder, self._table) if (self._folder / FILE).exists() else None

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        return Tokenizer.from_file(str(self._folder / "tokenizer.json"))


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1)
