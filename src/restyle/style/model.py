"""Open the parts of a `model/` folder."""

from functools import cached_property
from pathlib import Path

from restyle.classifier.encoder import Encoder
from restyle.classifier.network import ClassifierNetwork
from restyle.config.style import Decode
from restyle.hardware import for_inference
from restyle.manifest import open_model
from restyle.style.fluency import Fluency
from restyle.style.generator import Generator
from restyle.style.heads import best_head
from restyle.style.lexicon import Lexicon
from restyle.style.retrieve import Retriever


class Model:
    """Each part is loaded when it is first needed."""

    def __init__(self, path: str | Path) -> None:
        self.folder, manifest = open_model(path, "rewriter")
        self.methods: dict[str, str] = manifest["methods"]
        self.head = best_head(self.folder / "heads.csv")
        self.whole: bool = manifest["whole"]
        self.settings = Decode(**manifest["decode"])
        self.styles: list[str] = open_model(self.folder / "classifier", "classifier")[1]["classes"]

    @cached_property
    def classifier(self) -> ClassifierNetwork:
        return ClassifierNetwork.load(self.folder / "classifier")

    @cached_property
    def generators(self) -> dict[str, Generator]:
        """By method."""
        loaded = {name: Generator.load(self.folder / name) for name in set(self.methods.values())}
        return {method: loaded[name] for method, name in self.methods.items()}

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon.load(self.folder / "lexicon.parquet")

    @cached_property
    def retriever(self) -> Retriever:
        return Retriever(self.folder / "index")

    @cached_property
    def fluency(self) -> Fluency:
        return Fluency(self.folder / "fluency")

    @cached_property
    def meaning(self) -> Encoder:
        return for_inference(Encoder(self.folder / "meaning", max_tokens=256))
