"""Load, warm and name the served models, and find the one that a request asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, Request

from restyle.errors import UserError, suggest
from restyle.io.files import read_json, surviving
from restyle.io.manifest import NAME, open_model
from restyle.serve.batcher import Batcher
from restyle.serve.refusals import Refusal

# A model loads some parts on first use, and a rewriter edits only what is not in the style yet.
WARM_UP = ["The food was terrible and the staff were rude.", "Thank you, that was very kind."]
# A batch must be short, as other requests wait for it. These are in characters.
BATCH_CHARACTERS = {"rewriter": 3_000, "classifier": 20_000, "vectors": 2_000, "dictionary": 2_000}


@dataclass(frozen=True)
class Served:
    name: str
    kind: str
    details: dict[str, Any]  # What a client needs to form a request, such as the styles.
    batcher: Batcher


class Models(list[Served]):
    def find(self, kind: str, name: str | None) -> Served:
        own = {model.name: model for model in self if model.kind == kind}
        if not own:
            raise Refusal(404, f"No {kind} model is served. Name one in `restyle serve`.")
        if name is None and len(own) > 1:
            raise UserError(f"Several {kind} models are served. Set `model` to: {', '.join(own)}.")
        if name is not None and name not in own:
            raise Refusal(404, f"No {kind} model is named '{name}'. {suggest(name, own)}")
        return own[name or next(iter(own))]


async def _served_models(request: Request) -> Models:
    return request.app.state.models


ServedModels = Annotated[Models, Depends(_served_models)]


def load_models(paths: Sequence[Path]) -> Models:
    """Check every path first. Then load each model and run it once, so that no client waits."""
    kinds, models = list(map(_kind, paths)), Models()
    for path, kind, name in zip(paths, kinds, _names(paths, kinds), strict=True):
        model, details = LOADERS[kind](path)
        models.append(Served(name, kind, details, Batcher(model, BATCH_CHARACTERS[kind])))
    return models


def _kind(path: Path) -> str:
    folders = (surviving(path), surviving(surviving(path) / "model"))
    kind = next((read_json(f / NAME)["kind"] for f in folders if (f / NAME).exists()), "")
    if kind and kind not in LOADERS:
        raise UserError(f"{path} holds only a part of a model. Name its result folder.")
    open_model(path, kind)  # Refuses a folder with no model, or a newer one.
    return kind


def _names(paths: Sequence[Path], kinds: Sequence[str]) -> list[str]:
    """Each result folder's name, with enough of its path to tell it from others of its kind."""
    folders = [path.resolve() for path in paths]
    parts = [(f.parent if f.name == "model" else f).parts for f in folders]
    names = []
    for number, (own, kind) in enumerate(zip(parts, kinds, strict=True)):
        others = [p for n, p in enumerate(parts) if n != number and kinds[n] == kind]
        if own in others:
            raise UserError(f"{paths[number]} is given twice. Name each result once.")
        depth = 1
        while any(other[-depth:] == own[-depth:] for other in others):
            depth += 1
        names.append("/".join(own[-depth:]))
    return names


def _load_rewriter(path: Path) -> tuple[object, dict[str, Any]]:
    from restyle.style.rewriter import Rewriter

    rewriter = Rewriter.load(path)
    targets = [rewriter.styles[number] for number in rewriter.model.targets]
    for target in targets:
        rewriter.rewrite(WARM_UP, target)
    rewriter.check(WARM_UP, WARM_UP[::-1], targets[0])
    methods = list(rewriter.model.methods)
    return rewriter, {"styles": rewriter.styles, "targets": targets, "methods": methods}


def _load_classifier(path: Path) -> tuple[object, dict[str, Any]]:
    from restyle.classifier.predict import Classifier

    classifier = Classifier.load(path)
    classifier.classify(WARM_UP)
    return classifier, {"classes": classifier.classes, "label_separator": classifier.separator}


def _load_vectors(path: Path) -> tuple[object, dict[str, Any]]:
    from restyle.vectors.similar import Vectors

    vectors = Vectors.load(path)
    vectors.similar(vectors.words[0])
    return vectors, {"pieces": (open_model(path, "vectors")[0] / "pieces").exists()}


def _load_dictionary(path: Path) -> tuple[object, dict[str, Any]]:
    from restyle.dictionary.lookup import ReverseDictionary

    dictionary = ReverseDictionary.load(path)
    dictionary.lookup(WARM_UP)
    return dictionary, {}


LOADERS = {
    "rewriter": _load_rewriter,
    "classifier": _load_classifier,
    "vectors": _load_vectors,
    "dictionary": _load_dictionary,
}
