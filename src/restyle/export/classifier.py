"""Export a classifier as a sentence-transformers model, with an ONNX file beside it."""

from pathlib import Path
from typing import Any

from torch.nn.functional import normalize

from restyle.classifier.network import ClassifierNetwork
from restyle.classifier.trained import COSINE_SCALE
from restyle.export.card import write_card
from restyle.export.onnx_graph import write_onnx
from restyle.io.files import read_json, write_json
from restyle.io.manifest import open_model
from restyle.io.weights import save_weights
from restyle.nn.pooling import MODES


def export_classifier(path: Path, metrics: dict[str, Any] | None, folder: Path) -> None:
    manifest = open_model(path, "classifier")[1]
    network = ClassifierNetwork.restore(path).eval().requires_grad_(False)
    encoder = network.encoder

    encoder.save(folder)
    _write_modules(network, folder)
    write_json(folder / "classes.json", network.classes)
    if thresholds := manifest.get("thresholds"):
        write_json(folder / "thresholds.json", dict(zip(network.classes, thresholds, strict=True)))
    write_card(
        "classifier",
        folder,
        classes=network.classes,
        several=bool(network.separator),
        max_tokens=encoder.max_tokens,
        opening=encoder.opening,
        closing=encoder.closing,
        mecab=read_json(folder / "tokenizer_config.json").get("word_tokenizer_type") == "mecab",
        onnx=write_onnx(network, folder / "classifier.onnx"),
        # The encoder may be named by a path, whose folders are the trainer's own business.
        pretrained=Path(metrics["model"]).name if metrics else None,
        metrics=metrics,
    )


def _write_modules(network: ClassifierNetwork, folder: Path) -> None:
    """Describe the pooling and the head as sentence-transformers modules, which end in logits.

    The names and keys are those of its older releases, which the newer ones also read.
    """
    cosine, head = network.kind == "cosine", network.head
    names = ["Transformer", "Pooling", *["Normalize"] * cosine, "Dense"]
    paths = {name: f"{i}_{name}" if i else "" for i, name in enumerate(names)}
    modules = [
        {"idx": i, "name": str(i), "path": path, "type": f"sentence_transformers.models.{name}"}
        for i, (name, path) in enumerate(paths.items())
    ]
    write_json(folder / "modules.json", modules)
    write_json(folder / "sentence_bert_config.json", {"max_seq_length": network.encoder.max_tokens})

    flags = {MODES[mode]: mode in network.encoder.pooling.modes for mode in ("cls", "mean")}
    pooling = {"word_embedding_dimension": head.in_features, **flags}
    write_json(folder / paths["Pooling"] / "config.json", pooling)

    dense = {
        "in_features": head.in_features,
        "out_features": head.out_features,
        "bias": True,
        "activation_function": "torch.nn.modules.linear.Identity",
    }
    write_json(folder / paths["Dense"] / "config.json", dense)
    weight = COSINE_SCALE * normalize(head.weight) if cosine else head.weight
    weights = {"linear.weight": weight, "linear.bias": head.bias}
    save_weights(weights, folder / paths["Dense"] / "model.safetensors")
