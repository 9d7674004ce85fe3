"""How surprising a pretrained language model finds a text."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from restyle.batching import distinct, map_batches, mask, pad
from restyle.hardware import for_inference
from restyle.networks import (
    centred_output_weights,
    load_network,
    load_tokenizer,
    position_limit,
    start_token,
)

LOGIT_ROWS = 128  # At a time, so that the logits over the whole vocabulary stay in the CPU's cache.


def recased(text: str) -> str:
    return re.sub(r"\bi\b", "I", text[:1].upper() + text[1:]) or "."


class Fluency(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        model = load_network(AutoModelForCausalLM, folder)
        self.body, self.tokenizer = model.base_model, load_tokenizer(folder)
        self.room = position_limit(model, self.tokenizer) - 1
        self.register_buffer("outputs", centred_output_weights(model), persistent=False)
        for_inference(self)

    def loss(self, texts: Sequence[str]) -> np.ndarray:
        """The mean loss per token of each lower-case text, read with its capitals restored."""
        totals, sizes = self.measure(list(map(recased, texts)))
        return totals / sizes

    def surprise(self, texts: Sequence[str]) -> np.ndarray:
        """The whole loss of each text, as it is written."""
        return self.measure(texts)[0]

    def measure(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each text's whole loss, and its number of tokens."""
        if not texts:
            return np.zeros(0), np.zeros(0)
        rows, order = distinct(texts)
        encoded = self.tokenizer(rows, add_special_tokens=False)["input_ids"]
        start, windows, owners = start_token(self.tokenizer), [], []
        for owner, tokens in enumerate(encoded):
            for cut in range(0, len(tokens), self.room):
                windows.append([start, *tokens[cut : cut + self.room]])
                owners.append(owner)
        sizes = [len(window) - 1 for window in windows]
        totals = map_batches(self._totals, windows, sizes)
        total, size = (np.bincount(owners, each, len(rows))[order] for each in (totals, sizes))
        return total, size.clip(1)

    def _totals(self, windows: list[list[int]]) -> list[float]:
        ids, scored = pad(windows), mask(windows)[:, 1:].bool()
        states = self.body(input_ids=ids[:, :-1], use_cache=False)[0][scored]
        chunks = zip(states.split(LOGIT_ROWS), ids[:, 1:][scored].split(LOGIT_ROWS), strict=True)
        losses = [
            cross_entropy((s @ self.outputs.T).float(), t, reduction="none") for s, t in chunks
        ]
        table = torch.zeros(scored.shape, device=ids.device)
        return table.masked_scatter(scored, torch.cat(losses)).sum(1).tolist()
