"""Delete, retrieve, generate and rank, for a batch of sentences."""

from collections.abc import Sequence
from dataclasses import replace

from restyle.config.style import Decode
from restyle.style.attention import read
from restyle.style.delete import Sentence
from restyle.style.edits import changes
from restyle.style.model import Model
from restyle.style.propose import Candidate, Request, propose
from restyle.style.rank import rank
from restyle.style.words import Words

SURE = 0.9  # A rewrite this likely to be in the target style, with this little left over, is done.
CLEAN = 0.3


def search(requests: Sequence[Request], model: Model, settings: Decode) -> list[list[Candidate]]:
    """Each request's best candidates, best first. One that falls short is edited once more."""
    pools = propose(requests, model.generators, model.lexicon, settings, model.whole)
    ranked = rank(requests, pools, model, settings)
    for _ in range(settings.rounds - 1):
        short = [
            i
            for i, (request, pool) in enumerate(zip(requests, ranked, strict=True))
            if "edit" in request.methods
            and pool
            and (pool[0].confidence < SURE or pool[0].leftover > CLEAN)
        ]
        drafts = [ranked[i][0] for i in short]
        readings = read(model.classifier, [draft.words for draft in drafts], model.head)
        again = []
        for i, draft, reading in zip(short, drafts, readings, strict=True):
            request = requests[i]
            lean = model.lexicon.lean(draft.words, request.source, request.target)
            locked = _settled(request.sentence, draft.words)
            sentence = Sentence(draft.words, reading.attention, lean, locked)
            again.append(replace(request, sentence=sentence, methods=["edit", "b_gst"]))
        fewer = settings.model_copy(update={"deletions": -(-settings.deletions // 2)})
        pools = propose(again, model.generators, model.lexicon, fewer, model.whole)
        for i, draft, pool in zip(short, drafts, pools, strict=True):
            known = {requests[i].sentence.words, *(candidate.words for candidate in ranked[i])}
            pool[:] = [candidate for candidate in pool if candidate.words not in known]
            for candidate in pool:
                candidate.likelihood += draft.likelihood
                candidate.methods = {"edit"}  # Its draft was made with the source in view.
        for i, pool in zip(
            short, rank([requests[i] for i in short], pools, model, settings), strict=True
        ):
            ranked[i] = sorted(ranked[i] + pool, key=lambda candidate: -candidate.score)
    return ranked


def _settled(source: Sentence, draft: Words) -> frozenset[int]:
    """The places in a draft that hold the source's locked words, or words just written."""
    marks = [i in source.locked for i in range(len(source.words))]
    for start, end, new in reversed(changes(source.words, draft)):
        marks[start:end] = [True] * len(new)
    return frozenset(i for i, mark in enumerate(marks) if mark)
