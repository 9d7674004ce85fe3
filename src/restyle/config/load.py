"""Lay the user's config over the built-in one, and resolve each entry to its typed settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import ValidationError

from restyle.config.base import Entry, File, Settings
from restyle.config.classifier import Classification, TableClassifier
from restyle.config.compute import Compute
from restyle.config.dictionary import Dictionary, Lookup
from restyle.config.style import Corpus, Recipe
from restyle.config.vectors import Glove, Pieces, WordPieces, WordVectors
from restyle.errors import UserError, suggest
from restyle.paths import BUNDLED, WORKFLOW

Tree = dict[str, Any]
Typed = TypeVar("Typed", bound=Settings)

BASE_PRESET = "fast"  # The other presets say only how they differ from it.
FILE_KEYS = {"train", "dev", "test", "table", "corpus", "pretrained", "similarity", "analogies"}
FILE_KEYS |= {"wordnet", "glossaries", "descriptions", "words", "neutral"}
FILE_KEYS |= {"pairs", "dev_pairs", "test_pairs"}
OPTIONAL_STAGES = {"teacher", "editor"}  # `null` turns one of these off.
NAME = re.compile(r"\w[\w.-]{0,79}")
RESERVED = {
    "classifiers",
    "vectors",
    "wordpieces",
    "dictionaries",
    "downloads",
    "pretrained",
    "tokenizers",
    "scraped",
    "logs",
}
# For each section: the key that overrides all its entries, that key's type, and an entry's.
BRANCHES: dict[str, tuple[str, type[Settings], type[Entry]]] = {
    "corpora": ("style", Recipe, Corpus),
    "classifiers": ("classification", Classification, TableClassifier),
    "vectors": ("glove", Glove, WordVectors),
    "wordpieces": ("pieces", Pieces, WordPieces),
    "dictionaries": ("lookup", Lookup, Dictionary),
}


class Preset(Settings):
    style: Tree = {}
    classification: Tree = {}
    glove: Tree = {}
    pieces: Tree = {}
    lookup: Tree = {}


class Sections(Preset):
    preset: str
    seed: int
    compute: Compute
    presets: dict[str, Preset]
    corpora: dict[str, Tree]
    classifiers: dict[str, Tree]
    vectors: dict[str, Tree]
    wordpieces: dict[str, Tree]
    dictionaries: dict[str, Tree]


@dataclass(frozen=True)
class Config:
    compute: Compute
    corpora: dict[str, Corpus]
    classifiers: dict[str, TableClassifier]
    vectors: dict[str, WordVectors]
    wordpieces: dict[str, WordPieces]
    dictionaries: dict[str, Dictionary]

    def entries(self) -> dict[str, Entry]:
        """Every entry, by its config key."""
        return {f"{s}.{name}": e for s in BRANCHES for name, e in getattr(self, s).items()}

    def files(self) -> dict[str, File]:
        """Every data file, by its config key."""
        return {
            f"{where}.{key}": file
            for where, entry in self.entries().items()
            for key, file in entry.files().items()
        }

    def models(self) -> set[str]:
        return {model for entry in self.entries().values() for model in entry.models()}


def load_config(overrides: Mapping[str, Any], folder: Path = Path()) -> Config:
    """`overrides` is what Snakemake took from `--configfile` and `--config`."""
    built_in, own = WORKFLOW / "config.yaml", folder / "config.yaml"
    layers = [_read(built_in)]
    if own.exists() and not own.samefile(built_in):
        layers.append(_read(own))
    sections = _typed(Sections, reduce(_overlay, [*layers, dict(overrides)]), "")

    def defaults(branch: str, preset: str, where: str) -> Tree:
        if preset not in sections.presets:
            raise UserError(f"{where}: no preset '{preset}'. {suggest(preset, sections.presets)}")
        parts = (sections.presets[BASE_PRESET], sections.presets[preset], sections)
        return reduce(merge, (getattr(part, branch) for part in parts), {"seed": sections.seed})

    def resolve(section: str, branch: str, shared: type[Settings], kind: type[Entry]) -> Any:
        _typed(shared, defaults(branch, sections.preset, "preset"), branch)
        entries: dict[str, Entry] = {}
        for name, entry in getattr(sections, section).items():
            where, preset = f"{section}.{name}", str(entry.get("preset", sections.preset))
            _check_name(name, where, entries)
            given = merge(defaults(branch, preset, where) | {"preset": preset}, entry)
            entries[name] = _typed(kind, given, where)
        return entries

    config = Config(
        sections.compute,
        **{section: resolve(section, *kinds) for section, kinds in BRANCHES.items()},
    )
    for where, entry in config.entries().items():
        for name in set(filter(None, entry.word_vectors())) - config.vectors.keys():
            raise UserError(f"{where}: there is no vectors.{name}. {suggest(name, config.vectors)}")
    try:
        TopologicalSorter({name: [own.init] for name, own in config.vectors.items()}).prepare()
    except CycleError as error:
        raise UserError(
            f"vectors: `init` runs in a circle ({', '.join(error.args[1])}). Name another entry."
        ) from None
    return config


def merge(base: Tree, over: Tree) -> Tree:
    """Maps merge. All else is replaced, files too: a new path never inherits an old hash."""
    merged = dict(base)
    for key, value in over.items():
        old = base.get(key)
        if key in OPTIONAL_STAGES and str(value).lower() in (
            "none",
            "null",
        ):  # Text, from --config.
            value = {"model": None}
        is_file = key in FILE_KEYS and isinstance(value, dict) and not FILE_KEYS & value.keys()
        if isinstance(old, dict) and value is None and key not in FILE_KEYS:
            continue  # A heading with nothing under it.
        both_maps = isinstance(old, dict) and isinstance(value, dict)
        merged[key] = merge(base[key], value) if both_maps and not is_file else value
    return merged


def _overlay(base: Tree, over: Tree) -> Tree:
    merged = merge(base, over)
    for section in BRANCHES:
        if isinstance(over.get(section), dict) and isinstance(base[section], dict):
            for name, entry in over[section].items():
                if _is_other_data(base[section].get(name), entry):
                    merged[section][name] = entry
    return merged


def _is_other_data(old: Any, new: Any) -> bool:
    """An entry with another kind of data replaces an earlier one of its name, so that none mix."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return False
    if {"corpus", "pretrained"} <= old.keys() | new.keys():
        return True
    styles = old.get("styles") or {}
    if "table" in new:
        return bool(styles) or str(old.get("table")).startswith(BUNDLED)
    keys = ("styles", "columns") if styles else ("styles",)
    named = (new[key] for key in keys if isinstance(new.get(key), dict))
    return any(name not in styles for names in named for name in names)


def _check_name(name: str, where: str, earlier: Mapping[str, object]) -> None:
    if not NAME.fullmatch(name):
        raise UserError(
            f"{where}: a name is also a folder, so use up to 80 letters, digits and _-."
        )
    if name.lower() in RESERVED or name.lower() in map(str.lower, earlier):
        raise UserError(f"{where}: that folder in results/ is taken. Choose another name.")


def _read(path: Path) -> Tree:
    try:
        with path.open("rb") as file:
            tree = yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(tree, dict):
        raise UserError(f"{path} must hold keys and values, such as `preset: fast`.")
    return tree


def _typed(kind: type[Typed], given: Tree, where: str) -> Typed:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, (where, *problem['loc']))).strip('.') or 'config'}: "
            + problem["msg"].removeprefix("Value error, ")
            for problem in error.errors()
        ]
        raise UserError("\n".join(["The config is not valid.", *problems])) from None
