"""Beam search over many prompts at once.

A prompt is read once however many beams it has, only live beams are run, and only the tokens that
fills are made of are scored.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from transformers import DynamicCache

from restyle.batching import map_batches, mask
from restyle.hardware import device
from restyle.style.generator import Generator
from restyle.style.prompts import ATTRIBUTE, DELETED, END, WRITTEN, Encoded, Prompt, Token
from restyle.style.words import Words, split

MAX_FILL_TOKENS = 10
MARGIN = 6.0  # A beam this far below the prompt's best answer, in log-probability, is dropped.


class Answer(NamedTuple):
    score: float  # The log-probability.
    fills: tuple[Words, ...]


class Beam(NamedTuple):
    score: float
    prompt: int
    parent: int  # Its row in the step before.
    fills: tuple[tuple[int, ...], ...]  # The last is still open.
    tokens: tuple[Token, ...]


def decode(
    generator: Generator, prompts: Sequence[Prompt], beams: int, label: str | None = None
) -> list[list[Answer]]:
    """Up to `beams` answers to each prompt, the likeliest first."""
    encoded = generator.speller.encode(prompts)
    limits = [
        MAX_FILL_TOKENS + 2 * len(e.tokens) * p.whole for p, e in zip(prompts, encoded, strict=True)
    ]
    return map_batches(
        lambda batch: _search(generator, batch, beams),
        list(zip(encoded, limits, strict=True)),
        [len(prompt.tokens) + 1 for prompt in encoded],
        tokens=12_000 // max(4, beams),
        label=label,
    )


def _search(
    generator: Generator, batch: Sequence[tuple[Encoded, int]], width: int
) -> list[list[Answer]]:
    prompts = [prompt for prompt, _ in batch]
    ids, barred = _vocabulary(generator, prompts)
    outputs = generator.outputs[ids[:-1]]
    styles = torch.tensor([prompt.style for prompt in prompts], device=device())
    live = [Beam(0.0, i, i, ((),), (*p.tokens, p.cues[0])) for i, p in enumerate(prompts)]
    finished: list[list[Beam]] = [[] for _ in prompts]
    cache = DynamicCache(config=generator.model.config) if generator.has_cache else None
    rows = [beam.tokens for beam in live]
    seen = mask(rows, left=True)

    while live:
        owners = torch.tensor([beam.prompt for beam in live], device=device())
        logits = generator.logits(generator(styles[owners], rows, seen, cache)[:, -1], outputs)
        logits[:, : barred.shape[1]].masked_fill_(barred[owners], -torch.inf)
        chances = logits.log_softmax(1)
        values, columns = chances[:, :-1].topk(min(width, len(ids) - 1))
        steps = zip(values.tolist(), ids[columns].tolist(), chances[:, -1].tolist(), strict=True)

        options = defaultdict(list)
        for row, (beam, (scores, tokens, closing)) in enumerate(zip(live, steps, strict=True)):
            if beam.fills[-1]:
                options[beam.prompt].append((beam.score + closing, row, END))
            if len(beam.fills[-1]) < batch[beam.prompt][1]:
                for score, token in zip(scores, tokens, strict=True):
                    options[beam.prompt].append((beam.score + score, row, token))
        live = [
            beam
            for number, own in options.items()
            for beam in _advance(prompts[number], live, own, finished[number], width)
        ]
        if live:
            parents = torch.tensor([beam.parent for beam in live], device=device())
            seen = torch.nn.functional.pad(seen[parents], (0, 1), value=1)
            rows = [beam.tokens if cache is None else beam.tokens[-1:] for beam in live]
            if cache is None:
                seen = mask(rows, left=True)
            else:
                cache.reorder_cache(parents)

    text = generator.speller.tokenizer.decode
    spelt = {fill: split(text(fill)) for done in finished for beam in done for fill in beam.fills}
    return [[Answer(b.score, tuple(spelt[f] for f in b.fills)) for b in done] for done in finished]


def _advance(
    prompt: Encoded,
    live: Sequence[Beam],
    options: list[tuple[float, int, int]],
    finished: list[Beam],
    width: int,
) -> list[Beam]:
    """One prompt's next beams, from its (score, row, token) options. Adds to `finished`."""
    grown: list[Beam] = []
    for score, row, token in sorted(options, reverse=True):
        floor = finished[0].score - MARGIN if finished else -torch.inf
        if score <= (max(floor, finished[-1].score) if len(finished) == width else floor):
            break
        _, number, _, fills, tokens = live[row]
        if token == END and len(fills) == len(prompt.cues):
            finished.append(Beam(score, number, row, fills, tokens))
            finished[:] = sorted(finished, reverse=True)[:width]
        elif len(grown) < width:
            if token == END:
                fills, following = (*fills, ()), prompt.cues[len(fills)]
            else:
                fills = (*fills[:-1], (*fills[-1], token))
                following = Token(token, WRITTEN)
            grown.append(Beam(score, number, row, fills, (*tokens, following)))
    return grown


def _vocabulary(
    generator: Generator, prompts: Sequence[Encoded]
) -> tuple[torch.Tensor, torch.Tensor]:
    """Each column's token. The first are rare ones, open only to the prompts that show them."""
    usual = generator.vocabulary.tolist()
    shown = [{t.id for t in prompt.tokens if t.role in (ATTRIBUTE, DELETED)} for prompt in prompts]
    rare = sorted(set().union(*shown).difference(usual))
    barred = [[token not in own for token in rare] for own in shown]
    ids = torch.tensor([*rare, *usual, END], device=device())
    return ids, torch.tensor(barred, dtype=torch.bool, device=device())
