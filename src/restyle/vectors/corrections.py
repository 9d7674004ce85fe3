"""Find the common word that an unknown one is a misspelling or an inflection of."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from restyle.vectors.store import Table

COMMON = 30_000  # The first words of a table.
MIN_STEM = 3
SUFFIXES = ("s", "es", "ed", "ing", "er", "est", "ly")


def original(word: str, table: Table) -> int | None:
    """The row of its stem, if it is a regular English inflection, or else of its correction."""
    stems = [row for stem in _stems(word) if (row := table.rows.get(stem, COMMON)) < COMMON]
    near = stems or [table.rows[each] for each in corrections(word, table.words[:COMMON])]
    return near[0] if near else None


def corrections(word: str, known: Sequence[str]) -> list[str]:
    """The known words within an edit of it, or two if it is long, the likeliest first."""
    edits = 1 if len(word) < 6 else 2
    found = process.extract(word, known, scorer=OSA.distance, score_cutoff=edits, limit=None)

    def doubt(match: tuple[str, int, int]) -> tuple[float, ...]:
        other, distance, row = match
        return distance, sorted(other) != sorted(word), -fuzz.ratio(word, other), row

    return [other for other, _, _ in sorted(found, key=doubt)]


def _stems(word: str) -> list[str]:
    stems = []
    for stem in (word.removesuffix(suffix) for suffix in SUFFIXES if word.endswith(suffix)):
        stems += [stem + "e"] * (word[len(stem)] in "ei") + [stem]  # Hoped.
        stems += [stem[:-1]] * (stem[-1:] == stem[-2:-1])  # Hopped.
        stems += [stem[:-1] + "y"] * stem.endswith("i")  # Tried.
    return [stem for stem in stems if len(stem) >= MIN_STEM]
