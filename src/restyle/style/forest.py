"""Run a causal model over many sequences that share their starts, with each shared token once.

Sequences are paths in a forest. Its nodes go through the model as one flat row with no padding, and
each attends to its own ancestors. So beams need no copies of a cache, and the candidates for a
sentence pay only for what follows their first edit.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch.nn.functional import pad as pad_tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

from restyle.batching import map_batches, pad
from restyle.hardware import device

# These mix tokens through plain attention alone. Any other model rereads each path from its start.
FLAT_MODELS = {"gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3"}
BLOCK = 32  # Neighbouring nodes have most ancestors in common, so they attend together.
ROOT = -1


class Forest:
    def __init__(self, body: Any, embed: Callable[[list[Any]], torch.Tensor]) -> None:
        """`body` is a model with no head. `embed` turns a list of tokens into its input vectors."""
        self.body, self.embed = body, embed
        self.nodes: dict[tuple[int, Hashable], int] = {}
        self.tokens: list[Hashable] = []
        self.paths: list[tuple[int, ...]] = []
        self.memory: dict[tuple[int, str], torch.Tensor] = {}  # Each layer's keys and values.
        self.done = 0

    def add(self, tokens: Iterable[Hashable], node: int = ROOT) -> int:
        """The node that these tokens lead to from another."""
        for token in tokens:
            parent, node = node, self.nodes.setdefault((node, token), len(self.tokens))
            if node == len(self.tokens):
                self.tokens.append(token)
                self.paths.append((node,) if parent == ROOT else (*self.paths[parent], node))
        return node

    def states(self, nodes: Sequence[int]) -> torch.Tensor:
        """The last hidden states of some nodes, all added since the last call."""
        if self.body.config.model_type not in FLAT_MODELS:
            paths = [self.paths[node] for node in nodes]
            return torch.stack(map_batches(self._reread, paths, list(map(len, paths))))
        first, before = self.done, self.body.config._attn_implementation
        self.body.config._attn_implementation = "forest"
        try:
            step = 8192 if device().type == "cuda" else 1024
            found = [
                self._run(start, start + step) for start in range(first, len(self.tokens), step)
            ]
        finally:
            self.body.config._attn_implementation = before
        self.done = len(self.tokens)
        return torch.cat(found)[torch.tensor(nodes, device=device()) - first]

    def _reread(self, paths: list[tuple[int, ...]]) -> torch.Tensor:
        nodes = pad(paths)  # Padding on the right is never attended to.
        inputs = self.embed([self.tokens[node] for node in nodes.flatten().tolist()])
        states = self.body(inputs_embeds=inputs.view(*nodes.shape, -1))[0]
        return states[range(len(paths)), [len(path) - 1 for path in paths]]

    def _run(self, start: int, end: int) -> torch.Tensor:
        paths = self.paths[start:end]
        sizes = np.array(list(map(len, paths)))
        queries = np.repeat(np.arange(len(paths)), sizes)
        # For each block, the nodes that any of its own look at, and which looks at which.
        pairs = queries // BLOCK * end + np.fromiter(chain.from_iterable(paths), np.int64)
        pairs, places = np.unique(pairs, return_inverse=True)
        blocks = pairs // end
        columns = np.arange(len(pairs)) - np.searchsorted(blocks, blocks)
        seen = np.zeros((blocks[-1] + 1, columns.max() + 1), np.int64)
        seen[blocks, columns] = pairs % end
        mask = np.full((len(seen) * BLOCK, seen.shape[1]), -1e9, np.float32)
        mask[queries, columns[places]] = 0

        inputs = self.embed(self.tokens[start:end])
        self.start, self.seen = start, torch.from_numpy(seen).to(device())
        self.mask = torch.from_numpy(mask).to(inputs).view(len(seen), 1, BLOCK, -1)
        positions = torch.from_numpy(sizes - 1).to(device())[None]
        options = {"position_ids": positions, "use_cache": False, "forest": self}
        return self.body(inputs_embeds=inputs[None], **options)[0][0]

    def recall(self, name: tuple[int, str], new: torch.Tensor) -> torch.Tensor:
        """Store the running nodes' keys or values, and return those that each block looks at."""
        new = new[0].transpose(0, 1)
        stored = self.memory.get(name, new[:0])
        if len(stored) < len(self.tokens):
            self.memory[name] = new.new_empty(3 * len(self.tokens), *new.shape[1:])
            self.memory[name][: self.start] = stored[: self.start]
        self.memory[name][self.start : self.start + len(new)] = new
        found = self.memory[name].index_select(0, self.seen.flatten())
        return found.unflatten(0, self.seen.shape).transpose(1, 2)


def _attend(
    layer: Any,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    *_: Any,
    forest: Forest,
    scaling: float | None = None,
    **__: Any,
) -> tuple[torch.Tensor, None]:
    count = query.shape[2]
    queries = pad_tensor(query[0].transpose(0, 1), (0, 0, 0, 0, 0, -count % BLOCK))
    mixed = scaled_dot_product_attention(
        queries.unflatten(0, (-1, BLOCK)).transpose(1, 2),
        forest.recall((layer.layer_idx, "keys"), key),
        forest.recall((layer.layer_idx, "values"), value),
        forest.mask,
        scale=scaling,
        enable_gqa=key.shape[1] != query.shape[1],
    )
    return mixed.transpose(1, 2).flatten(0, 1)[None, :count], None


AttentionInterface.register("forest", _attend)
