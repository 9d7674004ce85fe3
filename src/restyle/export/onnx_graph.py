"""Write a classifier as one ONNX graph, from token ids to probabilities."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass

from restyle.classifier.network import ClassifierNetwork

log = logging.getLogger(__name__)

OPSET = 18  # The oldest that torch writes without converting.


class Graph(torch.nn.Module):
    def __init__(self, network: ClassifierNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(
        self, input_ids: torch.Tensor, attention_mask: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Return each row's probabilities, and those of one text whose windows are the rows."""
        encoder, logits = self.network.encoder, self.network.logits
        states = encoder.body(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        if encoder.pooling.modes == ("cls",):
            vectors = states[:, 0]
        else:
            kept = attention_mask[..., None].to(states.dtype)
            vectors = (states * kept).sum(1) / kept.sum(1)
        activation = self.network.activation
        return activation(logits(vectors)), activation(logits(vectors.mean(0, keepdim=True)))[0]


def write_onnx(network: ClassifierNetwork, path: Path) -> bool:
    """Write the graph with a dynamic batch and length. Return whether torch could convert it."""
    network.encoder.body.set_attn_implementation("eager")
    ids = torch.zeros(2, 3, dtype=torch.int64)
    padded = torch.ones_like(ids).tril(1)  # A model may skip a mask that hides nothing.
    axes = {0: "batch", 1: "length"}
    try:
        with _quiet():
            program = torch.onnx.export(
                Graph(network).eval(),
                (ids, padded),
                input_names=["input_ids", "attention_mask"],
                output_names=["probabilities", "pooled_probabilities"],
                dynamic_shapes=(axes, axes),
                opset_version=OPSET,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError:
        family = network.encoder.body.config.model_type
        log.warning("The export has no ONNX file: torch cannot convert a %s encoder.", family)
        return False
    assert program is not None
    ClearMetadataAndDocStringPass()(program.model)  # Each node has a stack trace, with our paths.
    program.save(path)
    return True


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the exporter's remarks on its own workings, which no user can act on."""
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
