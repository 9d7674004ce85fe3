"""The classifier in torch, an encoder with a head: for training, and for its attention."""

from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn.functional import linear, normalize

from restyle.classifier.trained import COSINE_SCALE, POOLING
from restyle.io.manifest import open_model, write_manifest
from restyle.io.weights import save_weights
from restyle.nn.devices import device, for_inference
from restyle.nn.encoder import Encoder
from restyle.nn.text_encoder import Window


class ClassifierNetwork(torch.nn.Module):
    def __init__(
        self,
        folder: Path,
        classes: Sequence[str],
        head: str,
        max_tokens: int,
        dropout: float | None = None,
        separator: str = "",
    ) -> None:
        """A `cosine` head compares the mean vector with each class's; `linear` reads [CLS].

        With a `separator`, a text may have several labels, and each class is judged by itself.
        """
        super().__init__()
        self.classes, self.kind, self.separator = list(classes), head, separator
        self.encoder = Encoder(folder, max_tokens, POOLING[head], dropout)
        self.head = torch.nn.Linear(self.encoder.body.config.hidden_size, len(classes))

    def logits(self, vectors: torch.Tensor) -> torch.Tensor:
        with torch.autocast(device().type, enabled=False):
            if self.kind == "linear":
                return self.head(vectors.float())
            weights = COSINE_SCALE * normalize(self.head.weight)
            return linear(normalize(vectors.float()), weights, self.head.bias)

    def activation(self, logits: torch.Tensor) -> torch.Tensor:
        return logits.sigmoid() if self.separator else logits.softmax(1)

    def forward(self, windows: Sequence[Window]) -> torch.Tensor:
        return self.logits(self.encoder(windows)[0])

    def probabilities(self, texts: Sequence[str], label: str | None = None) -> np.ndarray:
        """Return the probabilities, with a row for each text and a column for each class."""
        vectors = torch.from_numpy(self.encoder.embed(texts, label)).to(device())
        with torch.inference_mode():
            return self.activation(self.logits(vectors)).cpu().numpy()

    def save(self, folder: Path) -> None:
        self.encoder.save(folder)
        save_weights(self.head.state_dict(), folder / "head.safetensors")
        shape = {"classes": self.classes, "head": self.kind, "max_tokens": self.encoder.max_tokens}
        write_manifest(folder, "classifier", **shape, separator=self.separator)

    @classmethod
    def restore(cls, path: str | Path) -> Self:
        """Open a stored classifier, in float32 on the CPU."""
        folder, manifest = open_model(path, "classifier")
        shape = (manifest["classes"], manifest["head"], manifest["max_tokens"])
        network = cls(folder, *shape, separator=manifest.get("separator", ""))
        network.head.load_state_dict(load_file(folder / "head.safetensors"))
        return network

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Open it for inference, in the device's fastest precision."""
        network = cls.restore(path)
        for_inference(network.encoder)
        network.head.to(device())
        return network
