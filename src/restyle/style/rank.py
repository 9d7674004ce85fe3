"""Choose among candidates: in the target style throughout, close to the source, and fluent.

The measures run from cheapest to dearest, and each sees only those that the last left standing.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from restyle.config.style import Decode
from restyle.style.delete import WEAK, Sentence
from restyle.style.edits import changes, spares
from restyle.style.english import FUNCTION_WORDS, negates
from restyle.style.fluency import recased
from restyle.style.lexicon import Lexicon
from restyle.style.model import Model
from restyle.style.propose import Candidate, Request
from restyle.style.protect import is_prose
from restyle.style.sentences import clauses
from restyle.style.words import Words, is_wordlike, join

# A score is a sum of logs, less costs. These weights were chosen on Yelp's dev split.
MARGIN_WEIGHT = 0.08  # Log-odds tell candidates apart where probabilities are all near 1.
LEAN_WEIGHT = 0.06
OVERLAP_WEIGHT = 1.6
LIKELIHOOD_WEIGHT = 0.06
ATTRIBUTE_WEIGHT = 3.0
STALE_COST = 0.2
LEFTOVER_COST = 0.4
REPEAT_COST = 0.5
LENGTH_COST = 0.25
SURPRISE_COST = 0.015  # Loss per token alone would reward padding with easy words.
UNKNOWN_LEAN = 1.5  # A word that the corpus lacks may be of the old style. The classifier decides.
HOPELESS = 1.0  # A candidate this far behind the best seldom catches up on a later measure.

Pair = tuple[Request, Candidate]


def rank(
    requests: Sequence[Request], pools: Sequence[list[Candidate]], model: Model, settings: Decode
) -> list[list[Candidate]]:
    """The finalists for each request, best first. Each method keeps a few of its own."""
    style_weight, content_weight = 2 * settings.strength, 2 * (1 - settings.strength)

    def keep(count: int, margin: float = math.inf) -> list[Pair]:
        nonlocal pools
        pools = [_best(r, pool, count, margin) for r, pool in zip(requests, pools, strict=True)]
        return _pairs(requests, pools)

    pairs = _pairs(requests, pools)
    if blend := settings.rank == "blend":
        for request, candidate in pairs:
            candidate.score = (
                style_weight * _wording(request, candidate, model.lexicon)
                + content_weight * _content(request.sentence.words, candidate.words)
                + _form(request, candidate)
            )
        pairs = keep(len(pairs), HOPELESS * max(1, style_weight))

    chances = model.classifier.probabilities([join(c.words) for _, c in pairs])
    for (request, candidate), chance in zip(pairs, chances, strict=True):
        candidate.confidence = own = float(chance[request.target])
        candidate.score = candidate.score + style_weight * _verdict(own) if blend else own

    if blend:
        pairs = keep(2 * settings.finalists)
        found = leftovers([(c.words, r.source, r.target) for r, c in pairs], model)
        for (_, candidate), leftover in zip(pairs, found, strict=True):
            candidate.leftover = leftover
            candidate.score -= style_weight * LEFTOVER_COST * leftover

        pairs = keep(settings.finalists, HOPELESS * max(1, settings.fluency))
        texts = [join(words) for r, c in pairs for words in (r.sentence.words, c.words)]
        gains = settings.fluency * _fluency(texts, model)
        gains += content_weight * settings.meaning * _meaning(texts, model)
        for (_, candidate), gain in zip(pairs, gains.tolist(), strict=True):
            candidate.score += gain
    keep(settings.finalists)
    return list(pools)


def _pairs(requests: Sequence[Request], pools: Sequence[list[Candidate]]) -> list[Pair]:
    return [(request, c) for request, pool in zip(requests, pools, strict=True) for c in pool]


def _verdict(chance: float) -> float:
    odds = math.log((chance + 1e-4) / (1 + 1e-4 - chance))
    return math.log(chance + 0.01) + MARGIN_WEIGHT * min(5, odds)


def _wording(request: Request, candidate: Candidate, lexicon: Lexicon) -> float:
    """The words' own leans, which are a check on the classifier."""
    lean = lexicon.lean(candidate.words, request.source, request.target).sum()
    stale = _stale(request.sentence, candidate.words)
    return -LEAN_WEIGHT * float(np.logaddexp(0, lean)) - STALE_COST * stale


def _stale(source: Sentence, words: Words) -> float:
    """The weight of the source's telling words that still stand, and are not newly negated.

    A classifier passes `terrible awesome service`, and a reader does not.
    """
    total = 0.0
    for clause in clauses(words):
        for word in clause:
            if negates(word) and word not in source.words:
                break
            total += source.telling.get(word, 0)
    return total


def _content(old: Words, new: Words) -> float:
    growth = abs(math.log(sum(map(len, new)) / sum(map(len, old))))
    return OVERLAP_WEIGHT * math.log(overlap(old, new) + 0.1) - LENGTH_COST * growth


def _form(request: Request, candidate: Candidate) -> float:
    score = LIKELIHOOD_WEIGHT * candidate.likelihood
    if request.steered:
        used = sum(word in candidate.words for word in request.attributes)
        score += ATTRIBUTE_WEIGHT * math.sqrt(used / len(request.attributes))
    return score - REPEAT_COST * _repeats(request.sentence.words, candidate.words)


def _fluency(texts: Sequence[str], model: Model) -> np.ndarray:
    """`texts` alternate between source and rewrite. Reading better than the source earns little."""
    totals, sizes = model.fluency.measure(list(map(recased, texts)))
    worse = totals[1::2] / sizes[1::2] - totals[::2] / sizes[::2]
    return -np.maximum(worse, worse / 4) - SURPRISE_COST * (totals[1::2] - totals[::2])


def _meaning(texts: Sequence[str], model: Model) -> np.ndarray:
    """Sentence embeddings mind the subject of a sentence far more than its style."""
    vectors = model.meaning.units(texts)
    return (vectors[::2] * vectors[1::2]).sum(1)


def _best(
    request: Request, pool: Iterable[Candidate], count: int, margin: float
) -> list[Candidate]:
    """The best `count` that spare the locked words, and each method's best third of that.

    Past those that the user wants to see, each must be within `margin` of the best of its kind.
    """
    sentence, kept = request.sentence, list[Candidate]()
    room, floors = dict.fromkeys(request.methods, -(-count // 3)), dict[str, float]()
    for candidate in sorted(pool, key=lambda candidate: -candidate.score):
        score, methods = candidate.score, candidate.methods
        wanted = len(kept) < request.wanted or (
            len(kept) < count and score > kept[0].score - margin
        )
        wanted |= any(room[own] > 0 and score > floors.get(own, -math.inf) for own in methods)
        if wanted and (
            not sentence.locked or spares(changes(sentence.words, candidate.words), sentence.locked)
        ):
            kept.append(candidate)
            room |= {method: room[method] - 1 for method in methods}
            floors = dict.fromkeys(methods, score - margin) | floors
    return kept


def leftovers(sentences: Sequence[tuple[Words, int, int]], model: Model) -> list[float]:
    """For each (words, source style, target style), how much of the source style its clauses show.

    The classifier gives a whole sentence one verdict, and so passes `the food was awful and i would
    gladly go back`. A clause counts if it has a word of the old style and, alone, reads as it.
    """
    lexicon = model.lexicon

    def lean_of(clause: Words, source: int, target: int) -> float:
        unknown = any(word not in lexicon and is_prose(word) for word in clause)
        return max(lexicon.lean(clause, source, target).max(), UNKNOWN_LEAN * unknown)

    suspects = [
        (number, join(clause), source, min(2.0, lean - WEAK))
        for number, (words, source, target) in enumerate(sentences)
        for clause in clauses(words)
        if (lean := lean_of(clause, source, target)) > WEAK
    ]
    chances = model.classifier.probabilities([text for _, text, _, _ in suspects])
    totals = [0.0] * len(sentences)
    for (number, _, source, weight), chance in zip(suspects, chances, strict=True):
        totals[number] += float(weight * chance[source])
    return totals


def overlap(old: Words, new: Words) -> float:
    """An F-score over runs of four characters, which counts what is lost above what is added."""
    before, after = _runs(old), _runs(new)
    return 5 * len(before & after) / (4 * len(before) + len(after))


@lru_cache(maxsize=16)
def _runs(words: Words) -> frozenset[str]:
    text = f" {''.join(words)} "
    return frozenset(text[i : i + 4] for i in range(max(1, len(text) - 3)))


def _repeats(old: Words, new: Words) -> int:
    """How many words the rewrite says twice, where the source does not."""
    stutters = sum(a == b for a, b in pairwise(new))
    stutters -= sum(a == b for a, b in pairwise(old))
    twice = (word for word, times in Counter(new).items() if times > max(1, old.count(word)))
    return max(0, stutters) + sum(is_wordlike(w) and w not in FUNCTION_WORDS for w in twice)
